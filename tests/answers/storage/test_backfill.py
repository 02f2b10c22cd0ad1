import io

import pytest
from django.core.management import CommandError, call_command

from answers import tasks
from answers.models import IndexEntry
from answers.storage import backfill
from answers.storage.lookup import all_ledgers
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
