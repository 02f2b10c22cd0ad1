"""Filtering and counting requests by state, step, approver and wait."""

import json
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from answers.models import Ledger, Tally
from answers.search import plans
from answers.storage import counts as tallies
from identity.models.roles import Role
from tests.answers.export.downloads import exported_csv
from tests.answers.requests import decide, requests_at_each_stage
from tests.answers.wire import act, any_of, at, between, counts, eq, stats
from tests.callers import faults, ids, ok


@pytest.fixture
def leave(admin, person):
    return requests_at_each_stage(admin, person)


def test_the_list_the_counts_the_export_and_an_app_find_the_same(admin, app, leave):
    ok(admin.grant(leave.form, app))
    cases = [
        ([eq("$reviewState", "waiting")], [leave.fresh, leave.passed]),
        ([any_of("$reviewState", "returned", "rejected")], [leave.returned, leave.rejected]),
        ([any_of("$reviewState", "none", "approved")], [leave.plain, leave.approved]),
        ([eq("$step", "初审")], [leave.fresh, leave.returned]),
        ([eq("$step", "")], []),
        ([eq("$step", "初审"), eq("$reviewState", "approved")], []),
        ([eq("$waitingFor", leave.second.id)], [leave.passed]),
        ([between("$waitingSince", "today", "today")], [leave.passed, leave.returned]),
        ([between("$waitingSince", "0001-01-01", "2026-03-02")], [leave.fresh]),
        ([between("$waitingSince", "2026-03-03", "9999-12-31")], [leave.passed, leave.returned]),
        ([between("$waitingSince", None, 5)], [leave.fresh]),
        ([between("$waitingSince", None, 6)], []),
    ]

    for filters, expected in cases:
        with at("2026-03-07T23:00"):
            assert ids(admin.rows(leave.form, *filters)) == expected, filters
            assert stats(admin, leave.form, filters=filters)["total"] == len(expected)
            rows = exported_csv(admin, leave.form, filters=filters, columns=["$answerId"])
            assert rows[1:] == [[answer] for answer in expected]
            query = {"schId": admin.school_id, "form_uuid": leave.form, "filters": json.dumps(filters)}
            assert ids(ok(app.get("answers", **query))["items"]) == expected
    by_value = query | {"filters": json.dumps([between("end", "today", None)])}
    assert list(faults(app.get("answers", **by_value))) == ["filters[0].field"]


@pytest.mark.parametrize("rare", [1, 1000])
def test_approved_for_today_moves_with_the_day(admin, leave, rare):
    longer = leave.send(8, start="2026-03-09T23:30", end="2026-03-10")
    decide(leave.first, longer)
    decide(leave.second, longer)
    today = [eq("$reviewState", "approved"), between("start", None, "today"), between("end", "today", None)]

    def found(day):
        with at(f"2026-03-{day:02}T07:00"), mock.patch.object(plans, "RARE", rare):
            return ids(admin.rows(leave.form, *today))

    assert [found(day) for day in (8, 9, 10, 11)] == [[], [leave.approved, longer], [longer], []]


def test_a_filter_that_cannot_be_applied_is_refused(admin, form):
    filters = [
        eq("$reviewState", "pending"),
        any_of("$reviewState", ["waiting"]),
        eq("$step", 1),
        eq("$waitingFor", "7"),
        any_of("$waitingFor", 7),
        between("$waitingSince", "yesterday", None),
        between("$waitingSince", None, -1),
        between("$waitingSince", None, 10**9),
    ]
    paths = ["value", "values", "value", "value", "op", "from", "to", "to"]

    reply = admin.post("admin/data/list", formUuid=form, filters=filters)

    assert list(faults(reply)) == [f"filters[{index}].{path}" for index, path in enumerate(paths)]


def test_the_steps_and_people_that_occur_are_offered_after_the_steps_are_removed(admin, leave):
    ok(admin.change(leave.form, settings={"steps": []}))
    ok(act(admin, "delete", leave.fresh))

    assert ok(admin.get("admin/data/schema", formUuid=leave.form))["hasSteps"]
    assert counts(stats(admin, leave.form, field="$step")["byField"]) == [("初审", 1), ("复审", 1)]
    assert stats(admin, leave.form, field="$waitingFor")["byField"] == [
        {"value": leave.second.id, "label": "示例组长", "count": 1}
    ]


def test_someone_who_only_counts_gets_the_states_but_no_step_or_approver(admin, person, leave):
    counter = person(Role.TEACHER)
    ok(admin.share(leave.form, (counter, "count")))

    def status(**query):
        return counter.post("admin/data/stats", formUuid=leave.form, **query).status_code

    report = ok(counter.post("admin/data/report", formUuid=leave.form, withoutRejected=True))
    expected = [("waiting", 2), ("returned", 1), ("approved", 1), ("rejected", 0), ("none", 1)]
    assert counts(report["byReviewState"]) == expected
    assert status(field="$reviewState", filters=[between("$waitingSince", None, 1)]) == 200
    for wanted in (eq("$step", "初审"), eq("$waitingFor", leave.first.id)):
        assert status(filters=[wanted]) == status(field=wanted["field"]) == 403


def test_stored_counts_follow_a_decision_that_leaves_the_status(admin, leave, monkeypatch):
    monkeypatch.setattr(tallies, "STEP_SIZE", 6)
    tallies.advance(Ledger.objects.get())

    decide(leave.first, leave.fresh, "return", comment="请补充")

    expected = {"": 1, "waiting": 1, "returned": 2, "approved": 1, "rejected": 1}
    assert Tally.objects.get(key="$reviewState").counts == expected


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Reads SQLite's plans.")
def test_no_filter_walks_the_whole_ledger(admin, leave):
    for wanted in (
        eq("$reviewState", "waiting"),
        eq("$step", "复审"),
        eq("$waitingFor", leave.first.id),
        between("$waitingSince", None, 1),
    ):
        with CaptureQueriesContext(connection) as captured:
            assert admin.rows(leave.form, wanted)
        searches = [query["sql"] for query in captured if '"answers_answer"."status" IN' in query["sql"]]
        assert searches
        for sql in searches:
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
            assert "answer_by_status (ledger_id=? AND deleted=? AND status=?" in plan or "rowid=?" in plan
