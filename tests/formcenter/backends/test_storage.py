import errno
import os
import socket
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.core.management import call_command

from answers.models import Upload
from benchmarks.process import ROOT
from formcenter.backends.circuit_breaker import CircuitBreaker
from formcenter.backends.outages import Outage
from formcenter.backends.storage import bucket
from tests.answers.export.downloads import zipped
from tests.callers import ok, refusal
from tests.factories import field

DOWN = (503, 1, "storage_down")


@pytest.fixture
def use_bucket(s3, settings, monkeypatch):
    def use(**changes):
        options = {
            "bucket_name": s3.environment["FORMCENTER_S3_BUCKET"],
            "endpoint_url": s3.environment["FORMCENTER_S3_ENDPOINT"],
            "access_key": s3.environment["FORMCENTER_S3_ACCESS_KEY"],
            "secret_key": s3.environment["FORMCENTER_S3_SECRET_KEY"],
            "addressing_style": "path",
        }
        chosen = {"BACKEND": "formcenter.backends.storage.bucket.BucketStorage", "OPTIONS": options | changes}
        settings.STORAGES = settings.STORAGES | {"default": chosen}

    monkeypatch.setattr(bucket, "_breaker", CircuitBreaker(bucket.BotoCoreError))
    use()
    return use


def upload(caller):
    return caller.client.post("/api/form/file/upload", {"file": SimpleUploadedFile("a.txt", b"hello")})


def disk_is_full(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_file_that_the_bucket_has_lost_is_listed_in_the_zip(use_bucket, admin, student):
    form = admin.publish(field("files", "upload"))
    kept, lost = student.upload("kept.txt", b""), student.upload("lost.txt", b"gone")
    student.answer(form, files=[kept, lost])
    default_storage.delete(lost["key"])

    files = {path.rpartition("/")[2]: content for path, content in zipped(admin, form).items()}

    assert files["kept.txt"] == b""
    assert [name for name, content in files.items() if content.endswith(b"lost.txt")] != []


def test_a_bucket_that_is_out_of_reach_refuses_files_and_nothing_else(use_bucket, admin, student):
    form, file = admin.publish(field("files", "upload")), student.upload("a.txt", b"hello")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_bucket(endpoint_url=f"http://127.0.0.1:{closed.getsockname()[1]}")

        assert refusal(upload(student)) == DOWN
        assert refusal(student.get(f"file/{file['id']}")) == DOWN
        ok(student.submit(form, {"files": [file]}))
        assert refusal(admin.post("admin/data/export/attachments", formUuid=form)) == DOWN
    assert Upload.objects.count() == 1


@pytest.mark.parametrize("mistake", [{"secret_key": "mistyped"}, {"bucket_name": "mistyped"}])
def test_a_wrong_setting_is_an_outage_and_not_a_lost_file(use_bucket, student, mistake):
    file = student.upload("a.txt", b"hello")
    use_bucket(**mistake)

    assert refusal(student.get(f"file/{file['id']}")) == DOWN


def test_after_one_wait_for_a_frozen_bucket_others_do_not_wait(use_bucket, student, silent):
    use_bucket(endpoint_url=f"http://127.0.0.1:{silent.getsockname()[1]}")
    assert refusal(student.get(f"file/{stored(student)}")) == DOWN
    silent.setblocking(False)
    for _try in range(2):
        silent.accept()[0].close()

    assert refusal(upload(student)) == DOWN

    with pytest.raises(BlockingIOError):
        silent.accept()


def stored(caller):
    return Upload.objects.create(school_id=caller.school_id, uploader=caller.person, key="a", size=1).uuid.hex


def test_a_full_folder_keeps_no_part_of_a_file(monkeypatch):
    monkeypatch.setattr(os, "fsync", disk_is_full)

    with pytest.raises(Outage):
        default_storage.save("full/file", ContentFile(b"hello"))

    assert default_storage.listdir("full") == ([], [])


def test_no_room_to_receive_an_upload_is_an_outage(student, settings, monkeypatch):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    monkeypatch.setattr(TemporaryFileUploadHandler, "receive_data_chunk", disk_is_full)

    assert refusal(upload(student)) == DOWN


@pytest.mark.parametrize("left_out", ["S3_ACCESS_KEY", "S3_SECRET_KEY", "SECRET_KEY"])
def test_a_bucket_is_refused_without_its_keys(left_out):
    given = dict.fromkeys(("S3_BUCKET", "S3_ACCESS_KEY", "S3_SECRET_KEY", "SECRET_KEY"), "x") | {left_out: ""}
    env = os.environ | {f"FORMCENTER_{name}": value for name, value in given.items()}

    command = [sys.executable, "-c", "import formcenter.settings"]
    ended = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)

    assert (ended.returncode, ended.stderr) == (1, f"FORMCENTER_S3_BUCKET needs FORMCENTER_{left_out} too.\n")


@pytest.mark.django_db(transaction=True)
def test_a_backup_carries_uploads_into_a_bucket_and_out_of_it(use_bucket, settings, student, tmp_path):
    in_bucket = settings.STORAGES
    in_folder = {
        "default": {
            "BACKEND": "formcenter.backends.storage.folder.FolderStorage",
            "OPTIONS": {"location": tmp_path},
        }
    }
    key = ok(upload(student))["key"]

    for step, storages in enumerate([in_bucket | in_folder, in_bucket]):
        call_command("backup", archive := tmp_path / f"{step}.tar")
        call_command("flush", interactive=False)
        default_storage.delete(key)
        settings.STORAGES = storages
        assert not default_storage.exists(key)

        call_command("restore", archive)

        with default_storage.open(Upload.objects.get().key) as restored:
            assert restored.read() == b"hello"
