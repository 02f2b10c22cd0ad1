"""Correcting, withdrawing and drafts."""

import pytest

from answers.actions.drafts import sweep_drafts
from identity.models.roles import Role
from tests.answers.wire import act, at, detail, reason
from tests.callers import faults, ids, ok
from tests.factories import field


def draft(caller, form, values=None, **query):
    path = "answer/draft?" + "&".join(f"{key}={value}" for key, value in ({"formUuid": form} | query).items())
    return caller.call("GET", path) if values is None else caller.call("PUT", path, {"values": values})


def test_the_submitter_corrects_and_withdraws_which_frees_the_seat(admin, student, club):
    form = club(allowEdit=True, oncePer="subject")
    answer = student.answer(form, club="art")
    assert ok(student.get("answer/mine"))["items"][0]["editable"]

    ok(student.post("answer/edit", answerId=answer, values={"club": "go"}, revision=1))

    assert detail(admin, answer)["values"] == {"club": "go"}
    assert reason(student.post("answer/edit", answerId=answer, values={}, revision=1)) == "stale_revision"
    ok(student.post("answer/withdraw", answerId=answer))
    assert ids(admin.rows(form, deleted=True)) == [answer]
    student.answer(form, club="go")


@pytest.mark.parametrize(
    "why", ["edit_not_allowed", "not_pending", "closed", "disabled", "not_the_submitter"]
)
def test_only_while_it_is_allowed_pending_open_and_ones_own(admin, student, club, why):
    form = club(allowEdit=True)
    sender = admin if why == "not_the_submitter" else student
    answer = ok(sender.submit(form, {}, subjectId=student.id))["answerId"]
    {
        "edit_not_allowed": lambda: admin.change(form, settings={}),
        "not_pending": lambda: act(admin, "status", answer, status="processing"),
        "closed": lambda: admin.change(
            form, settings={"allowEdit": True, "closesAt": "2020-01-01T00:00:00+08:00"}
        ),
        "disabled": lambda: admin.post(f"admin/forms/{form}/disable"),
    }.get(why, lambda: None)()

    assert reason(student.post("answer/edit", answerId=answer, values={})) == why
    assert reason(student.post("answer/withdraw", answerId=answer)) == why
    assert not ok(student.get("answer/detail", answerId=answer))["editable"]


def test_a_draft_is_its_authors_alone_and_ends_with_the_submit(admin, student, person, form):
    ok(draft(student, form, {"note": "first"}))
    ok(draft(student, form, {"score": "half typ"}))
    ok(draft(admin, form, {"note": "for them"}, subjectId=student.id))

    assert ok(draft(student, form))["values"] == {"score": "half typ"}
    assert ok(draft(admin, form)) is ok(draft(person(Role.STUDENT), form, subjectId=student.id)) is None
    assert student.submit(form, {"score": "half typ"}).status_code == 400
    assert ok(draft(student, form))
    student.answer(form)
    assert ok(draft(student, form)) is None
    assert ok(draft(admin, form, subjectId=student.id))["values"] == {"note": "for them"}


def test_a_draft_needs_the_right_to_fill_and_known_keys(admin, student, person, form):
    assert reason(draft(person(Role.PARENT), form, {})) == "not_in_audience"
    assert reason(draft(student, form, {}, subjectId=admin.id)) == "subject_forbidden"
    assert list(faults(draft(student, form, {"typo": 1}))) == ["values.typo"]


def test_a_draft_is_discarded_by_its_author_or_by_age(admin, student, form):
    with at("2020-01-01T00:00"):
        ok(draft(admin, form, {}))
    ok(draft(student, form, {}))

    sweep_drafts()

    assert (ok(draft(admin, form)), ok(draft(student, form))["version"]) == (None, 1)
    ok(student.call("DELETE", f"answer/draft?formUuid={form}"))
    assert ok(draft(student, form)) is None


def test_hidden_fields_are_not_required_and_their_values_are_dropped(admin, student):
    def shown_if(key):
        return {"all": [{"field": key, "op": "eq", "value": True}]}

    form = admin.publish(
        field("a", "switch"),
        field("b", "switch", required=True, showIf=shown_if("a")),
        field("c", required=True, showIf=shown_if("b")),
    )

    assert detail(admin, student.answer(form, a=False, b=True, c="x"))["values"] == {"a": False}
    assert list(faults(student.submit(form, {"a": True, "b": True}))) == ["values.c"]


def test_a_person_field_names_people_of_this_school(admin, other_admin, student):
    form = admin.publish(field("who", "person"))

    assert list(faults(student.submit(form, {"who": [other_admin.id]}))) == ["values.who"]
    assert detail(admin, student.answer(form, who=[admin.id]))["people"] == [
        {"userId": admin.id, "name": "示例管理员"}
    ]
