from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from answers.actions.files import expire_unattached, sweep_unattached
from answers.models import Upload
from answers.storage.shared_commit import admit_and_store
from identity.models.roles import Module, Role
from tests.answers.wire import MISSING, act, picture
from tests.callers import faults, ok, refusal
from tests.factories import MembershipFactory, field


@pytest.fixture
def form(admin):
    return admin.publish(field("file", "upload", maxSize=100), field("photo", "image"))


def download(caller, file):
    reply = caller.get(f"file/{file['id']}")
    return reply.getvalue() if reply.status_code == 200 else reply.status_code


def test_a_file_keeps_its_name_and_bytes(student):
    file = student.upload("𠮷田 🎉.txt", b"hello")

    assert (file["fileName"], download(student, file)) == ("𠮷田 🎉.txt", b"hello")


@pytest.mark.parametrize(
    ("sent", "kept"), [("../../x.txt", "x.txt"), ("长" * 300 + ".txt", "长" * 251 + ".txt")]
)
def test_a_name_is_only_a_name(student, sent, kept):
    file = student.upload(sent, b"x")

    assert file["fileName"] == kept
    assert "txt" not in file["key"]


def test_only_a_real_image_is_shown_in_place(student):
    def served(name, content):
        reply = student.get(f"file/{student.upload(name, content)['id']}")
        reply.getvalue()
        assert "sandbox" in reply["Content-Security-Policy"]
        assert reply["X-Content-Type-Options"] == "nosniff"
        return reply["Content-Type"], reply["Content-Disposition"].split(";")[0]

    assert served("a.html", picture("JPEG")) == ("image/jpeg", "inline")
    assert served("通知.PDF", b"%PDF-1.7") == ("application/pdf", "attachment")
    for name in ("a.html", "a.svg", "a.png", "a.xml", "a.js", "a.pdf.html", "pdf"):
        assert served(name, b"<svg onload=alert(1)>") == ("application/octet-stream", "attachment")


def test_an_upload_past_the_limit_is_refused(student, settings):
    settings.MAX_UPLOAD_SIZE = 10

    reply = student.client.post("/api/form/file/upload", {"file": SimpleUploadedFile("a", b"x" * 11)})

    assert refusal(reply) == (413, 2, "upload_too_large")
    assert not Upload.objects.exists()


def test_an_upload_needs_a_file(student):
    assert list(faults(student.client.post("/api/form/file/upload", {"file": "text"}))) == ["file"]
    assert refusal(student.post("file/upload"))[:2] == (400, 2)


def test_an_attachment_must_match_its_upload(admin, student, form):
    mine = student.upload("a.txt", b"a")

    def fault(**values):
        [message] = faults(student.submit(form, values)).values()
        return message

    assert fault(file=[mine | {"key": "other"}]) == "附件 key 与上传记录不一致"
    assert fault(file=[mine | {"fileName": "A.txt"}]) == "附件文件名与上传记录不一致"
    assert fault(file=[admin.upload("a.txt", b"a")]) == fault(file=[mine | {"id": MISSING}])
    assert "图片" in fault(photo=[student.upload("a.png", picture()[:40])])
    assert "100" in fault(file=[student.upload("a.txt", b"a" * 101)])


def test_an_upload_stays_in_its_school(student, other_admin, other_school):
    MembershipFactory(person=student.person, school=other_school, roles=[Role.STUDENT])
    file, elsewhere = student.upload("a.txt", b"a"), other_admin.publish(field("file", "upload"))
    ok(student.post("me/school", schId=other_school.id))

    assert list(faults(student.submit(elsewhere, {"file": [file]}))) == ["values.file"]


def test_an_edit_keeps_the_answers_files_but_takes_no_other_of_the_submitters(admin, student, form):
    attached, loose = student.upload("a.txt", b"a"), student.upload("b.txt", b"b")
    answer = student.answer(form, file=[attached])

    ok(act(admin, "edit", answer, values={"file": [attached, admin.upload("c.txt", b"c")]}))
    assert list(faults(act(admin, "edit", answer, values={"file": [loose]}))) == ["values.file"]


def test_a_file_is_for_its_uploader_and_those_who_see_its_answer(
    admin, other_admin, super_admin, teacher, student, person, form
):
    file = teacher.upload("a.txt", b"a")
    assert (download(teacher, file), download(admin, file)) == (b"a", 404)

    answer = ok(teacher.submit(form, {"file": [file]}, subjectId=student.id))["answerId"]

    assert [download(who, file) for who in (admin, super_admin, student)] == [b"a"] * 3
    outsiders = [
        other_admin,
        person(Role.STUDENT),
        person(Role.TEACHER, modules=[Module.DATA]),
        person(Role.SCHOOL_ADMIN, modules=[Module.STATS]),
    ]
    assert [download(who, file) for who in outsiders] == [404] * 4
    ok(act(admin, "delete", answer))
    assert [download(who, file) for who in (admin, student, teacher)] == [404, 404, b"a"]


def test_files_never_attached_are_swept(student, form):
    attached, forgotten = student.upload("a", b"a"), student.upload("b", b"b")
    student.answer(form, file=[attached])
    Upload.objects.update(uploaded_at=timezone.now() - timedelta(days=32))
    recent = student.upload("c", b"c")
    assert list(faults(student.submit(form, {"file": [forgotten]}))) == ["values.file"]

    sweep_unattached()

    assert [download(student, file) for file in (attached, forgotten, recent)] == [b"a", 404, b"c"]
    assert not default_storage.exists(forgotten["key"])


def test_a_file_that_could_not_be_removed_goes_with_the_next_sweep(student):
    file = student.upload("a", b"a")
    expire_unattached(Upload.objects.all())
    with patch.object(default_storage, "delete", side_effect=TimeoutError), pytest.raises(TimeoutError):
        sweep_unattached()

    sweep_unattached()

    assert not default_storage.exists(file["key"])
    assert not Upload.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_file_swept_between_the_checks_and_the_commit_is_asked_for_again(admin, student, form, monkeypatch):
    def sweep_first(*arguments):
        expire_unattached(Upload.objects.all())
        sweep_unattached()
        return admit_and_store(*arguments)

    monkeypatch.setattr("answers.actions.submit.admit_and_store", sweep_first)

    assert list(faults(student.submit(form, {"file": [student.upload("a", b"a")]}))) == ["values.file"]
    assert admin.rows(form) == []


def test_a_file_that_is_attached_during_a_sweep_stays(student, form, monkeypatch):
    files, delete = [student.upload(name, b"kept") for name in "ab"], default_storage.delete
    expire_unattached(Upload.objects.all())

    def attach_the_other(key):
        delete(key)
        files[:] = [file for file in files if file["key"] != key]
        # As a submit that was checked before they were given up.
        Upload.objects.filter(key=files[0]["key"]).update(uploaded_at=timezone.now())
        student.answer(form, file=files)

    monkeypatch.setattr(default_storage, "delete", attach_the_other)
    sweep_unattached()

    assert [download(student, file) for file in files] == [b"kept"]


@pytest.mark.parametrize("modules", [[], [Module.DATA]])
def test_a_file_attached_by_mistake_is_closed_to_the_subject_once_it_is_taken_out(
    admin, teacher, person, modules
):
    subject = person(Role.TEACHER, modules=modules)
    form, wrong = admin.publish(field("report", "upload")), teacher.upload("别人的成绩单.pdf", b"x")
    answer = ok(teacher.submit(form, {"report": [wrong]}, subjectId=subject.id))["answerId"]
    assert subject.get(f"file/{wrong['id']}").status_code == 200

    ok(act(teacher, "edit", answer, values={}))

    assert [each.get(f"file/{wrong['id']}").status_code for each in (subject, admin)] == [404, 200]
