"""Windows, seats and once per person."""

from functools import partial

import pytest

from answers.actions.bulk import refusals_ahead
from answers.actions.submit import checked_answer
from forms_app.models import Form
from identity.models.roles import Role
from tests.answers.wire import act, at, detail, reason
from tests.callers import Caller, at_once, ok, refusal
from tests.factories import field, options

GO = {"club": "go"}


def filling(caller, form):
    return ok(caller.get("resolve", formUuid=form))["filling"]


@pytest.mark.parametrize(
    ("now", "why"),
    [("07:59:59", "not_open"), ("08:00:00", None), ("16:59:59", None), ("17:00:00", "closed")],
)
def test_a_form_opens_and_closes_by_itself(admin, student, now, why):
    form = admin.publish(
        settings={"opensAt": "2020-03-02T08:00:00+08:00", "closesAt": "2020-03-02T17:00:00+08:00"}
    )

    with at(f"2020-03-02T{now}"):
        assert reason(student.submit(form, {})) == why
        assert ok(student.get("todo"))["items"][0]["state"] == (why or "open")
        assert (filling(student, form)["refusal"] or {}).get("reason") == why


def test_settings_hold_at_once_and_a_repeat_still_gets_its_receipt(admin, student, form):
    first = ok(student.submit(form, {}, requestId="r"))

    assert ok(admin.change(form, settings={"closesAt": "2020-01-01T00:00:00+08:00"}))["version"] == 1

    assert refusal(student.submit(form, {})) == (409, 5, "closed")
    assert ok(student.submit(form, {}, requestId="r")) == first


@pytest.mark.parametrize(
    ("settings", "seats", "why"),
    [({}, 1, "option_full"), ({"maxAnswers": 1}, 9, "full"), ({"oncePer": "subject"}, 9, "already_answered")],
)
@pytest.mark.parametrize(
    ("free", "retake"),
    [
        (("delete", {}), ("restore", {})),
        (("status", {"status": "rejected"}), ("status", {"status": "pending"})),
    ],
)
def test_a_seat_is_freed_and_checked_again_on_the_way_back(
    admin, student, club, settings, seats, why, free, retake
):
    form = club(seats, **settings)
    first = student.answer(form, **GO)
    assert refusal(student.submit(form, GO)) == (409, 5, why)

    ok(act(admin, free[0], first, **free[1]))
    second = student.answer(form, **GO)

    assert reason(act(admin, retake[0], first, **retake[1])) == why
    ok(act(admin, "delete", second))
    ok(act(admin, retake[0], first, **retake[1]))
    assert reason(student.submit(form, GO)) == why


def test_a_rejected_answer_frees_its_seat_only_once(admin, student, club):
    form = club()
    rejected = student.answer(form, **GO)
    ok(act(admin, "status", rejected, status="rejected"))
    ok(act(admin, "delete", rejected))
    student.answer(form, **GO)

    ok(act(admin, "restore", rejected))
    ok(act(admin, "edit", rejected, values={}))

    assert reason(student.submit(form, GO)) == "option_full"


def test_an_edit_moves_the_seat(admin, student, club):
    form = club(kind="multiselect")
    holder, other = student.answer(form, club=["go"]), student.answer(form, club=["art"])

    reply = act(admin, "edit", other, values={"club": ["art", "go"]})

    assert (reason(reply), "围棋" in reply.json()["msg"]) == ("option_full", True)
    assert detail(admin, other)["values"] == {"club": ["art"]}
    ok(act(admin, "edit", holder, values={"club": ["go"], "note": "still mine"}))
    ok(act(admin, "edit", holder, values={}))
    ok(act(admin, "edit", other, values={"club": ["go"]}))


@pytest.mark.django_db(transaction=True)
def test_a_quota_set_later_counts_the_answers_already_there(admin, student):
    form = admin.publish(field("club", "radio", options=options("go")))
    student.answer(form, **GO)
    ok(act(admin, "delete", student.answer(form, **GO)))

    admin.republish(form, field("club", "select", options=[{"value": "go", "label": "围棋", "quota": 2}]))

    assert filling(student, form)["seatsLeft"] == {"club": {"go": 1}}
    assert [reason(student.submit(form, GO)) for _ in range(2)] == [None, "option_full"]


def test_each_school_has_its_own_seats(super_admin, admin, other_admin):
    form = super_admin.publish(school=0, settings={"maxAnswers": 1})
    admin.answer(form)

    assert [filling(who, form)["answersLeft"] for who in (admin, other_admin)] == [0, 1]
    assert [reason(who.submit(form, {})) for who in (admin, other_admin)] == ["full", None]


@pytest.mark.parametrize(
    ("period", "first", "last", "following"),
    [
        ("day", "2020-03-02", "2020-03-02", "2020-03-03"),
        ("week", "2019-12-30", "2020-01-05", "2020-01-06"),
        ("month", "2020-02-01", "2020-02-29", "2020-03-01"),
    ],
)
@pytest.mark.parametrize("anonymous", [False, True])
def test_a_period_runs_by_the_local_calendar(admin, student, period, first, last, following, anonymous):
    form = admin.publish(settings={"oncePer": period, "anonymous": anonymous})

    for moment, why in [
        (f"{first}T00:00", None),
        (f"{last}T23:59", "already_answered"),
        (f"{following}T00:00", None),
    ]:
        with at(moment):
            assert ok(student.get("todo"))["items"][0]["answered"] == bool(why)
            assert reason(student.submit(form, {})) == why


def test_once_is_per_subject_whoever_fills(admin, student, club):
    form = club(oncePer="subject")
    ok(admin.submit(form, {}, subjectId=student.id))

    assert (
        reason(student.submit(form, {})) == filling(student, form)["refusal"]["reason"] == "already_answered"
    )
    ok(admin.submit(form, {}))


def test_a_dry_run_counts_each_answer_against_the_next_and_stores_nothing(admin, teacher, student, club):
    uuid, viewer = club(oncePer="subject"), admin.viewer
    form = Form.objects.get()
    wanted = [(GO, student), ({}, student), (GO, teacher), ({}, teacher)]

    refused = refusals_ahead(
        viewer, form, [checked_answer(viewer, form, values, who.id) for values, who in wanted]
    )

    assert [(position, why.reason) for position, why in refused] == [
        (1, "already_answered"),
        (2, "option_full"),
    ]
    student.answer(uuid, **GO)


@pytest.mark.django_db(transaction=True)
class TestRaces:
    @pytest.mark.parametrize(
        ("seats", "settings", "why"), [(3, {}, "option_full"), (99, {"maxAnswers": 3}, "full")]
    )
    def test_of_fifty_people_exactly_three_get_the_last_seats(
        self, admin, person, club, seats, settings, why
    ):
        form = club(seats, **settings)

        replies = at_once(*(partial(person(Role.STUDENT).submit, form, GO) for _ in range(50)))

        assert sorted(reason(reply) or "" for reply in replies) == [""] * 3 + [why] * 47
        assert len(admin.rows(form)) == 3

    @pytest.mark.parametrize("anonymous", [False, True])
    def test_two_tabs_on_a_once_only_form_make_one_answer(self, admin, student, anonymous):
        form = admin.publish(settings={"oncePer": "subject", "anonymous": anonymous})
        tabs = [Caller(student.person, student.school_id) for _ in range(6)]

        at_once(*(partial(tab.submit, form, {}, requestId=str(n)) for n, tab in enumerate(tabs)))
        ok(admin.post(f"admin/forms/{form}/disable"))  # releases what an anonymous form holds

        assert len(admin.rows(form)) == 1
