"""Submits that wait behind another share a transaction, and each still gets its own reply."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import pytest
from django.db import OperationalError, connection

from answers.models import AnswerEvent, Draft
from answers.storage import ledger, shared_commit
from answers.storage.ledger import LockedLedger
from forms_app.models import Form
from identity.models.roles import Role
from tests.callers import Caller, at_once, ok, refusal
from tests.factories import field
from tests.privacy.traces import save_draft
from tests.servers import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def behind_one(student, monkeypatch):
    """Makes the calls while a first submit holds the ledger. Gives their replies, and each try's size."""

    def run(form, *calls, failure=None):
        holding, sizes, add = Event(), [], LockedLedger.add

        def add_in_turn(locked, new_answers):
            sizes.append(len(new_answers))
            if not holding.is_set():
                holding.set()
                eventually(lambda: sum(map(len, shared_commit._SUBMITS._waiting.values())) == len(calls))
            elif failure:
                raise failure
            return add(locked, new_answers)

        monkeypatch.setattr(LockedLedger, "add", add_in_turn)
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(at_once, partial(student.submit, form, {"note": "first"}))
            holding.wait(30)
            replies = at_once(*calls)
        ok(*first.result())
        return replies, sizes

    return run


def notes(admin, form):
    return {row["answerId"]: (row["values"]["note"], row["submitterId"]) for row in admin.rows(form)}


def test_each_gets_the_receipt_of_their_own_answer(admin, person, form, behind_one):
    pupils = [person(Role.STUDENT) for _ in range(4)]
    save_draft(pupils[0], form, {"note": "half"})

    replies, sizes = behind_one(
        form, *(partial(each.submit, form, {"note": f"{each.id}"}) for each in pupils)
    )

    assert sizes == [1, 4]
    stored = notes(admin, form)
    assert [stored[ok(reply)["answerId"]] for reply in replies] == [
        (f"{each.id}", each.id) for each in pupils
    ]
    assert not Draft.objects.exists()


def test_one_who_is_refused_takes_nobody_along(admin, person, student, behind_one):
    form = admin.publish(field("note"), settings={"oncePer": "subject"})
    pupils = [Caller(student.person, student.school_id), person(Role.STUDENT), person(Role.STUDENT)]

    (again, *others), sizes = behind_one(
        form, *(partial(each.submit, form, {"note": "x"}) for each in pupils)
    )

    assert sizes == [1, 3, 2, 1]
    assert refusal(again)[2] == "already_answered"
    assert sorted(ok(reply)["answerNo"][-5:] for reply in others) == ["00002", "00003"]


def in_order(*calls):
    """Each joins the batch after the one before it."""

    def join(ahead, call):
        eventually(lambda: sum(map(len, shared_commit._SUBMITS._waiting.values())) >= ahead)
        return call()

    return [partial(join, *each) for each in enumerate(calls)]


def test_each_event_names_its_own_sender(person, form, behind_one):
    pupils = [person(Role.STUDENT) for _ in range(3)]

    _replies, sizes = behind_one(form, *in_order(*(partial(each.submit, form, {}) for each in pupils)))

    assert sizes == [1, 3]
    operators = AnswerEvent.objects.order_by("seq").values_list("operator", flat=True)
    assert list(operators[1:]) == [each.id for each in pupils]


def test_each_is_refused_in_their_own_language(admin, person, behind_one):
    form = admin.publish(settings={"maxAnswers": 1})
    pupils = [person(Role.STUDENT), person(Role.STUDENT)]
    for pupil, language in zip(pupils, ("en", "zh-hans"), strict=True):
        pupil.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language

    replies, sizes = behind_one(form, *(partial(each.submit, form, {}) for each in pupils))

    assert sizes == [1, 2, 1, 1]
    assert [(reply.json()["reason"], reply.json()["msg"].isascii()) for reply in replies] == [
        ("full", True),
        ("full", False),
    ]


def test_two_schools_never_share_a_batch(super_admin, admin, other_admin, other_school, person, behind_one):
    form = super_admin.publish(school=0)
    ours, theirs = person(Role.STUDENT), person(Role.STUDENT, school=other_school)
    other_key = shared_commit.LedgerKey(Form.objects.get().id, other_school.id)
    batcher = shared_commit._SUBMITS
    batcher._waiting[other_key] = []  # as if a submit ran there too, so that both wait at once

    def send_ours():
        try:
            return ours.submit(form, {"note": "ours"})
        finally:
            batcher._hand_over(other_key)

    _replies, sizes = behind_one(form, send_ours, partial(theirs.submit, form, {"note": "theirs"}))

    assert sizes == [1, 1, 1]
    assert {note for note, _by in notes(admin, form).values()} == {"first", "ours"}
    assert list(notes(other_admin, form).values()) == [("theirs", theirs.id)]


def test_a_batch_is_judged_by_the_form_as_it_is_now(admin, person, student, behind_one, monkeypatch):
    """By the copy that its callers read, it is full, and each would have to commit alone."""
    form = admin.publish(settings={"oncePer": "subject", "maxAnswers": 1})
    stale = Form.objects.get()
    ok(admin.change(form, settings={"oncePer": "subject", "maxAnswers": 9}))
    monkeypatch.setattr("answers.actions.submit.find_form", lambda *named: stale)
    monkeypatch.setattr("answers.actions.submit.recent_form", lambda *named: None)
    pupils = [Caller(student.person, student.school_id), person(Role.STUDENT), person(Role.STUDENT)]

    (again, *others), sizes = behind_one(form, *(partial(each.submit, form, {}) for each in pupils))

    assert sizes == [1, 3, 2, 1]
    assert refusal(again)[2] == "already_answered"
    assert sorted(ok(reply)["answerNo"][-5:] for reply in others) == ["00002", "00003"]


@pytest.mark.skipif(connection.vendor != "mysql", reason="On SQLite, no form changes during a submit")
def test_nobody_joins_a_batch_that_read_the_form_before_they_came(admin, person, student, monkeypatch):
    form, late, has_read = admin.publish(settings={"staffFill": True}), person(Role.STUDENT), Event()
    ok(student.submit(form, {}))

    def wait_for_the_late_one(row):
        if not has_read.is_set():
            waiting = shared_commit._SUBMITS._waiting[row.form_id, row.school_id]
            before = len(waiting)
            has_read.set()
            eventually(lambda: len(waiting) > before)

    monkeypatch.setattr(ledger, "count_new_quotas", wait_for_the_late_one)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(at_once, partial(student.submit, form, {}))
        has_read.wait(30)
        ok(admin.change(form, settings={"staffFill": False}))
        reply = admin.submit(form, {}, subjectId=late.id)

    ok(*first.result())
    assert refusal(reply)[2] == "subject_forbidden"


def test_after_an_outage_nobody_is_acknowledged_or_tried_again_unasked(admin, person, form, behind_one):
    calls = [partial(person(Role.STUDENT).submit, form, {"note": "x"}) for _ in range(3)]

    replies, sizes = behind_one(form, *calls, failure=OperationalError(2013, "Lost connection"))

    assert sizes == [1, 3]
    assert {refusal(reply) for reply in replies} == {(503, 1, "database_down")}
    assert len(notes(admin, form)) == 1


def test_a_batch_deletes_only_the_drafts_that_it_sends(admin, person, form, behind_one):
    pupils, other_form = [person(Role.STUDENT) for _ in range(3)], admin.publish(code="other")
    for pupil in pupils:
        save_draft(pupil, form, {"note": "half"})
    save_draft(pupils[0], other_form, {"note": "another form"})

    _replies, sizes = behind_one(form, *(partial(each.submit, form, {}) for each in pupils[:2]))

    assert sizes == [1, 2]
    assert sorted((draft.author_id, draft.values["note"]) for draft in Draft.objects.all()) == [
        (pupils[0].id, "another form"),
        (pupils[2].id, "half"),
    ]
