from types import SimpleNamespace

import pytest

from identity.models import ClassMember, Guardianship, SchoolClass
from identity.models.roles import Module, Role
from tests.factories import field, options


@pytest.fixture
def form(admin):
    return admin.publish(
        field("note", searchable=True),
        field("score", "number", searchable=True),
        field("pick", "radio", searchable=True, options=options("a", "b")),
    )


@pytest.fixture
def club(admin):
    """Makes a form whose option `go` has seats."""

    def publish(seats=1, kind="radio", **settings):
        choices = [{"value": "go", "label": "围棋", "quota": seats}, {"value": "art", "label": "美术"}]
        return admin.publish(field("club", kind, options=choices), field("note"), settings=settings)

    return publish


@pytest.fixture
def classes(school, person):
    """Two classes of two pupils, each with a teacher, and a parent with a child in each."""

    def make(name):
        row = SchoolClass.objects.create(school=school, name=name)
        pupils, teacher = (
            [person(Role.STUDENT) for _ in range(2)],
            person(Role.TEACHER, modules=[Module.DATA]),
        )
        for member in (*pupils, teacher):
            ClassMember.objects.create(school_class=row, person=member.person, teaches=member is teacher)
        return SimpleNamespace(id=row.id.hex, row=row, pupils=pupils, teacher=teacher)

    one, two, parent = make("一班"), make("二班"), person(Role.PARENT)
    for each in (one, two):
        Guardianship.objects.create(school=school, guardian=parent.person, pupil=each.pupils[0].person)
    return SimpleNamespace(one=one, two=two, parent=parent, children=[one.pupils[0], two.pupils[0]])
