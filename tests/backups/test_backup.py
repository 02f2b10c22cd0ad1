import errno
import hashlib
import io
import json
import os
import shutil
import stat
import tarfile
from importlib import import_module
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import translation

from answers.models import Answer, AnswerEvent, IndexEntry, Ledger, Upload
from backups.actions import restore
from backups.actions.backup import back_up
from backups.archive import tables
from backups.archive.checksummed_tar import members, writer
from backups.archive.schema import Schema
from formcenter.errors import ProbeFailed
from formcenter.management.commands import serve
from formcenter.probes import probes
from identity.models import Person, School
from tests.callers import at_once
from tests.privacy.traces import run
from tests.releases.school import furnish

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return settings.MEDIA_ROOT


@pytest.fixture
def file(form, student):
    file = student.upload("说明.txt", b"the bytes of an upload")
    student.answer(form, note="备份", files=[file])
    return file


@pytest.fixture
def archive(file, tmp_path):
    run("backup", path := tmp_path / "backup.tar")
    return path


def in_english(*arguments):
    with translation.override("en"):
        return run(*arguments)


def empty(uploads=None):
    run("flush", "--no-input")
    if uploads:
        shutil.rmtree(uploads)


def everything():
    """Every row, as the models read it."""
    kept = Schema.in_database().tables.items()
    return {name: list(table.model._base_manager.order_by("pk").values()) for name, table in kept}


def stored_files(uploads):
    return {
        str(path.relative_to(uploads)): path.read_bytes() for path in uploads.rglob("*") if path.is_file()
    }


def with_manifest(archive, change):
    """A whole archive, as another release might have written it."""
    with (other := archive.with_name("other.tar")).open("wb") as output, writer(output) as copy:
        for name, _size, content in members(archive):
            if name == "manifest.json":
                change(manifest := json.load(content))
                content = io.BytesIO(json.dumps(manifest).encode())
            if name != "SHA256SUMS":
                copy.add(name, content)
    return other


def test_every_row_and_file_comes_back_as_it_was(tmp_path, uploads, monkeypatch):
    monkeypatch.setattr(tables, "CHUNK_BYTES", 500)
    furnish()
    rows, files = everything(), stored_files(uploads)
    run("backup", tmp_path / "backup.tar")
    empty(uploads)

    said = in_english("restore", tmp_path / "backup.tar")

    assert (everything(), stored_files(uploads)) == (rows, files)
    assert said == f"Rows: {sum(map(len, rows.values()))}. Files: 5.\n"


def test_it_is_one_moment_although_submits_go_on(form, student, tmp_path):
    student.answer(form, note="之前")

    def submit_meanwhile(done):
        at_once(lambda: student.answer(form, note="期间"))

    with (tmp_path / "backup.tar").open("wb") as output:
        back_up(output, submit_meanwhile)
    assert Answer.objects.count() > 10
    empty()
    run("restore", tmp_path / "backup.tar")

    assert [model.objects.count() for model in (Answer, AnswerEvent, IndexEntry)] == [1, 1, 1]
    assert Ledger.objects.get().last_position == 1


def test_it_is_a_private_tar_file_with_checksums_and_no_login(archive, student, settings):
    with tarfile.open(archive) as tar:
        inside = {member.name: tar.extractfile(member).read() for member in tar}
    listed = dict(line.split("  ")[::-1] for line in inside.pop("SHA256SUMS").decode().splitlines())

    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert listed == {name: hashlib.sha256(content).hexdigest() for name, content in inside.items()}
    assert not [name for name in inside if "session" in name]
    assert settings.SECRET_KEY.encode() not in archive.read_bytes()
    assert "is whole" in in_english("restore", "--check", archive)


def test_a_backup_that_fails_leaves_no_file_and_none_replaces_another(archive, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = set(archive.parent.iterdir())
    monkeypatch.setattr(os, "fsync", full)

    for path, cause in ((archive, "already exists"), (archive.with_name("new.tar"), "No space left")):
        with pytest.raises(CommandError, match=cause):
            in_english("backup", path)
    assert set(archive.parent.iterdir()) == before


def test_a_lost_upload_is_named_and_the_rest_is_saved(file, tmp_path):
    default_storage.delete(file["key"])

    assert f"{file['key']} is missing" in in_english("backup", tmp_path / "backup.tar")
    run("restore", "--check", tmp_path / "backup.tar")


def test_an_installation_with_data_is_refused(archive):
    before = everything()

    with pytest.raises(CommandError, match="already has data"):
        in_english("restore", archive)

    assert everything() == before


def test_an_archive_that_is_cut_or_changed_anywhere_is_refused(archive, uploads):
    whole = archive.read_bytes()
    with tarfile.open(archive) as tar:
        parts = [(member.offset, member.offset_data, member.offset_data + member.size - 1) for member in tar]
    places = [place for part in (parts[0], parts[1], parts[-2], parts[-1]) for place in part]
    cut = [whole[:place] for place in places]
    changed = [whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :] for place in places]
    without_one = whole[: parts[1][0]] + whole[parts[2][0] :]
    empty(uploads)

    for damaged in (*cut, *changed, without_one, b"PK\x03\x04 some other file"):
        archive.write_bytes(damaged)
        with pytest.raises(CommandError, match="not a whole backup"):
            in_english("restore", archive)

    assert not Person.objects.exists()
    assert not uploads.exists()


def test_a_file_that_is_not_there_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.tar: No such file"):
        run("restore", tmp_path / "absent.tar")


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(release="9.0", format=2, columns=None, new=1),
        lambda manifest: manifest.update(release="9.0", migrations=[["answers", "9999_later"]]),
    ],
    ids=["format", "migration"],
)
def test_one_from_a_later_release_is_refused(archive, change):
    empty()

    with pytest.raises(CommandError, match=r"later release \(9\.0\)"):
        in_english("restore", with_manifest(archive, change))


def test_a_restore_that_fails_leaves_nothing_and_can_be_tried_again(archive, uploads, monkeypatch):
    def store_and_fail(*arguments, store=restore._store):
        store(*arguments)
        assert stored_files(uploads)
        raise OperationalError("gone away")

    empty(uploads)
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="gone away"):  # noqa: PT012
        patch.setattr(restore, "_store", store_and_fail)
        run("restore", archive)
    assert (any(everything().values()), stored_files(uploads)) == (False, {})

    run("restore", archive)
    assert Answer.objects.count() == 1


def test_a_load_that_fails_in_one_table_leaves_none_filled(archive, monkeypatch):
    def load_or_fail(table, *arguments, load=tables.Table.load):
        if table.name == "identity_person":
            raise OperationalError("disk full")
        return load(table, *arguments)

    before = Schema.in_database()
    empty()
    monkeypatch.setattr(tables.Table, "load", load_or_fail)

    with pytest.raises(CommandError, match="disk full"):
        in_english("restore", archive)

    assert (Schema.in_database(), any(everything().values())) == (before, False)


def test_after_a_killed_restore_no_service_starts_and_the_next_restore_does_it_all(archive, monkeypatch):
    def die(*arguments):
        raise KeyboardInterrupt

    rows = everything()
    empty()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Schema, "built_in_place_of", Schema._replacing)  # which cleans nothing up
        patch.setattr(restore, "_store", die)
        run("restore", archive)
    assert Answer.objects.exists()

    monkeypatch.setattr(serve, "supervise", lambda *jobs, **options: pytest.fail("It started."))
    for command in (["migrate"], ["serve", "--only=worker", "--no-migrate"], ["erase_expired"]):
        with pytest.raises(CommandError, match="restore did not finish"):
            run(*command)
    with pytest.raises(ProbeFailed, match="restore did not finish"):
        next(each for each in probes() if each.name == "database").run()
    run("restore", archive)

    assert everything() == rows


def test_a_failed_move_leaves_the_old_installation_its_files(archive, uploads, monkeypatch):
    def store_and_fail(*arguments, store=restore._store):
        store(*arguments)
        raise OperationalError("gone away")

    before = stored_files(uploads)
    empty()
    monkeypatch.setattr(restore, "_store", store_and_fail)

    with pytest.raises(CommandError):
        run("restore", archive)

    assert stored_files(uploads) == before


def test_a_file_that_a_killed_restore_cut_short_is_replaced(archive, file, uploads):
    before = stored_files(uploads)
    empty(uploads)
    default_storage.save(file["key"], ContentFile(b"the by"))

    run("restore", archive)

    assert stored_files(uploads) == before


def test_it_says_when_the_secret_key_or_time_zone_differs(archive, settings):
    empty()
    settings.SECRET_KEY, settings.TIME_ZONE = "another key", "UTC"

    said = in_english("restore", archive)

    assert "secret key" in said
    assert "Asia/Shanghai" in said


LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = {dependencies}
    operations = [migrations.RunSQL("UPDATE identity_school SET name = 'migrated'")]
"""


def test_a_later_release_loads_it_as_it_was_and_then_migrates_it(archive, settings, tmp_path, monkeypatch):
    before = Schema.in_database().migrations
    later = shutil.copytree(
        Path(import_module("privacy.migrations").__file__).parent, tmp_path / "later_steps"
    )
    (later / "9999_later.py").write_text(LATER_MIGRATION.format(dependencies=before))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"keeping": "later_steps"}
    empty()
    try:
        run("migrate")  # as a first `serve` would have

        run("restore", archive)
    finally:
        MigrationRecorder(connection).record_unapplied("keeping", "9999_later")

    assert School.objects.get().name == "migrated"
    assert Answer.objects.get().values["note"] == "备份"
    assert Upload.objects.count() == 1
