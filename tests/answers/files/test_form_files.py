"""The pictures and files of a form's description and notes."""

import io
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from PIL import Image

from answers.actions import form_files
from forms_app.actions import files
from forms_app.models import FormFile, FormFileUse
from identity.models.roles import Module, Role
from tests.callers import faults, ok, refusal
from tests.factories import field, groups
from tests.notifications.families import guard
from tests.privacy.traces import erase


def naming(file):
    return field("terms", "note", help=f"[须知](file:{file})", format="markdown")


def publish_with_file(author, form):
    file = author.add_file(form, "须知.pdf", b"terms")
    author.republish(form, naming(file), field("note"))
    return file


def fetchers(file, *callers):
    replies = {caller: caller.get(f"files/{file}") for caller in callers}
    assert {reply.status_code for reply in replies.values()} <= {200, 404}
    return [caller for caller in callers if replies[caller].status_code == 200]


def upload(caller, form, name, content):
    return caller.client.post(
        f"/api/form/admin/forms/{form}/files", {"file": SimpleUploadedFile(name, content)}
    )


def sweep_after(days):
    FormFileUse.objects.update(used_at=F("used_at") - timedelta(days=days))
    FormFile.objects.update(uploaded_at=F("uploaded_at") - timedelta(days=days))
    form_files.sweep_form_files()


@pytest.fixture
def form(admin):
    return admin.publish(audience=["STUDENT"])


def test_an_approver_gets_the_files_of_the_requests_version_alone(admin, form, student, person):
    first, second = person(Role.TEACHER), person(Role.TEACHER)
    steps = [{"name": "审批", "by": {"people": [each.id]}} for each in (first, second)]
    ok(admin.change(form, settings={"steps": steps}))
    file = publish_with_file(admin, form)
    answer = student.answer(form)
    later = publish_with_file(admin, form)
    assert fetchers(file, first, second) == [first]

    ok(first.post("answer/decide", answerId=answer, revision=1, decision="approve"))

    assert (fetchers(file, first, second), fetchers(later, first, second)) == ([first, second], [])
    ok(admin.post("admin/data/delete", answerId=answer))
    assert fetchers(file, first, second) == []


def test_a_file_opens_to_others_when_it_is_published_and_closes_with_the_form(
    admin, form, student, person, other_admin
):
    analyst = person(Role.LEADER, modules=[Module.STATS])
    everyone = admin, student, analyst, person(Role.PARENT), other_admin
    file = admin.add_file(form, "须知.pdf", b"terms")
    ok(admin.change(form, groups=groups(naming(file))))
    assert fetchers(file, *everyone) == [admin]

    ok(admin.post(f"admin/forms/{form}/publish"))
    assert fetchers(file, *everyone) == [admin, student, analyst]
    link = ok(student.get(f"files/{file}", link="true"))["url"]
    assert student.client.get(link).getvalue() == b"terms"

    ok(admin.post(f"admin/forms/{form}/disable"))
    assert fetchers(file, *everyone) == [admin, analyst]
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    sweep_after(days=99)
    assert fetchers(file, *everyone) == []
    ok(admin.post(f"admin/forms/{form}/restore"))
    assert admin.get(f"files/{file}").getvalue() == b"terms"


def test_an_old_versions_file_stays_for_those_who_answered_it(admin, form, student, person, monkeypatch):
    monkeypatch.setattr("answers.selectors.files.MAX_PAGE_SIZE", 1)
    file = publish_with_file(admin, form)
    student.answer(form, note="同意")

    admin.republish(form, field("note"))
    student.answer(form, note="之后")
    sweep_after(days=99)

    assert fetchers(file, admin, student, person(Role.STUDENT)) == [admin, student]


def test_a_guardian_who_may_only_read_an_answer_gets_its_files(admin, student, person):
    mother = person(Role.PARENT)
    guard(mother, student)
    form = admin.publish(audience=["STUDENT"], settings={"guardiansSee": True})
    file = publish_with_file(admin, form)
    assert fetchers(file, mother) == []

    student.answer(form, note="同意")

    assert fetchers(file, mother) == [mother]


def test_a_platform_forms_file_opens_in_every_school(super_admin, student, other_admin):
    form = super_admin.publish(school=0)
    file = publish_with_file(super_admin, form)

    assert fetchers(file, student, other_admin) == [student, other_admin]


def test_naming_an_answers_attachment_exposes_nothing(admin, form, student):
    attachment = student.upload("病历.pdf", b"private")
    student.answer(admin.publish(field("scan", "upload")), scan=[attachment])

    ok(admin.change(form, groups=groups(naming(attachment["id"]))))

    assert fetchers(attachment["id"], admin, student) == []
    assert "“须知”" in faults(admin.post(f"admin/forms/{form}/publish"))["groups[0].fields[0].help"]


def test_a_copy_and_an_import_have_the_files_of_their_own(admin, form, student):
    file = admin.add_file(form, "须知.pdf", b"terms")
    ok(admin.change(form, description=f"[须知](file:{file})", format="markdown"))
    definition = ok(admin.get(f"admin/forms/{form}/definition"))
    copy = ok(admin.post(f"admin/forms/{form}/copy", code="copy", name="副本"))["formUuid"]
    imported = ok(admin.post("admin/forms/import?code=imported", **definition))["form"]["formUuid"]
    ok(admin.change(form, description=""))
    sweep_after(days=31)

    for each in (copy, imported):
        assert fetchers(file, student) == []
        ok(admin.post(f"admin/forms/{each}/publish"))
        assert student.get(f"files/{file}").getvalue() == b"terms"
        ok(admin.call("DELETE", f"admin/forms/{each}"))


def test_a_text_brings_no_file_from_a_form_that_its_author_may_not_copy(admin, form, other_admin, person):
    file, manager = publish_with_file(admin, form), person(Role.TEACHER)
    hers = admin.publish(shares=[{"userId": manager.id, "access": "manage"}])

    for author, own in ((manager, hers), (other_admin, other_admin.publish())):
        ok(author.change(own, description=f"![图](file:{file})", format="markdown"))
        assert fetchers(file, author) == []
        assert list(faults(author.post(f"admin/forms/{own}/publish"))) == ["description"]


def test_the_sweep_removes_a_file_a_month_after_the_draft_last_had_it(admin, form):
    file = admin.add_file(form, "须知.pdf", b"terms")
    key = FormFile.objects.get().key
    ok(admin.change(form, groups=groups(naming(file))))
    sweep_after(days=99)
    ok(admin.change(form, groups=groups(field("note"))))

    sweep_after(days=29)
    assert admin.get(f"files/{file}").getvalue() == b"terms"
    sweep_after(days=2)
    assert (FormFile.objects.count(), default_storage.exists(key)) == (0, False)


def test_a_file_outlasts_its_uploader(admin, form, student, person):
    leaver = person(Role.TEACHER, modules=[Module.FORMS])
    file = publish_with_file(leaver, form)

    erase(leaver)
    sweep_after(days=99)

    assert student.get(f"files/{file}").getvalue() == b"terms"


def test_a_photo_loses_its_place_and_only_a_picture_is_shown_inline(admin, form):
    exif = Image.Exif()
    exif[0x8825] = {1: "N"}
    Image.new("RGB", (8, 8)).save(photo := io.BytesIO(), "JPEG", exif=exif)
    Image.new("1", (8, 8)).save(code := io.BytesIO(), "PNG")
    sent = {"照片.jpeg": photo.getvalue(), "二维码.png": code.getvalue(), "图.svg": b"<svg/>"}

    jpeg, png, svg = (admin.get(f"files/{admin.add_file(form, *each)}") for each in sent.items())

    assert Image.open(photo).getexif()
    assert not Image.open(io.BytesIO(jpeg.getvalue())).getexif()
    assert (png["Content-Type"], png.getvalue()) == ("image/png", code.getvalue())
    assert (png["Cache-Control"], "Cookie" in png["Vary"]) == ("private, max-age=600", True)
    assert (svg["Content-Type"], svg["Content-Disposition"][:10]) == (
        "application/octet-stream",
        "attachment",
    )


def test_the_limits_on_size_and_number(admin, form, monkeypatch):
    monkeypatch.setattr(form_files, "MAX_FILE_SIZE", 5)
    monkeypatch.setattr(files, "MAX_UNPUBLISHED_FILES", 1)
    publish_with_file(admin, form)

    assert refusal(upload(admin, form, "a.txt", b"123456"))[2] == "upload_too_large"
    ok(upload(admin, form, "a.txt", b"12345"))
    assert refusal(upload(admin, form, "b.txt", b"1"))[2] == "too_many_files"
    assert FormFile.objects.count() == 2
