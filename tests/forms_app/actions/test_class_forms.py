"""Forms that a teacher makes for their own classes."""

import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from identity.models import ClassMember, SchoolClass
from identity.models.roles import Module, Role
from tests.answers.wire import reason
from tests.callers import ids, ok, refusal
from tests.factories import field, groups
from tests.notifications.families import guard, seat

DRAFT = {"code": "leave", "name": "班级表单", "audience": ["STUDENT"], "groups": groups(field("note"))}


@pytest.fixture
def author(person):
    return person(Role.TEACHER, modules=[Module.CLASS_FORMS])


@pytest.fixture
def stranger(person):
    return person(Role.STUDENT)


@pytest.fixture
def rooms(author, student, stranger):
    """Hers, and another."""
    seat("一班", student, teacher=author)
    seat("二班", stranger)
    return [SchoolClass.objects.get(name=name).id.hex for name in ("一班", "二班")]


@pytest.fixture
def form(author, rooms):
    return author.publish(**DRAFT, classes=rooms[:1])


def test_she_manages_it_and_sees_its_answers_and_who_is_missing(author, student, stranger, form):
    assert [each["userId"] for each in ok(author.get("admin/data/missing", formUuid=form))["items"]] == [
        student.id
    ]
    answer = student.answer(form, note="x")

    assert ids(author.rows(form)) == [answer]
    assert reason(stranger.submit(form, {})) == "not_on_roster"
    assert not ok(author.get("me"))["canManage"]


def test_its_code_is_the_servers_and_shadows_nothing(super_admin, author, student, rooms):
    platforms = super_admin.publish(school=0, code="leave")
    draft = ok(author.post("admin/forms", **DRAFT, classes=rooms[:1]))

    assert ok(author.change(draft["formUuid"], code="leave"))["code"] == draft["code"] != "leave"
    ok(author.post(f"admin/forms/{draft['formUuid']}/publish"))
    assert ok(student.get("resolve", code="leave"))["formUuid"] == platforms


def test_every_way_to_a_roster_keeps_it_within_her_classes(author, student, stranger, rooms, form):
    package = ok(author.get(f"admin/forms/{form}/definition"))

    def ways(classes):
        query, sheet = (
            "".join(f"classes={each}&" for each in classes),
            SimpleUploadedFile("a.csv", b"Name\nA"),
        )
        yield author.post("admin/forms", **DRAFT, classes=classes)
        yield author.post("admin/forms", **DRAFT, settings={"roster": {"classes": classes}})
        yield author.post(f"admin/forms/import?{query}", **package)
        yield author.client.post("/api/form/admin/forms/from-sheet", {"file": sheet, "classes": classes})
        yield author.change(form, settings={"roster": {"classes": classes}})
        if classes:
            yield author.post(f"admin/forms/{form}/copy", code="c", name="副本", classes=classes)

    for classes in ([], rooms[1:], rooms):
        assert {refusal(reply) for reply in ways(classes)} == {(403, 3, "outside_classes")}
    assert {reply.status_code for reply in ways(rooms[:1])} == {200}
    assert reason(author.change(form, settings={"roster": {"people": [stranger.id]}})) == "outside_classes"
    ok(author.change(form, settings={"roster": {"people": [student.id]}}))


def test_she_cannot_have_her_colleagues_rated(admin, author, rooms, form):
    rating = {"oncePer": "teacher", "roster": {"classes": rooms[:1]}}
    schools = admin.publish(**DRAFT, settings=rating, shares=[{"userId": author.id, "access": "manage"}])
    package = ok(author.get(f"admin/forms/{schools}/definition"))

    replies = [
        author.post("admin/forms", **DRAFT, settings=rating),
        author.change(form, settings=rating),
        author.post(f"admin/forms/{schools}/copy", code="c", name="副本", classes=rooms[:1]),
        author.post(f"admin/forms/import?classes={rooms[0]}", **package),
    ]

    assert [refusal(reply) for reply in replies] == [(403, 3, "rates_teachers")] * 4
    assert "teaching-feedback" not in [
        each["code"] for each in ok(author.get("admin/forms/templates"))["items"]
    ]
    ok(author.change(schools, settings=rating | {"maxAnswers": 50}))


def test_so_does_the_command(author, rooms, form, tmp_path):
    (file := tmp_path / "form.json").write_text(json.dumps(ok(author.get(f"admin/forms/{form}/definition"))))

    def run(classes):
        call_command("import_form", file, "--as", str(author.id), "--classes", classes, stdout=StringIO())

    with pytest.raises(CommandError, match="任教的班级"):
        run(rooms[1])
    run(rooms[0])
    assert ok(author.get("admin/forms"))["total"] == 2


def test_a_repeat_after_a_lost_reply_makes_no_second_form(admin, author, rooms):
    def made(caller, request_id):
        return ok(caller.post("admin/forms", **DRAFT, classes=rooms[:1], requestId=request_id))["formUuid"]

    first = made(author, "a")

    assert made(author, "a") == first
    assert len({first, made(author, "b"), made(admin, "a")}) == ok(admin.get("admin/forms"))["total"] == 3


def test_a_copy_goes_to_the_same_class(author, rooms, form):
    copy = ok(author.post(f"admin/forms/{form}/copy", code="c", name="副本"))

    assert (copy["settings"]["roster"], copy["classForm"]) == ({"classes": rooms[:1]}, True)


def test_she_opens_nothing_to_a_class_that_she_has_lost(author, form):
    ClassMember.objects.filter(person=author.id).delete()

    ok(author.post(f"admin/forms/{form}/disable"))
    assert {reason(author.post(f"admin/forms/{form}/{verb}")) for verb in ("publish", "enable")} == {
        "outside_classes"
    }


def test_nor_by_restoring_it(author, form):
    ok(author.call("DELETE", f"admin/forms/{form}"))
    ClassMember.objects.filter(person=author.id).delete()

    assert reason(author.post(f"admin/forms/{form}/restore")) == "outside_classes"


def test_the_right_shows_no_other_form(admin, super_admin, author, form):
    others = admin.publish(), super_admin.publish(school=0)

    assert [each["formUuid"] for each in ok(author.get("admin/forms"))["items"]] == [form]
    for other in others:
        assert author.get(f"admin/forms/{other}").status_code == 403
        assert author.post(f"admin/forms/{other}/copy", code="c", name="副本").status_code == 403


def test_each_of_her_templates_reaches_her_class_and_is_closed_to_its_other_teachers(
    author, teacher, rooms, person, student
):
    guard(person(Role.PARENT), student)
    ClassMember.objects.create(school_class_id=rooms[0], person=teacher.person, teaches=True)
    templates = ok(author.get("admin/forms/templates"))["items"]

    assert "trip-consent" in [each["code"] for each in templates]
    for template in templates:
        form = author.publish(**template, classes=rooms[:1])
        assert ok(teacher.post("admin/data/list", formUuid=form))["scopes"] == ["SELF_SUBMITTED"]
        reach = ok(author.post(f"admin/forms/{form}/reach"))
        assert (reach["obstacle"], reach["shutOut"]) == ("", []), template["code"]


def test_the_list_of_classes_marks_hers(author, rooms):
    classes = ok(author.get("admin/classes"))["items"]

    assert [(each["classId"], each["mine"]) for each in classes] == [(rooms[0], True), (rooms[1], False)]
