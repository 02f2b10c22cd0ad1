"""A school in which every request waits."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks import survey
from benchmarks.bench import CLASS_SIZE, CLASSES, Bench
from benchmarks.callers import Browser
from benchmarks.figures import Figure, seconds
from identity.actions.classes import Teacher, save_class
from identity.actions.people import remove_people
from identity.models import GradeHead, Person, SchoolClass
from identity.models.roles import Role
from identity.permissions import viewer_for

STEPS = [{"name": "班主任", "by": "classTeacher"}]
TIMEOUT_SECONDS = 900


class School:
    """Its requests wait for the class teachers, and go up to the grade head and the admin as these leave."""

    def __init__(self, bench: Bench, requests: int) -> None:
        self.bench, self.requests = bench, requests
        office = viewer_for(bench.admin.user_id)
        assert office
        self.office = office
        pupils = [bench.new_class() for _ in range(min(CLASSES, 2 + requests // CLASS_SIZE))]
        self.classes = list(SchoolClass.objects.filter(school=bench.school_id))
        self.head, *self.teachers = bench.people(1 + len(pupils), Role.TEACHER)
        GradeHead.objects.create(school_id=bench.school_id, grade=self.classes[0].grade, person=self.head)
        for place, teacher in enumerate(self.teachers):
            self.appoint(place, teacher)
        self.form = bench.publish(survey.FIELDS, settings={"steps": STEPS})
        in_turn = [pupil for row in zip(*pupils, strict=True) for pupil in row]
        bench.fill(self.form, requests, in_turn[:requests])

    def appoint(self, place: int, teacher: Person) -> None:
        row = self.classes[place]
        save_class(self.office, row.id, row.name, [Teacher(teacher.id, is_class_teacher=True)])

    def class_teacher(self) -> Browser:
        return self._once_waiting(self.bench.log_in(self.teachers[0]), 1)

    def change_class_teacher(self) -> Iterator[Figure]:
        [self.teachers[0]] = self.bench.people(1, Role.TEACHER)
        successor = self.bench.log_in(self.teachers[0])
        with self.bench.live_submits(self.form) as submits:
            saved = seconds(partial(self.appoint, 0, self.teachers[0]))
            moved = saved + seconds(partial(self._once_waiting, successor, 1))
        yield Figure("saving a class with another class teacher", saved, "s")
        yield Figure(f"until her inbox has its {self._requests_of(1):,} requests", moved, "s")
        yield Figure("the slowest submit meanwhile", max(submits) * 1000, "ms")
        again = seconds(partial(self.appoint, 0, self.teachers[0]))
        yield Figure("saving a class so that no request moves", again, "s")

    def grade_head(self) -> Browser:
        half = self.teachers[::2]
        remove_people(self.office, [each.id for each in half])
        return self._once_waiting(self.bench.log_in(self.head), len(half))

    def admin(self) -> Browser:
        remove_people(self.office, [each.id for each in (self.head, *self.teachers[1::2])])
        return self._once_waiting(self.bench.admin, len(self.classes))

    def _requests_of(self, classes: int) -> int:
        return self.requests // len(self.classes) * classes

    def _once_waiting(self, approver: Browser, classes: int) -> Browser:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while approver.get("inbox", size=1)["waiting"] < self._requests_of(classes):
            if time.monotonic() > deadline:
                raise RuntimeError("The inbox does not hold the requests that the figures claim.")
            time.sleep(0.05)
        return approver
