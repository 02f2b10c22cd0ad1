"""One school with one of everything, and one caller of every kind."""

import base64
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from types import SimpleNamespace
from urllib.parse import urlencode

from django.db import transaction
from django.test import Client

from identity.models import ClassMember, RegisteredApp, SchoolClass
from identity.roles import Module, Role
from tests.callers import App, Caller, ok
from tests.factories import MembershipFactory, PersonFactory, SchoolFactory, field, groups, options
from tests.imports.sheets import uploaded

SECRET = "only-for-those-who-may-see-the-answer"
ENDPOINT = {"url": "http://127.0.0.1:9/hook", "secret": "whsec_" + base64.b64encode(bytes(24)).decode()}


class Who(Enum):
    """Roughly from the least to the most allowed."""

    NOBODY = auto()
    OTHER_APP = auto()
    APP = auto()
    """It has a grant on the form."""
    AUTHOR = auto()
    """The student who sent the answer."""
    STUDENT = auto()
    PARENT = auto()
    TEACHER = auto()
    LEADER = auto()
    BUREAU = auto()
    WORK_ACCOUNT = auto()
    ADMIN = auto()
    """A school admin with no module."""
    DESIGNER = auto()
    DICT_KEEPER = auto()
    READER = auto()
    NARROW_READER = auto()
    """Has the module, but the answer is outside their scope."""
    ANALYST = auto()
    OUTSIDER = auto()
    """Another school's admin, with every module."""
    SUPER_ADMIN = auto()


def strongest(callers):
    return max(callers, key=lambda who: who.value, default=Who.SUPER_ADMIN)


STANDING = {
    Who.AUTHOR: (Role.STUDENT, []),
    Who.STUDENT: (Role.STUDENT, []),
    Who.PARENT: (Role.PARENT, []),
    Who.TEACHER: (Role.TEACHER, []),
    Who.LEADER: (Role.LEADER, []),
    Who.BUREAU: (Role.BUREAU, []),
    Who.WORK_ACCOUNT: (Role.WORK_ACCOUNT, []),
    Who.ADMIN: (Role.SCHOOL_ADMIN, []),
    Who.DESIGNER: (Role.TEACHER, [Module.FORMS]),
    Who.DICT_KEEPER: (Role.TEACHER, [Module.DICTS]),
    Who.READER: (Role.LEADER, [Module.DATA]),
    Who.NARROW_READER: (Role.TEACHER, [Module.DATA]),
    Who.ANALYST: (Role.LEADER, [Module.STATS]),
    Who.OUTSIDER: (Role.SCHOOL_ADMIN, list(Module)),
    Who.SUPER_ADMIN: (Role.WORK_ACCOUNT, []),
}


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    query: dict
    body: bytes = b""
    content_type: str = "application/json"

    @property
    def target(self):
        return f"{self.path}?{urlencode(self.query, doseq=True)}".rstrip("?")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    def __init__(self):
        self.school, elsewhere = SchoolFactory(), SchoolFactory()
        self.people = {}
        for who, (role, modules) in STANDING.items():
            school = elsewhere if who is Who.OUTSIDER else self.school
            person = PersonFactory(super_admin=who is Who.SUPER_ADMIN)
            MembershipFactory(school=school, person=person, roles=[role], modules=modules)
            self.people[who] = Caller(person, school.id)
        room = SchoolClass.objects.create(school=self.school, name="示例班")
        for who in (Who.AUTHOR, Who.STUDENT):
            ClassMember.objects.create(school_class=room, person=self.people[who].person, teaches=False)
        self.apps = {
            who: App(RegisteredApp.objects.create(key=key, name=key).key)
            for who, key in ((Who.APP, "svc-hall"), (Who.OTHER_APP, "flow-center"))
        }
        self.things = self._furnish(self.people[Who.SUPER_ADMIN], self.people[Who.AUTHOR], self.apps[Who.APP])

    def send(self, who, method, target, body=b"", content_type="application/json"):
        """As a browser that follows a link would, or as an app's server."""
        client, headers = Client(raise_request_exception=False), {}
        if who in self.people:
            client.cookies["sessionid"] = self.people[who].client.cookies["sessionid"].value
        if who in self.apps:
            headers = self.apps[who].headers(target, method)
        reply = client.generic(method, target, body, content_type, headers=headers)
        reply.whole = reply.getvalue()
        return reply

    def _furnish(self, root, author, app):
        ok(root.post("admin/dicts", code="colours", name="颜色", items=options("red", "blue")))
        fields = [
            field("note", searchable=True),
            field("colour", "select", options=options("red", "blue"), searchable=True),
            field("count", "number", searchable=True),
            field("files", "upload"),
        ]
        form = root.publish(*fields, code="survey", audience=["STUDENT"], settings={"allowEdit": True})
        disabled, deleted = root.publish(), root.publish()
        ok(root.post(f"admin/forms/{disabled}/disable"))
        ok(root.call("DELETE", f"admin/forms/{deleted}"))

        ok(root.call("PUT", f"admin/form-access/owner?formUuid={form}", {"ownerAppKey": app.key}))
        ok(root.call("PUT", "admin/form-access/endpoint", {"appKey": app.key, **ENDPOINT}))
        ok(root.grant(form, app, subscribe=True))

        file = author.upload("note.txt", SECRET.encode())
        answer, binned = (author.answer(form, note=SECRET, colour="red", count=1, files=[file]) for _ in "ab")
        ok(root.post("admin/data/delete", answerId=binned))
        people = uploaded(root, "people", "学号,姓名\n1,示例甲\n2,\n")["id"]
        ok(root.post(f"admin/imports/{people}/start", skipBadRows=True))
        return SimpleNamespace(
            previewed_import=uploaded(root, "answers", f"note\n{SECRET}", form)["id"],
            discarded_import=uploaded(root, "answers", "note\na", form)["id"],
            done_import=people,
            school=self.school.id,
            form=form,
            groups=groups(*fields),
            revision=ok(root.get(f"admin/forms/{form}"))["revision"],
            definition=ok(root.get(f"admin/forms/{form}/definition")),
            disabled=disabled,
            deleted=deleted,
            answer=answer,
            binned=binned,
            file=file["id"],
            app=app.key,
            delivery=ok(root.get("admin/form-access/deliveries", formUuid=form))["items"][0]["deliveryId"],
        )
