"""What a topic works with: a running server, a school, its people and a filled form."""

import secrets
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from functools import cached_property, partial
from itertools import cycle, islice
from threading import Event
from typing import Any, Self
from uuid import UUID

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import connections

from answers.actions.bulk import store_answers
from answers.actions.submit import answer_checker
from answers.permissions.filling import Filler
from answers.storage.backfill import advance_tallies
from benchmarks import survey
from benchmarks.callers import Browser, SignedApp
from benchmarks.figures import seconds
from benchmarks.process import ServeProcess
from benchmarks.sites.revision import RELEASE_1_0_0, running
from benchmarks.sites.site import Site
from formcenter.db.transactions import writing
from forms_app.selectors.forms import form_by_uuid
from identity.models import (
    ClassMember,
    Membership,
    MembershipRole,
    Person,
    RegisteredApp,
    School,
    SchoolClass,
)
from identity.models.roles import Module, Role
from identity.permissions import viewer_for

PASSWORD = secrets.token_urlsafe()
CLASSES, CLASS_SIZE = 10, 40


class Bench(Site):
    """This process shares the server's database, so a topic may set up through the ORM and the actions."""

    def __init__(self, baseline: str = RELEASE_1_0_0) -> None:
        super().__init__(ServeProcess(env={}, log=settings.DATA_DIR / "serve.log"), connections["default"])
        self.baseline = partial(running, baseline)
        """Runs the revision to compare with, inside a `with` block."""
        self.school_id = School.objects.create(name="示例学校").id
        self.app = SignedApp(self.pool)
        self.pupils_of: dict[str, list[Person]] = {}
        """For each filled form, those whom its answers are about."""
        RegisteredApp.objects.create(key=self.app.key, name="示例应用")

    def __enter__(self) -> Self:
        self.server.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.pool.close()
        self.server.kill()

    def restart(self) -> None:
        """Before measuring memory, so that no earlier topic has grown the server's processes."""
        self.server.stop()
        self.server.start()

    def in_new_school(self) -> Self:
        """The same server, with a school and an admin of its own."""
        other = copy(self)
        other.school_id, other._surveys = School.objects.create(name="示例学校").id, {}
        for person in ("admin", "super_admin", "clerk"):
            vars(other).pop(person, None)
        return other

    @cached_property
    def admin(self) -> Browser:
        return self.log_in(self.people(1, Role.SCHOOL_ADMIN, Module)[0])

    @cached_property
    def super_admin(self) -> Browser:
        return self.log_in(self.people(1, Role.SCHOOL_ADMIN, super_admin=True)[0])

    @cached_property
    def _password_hash(self) -> str:
        return make_password(PASSWORD)

    @writing()
    def people(self, count: int, role: Role, modules: Iterable[Module] = (), **details: Any) -> list[Person]:
        people, rights = [], list(modules)
        for number in range(count):
            person = Person.objects.create(
                username=secrets.token_hex(8),
                name=f"示例{number}",
                password=self._password_hash,
                **details,
            )
            membership = Membership.objects.create(school_id=self.school_id, person=person, modules=rights)
            MembershipRole.objects.create(membership=membership, role=role)
            people.append(person)
        return people

    def log_in(self, person: Person) -> Browser:
        return Browser(self.pool, person.id, person.get_username(), PASSWORD)

    def students(self, count: int) -> list[Browser]:
        return [self.log_in(person) for person in self.people(count, Role.STUDENT)]

    @writing()
    def new_class(self) -> list[Person]:
        """Its pupils. Each may open the answers about themselves."""
        name = f"示例{SchoolClass.objects.count() + 1}班"
        school_class = SchoolClass.objects.create(school_id=self.school_id, name=name, grade="一年级")
        pupils = self.people(CLASS_SIZE, Role.STUDENT, [Module.DATA])
        ClassMember.objects.bulk_create(
            ClassMember(school_class=school_class, person=each) for each in pupils
        )
        return pupils

    def new_pupils(self) -> list[Person]:
        """Class after class."""
        return [pupil for _ in range(CLASSES) for pupil in self.new_class()]

    @cached_property
    def clerk(self) -> Person:
        """Sends some of the seeded answers for their pupils, and sees only those."""
        return self.people(1, Role.TEACHER, [Module.DATA])[0]

    @property
    def survey_settings(self) -> dict[str, bool]:
        return {"teachersSeeClass": True, "guardiansSee": True}

    def fill(self, form_uuid: str, answers: int, about: list[Person] | None = None) -> None:
        """Each form has pupils of its own, so that a page over all of someone's forms holds only this one."""
        form = form_by_uuid(self.school_id, UUID(form_uuid))
        self.pupils_of[form_uuid] = about or self.new_pupils()
        people = self.clerk, *self.pupils_of[form_uuid]
        clerk, *pupils = filter(None, (viewer_for(each.id) for each in people))
        checkers = {each.user_id: answer_checker(Filler(each, form)) for each in (clerk, *pupils)}
        checked = (
            checkers[(pupil if number % 101 else clerk).user_id](survey.values(number), pupil.user_id)
            for number, pupil in zip(range(answers), cycle(pupils))
        )
        while batch := list(islice(checked, 500)):
            store_answers(clerk, form, batch)
        self.catch_up(form_uuid)

    def catch_up(self, form_uuid: str) -> None:
        advance_tallies()

    @contextmanager
    def live_submits(self, form_uuid: str) -> Iterator[list[float]]:
        """One pupil submits ten times a second meanwhile. Gives the seconds that each took."""
        [student], took, done = self.students(1), list[float](), Event()

        def keep_submitting() -> None:
            call = partial(student.post, "answer/submit", formUuid=form_uuid, values=survey.values(0))
            while not (took and done.wait(0.1)):
                took.append(seconds(call))

        with ThreadPoolExecutor(1) as pool:
            submitting = pool.submit(keep_submitting)
            try:
                yield took
            finally:
                done.set()
            submitting.result()

    def largest_process(self) -> float:
        """The resident megabytes of the largest of the server's processes."""
        table = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "rss="], text=True)
        processes = (map(int, line.split()) for line in table.splitlines())
        return max(kib for group, kib in processes if group == self.server.process.pid) * 1024 / 1e6
