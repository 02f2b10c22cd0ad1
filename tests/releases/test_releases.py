"""What any release stored, every later one opens and answers from as that release did."""

import gzip
import json
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from answers.models import Answer, Approver
from backups.archive.schema import Schema
from benchmarks.process import ROOT
from identity.models import Person
from tests.callers import Caller, ok
from tests.privacy.traces import run
from tests.releases.replies import as_far_as, reply_to

pytestmark = pytest.mark.django_db(transaction=True)

STORED = sorted(replies.parent for replies in Path(__file__).parent.glob("*/replies.json"))


@pytest.fixture(scope="module")
def unreleased(tmp_path_factory):
    """Always made on SQLite, so on MySQL it is also an installation that moves."""
    folder = tmp_path_factory.mktemp("releases") / "unreleased"
    subprocess.run([sys.executable, "-m", "tests.releases", folder], cwd=ROOT, check=True)
    return folder


@pytest.fixture(params=[*STORED, None], ids=lambda folder: folder.name if folder else "unreleased")
def release(request, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return request.param or request.getfixturevalue("unreleased")


def assert_it_is_all_there_and_goes_on(release):
    for stored in json.loads((release / "replies.json").read_text("utf-8")):
        assert as_far_as(stored["reply"], reply_to(*stored["question"])) == stored["reply"], stored[
            "question"
        ]
    run("backfill_index", "--check")

    first = Answer.objects.get(ledger__form__code="every-type", position=1)
    again = Caller(Person.objects.get(id=first.submitter_id), None).submit(
        first.ledger.form.uuid.hex, first.values
    )
    assert ok(again)["answerNo"].endswith(f"{first.ledger.last_position + 1:05d}")
    if release.name != "1.0.0":  # which had no steps
        assert_the_assigned_request_goes_on_to_its_end()


def assert_the_assigned_request_goes_on_to_its_end():
    answer = Answer.objects.get(ledger__form__code="with-steps", position=2)
    for state in ("waiting", "approved"):
        approver = Caller(Approver.objects.get(answer=answer).person, None)
        [item] = ok(approver.get("inbox"))["items"]
        approval = {"answerId": item["answerId"], "revision": item["revision"], "decision": "approve"}
        assert ok(approver.post("answer/decide", **approval))["review"]["state"] == state
        assert ok(approver.get("inbox"))["waiting"] == 0


def test_its_backup_restores(release):
    run("restore", release / "backup.tar")

    assert_it_is_all_there_and_goes_on(release)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the stored database is SQLite's")
def test_its_database_upgrades_in_place(release, tmp_path):
    (stored := tmp_path / "stored").write_bytes(
        gzip.decompress((release / "database.sqlite3.gz").read_bytes())
    )
    connection.ensure_connection()
    with closing(sqlite3.connect(stored)) as source, tarfile.open(release / "backup.tar") as archive:
        source.backup(connection.connection)
        for member in archive:
            if member.name.startswith("files/"):
                default_storage.save(member.name.removeprefix("files/"), archive.extractfile(member))

    run("migrate")

    assert_it_is_all_there_and_goes_on(release)


def test_the_next_release_will_be_stored_with_every_table_in_use(unreleased):
    with tarfile.open(unreleased / "backup.tar") as archive:
        used = {name.split("/")[1] for name in archive.getnames() if name.startswith("tables/")}

    assert set(Schema.in_database().tables) - used == set(), "give these a row in tests/releases/school.py"


@pytest.mark.parametrize("reply", [{}, {"a": []}, {"a": [{"b": 2}]}, {"a": [{"b": 1, "values": {"new": 1}}]}])
def test_a_reply_may_gain_keys_but_not_differ_otherwise(reply):
    stored = {"a": [{"b": 1, "values": {}}]}

    assert as_far_as(stored, {"a": [{"b": 1, "values": {}, "new": 1}]}) == stored
    assert as_far_as(stored, reply) != stored
