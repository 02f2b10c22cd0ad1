"""Real threads, each on its own connection."""

from collections import deque
from datetime import timedelta
from functools import partial
from threading import Event

import pytest
from django.core.management import call_command
from django.utils import timezone

from answers import tasks
from answers.models import AnswerEvent, Draft
from answers.storage import backfill
from answers.storage.ledger import LockedLedger
from answers.storage.lookup import all_ledgers
from identity.models.roles import Role
from tests.answers.wire import act, prefix
from tests.callers import Caller, at_once, ids, ok
from tests.factories import field

pytestmark = pytest.mark.django_db(transaction=True)


def tabs(caller, count):
    return [Caller(caller.person, caller.school_id) for _ in range(count)]


def test_twenty_copies_of_one_submit_make_one_answer(admin, student, form):
    replies = at_once(*(partial(tab.submit, form, {"note": "x"}, requestId="r") for tab in tabs(student, 20)))

    assert [ok(reply)["answerId"] for reply in replies] == ids(admin.rows(form)) * 20


def test_a_retry_as_the_form_closes_waits_for_its_uncommitted_first_copy(admin, student, monkeypatch):
    closing = timezone.now() + timedelta(minutes=5)
    form = admin.publish(field("note"), settings={"closesAt": closing.isoformat()})
    (first, second), written, told, add = tabs(student, 2), Event(), Event(), LockedLedger.add

    def add_and_linger(ledger, new_answers):
        answers = add(ledger, new_answers)
        monkeypatch.setattr(timezone, "now", lambda: closing + timedelta(seconds=1))
        written.set()
        told.wait(1)
        return answers

    def retry():
        assert written.wait(30)
        reply = second.submit(form, {"note": "x"}, requestId="r")
        told.set()
        return reply

    monkeypatch.setattr(LockedLedger, "add", add_and_linger)

    replies = at_once(partial(first.submit, form, {"note": "x"}, requestId="r"), retry)

    assert [ok(reply)["answerId"] for reply in replies] == ids(admin.rows(form)) * 2


def test_numbers_and_events_have_no_gap_or_repeat(admin, person, form):
    at_once(*(partial(person(Role.STUDENT).answer, form) for _ in range(20)))

    assert [int(row["answerNo"][-5:]) for row in admin.rows(form)] == list(range(1, 21))
    assert sorted(AnswerEvent.objects.values_list("seq", flat=True)) == list(range(1, 21))


def test_of_two_edits_of_one_revision_one_wins(admin, form):
    answer = admin.answer(form)
    edit = {"values": {"note": "x"}, "revision": 1}

    replies = at_once(*(partial(act, tab, "edit", answer, **edit) for tab in tabs(admin, 6)))

    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 5


def test_paging_beside_writers_repeats_and_misses_nothing(admin, student, form):
    answers = [student.answer(form) for _ in range(24)]
    doomed, (reader, deleter) = answers[1::2], tabs(admin, 2)

    seen, *_ = at_once(
        lambda: ids(reader.rows(form, size=2)),
        lambda: [ok(act(deleter, "delete", answer)) for answer in doomed],
        lambda: [student.answer(form) for _ in range(10)],
    )

    assert len(seen) == len(set(seen))
    survivors = [answer for answer in seen if answer not in doomed]
    assert survivors == ids(admin.rows(form))[: max(len(survivors), 12)]


def test_the_index_matches_the_final_values_after_writes_beside_two_backfills(admin, student, monkeypatch):
    monkeypatch.setattr(tasks, "_catch_up", lambda ledgers, hand_over: None)
    monkeypatch.setattr(backfill, "BATCH_SIZE", 2)
    form = admin.publish(field("note"))
    old = [student.answer(form, note="old") for _ in range(16)]
    admin.republish(form, field("note", searchable=True))

    *_, added = at_once(
        *[lambda: deque(backfill.backfill(all_ledgers().get()))] * 2,
        lambda: [ok(act(admin, "edit", answer, values={"note": "new"})) for answer in old[::2]],
        lambda: [student.answer(form, note="new") for _ in range(8)],
    )

    assert ids(admin.rows(form, prefix("note", "new"))) == old[::2] + added
    assert ids(admin.rows(form, prefix("note", "old"))) == old[1::2]
    call_command("backfill_index", "--check", verbosity=0)


def test_submits_beside_a_publishing_are_all_found_by_the_new_field(admin, student):
    form = admin.publish(field("note"))

    def submit_many(tab):
        return [tab.submit(form, {"note": "x"}) for _ in range(6)]

    *batches, _ = at_once(
        *(partial(submit_many, tab) for tab in tabs(student, 4)),
        partial(admin.republish, form, field("note", searchable=True)),
    )

    replies = [reply.json() for batch in batches for reply in batch]
    assert {reply.get("reason") for reply in replies} <= {None, "version_outdated"}
    accepted = {reply["data"]["answerId"] for reply in replies if reply["data"]}
    assert set(ids(admin.rows(form, prefix("note", "x")))) == accepted


def test_first_saves_of_one_draft_at_once_all_succeed_and_leave_one(student, form):
    path = f"answer/draft?formUuid={form}"

    replies = at_once(
        *(partial(tab.call, "PUT", path, {"values": {"note": "x"}}) for tab in tabs(student, 8))
    )

    assert [ok(reply)["values"] for reply in replies] == [Draft.objects.get().values] * 8
