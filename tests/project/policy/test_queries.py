"""A page takes as many queries in a large school as in a small one, whoever asks for it."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.models import ClassMember, Guardianship, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import ok
from tests.factories import field

SETTINGS = {"guardiansFill": True, "guardiansSee": True, "teachersSeeClass": True, "oncePer": "subject"}
PAGES = {
    "forms": lambda caller, form: caller.get("admin/forms"),
    "data/forms": lambda caller, form: caller.get("admin/data/forms"),
    "list": lambda caller, form: caller.post("admin/data/list", formUuid=form),
    "mine": lambda caller, form: caller.get("answer/mine"),
    "todo": lambda caller, form: caller.get("todo"),
    "resolve": lambda caller, form: caller.get("resolve", formUuid=form),
}
OPENED_BY = {
    "admin": ["forms", "data/forms", "list", "todo", "resolve"],
    "designer": ["forms", "todo", "resolve"],
    "manager": ["forms", "data/forms", "list", "todo", "resolve"],
    "reader": ["data/forms", "list", "todo"],
    "class_teacher": ["forms", "data/forms", "list", "todo", "resolve"],
    "guardian": ["mine", "todo", "resolve"],
    "pupil": ["mine", "todo", "resolve"],
}


class GrowingSchool:
    def __init__(self, school, admin, person):
        self.school, self.admin, self.person = school, admin, person
        self.designer = person(Role.TEACHER, modules=[Module.FORMS])
        self.class_teacher = person(Role.TEACHER, modules=[Module.CLASS_FORMS, Module.DATA])
        self.manager, self.reader = person(Role.TEACHER), person(Role.TEACHER)
        self.guardian, self.pupils, self.forms, self.classes = person(Role.PARENT), [], [], []
        self.shares = {self.manager: "manage", self.reader: "read"}

    @property
    def pupil(self):
        return self.pupils[0]

    def grow(self):
        """By a class, a child, a manager, a shared form and a class form, and their answers."""
        child = self._child_in_a_new_class()
        self.shares[self.person(Role.TEACHER)] = "manage"
        fields = [field("note"), field("health", sensitive=True)]
        form = {"audience": ["STUDENT", "PARENT", "TEACHER"], "settings": SETTINGS}
        shared = self.admin.publish(*fields, **form)
        of_a_class = self.class_teacher.publish(*fields, **form, classes=self.classes)
        self.forms.append(shared)
        items = [{"userId": each.id, "access": access} for each, access in self.shares.items()]
        for each in self.forms:
            ok(self.admin.call("PUT", f"admin/forms/{each}/shares", {"items": items}))
            ok(self.guardian.submit(each, {"note": "a", "health": "b"}, subjectId=child.id))
        self.pupil.answer(of_a_class, note="a")

    def _child_in_a_new_class(self):
        child = self.person(Role.STUDENT)
        room = SchoolClass.objects.create(school=self.school, name=f"示例{len(self.classes)}班")
        ClassMember.objects.create(school_class=room, person=child.person)
        ClassMember.objects.create(school_class=room, person=self.class_teacher.person, teaches=True)
        Guardianship.objects.create(school=self.school, guardian=self.guardian.person, pupil=child.person)
        self.pupils.append(child)
        self.classes.append(room.id.hex)
        return child

    def measure(self):
        """The queries and the size of each page, by caller and page."""
        queries, sizes = {}, {}
        for who, pages in OPENED_BY.items():
            for page in pages:
                ok(PAGES[page](getattr(self, who), self.forms[0]))  # each version is read once
                with CaptureQueriesContext(connection) as captured:
                    sizes[who, page] = len(PAGES[page](getattr(self, who), self.forms[0]).content)
                queries[who, page] = len(captured)
        return queries, sizes


def test_more_forms_shares_pupils_and_children_take_no_more_queries(school, admin, person):
    growing = GrowingSchool(school, admin, person)
    growing.grow()
    few, small = growing.measure()

    for _ in range(4):
        growing.grow()
    many, large = growing.measure()

    assert many == few
    assert [
        (who, page) for who, page in large if large[who, page] <= small[who, page] and page != "resolve"
    ] == []
