from types import SimpleNamespace

import pytest

from identity.models import ClassMember
from identity.models.roles import Module, Role
from tests.factories import field
from tests.notifications.families import seat


@pytest.fixture
def staff(person):
    """Class one has six pupils, Li and Wang. Class two has one pupil, and Wang for another subject."""
    li, wang = person(Role.TEACHER, name="李老师"), person(Role.LEADER, modules=Module, name="王校长")
    pupils, lone = [person(Role.STUDENT) for _ in range(6)], person(Role.STUDENT)
    one, two = seat("一班", *pupils), seat("二班", lone)
    for taught, teacher, subject in ((one, li, "语文"), (one, wang, "数学"), (two, wang, "物理")):
        ClassMember.objects.create(
            school_class=taught,
            person=teacher.person,
            teaches=True,
            school_subject=subject,
            is_class_teacher=teacher is li,
        )
    return SimpleNamespace(li=li, wang=wang, pupils=pupils, lone=lone, one=one, two=two)


@pytest.fixture
def feedback(admin):
    def publish(*more, **settings):
        fields = field("stars", "rating", searchable=True), field("note", searchable=True), *more
        return admin.publish(*fields, audience=["STUDENT"], settings={"oncePer": "teacher"} | settings)

    return publish
