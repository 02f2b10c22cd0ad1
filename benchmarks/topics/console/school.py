"""A school with many forms. Most are still collecting, and three in four of those asked have answered."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import cycle, islice
from typing import Any
from uuid import UUID

from django.utils import timezone

from answers.actions.bulk import store_answers
from answers.actions.submit import answer_checker
from answers.models.new_answer import NewAnswer
from answers.permissions.filling import Filler
from benchmarks import survey
from benchmarks.bench import CLASS_SIZE, Bench
from benchmarks.callers import data_of
from forms_app.models import Form
from forms_app.selectors.forms import form_by_uuid
from identity.models import ClassMember
from identity.models.roles import Module, Role
from identity.permissions import Viewer, viewer_for

FIELDS = [field for field in survey.FIELDS if field.get("required")]


class School:
    def __init__(self, bench: Bench, forms: int, pupils: int) -> None:
        self.bench = bench
        people = [pupil for _ in range(0, pupils, CLASS_SIZE) for pupil in bench.new_class()]
        self.pupils = list(filter(None, (viewer_for(each.id) for each in people[:pupils])))
        self.classes = [ClassMember.objects.get(person=each).school_class for each in people[::CLASS_SIZE]]
        [teacher] = bench.people(1, Role.TEACHER, [Module.DATA])
        ClassMember.objects.create(school_class=self.classes[0], person=teacher, teaches=True)
        self.class_teacher = bench.log_in(teacher)
        self._answers: dict[int, NewAnswer] = {}
        for settings, days_left, asked in islice(cycle(self._kinds()), forms):
            self._collect(settings, days_left, asked)

    def _kinds(self) -> list[tuple[dict[str, Any], int | None, list[Viewer]]]:
        """The settings, the days until the deadline, and the pupils who are asked; with none, staff are."""
        once = {"oncePer": "subject", "teachersSeeClass": True}
        one_class, two_classes = ({"classes": [each.id.hex for each in self.classes[:n]]} for n in (1, 2))
        named = self.pupils[::10]
        return [
            (once | {"oncePer": "day"}, None, self.pupils),
            (once, 3, self.pupils),
            (once | {"roster": one_class}, 5, self.pupils[:CLASS_SIZE]),
            (once | {"oncePer": "week", "roster": two_classes}, None, self.pupils[: 2 * CLASS_SIZE]),
            (once | {"roster": {"people": [each.user_id for each in named]}}, None, named),
            ({"oncePer": "subject", "anonymous": True}, 9, self.pupils),
            ({"onDemand": True, "teachersSeeClass": True}, None, named),
            ({"oncePer": "month"}, None, []),
            (once, -2, self.pupils),
            (once | {"roster": one_class}, -60, self.pupils[:CLASS_SIZE]),
        ]

    def _collect(self, settings: dict[str, Any], days_left: int | None, asked: Sequence[Viewer]) -> None:
        uuid = self.bench.publish(FIELDS, audience=["STUDENT" if asked else "TEACHER"], settings=settings)
        form = form_by_uuid(self.bench.school_id, UUID(uuid))
        if answering := [pupil for place, pupil in enumerate(asked) if place % 4 < 3]:
            store_answers(answering[0], form, [self._answer_of(pupil, form) for pupil in answering])
        if days_left is not None:
            closes_at = (timezone.now() + timedelta(days_left)).isoformat(timespec="seconds")
            change = {"revision": form.revision, "settings": settings | {"closesAt": closes_at}}
            data_of(self.bench.admin.send("PATCH", f"admin/forms/{uuid}", change))

    def _answer_of(self, pupil: Viewer, form: Form) -> NewAnswer:
        """Checked once, as all the forms ask the same."""
        if pupil.user_id not in self._answers:
            values = survey.values(pupil.user_id)
            sent = {field["key"]: values[field["key"]] for field in FIELDS}
            self._answers[pupil.user_id] = answer_checker(Filler(pupil, form))(sent, pupil.user_id)
        return self._answers[pupil.user_id]
