"""A random school, kept both in the database and in the model."""

from identity.actions.classes import Teacher, move_pupils, save_class
from identity.actions.people import remove_people, save_people
from identity.actions.records import PersonRecord
from identity.models import ClassMember, Guardianship, SchoolClass
from tests.callers import Caller
from tests.factories import MembershipFactory, PersonFactory, SchoolFactory
from tests.project.policy.model import (
    ADMIN,
    BUREAU,
    CLASS_FORMS,
    DATA,
    FORMS,
    LEADER,
    PARENT,
    STAFF,
    STATS,
    STUDENT,
    TEACHER,
    WORK_ACCOUNT,
    Person,
)

MODULES = [FORMS, CLASS_FORMS, DATA, STATS]
GRADES = {"一班": "一年级", "二班": "二年级", "三班": "一年级"}


class NothingToPick(Exception):
    pass


class School:
    def __init__(self, random, tried):
        """`tried` counts the kinds of case, in this school and those before it."""
        self.random, self.tried = random, tried
        self.row, self.forms, self.callers = SchoolFactory(), [], {}
        rows = [SchoolClass.objects.create(school=self.row, name=name, grade=GRADES[name]) for name in GRADES]
        self.classes = {row.id.hex: row for row in rows}
        self.root = self._admit({WORK_ACCOUNT}, MODULES, super_admin=True)
        self.pupils = [self._admit({STUDENT}, self.some([DATA], 0.3)) for _ in range(4)]
        parents = [self._admit({PARENT}, self.some([DATA, STATS], 0.1)) for _ in range(2)]
        # Chance alone seldom gives the teachers for whom the rules are hardest.
        staff = [self._employ(TEACHER, *modules) for modules in ([CLASS_FORMS], [FORMS, DATA], [DATA], [])]
        staff += [self._employ(role) for role in (ADMIN, random.choice([LEADER, WORK_ACCOUNT, BUREAU]))]
        for pupil in self.pupils:
            pupil.in_class = random.choice(list(self.classes)[:2])
            ClassMember.objects.create(school_class=self.classes[pupil.in_class], person_id=pupil.id)
        for guardian in (person for person in parents + staff if PARENT in person.roles):
            guardian.children = random.sample(self.pupils, random.randint(1, 2))
            for child in guardian.children:
                Guardianship.objects.create(school=self.row, guardian_id=guardian.id, pupil_id=child.id)

    @property
    def people(self):
        return list(self.callers)

    @property
    def office(self):
        return self.callers[self.root].viewer

    @property
    def staff(self):
        return [person for person in self.people if person.roles & STAFF]

    @property
    def answers(self):
        return [answer for form in self.forms for answer in form.answers]

    def some(self, things, chance):
        return [thing for thing in things if self.random.random() < chance]

    def rarest(self, choices, kind_of):
        """Left to chance, nearly every case would be a stranger who is refused at the first door."""
        by_kind = {}
        for choice in choices:
            by_kind.setdefault(kind_of(*choice), []).append(choice)
        if not by_kind:
            raise NothingToPick
        kind = min(self.random.sample(list(by_kind), len(by_kind)), key=self.tried.__getitem__)
        self.tried[kind] += 1
        return self.random.choice(by_kind[kind])

    def pick(self, choices, may, kind_of, chance=0.6):
        """Whether the model allows it, and a choice. `chance` is that of one that it allows."""
        allowed = self.random.random() < chance
        fitting = (choice for choice in choices if bool(may(*choice)) == allowed)
        return allowed, self.rarest(fitting, lambda *choice: (may.__name__, allowed, kind_of(*choice)))

    def let_time_pass(self):
        """Now and then a pupil changes class, or a manager who is in no answer leaves."""
        involved = {self.root}
        for pupil in self.some(self.pupils, 0.04):
            self.move(pupil)
        involved.update(person for answer in self.answers for person in (answer.submitter, answer.subject))
        for person in self.some(self.staff, 0.02):
            if person not in involved and any(form.shares.get(person) == "manage" for form in self.forms):
                self.dismiss(person)

    def move(self, pupil):
        pupil.in_class = self.random.choice(list(self.classes))
        move_pupils(self.office, [pupil.id], self.classes[pupil.in_class].id)

    def dismiss(self, person):
        remove_people(self.office, [person.id])
        person.has_left = True
        del self.callers[person]
        for form in self.forms:
            form.shares.pop(person, None)

    def appoint_teachers(self, class_id):
        """It may be left with no class teacher, or with no teacher at all."""
        teachers = self.some([each for each in self.people if TEACHER in each.roles], 0.4)
        marked = self.some(teachers, 0.5)
        for person in self.people:
            for classes, chosen in ((person.teaches, teachers), (person.class_teacher_of, marked)):
                classes[:] = [each for each in classes if each != class_id] + [class_id] * (person in chosen)
        row, parts = self.classes[class_id], [Teacher(each.id, "", each in marked) for each in teachers]
        save_class(self.office, row.id, row.name, parts)

    def appoint_head(self, person):
        grades = tuple(self.some(["一年级", "二年级"], 0.4))
        person.head_of = [key for key, row in self.classes.items() if row.grade in grades]
        save_people(self.office, [PersonRecord(user_id=person.id, head_of=grades)])

    def employ_a_mother(self):
        mother, child = self._admit({TEACHER, PARENT}, []), self.pupils[0]
        mother.children = [child]
        Guardianship.objects.create(school=self.row, guardian_id=mother.id, pupil_id=child.id)
        return mother

    def _employ(self, role, *modules):
        roles = {role, *self.some([PARENT], 0.5)}
        extra = self.some(MODULES, 0.1 if role == TEACHER else 0.5)
        person = self._admit(roles, [*modules, *extra], sees_all=self.random.random() < 0.1)
        if role == TEACHER:
            person.teaches = self.random.sample(list(self.classes), self.random.randint(1, 2))
        for class_id in person.teaches:
            ClassMember.objects.create(school_class=self.classes[class_id], person_id=person.id, teaches=True)
        return person

    def _admit(self, roles, modules, sees_all=False, super_admin=False):
        row = PersonFactory(super_admin=super_admin)
        rights = {"modules": sorted(set(modules)), "sees_all": sees_all}
        MembershipFactory(school=self.row, person=row, roles=roles, **rights)
        person = Person(row.id, roles, set(modules), sees_all, super_admin)
        self.callers[person] = Caller(row, self.row.id)
        return person
