from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.models import Ledger
from answers.storage import counts as tallies
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported_csv
from tests.answers.wire import act, at, between, counts, eq
from tests.callers import ok
from tests.factories import field, groups, options


def report(caller, form, **query):
    whole = ok(caller.post("admin/data/report", formUuid=form, **query))
    return whole | {each["key"]: each for each in whole["fields"]}


def test_it_counts_by_day_option_and_number_within_filters_and_scope(admin, teacher, form):
    for day, who, pick, score in [("02", admin, "a", 1), ("02", admin, "b", 2), ("04", teacher, "b", 4.5)]:
        with at(f"2020-03-{day}T07:30"):
            who.answer(form, pick=pick, score=score, note="x")

    whole = report(admin, form)

    assert whole["byDay"] == [{"day": "2020-03-02", "count": 2}, {"day": "2020-03-04", "count": 1}]
    assert counts(whole["pick"]["buckets"]) == [("a", 1), ("b", 2)]
    assert whole["score"]["summary"] == {"count": 3, "min": 1, "mean": 2.5, "median": 2, "max": 4.5}
    assert "note" not in whole
    assert report(admin, form, filters=[eq("pick", "b")])["score"]["summary"]["mean"] == 3.25
    assert counts(report(teacher, form)["pick"]["buckets"]) == [("a", 0), ("b", 1)]


def test_each_bar_of_a_histogram_leads_to_exactly_its_rows(admin, form):
    scores = [n / 10 for n in range(-3, 12)] + [3]
    for score in scores:
        admin.answer(form, score=score)

    bins = report(admin, form)["score"]["bins"]

    assert [each["count"] for each in bins] == [3, 5, 5, 2, 0, 0, 0, 1]
    for each in bins:
        assert len(admin.rows(form, between("score", each["from"], each["to"]))) == each["count"]


def test_a_form_without_answers_has_an_empty_report(admin, form):
    empty = report(admin, form)

    assert (empty["total"], empty["byDay"], empty["score"]["summary"], empty["score"]["bins"]) == (
        0,
        [],
        None,
        [],
    )


def test_one_who_only_counts_finds_the_published_forms_and_their_fields(admin, other_admin, person):
    form, counter = admin.publish(field("old"), name="École"), person(Role.LEADER, modules=[Module.STATS])
    admin.republish(form, field("new"))
    ok(admin.change(form, name="Secret draft"))
    ok(admin.post("admin/forms", code="d", name="École", audience=["STUDENT"], groups=groups(field("a"))))
    other_admin.publish(name="École")

    found = ok(counter.get("admin/data/forms", keyword="éCO"))
    schema = ok(counter.get("admin/data/schema", formUuid=form))

    assert [(each["formUuid"], each["name"]) for each in found["items"]] == [(form, "École")]
    assert ([each["key"] for each in schema["retiredFields"]], schema["scopes"]) == (["old"], ["ALL"])


def test_rejected_answers_are_left_out_on_request_and_the_report_says_how_many(admin, form, monkeypatch):
    monkeypatch.setattr(tallies, "STEP_SIZE", 2)
    with at("2020-03-02T07:30"):
        rejected = admin.answer(form, pick="a", score=90)
    with at("2020-03-03T07:30"):
        admin.answer(form, pick="a", score=1)
        admin.answer(form, pick="b", score=3)
    tallies.advance(Ledger.objects.get())
    ok(act(admin, "status", rejected, status="rejected"))

    whole, active = report(admin, form), report(admin, form, withoutRejected=True)

    assert [(each["total"], each["rejectedLeftOut"]) for each in (whole, active)] == [(3, 0), (2, 1)]
    assert active["byDay"] == [{"day": "2020-03-03", "count": 2}]
    assert counts(active["byStatus"]) == [("pending", 2), ("processing", 0), ("done", 0), ("rejected", 0)]
    assert counts(active["byClass"]) == [(None, 2)]
    assert counts(active["pick"]["buckets"]) == [("a", 1), ("b", 1)]
    assert active["score"]["summary"] == {"count": 2, "min": 1, "mean": 2, "median": 2, "max": 3}
    assert report(admin, form, withoutRejected=True, filters=[eq("pick", "b")])["rejectedLeftOut"] == 0
    saved = [row[:3] for row in exported_csv(admin, form, "export/stats", withoutRejected=True)]
    assert (saved[1][2], saved[5]) == ("2", ["未计入", "已驳回", "1"])


@pytest.mark.parametrize("step_size", [2, 2000], ids=["with tallies", "without"])
def test_its_number_of_queries_does_not_grow_with_the_fields(admin, classes, monkeypatch, step_size):
    monkeypatch.setattr(tallies, "STEP_SIZE", step_size)
    pupil, queries = classes.one.pupils[0], [{}, {"withoutRejected": True}, {"filters": [eq("pick0", "a")]}]

    def numbers_of_queries(each_kind):
        kinds = {
            "pick": ("radio", {"options": options("a", "b")}, "a"),
            "score": ("number", {}, 1),
            "friend": ("person", {}, [pupil.id]),
        }
        asked = {f"{name}{number}": kinds[name] for name in kinds for number in range(each_kind)}
        fields = [field(key, kind, searchable=True, **more) for key, (kind, more, _) in asked.items()]
        form = admin.publish(*fields, settings={"teachersSeeClass": True})
        answers = [pupil.answer(form, **{key: asked[key][2] for key in asked}) for _ in range(3)]
        ok(act(admin, "status", answers[0], status="rejected"))
        tallies.advance(Ledger.objects.latest("id"))
        report(admin, form)
        for reader, query in product([admin, classes.one.teacher], queries):
            with CaptureQueriesContext(connection) as made:
                assert len(report(reader, form, **query)["fields"]) == len(fields)
            yield len(made)

    assert list(numbers_of_queries(1)) == list(numbers_of_queries(3))
