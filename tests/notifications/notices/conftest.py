from types import SimpleNamespace

import pytest

from identity.models import ClassMember, GradeHead, SchoolClass
from identity.models.roles import Role
from tests.callers import ok
from tests.factories import field
from tests.notifications.families import seat

STEPS = [
    {"name": "班主任", "by": "classTeacher"},
    {"name": "年级组长", "by": "gradeHead", "if": "{days} > 3"},
]


@pytest.fixture
def leave(admin, person, family, settings):
    """A leave form that goes to `teacher`, and past three days to `head`. `ask` is the mother's request."""
    settings.BASE_URL = "https://forms.example"
    teacher, head = (person(Role.TEACHER, email=f"{name}@example.com") for name in ("teacher", "head"))
    seat("一班", family.elder, family.younger, teacher=teacher)
    SchoolClass.objects.update(grade="高一")
    ClassMember.objects.filter(teaches=True).update(is_class_teacher=True)
    GradeHead.objects.create(school_id=head.school_id, grade="高一", person=head.person)
    form = admin.publish(
        field("days", "number"),
        field("note"),
        name="请假",
        audience=["PARENT"],
        settings={"guardiansFill": True, "staffFill": True, "allowEdit": True, "steps": STEPS},
    )

    def ask(days=1, **values):
        return ok(family.mother.submit(form, {"days": days} | values, subjectId=family.elder.id))["answerId"]

    return SimpleNamespace(form=form, teacher=teacher, head=head, ask=ask)
