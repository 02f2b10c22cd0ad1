"""What every kind of import shares: the preview, the worker, and how long files are kept."""

import os
import signal
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from formcenter.errors import Unavailable
from formcenter.stopping import stopping, worker_ending
from identity.models import Membership
from identity.models.roles import Module, Role
from imports.actions.jobs import expire_imports
from imports.importers.answers import AnswerImporter
from imports.jobs import pacing, runner
from imports.models import Import
from imports.tasks import sweep_imports
from tests.callers import at_once, ok, refusal
from tests.factories import field
from tests.imports.sheets import counts, imported, matching, started, uploaded, workbook
from tests.servers import Server, eventually

SIX = "note\n" + "".join(f"{letter}\n" for letter in "aabbcc")


@pytest.fixture
def form(admin):
    return admin.publish(field("note", label="备注", required=True), field("more"))


@pytest.fixture
def between_chunks(monkeypatch):
    """Chunks of two rows. Takes what is to happen in the first pause."""
    monkeypatch.setattr(AnswerImporter, "chunk_size", 2)

    def arrange(event):
        events = [event]
        clock = SimpleNamespace(
            sleep=lambda rest: rest and events and events.pop()(), monotonic=pacing.time.monotonic
        )
        monkeypatch.setattr(pacing, "time", clock)

    return arrange


def now(caller, job):
    return ok(caller.get(f"admin/imports/{job['id']}"))


def notes(caller, form):
    return "".join(row["values"]["note"] for row in caller.rows(form))


def files(job):
    return [
        key for key in (f"imports/{job['id']}{end}" for end in ("", "-marked")) if default_storage.exists(key)
    ]


def lapse():
    Import.objects.update(held_until=timezone.now())


def test_the_preview_shows_the_matching_and_takes_corrections(admin, form):
    job = uploaded(admin, "answers", workbook([["说明", "其他"], ["甲", 7]], 二=[["x"], ["y"]]), form)
    at = f"admin/imports/{job['id']}"

    assert job["preview"]["columns"][1] == {"letter": "B", "heading": "其他", "key": None, "samples": ["7"]}
    assert refusal(admin.post(f"{at}/start"))[2] == "columns_unmatched"
    for columns, cause in (([None, "more"], "备注"), (["note", "note"], "A, B"), (["note", "gone"], "gone")):
        [problem] = ok(admin.post(f"{at}/match", columns=columns))["preview"]["problems"]
        assert cause in problem
    assert refusal(admin.post(f"{at}/match", columns=[None, None, "note"]))[2] == "invalid_input"
    assert ok(admin.post(f"{at}/match", sheet="二"))["preview"]["columns"][0]["samples"] == ["y"]
    assert matching(ok(admin.post(f"{at}/match", sheet="Sheet", columns=["note"]))) == ["note", None]

    assert counts(started(admin, job)) == {"added": 1}
    assert notes(admin, form) == "甲"
    assert refusal(admin.post(f"{at}/start"))[2] == refusal(admin.post(f"{at}/match"))[2] == "import_started"


def test_two_columns_of_one_heading_are_not_chosen_between(admin, form):
    job = uploaded(admin, "answers", "备注,备注\na,b\n", form)

    assert (matching(job), len(job["preview"]["problems"])) == (["note", "note"], 1)


def test_a_header_alone_fails_with_its_cause_in_the_uploaders_language(admin, form):
    admin.client.cookies["django_language"] = "en"

    job = imported(admin, "answers", "note\n", form)

    assert (job["state"], job["failure"]) == ("failed", "There is no row below the header.")


def test_an_import_is_its_uploaders_alone_and_goes_with_their_right(admin, person, form):
    job, colleague = uploaded(admin, "answers", SIX, form), person(Role.SCHOOL_ADMIN, modules=Module)

    assert [each["id"] for each in ok(admin.get("admin/imports"))] == [job["id"]]
    assert ok(colleague.get("admin/imports")) == []
    Membership.objects.filter(person=admin.id).update(modules=[])
    assert {refusal(each.get(f"admin/imports/{job['id']}"))[0] for each in (admin, colleague)} == {404}


def test_after_an_outage_it_goes_on_where_it_was_once_its_lease_has_lapsed(admin, form, between_chunks):
    def outage():
        raise Unavailable("database_down", "")

    between_chunks(outage)
    job = imported(admin, "answers", SIX, form)
    sweep_imports()
    assert (now(admin, job)["state"], job["progress"], notes(admin, form)) == ("writing", 2, "aa")

    lapse()
    sweep_imports()

    assert (counts(now(admin, job)), notes(admin, form)) == ({"added": 6}, "aabbcc")


@pytest.mark.parametrize(
    ("step", "written"), [("read_tables", ""), ("marked_book", ""), ("between chunks", "aa")]
)
def test_a_stop_frees_it_at_once_and_costs_no_try(admin, form, between_chunks, monkeypatch, step, written):
    with monkeypatch.context() as patch:
        if step == "between chunks":
            between_chunks(stopping.set)
        else:
            real = getattr(runner, step)
            patch.setattr(runner, step, lambda *given: stopping.set() or real(*given))
        job = imported(admin, "answers", f"note,more\n,bad\n{SIX[5:]}", form, skipBadRows=True)
    assert (runner.waiting_imports().get().tries, notes(admin, form)) == (0, written)

    stopping.clear()
    runner.run_waiting()

    assert (counts(now(admin, job)), notes(admin, form)) == ({"added": 6, "skipped": 1}, "aabbcc")


def test_a_worker_that_ends_within_a_long_step_frees_it_and_writes_no_more(admin, form, monkeypatch):
    found = []

    def end(importer):
        worker_ending.send(None)
        found.append(runner.waiting_imports().get().tries)
        monkeypatch.setattr(runner, "_claim_next", lambda: None)

    monkeypatch.setattr(AnswerImporter, "prepare", end)
    imported(admin, "answers", SIX, form)

    assert (found, notes(admin, form)) == ([0], "")


def test_a_worker_that_was_taken_for_dead_writes_no_more(admin, form, between_chunks):
    between_chunks(lambda: (lapse(), runner.run_waiting()))

    assert (counts(imported(admin, "answers", SIX, form)), notes(admin, form)) == ({"added": 6}, "aabbcc")


def test_one_that_crashes_every_time_is_given_up(admin, form, monkeypatch):
    monkeypatch.setattr(AnswerImporter, "write", lambda *_: 1 / 0)
    job = imported(admin, "answers", SIX, form)

    for _try in range(runner.MAX_TRIES):
        assert now(admin, job)["state"] == "writing"
        lapse()
        sweep_imports()

    assert now(admin, job)["state"] == "failed"


def test_it_stops_when_the_right_is_lost_and_can_be_finished_later(admin, form, between_chunks):
    rights = Membership.objects.filter(person=admin.id)
    between_chunks(lambda: rights.update(modules=[]))
    job = imported(admin, "answers", SIX, form)
    rights.update(modules=list(Module))

    assert (job["state"], job["added"], notes(admin, form)) == ("failed", 2, "aa")
    assert refusal(admin.post(f"admin/imports/{job['id']}/match", columns=["more"]))[2] == "import_started"
    assert (counts(started(admin, job)), notes(admin, form)) == ({"added": 6}, "aabbcc")


def test_discarding_stops_it_and_deletes_its_files(admin, form, between_chunks):
    job = uploaded(admin, "answers", SIX, form)
    between_chunks(lambda: ok(admin.call("DELETE", f"admin/imports/{job['id']}")))

    started(admin, job)

    assert (notes(admin, form), files(job), ok(admin.get("admin/imports"))) == ("aa", [], [])


def test_the_upload_goes_when_it_is_in_and_all_else_a_day_later(admin, form):
    job = imported(admin, "answers", "note,more\na,\n,b\n", form, skipBadRows=True)
    waiting = uploaded(admin, "answers", SIX, form)
    assert (files(job), job["preview"]["columns"][0]["samples"]) == ([f"imports/{job['id']}-marked"], [])
    assert Import.objects.get(id=job["id"]).expires_at <= timezone.now() + timedelta(days=1)

    Import.objects.filter(id=job["id"]).update(expires_at=timezone.now())
    assert refusal(admin.get(f"admin/imports/{job['id']}/marked"))[0] == 404
    sweep_imports()
    assert (files(job), len(files(waiting)), Import.objects.count()) == ([], 1, 1)

    expire_imports(admin.school_id)
    assert (files(waiting), Import.objects.count()) == ([], 0)


@pytest.mark.django_db(transaction=True)
def test_a_live_submit_gets_in_between_chunks(admin, student, form, between_chunks):
    def submit():
        assert not connection.in_atomic_block
        at_once(lambda: student.answer(form, note="!"))

    between_chunks(submit)
    imported(admin, "answers", SIX, form)

    assert notes(admin, form) == "aa!bbcc"


@pytest.mark.django_db(transaction=True)
def test_a_killed_worker_leaves_no_row_out_and_none_twice(admin, form):
    rows = 5000
    job = uploaded(admin, "answers", "note\n" + "".join(f"{n // 2}\n" for n in range(rows)), form)

    with Server() as server:
        server.session(admin).post(f"{server.url}/api/form/admin/imports/{job['id']}/start", json={})
        eventually(lambda: Import.objects.get().added, seconds=90)
        server.kill()
    assert Import.objects.get().added < rows
    lapse()
    sweep_imports()

    assert counts(now(admin, job)) == {"added": rows}
    assert [row["values"]["note"] for row in admin.rows(form)] == [str(n // 2) for n in range(rows)]


@pytest.mark.django_db(transaction=True)
def test_the_next_worker_goes_on_where_one_was_told_to_stop(admin, form):
    rows = 3000
    job = uploaded(admin, "answers", "note\n" + "".join(f"{n // 2}\n" for n in range(rows)), form)
    Import.objects.update(state="checking", dry_run=False)

    with Server("--only", "worker") as worker:  # its first sweep finds the import
        eventually(lambda: Import.objects.get().added, seconds=90)
        os.killpg(worker.process.pid, signal.SIGTERM)  # as systemd does, so the worker gets it twice
        assert worker.process.wait(20) == 0
        assert runner.waiting_imports().get().added < rows
        with closing(sqlite3.connect(settings.DATA_DIR / "queue.sqlite3")) as queue:
            assert any(b"run_imports" in task for [task] in queue.execute("SELECT data FROM task"))
        worker.start()
        eventually(lambda: Import.objects.get().state == "done")

    assert counts(now(admin, job)) == {"added": rows}
    assert [row["values"]["note"] for row in admin.rows(form)] == [str(n // 2) for n in range(rows)]
