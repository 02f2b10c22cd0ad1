from datetime import timedelta

from django.utils import timezone

from identity.models import ClassMember, Guardianship, SchoolClass
from tests.callers import ok


def seat(class_name, *pupils, teacher=None):
    school_class = SchoolClass.objects.create(school_id=pupils[0].school_id, name=class_name)
    for each in filter(None, [*pupils, teacher]):
        ClassMember.objects.create(school_class=school_class, person=each.person, teaches=each is teacher)
    return school_class


def guard(guardian, *pupils):
    for pupil in pupils:
        Guardianship.objects.create(school_id=pupil.school_id, guardian=guardian.person, pupil=pupil.person)


def ask_pupils(admin, name="春游同意书", school=None, **settings):
    return admin.publish(
        name=name, audience=["STUDENT"], school=school, settings={"oncePer": "subject"} | settings
    )


def from_now(**span):
    return (timezone.now() + timedelta(**span)).isoformat(timespec="seconds")


def remind(staff, form, **more):
    return staff.post("admin/data/remind", formUuid=form, **more)


def reminded_of(caller):
    return [item["subjectName"] for item in ok(caller.get("reminders"))["items"]]


def inbox(caller, key="kind"):
    return [item[key] for item in ok(caller.get("inbox"))["items"]]


def counts(caller):
    page = ok(caller.get("inbox"))
    return page["waiting"], page["unread"]
