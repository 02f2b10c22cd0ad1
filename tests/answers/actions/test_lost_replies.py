"""A draft's revision and request id, and asking what became of an answer."""

from functools import partial

import pytest

from answers.models import Draft
from identity.models.roles import Role
from tests.answers.wire import MISSING, act, at, reason
from tests.callers import Caller, at_once, faults, ok


def save(caller, form, note, **more):
    return caller.call("PUT", f"answer/draft?formUuid={form}", {"values": {"note": note}} | more)


def draft(caller, form):
    return ok(caller.get("answer/draft", formUuid=form))


def outcome(caller, **names):
    return ok(caller.post("answer/outcome", **names))


def test_nothing_that_names_an_older_revision_replaces_or_removes_a_draft(student, form):
    old = ok(save(student, form, "old", revision="", requestId="r"))["revision"]
    new = ok(save(student, form, "new", revision=old))["revision"]
    discard = partial(student.call, "DELETE")

    refused = [
        save(student, form, "x", revision=old),
        save(student, form, "x", revision=""),
        discard(f"answer/draft?formUuid={form}&revision={old}"),
        student.submit(form, {}, draftRevision=old),
        student.submit(form, {}, draftRevision=""),
    ]

    assert [reason(reply) for reply in refused] == ["stale_revision"] * 5
    assert ok(save(student, form, "new", revision=old))["revision"] == new  # a repeat
    assert draft(student, form).items() >= {"values": {"note": "new"}, "requestId": "r"}.items()
    for _repeat in range(2):
        ok(discard(f"answer/draft?formUuid={form}&revision={new}"))
    assert reason(save(student, form, "x", revision=new)) == "stale_revision"


@pytest.mark.django_db(transaction=True)
def test_one_of_several_saves_from_the_same_revision_wins(student, form):
    tabs, revision = [Caller(student.person, student.school_id) for _ in range(4)], ""
    for turn in ("first", "second"):
        saves = [partial(save, tab, form, f"{turn} {n}", revision=revision) for n, tab in enumerate(tabs)]
        replies = at_once(*saves)

        [won] = [ok(reply) for reply in replies if reason(reply) != "stale_revision"]
        assert draft(student, form)["values"] == won["values"]
        revision = won["revision"]


def test_a_draft_that_was_sent_is_neither_sent_nor_saved_again(admin, student, form):
    revision = ok(save(student, form, "x", requestId="r"))["revision"]
    [row] = Draft.objects.all()
    receipt = ok(student.submit(form, {"note": "x"}, requestId="r", draftRevision=revision))

    for named in (revision, ""):
        assert (
            reason(student.submit(form, {"note": "x"}, requestId="r", draftRevision=named)) == "already_sent"
        )
        assert reason(save(student, form, "x", requestId="r", revision=named)) == "already_sent"
    assert ok(student.submit(form, {"note": "x"}, requestId="r")) == receipt
    assert len(admin.rows(form)) == 1

    row.save()  # as by a save that raced the submit
    assert draft(student, form) is None
    assert ok(save(student, form, "next", revision=""))["requestId"] is None


def test_the_submitter_alone_learns_what_became_of_an_answer(admin, student, person, club):
    form = club(oncePer="day", allowEdit=True)
    request = {"formUuid": form, "requestId": "r"}
    assert outcome(student, **request) is outcome(student, answerId=MISSING) is None
    with at("2020-03-02T23:59"):
        receipt = ok(student.submit(form, {"note": "x"}, requestId="r"))
        assert outcome(student, **request, values={"note": "x"}, subjectId=student.id) == {
            "state": "active",
            "sameValues": True,
            "answerId": receipt["answerId"],
            "answerNo": receipt["answerNo"],
            "submitTime": "2020-03-02T23:59:00+08:00",
            "results": [],
        }
    answer = receipt["answerId"]
    assert outcome(student, **request, values={"note": "y"})["sameValues"] is False
    for other in (admin, person(Role.STUDENT)):
        assert outcome(other, **request) is outcome(other, answerId=answer) is None

    states = [outcome(student, **request)["state"]]
    for changes in (
        [partial(act, admin, "status", answer, status="rejected")],
        [partial(act, admin, "status", answer, status="pending"), partial(act, admin, "delete", answer)],
        [partial(act, admin, "restore", answer), partial(student.post, "answer/withdraw", answerId=answer)],
    ):
        for change in changes:
            ok(change())
        assert outcome(student, answerId=answer) == outcome(student, **request)
        states.append(outcome(student, **request)["state"])
    assert states == ["past", "rejected", "deleted", "withdrawn"]
    assert list(faults(student.post("answer/outcome", answerId=answer, **request))) == ["answerId"]
    assert list(faults(student.post("answer/outcome", formUuid=form))) == ["answerId"]


def test_nothing_that_staff_do_to_an_anonymous_answer_shows_to_its_writer(admin, student):
    form = admin.publish(settings={"anonymous": True})
    ask = partial(outcome, student, formUuid=form, requestId="r")
    ok(student.submit(form, {"note": "x"}, requestId="r", draftRevision=""))
    seen = [ask()]
    ok(admin.post(f"admin/forms/{form}/disable"))
    [answer] = [item["answerId"] for item in admin.rows(form)]

    for action, more in (("status", {"status": "rejected"}), ("delete", {})):
        assert outcome(student, answerId=answer) is None
        ok(act(admin, action, answer, **more))
        seen.append(ask())

    nothing = dict.fromkeys(["sameValues", "answerId", "answerNo", "submitTime"])
    assert seen == [nothing | {"state": "active", "results": []}] * 3
