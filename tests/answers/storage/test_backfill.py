import io
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date
from random import Random
from unittest import mock

import pytest
from django.core.management import CommandError, call_command

from answers import tasks
from answers.actions.erasure import erase_before
from answers.models import IndexEntry
from answers.storage import backfill
from answers.storage.lookup import all_ledgers
from formcenter.db import rows
from tests.answers.wire import MISSING, act, prefix
from tests.callers import ids, ok, refusal
from tests.factories import field

pytestmark = pytest.mark.django_db(transaction=True)


def run(*flags):
    call_command("backfill_index", *flags, stdout=io.StringIO(), stderr=(progress := io.StringIO()))
    return progress.getvalue()


def ready(admin, form):
    return [each["ready"] for each in ok(admin.get("admin/data/filterFields", formUuid=form))]


@pytest.fixture
def behind(admin, monkeypatch):
    """A form of five answers whose field has become searchable, with the queued backfill lost."""
    monkeypatch.setattr(tasks, "BACKFILL_AT_ONCE", 4)
    monkeypatch.setattr(tasks, "backfill_form", lambda form_id: None)
    monkeypatch.setattr(backfill, "BATCH_SIZE", 2)
    form = admin.publish(field("note"))
    answers = [admin.answer(form, note="old") for _ in range(5)]
    admin.republish(form, field("note", searchable=True))
    return form, answers


def test_publishing_indexes_the_old_answers_of_every_school(super_admin, admin, other_admin):
    form = super_admin.publish(field("note"), school=0)
    answers = {who: who.answer(form, note="张老师") for who in (admin, other_admin)}
    ok(super_admin.post("me/school", schId=0))

    super_admin.republish(form, field("note", "textarea", searchable=True))

    for who, answer in answers.items():
        assert ids(who.rows(form, prefix("note", "张"))) == [answer]


def test_a_large_form_is_indexed_by_the_worker(admin, monkeypatch):
    monkeypatch.setattr(tasks, "BACKFILL_AT_ONCE", 0)
    form = admin.publish(field("note"))
    answer = admin.answer(form, note="x")

    admin.republish(form, field("note", searchable=True))

    assert ids(admin.rows(form, prefix("note", "x"))) == [answer]


def test_a_field_is_refused_until_its_index_is_whole(admin, behind):
    form, _ = behind
    next(backfill.backfill(all_ledgers().get()))

    assert ready(admin, form) == [False]
    for call, more in [("list", {"filters": [prefix("note", "o")]}), ("stats", {"field": "note"})]:
        assert refusal(admin.post(f"admin/data/{call}", formUuid=form, **more)) == (409, 5, "index_not_ready")
    assert len(admin.rows(form)) == 5


def test_the_sweep_picks_up_a_lost_backfill(admin, behind):
    form, answers = behind

    tasks.backfill_what_was_missed.call_local()

    assert ids(admin.rows(form, prefix("note", "old"))) == answers
    assert not backfill.ledgers_behind().exists()


def test_writes_between_batches_are_kept(admin, behind):
    form, answers = behind
    next(backfill.backfill(all_ledgers().get()))
    for done_or_waiting in (answers[4], answers[0]):
        ok(act(admin, "edit", done_or_waiting, values={"note": "new"}))
    ok(act(admin, "delete", answers[1]))
    later = admin.answer(form, note="new")

    assert "100%" in run("--form", form)

    assert ids(admin.rows(form, prefix("note", "new"))) == [answers[0], answers[4], later]
    ok(act(admin, "restore", answers[1]))
    assert ids(admin.rows(form, prefix("note", "old"))) == answers[1:4]
    run("--check")


def test_of_two_runs_that_hand_over_the_one_that_did_the_last_batch_finishes(admin, behind):
    form, answers = behind
    first, second = (backfill.backfill(all_ledgers().get(), hand_over=True) for _ in range(2))

    assert (next(first), next(second), list(first), list(second)) == (2, 2, [], [1])
    assert ids(admin.rows(form, prefix("note", "old"))) == answers


class EagerThread(ThreadPoolExecutor):
    """Finishes reading before anything else happens, so that every later write makes it stale."""

    def submit(self, *call):
        wait([reading := super().submit(*call)])
        return reading


@pytest.fixture
def reading_ahead(monkeypatch):
    monkeypatch.setattr(backfill, "can_read_ahead", lambda: True)
    monkeypatch.setattr(backfill, "ThreadPoolExecutor", EagerThread)


@pytest.mark.usefixtures("reading_ahead")
@pytest.mark.parametrize("seed", range(4))
def test_what_is_read_ahead_gives_the_index_that_reading_under_the_lock_gives(admin, monkeypatch, seed):
    monkeypatch.setattr(tasks, "BACKFILL_AT_ONCE", -1)
    monkeypatch.setattr(tasks, "backfill_form", lambda form_id: None)
    monkeypatch.setattr(backfill, "BATCH_SIZE", 2)
    random, form = Random(seed), admin.publish(field("note"), field("more"))

    def values():
        return {"note": str(random.random()), "more": str(random.random())}

    answers = [admin.answer(form, **values()) for _ in range(12)]
    admin.republish(form, note := field("note", searchable=True), field("more"))
    ok(admin.change(form, settings={"uniqueBy": "note"}))
    writes = [
        lambda answer: act(admin, "edit", answer, values=values()),
        lambda answer: act(admin, "delete", answer),
        lambda answer: admin.answer(form, **values()),
        lambda answer: ok(admin.change(form, settings={"uniqueBy": random.choice(["note", "more"])})),
        lambda answer: next(backfill.backfill(all_ledgers().get())),
        lambda answer: admin.republish(form, note, field("more", searchable=True)),
    ]

    for _ in backfill.backfill(all_ledgers().get()):
        if waiting := backfill.answers_waiting(all_ledgers().get()):
            random.choice(writes)(answers[waiting - random.randint(1, 2)])

    assert all(ready(admin, form))
    run("--check")


def test_answers_erased_after_they_were_read_ahead_get_no_entries(behind, reading_ahead):
    next(batches := backfill.backfill(all_ledgers().get()))

    assert sum(erase_before(all_ledgers().get(), date.max)) == 5
    list(batches)

    assert not IndexEntry.objects.exists()


def test_a_submit_leaves_what_was_read_ahead_in_use(admin, behind, reading_ahead, monkeypatch):
    form, _ = behind
    read = mock.Mock(wraps=backfill.entries_for)
    monkeypatch.setattr(backfill, "entries_for", read)

    for _ in backfill.backfill(all_ledgers().get()):
        admin.answer(form, note="new")

    assert read.call_count == 3


def test_any_text_gets_the_entries_that_a_submit_gives_it(admin, monkeypatch):
    monkeypatch.setattr(rows, "STATEMENT_LENGTH", 500)
    monkeypatch.setattr(backfill, "BATCH_SIZE", 7)
    random, pieces = Random(0), ["'", '"', "\\", "%", "%s", "),(", "\n", "ß", "A", "张", "𠮷"]
    form = admin.publish(field("late", "textarea"), early := field("early", "textarea", searchable=True))
    for _ in range(20):
        text = "x" + "".join(random.choices(pieces, k=random.choice([3, 250]))) + "x"
        admin.answer(form, late=text, early=text)

    admin.republish(form, field("late", "textarea", searchable=True), early)

    entries = IndexEntry.objects.order_by("answer").values_list("answer", "term", "tail", "verbatim")
    assert list(entries.filter(field="late")) == list(entries.filter(field="early")) != []


def test_a_field_stays_indexed_while_it_is_not_searchable(admin):
    form = admin.publish(field("note", searchable=True))
    first = admin.answer(form, note="x")
    admin.republish(form, field("note"))
    second = admin.answer(form, note="x")

    admin.republish(form, field("note", searchable=True))

    assert ids(admin.rows(form, prefix("note", "x"))) == [first, second]


def test_check_finds_what_is_missing_or_wrong_and_a_run_mends_it(admin, behind):
    form, answers = behind
    with pytest.raises(CommandError, match="5"):
        run("--check")
    run()
    IndexEntry.objects.filter(answer__position=1).delete()
    IndexEntry.objects.filter(answer__position=2).update(term="wrong")

    with pytest.raises(CommandError, match="3"):
        run("--check")
    run()

    run("--check")
    assert ids(admin.rows(form, prefix("note", "old"))) == answers


def test_an_unknown_form_is_named():
    with pytest.raises(CommandError, match=MISSING):
        run("--form", MISSING)
