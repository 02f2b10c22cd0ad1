"""What the answers and forms of 1.0.0 gain at the upgrade, and who sees them afterwards."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from answers.models import Answer
from forms_app.models import Form
from identity.models import Person
from identity.models.roles import Role
from tests.answers.wire import act, reason
from tests.callers import Caller, ok
from tests.factories import field
from tests.notifications.families import guard
from tests.privacy.traces import run


def migrated(name, step):
    getattr(import_module(name), step)(apps, None)


@pytest.mark.django_db(transaction=True)
def test_the_stored_school_gets_classes_and_safe_defaults_and_no_new_reader(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    run("restore", Path(__file__).parent / "1.0.0/backup.tar")
    form = Form.objects.get(code="every-type").uuid.hex
    answers = Answer.objects.filter(ledger__form__uuid=form, deleted=False)
    people = [Caller(person, None) for person in Person.objects.filter(is_active=True)]
    [admin] = [each for each in people if Role.SCHOOL_ADMIN in each.viewer.roles]

    assert {row["subjectClass"] for row in admin.rows(form)} == {"一班"}
    assert ok(admin.get(f"admin/forms/{form}/shares"))["items"] == []
    assert reason(admin.submit(form, {}, subjectId=answers[0].subject_id)) == "subject_forbidden"
    for caller in people:
        theirs = {each.uuid.hex for each in answers if caller.id in (each.submitter_id, each.subject_id)}
        assert {item["answerId"] for item in ok(caller.get("answer/mine"))["items"]} == theirs


@pytest.mark.parametrize(
    "form",
    [
        {"audience": ["TEACHER"]},
        {"audience": ["PARENT"]},
        {"audience": ["PARENT"], "settings": {"guardiansFill": True}},
        {"audience": ["PARENT", "STUDENT"], "settings": {"guardiansFill": True}},
    ],
)
@pytest.mark.parametrize("kind", ["text", "signature"])
def test_a_published_form_gets_the_defaults_that_a_new_one_would(admin, form, kind):
    admin.publish(field("note", kind), **form)
    fixed = Form.objects.get().defaults
    Form.objects.update(defaults={})

    migrated("forms_app.migrations.0003_fix_defaults", "fix_defaults")

    assert Form.objects.get().defaults == fixed != {}


def test_earlier_withdrawals_are_told_from_what_staff_deleted(admin, person, student):
    form = admin.publish(settings={"allowEdit": True, "guardiansFill": True})
    guard(mother := person(Role.PARENT, Role.TEACHER), student)
    own, deleted = student.answer(form), student.answer(form)
    for_child, filed = (ok(who.submit(form, {}, subjectId=student.id))["answerId"] for who in (mother, admin))
    for who, answer in ((student, own), (mother, for_child)):
        ok(who.post("answer/withdraw", answerId=answer))
    for answer in (deleted, filed):
        ok(act(admin, "delete", answer))
    Answer.objects.update(withdrawn=False)

    migrated("answers.migrations.0003_fill_classes", "mark_withdrawn")

    assert {each.uuid.hex for each in Answer.objects.filter(withdrawn=True)} == {own, for_child}
