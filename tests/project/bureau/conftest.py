"""A platform form that three schools answer. A bureau leader's share names the first two."""

from dataclasses import dataclass

import pytest

from identity.models.roles import Module, Role
from tests.callers import Caller, ok
from tests.factories import SchoolFactory, field, options

FIELDS = [
    field("note"),
    field("size", "radio", searchable=True, options=options("s", "m")),
    field("health", searchable=True, sensitive=True),
    field("plan", "upload"),
]


def share(root, form, leader, access, schools):
    item = {"userId": leader.id, "access": access, "schools": list(schools)}
    return root.call("PUT", f"admin/forms/{form}/shares?schId=0", {"items": [item]})


@dataclass
class District:
    root: Caller
    leader: Caller
    admins: list[Caller]
    form: str = ""

    @property
    def schools(self):
        return [each.school_id for each in self.admins]

    def publish(self, access="handle", **settings):
        self.form = self.root.publish(*FIELDS, school=0, audience=["TEACHER"], settings=settings)
        self.share(access)
        return self.form

    def share(self, access, schools=None):
        ok(share(self.root, self.form, self.leader, access, schools or self.schools[:2]))

    def answer(self, **values):
        """One from each school."""
        return [each.answer(self.form, note=f"校{each.school_id}", **values) for each in self.admins]


@pytest.fixture
def district(person, super_admin):
    schools = [SchoolFactory(name=f"示例{name}校") for name in "甲乙丙"]
    return District(
        root=super_admin,
        leader=person(Role.BUREAU, school=SchoolFactory(name="示例教育局"), name="示例局长"),
        admins=[person(Role.SCHOOL_ADMIN, school=each, modules=Module) for each in schools],
    )
