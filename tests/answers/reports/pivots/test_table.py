from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from answers.models import IndexEntry, Ledger, Tally
from answers.reports.pivots import table
from answers.storage import backfill, counts
from identity.models import AuditEntry, Membership
from identity.models.roles import Module, Role
from tests.answers.wire import act, reason
from tests.callers import ok
from tests.factories import field, options

FIELDS = [
    field("size", "radio", searchable=True, options=options("s", "m", "l")),
    field("mark", "number", searchable=True),
    field("note", searchable=True),
    field("plain", "radio", options=options("a")),
    field("weight", "number", searchable=True, sensitive=True),
]
NOT_REJECTED = [{"field": "$status", "op": "in", "values": ["pending", "processing", "done"]}]


@pytest.fixture
def form(admin):
    return admin.publish(*FIELDS, audience=["STUDENT"], settings={"teachersSeeClass": True})


def pivot(who, form, rows, **query):
    return who.post("admin/data/pivot", formUuid=form, rows=rows, **query)


def values(lines):
    return [line["value"] for line in lines]


def test_every_option_has_a_column_and_no_value_comes_last(admin, classes, form):
    classes.two.pupils[0].answer(form, size="m")
    classes.one.pupils[0].answer(form, mark=1)

    found = ok(pivot(admin, form, "$subjectClass", columns="size"))

    assert (values(found["rows"]), values(found["columns"])) == (["一班", "二班"], ["s", "m", "l", None])
    assert found["cells"] == [[None, None, None, 1], [None, 1, None, None]]


def test_a_gap_differs_from_an_answer_without_the_number(admin, classes, form):
    first, second = classes.one.pupils
    Membership.objects.filter(person=first.id).update(number="10")
    Membership.objects.filter(person=second.id).update(number="9")
    first.answer(form, mark=38.5)
    second.answer(form, size="s")
    days = [str(timezone.localdate() + timedelta(offset)) for offset in (-1, 0, 1)]
    week = [{"field": "$submitTime", "op": "range", "from": days[0], "to": days[2]}]

    found = ok(
        pivot(admin, form, "$subject", columns="$day", filters=week, measure={"op": "max", "field": "mark"})
    )

    assert values(found["columns"]) == days[:2]
    assert values(found["rows"]) == [second.id, first.id, *(each.id for each in classes.two.pupils)]
    assert [row["detail"] for row in found["rows"]] == ["一班", "一班", "二班", "二班"]
    assert found["cells"] == [[None, None], [None, 38.5], [None, None], [None, None]]
    assert found["counts"] == [[None, 0], [None, 1], [None, None], [None, None]]


def test_the_roster_keeps_to_the_scope_and_to_the_filters_on_people(admin, classes, form):
    def listed(who, *filters):
        return values(ok(pivot(who, form, "$subject", filters=filters))["rows"])

    ones, twos = ([pupil.id for pupil in each.pupils] for each in (classes.one, classes.two))

    assert listed(classes.one.teacher) == ones
    assert listed(admin, {"field": "$subjectClass", "op": "eq", "value": "二班"}) == twos
    assert listed(admin, {"field": "$subjectGrade", "op": "eq", "value": "高一"}) == []
    assert listed(classes.one.teacher, {"field": "$subjectId", "op": "eq", "value": twos[0]}) == []


def test_someone_who_has_left_keeps_a_row_at_the_end(admin, classes, form):
    leaver = classes.one.pupils[0]
    leaver.answer(form, size="s")
    Membership.objects.filter(person=leaver.id).delete()

    last = ok(pivot(admin, form, "$subject"))["rows"][-1]

    assert (last["value"], last["label"], last["total"]) == (leaver.id, leaver.person.name, 1)


def test_counting_is_not_reading(person, form):
    counter = person(Role.LEADER, modules=[Module.STATS])

    offered = ok(counter.get("admin/data/pivotFields", formUuid=form))

    assert [each["key"] for each in offered["dimensions"]] == [
        *("$subjectClass", "$subjectGrade", "$day", "$status", "size")
    ]
    assert [each["key"] for each in offered["measures"]] == ["mark"]
    ok(pivot(counter, form, "$subjectClass", measure={"op": "mean", "field": "mark"}))
    assert reason(pivot(counter, form, "$subject")) == "module_forbidden"
    assert reason(pivot(counter, form, "size", columns="$subject")) == "module_forbidden"
    assert (
        reason(pivot(counter, form, "size", measure={"op": "max", "field": "weight"})) == "module_forbidden"
    )


def test_measuring_a_sensitive_number_is_logged(admin, student, form):
    student.answer(form, weight=40)

    ok(pivot(admin, form, "size", measure={"op": "max", "field": "weight"}))

    assert AuditEntry.objects.filter(action="sensitive.searched").count() == 1


@pytest.mark.parametrize(
    ("query", "path"),
    [
        *(({"rows": key}, "rows") for key in ("note", "mark", "plain", "nothing", "$target", "$submitterId")),
        ({"rows": "size", "columns": "size"}, "columns"),
        ({"rows": "size", "measure": {"op": "mean"}}, "measure.field"),
        ({"rows": "size", "measure": {"op": "sum", "field": "size"}}, "measure.field"),
        ({"rows": "size", "measure": {"op": "median", "field": "mark"}}, "measure.op"),
    ],
)
def test_a_wrong_pivot_names_its_fault(admin, form, query, path):
    assert [each["field"] for each in pivot(admin, form, **query).json()["errors"]] == [path]


def test_a_field_whose_index_is_incomplete_gives_no_partial_result(admin, classes, form):
    classes.one.pupils[0].answer(form, size="s")
    Ledger.objects.update(unindexed={"size": 1, "mark": 1})

    assert reason(pivot(admin, form, "size")) == "index_not_ready"
    assert reason(pivot(admin, form, "$day", measure={"op": "sum", "field": "mark"})) == "index_not_ready"


def test_too_many_cells_are_refused(admin, classes, form, monkeypatch):
    monkeypatch.setattr(table, "MAX_CELLS", 12)
    ok(pivot(admin, form, "$subject", columns="size"))
    classes.one.pupils[0].answer(form, mark=1)

    assert pivot(admin, form, "$subject", columns="size").json()["code"] == 2


def test_more_pupils_take_no_more_queries(admin, person, classes, form):
    def queries(pupils):
        for pupil in pupils:
            pupil.answer(form, mark=1)
        with CaptureQueriesContext(connection) as captured:
            ok(pivot(admin, form, "$subject", columns="$day", measure={"op": "max", "field": "mark"}))
        return len(captured)

    queries([])
    assert queries(classes.one.pupils) == queries([person(Role.STUDENT) for _ in range(6)])


@pytest.fixture
def tallied(admin, classes, form, monkeypatch):
    monkeypatch.setattr(counts, "STEP_SIZE", 3)
    answers = [pupil.answer(form, size="s", mark=2) for pupil in classes.one.pupils + classes.two.pupils]
    backfill.advance_tallies()
    return answers


def test_class_by_option_reads_only_the_rejected_answers_again(admin, form, tallied):
    ok(act(admin, "status", tallied[0], status="rejected"))
    IndexEntry.objects.exclude(answer__uuid=tallied[0]).delete()

    sizes = ok(pivot(admin, form, "$subjectClass", columns="size", filters=NOT_REJECTED))
    marks = ok(pivot(admin, form, "$subjectClass", measure={"op": "sum", "field": "mark"}))

    assert (sizes["cells"], marks["total"]) == ([[1, None, None], [2, None, None]], 8)


@pytest.mark.skipif(
    connection.vendor != "sqlite", reason="MySQL picks by the rows, of which there are too few"
)
def test_the_rejected_answers_are_found_by_their_status(admin, form, tallied):
    ok(act(admin, "status", tallied[0], status="rejected"))
    with CaptureQueriesContext(connection) as captured:
        ok(pivot(admin, form, "$subjectClass", columns="size", filters=NOT_REJECTED))
    [finding] = [query["sql"] for query in captured if "'rejected'" in query["sql"]]

    plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {finding}").fetchall())

    assert "answer_by_status" in plan
    assert "answer_by_class" not in plan


def test_a_ledger_that_lost_its_tallies_in_an_upgrade_gets_those_for_pivots_too(tallied):
    Tally.objects.all().delete()

    backfill.advance_tallies()

    assert Tally.objects.get(key="$subjectClass:size").through == len(tallied)
