"""A form's settings. They take effect at once, without a new version."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any
from uuid import UUID

import orjson
from django.utils import timezone

from forms_app.models import Audience, Form
from forms_app.schema.steps import Step
from forms_app.schema.versions import Schema

ONLY_FOR_FILLING = ("allowEdit", "guardiansFill", "maxAnswers", "onDemand", "steps", "targetsSee")


class OncePer(StrEnum):
    SCHOOL = "school"
    SUBJECT = "subject"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    TEACHER = "teacher"


@dataclass(frozen=True)
class Roster:
    """The pupils of `classes`, and `people`."""

    classes: frozenset[UUID]
    people: frozenset[int]

    def lists(self, user_id: int, class_id: UUID | None) -> bool:
        return user_id in self.people or class_id in self.classes


@dataclass(frozen=True)
class FormSettings:
    opens_at: datetime | None = None
    closes_at: datetime | None = None
    max_answers: int | None = None
    once_per: OncePer | None = None
    on_demand: bool = False
    """People fill it only when they need to, like a leave request."""
    allow_edit: bool = False
    guardians_fill: bool = False
    teachers_see_class: bool = False
    subject_sees: bool | tuple[Audience, ...] = False
    """Whether subjects read what others sent about them; or which of them do."""
    guardians_see: bool = False
    staff_fill: bool = False
    targets_see: bool = False
    """A teacher who is rated gets their own totals."""
    roster: Roster | None = None
    """None for the whole audience."""
    schools: frozenset[int] | None = None
    """The schools that a form with one answer for each school asks; None for all."""
    anonymous: bool = False
    lookup: bool = False
    """Nobody fills it: staff import a row about each person, and families read theirs while it is open."""
    remind_before: tuple[int, ...] = ()
    """Minutes before the deadline, the earliest reminder first."""
    paged: bool = False
    show_correct: bool = False
    """A quiz shows its right answers after `closes_at`."""
    retention_days: int | None = None
    """How many days after its submit an answer is erased."""
    steps: tuple[Step, ...] = ()
    unique_by: str | None = None
    """The key of a field whose value no two active answers share."""
    public: bool = False
    """Visitors fill it, without a login. Publishing sets this from the audience."""

    @property
    def expects_everyone(self) -> bool:
        """Whether someone who has not answered is missing, and can be reminded."""
        return not self.on_demand and bool(self.once_per or self.closes_at or self.roster)

    @property
    def per_school(self) -> bool:
        return self.once_per is OncePer.SCHOOL

    @property
    def per_teacher(self) -> bool:
        return self.once_per is OncePer.TEACHER

    @property
    def hides_from_targets(self) -> bool:
        return self.anonymous and self.per_teacher

    @property
    def has_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at <= timezone.now()

    def asks_school(self, school_id: int) -> bool:
        return self.schools is None or school_id in self.schools


def settings_of(form: Form) -> FormSettings:
    return _read_once(orjson.dumps(form.defaults | form.settings))


@lru_cache(maxsize=512)
def _read_once(document: bytes) -> FormSettings:
    """Cached by content, so a change takes effect at once. A request asks many times."""
    return read_settings(orjson.loads(document))


def defaults_for(form: Form, schema: Schema) -> dict[str, Any]:
    """The form's defaults, or those that publishing this schema would fix."""
    if schema.is_public:
        return {"subjectSees": [], **form.defaults, "staffFill": False, "public": True}
    if form.version:
        return {name: value for name, value in form.defaults.items() if name != "public"}
    is_signed = any(field.signs for field in schema.fields.values())
    is_for_guardians = schema.audiences == (Audience.PARENT,) and settings_of(form).guardians_fill
    return {"subjectSees": list(schema.audiences), "staffFill": not (is_signed or is_for_guardians)}


def read_settings(stored: Mapping[str, Any]) -> FormSettings:
    """From settings that were checked when they were saved."""
    if stored.get("lookup"):
        stored = _for_lookup(stored)
    elif stored.get("oncePer") == OncePer.SCHOOL:  # it is about no person, whatever the defaults say
        stored = {**stored, "staffFill": False, "subjectSees": False}
    roster = stored.get("roster", {})
    classes, people = frozenset(map(UUID, roster.get("classes", ()))), frozenset(roster.get("people", ()))
    subject_sees = stored.get("subjectSees", False)
    return FormSettings(
        opens_at=datetime.fromisoformat(stored["opensAt"]) if "opensAt" in stored else None,
        closes_at=datetime.fromisoformat(stored["closesAt"]) if "closesAt" in stored else None,
        max_answers=stored.get("maxAnswers"),
        once_per=OncePer(stored["oncePer"]) if "oncePer" in stored else None,
        on_demand=stored.get("onDemand", False) or stored.get("public", False),
        allow_edit=stored.get("allowEdit", False),
        guardians_fill=stored.get("guardiansFill", False),
        teachers_see_class=stored.get("teachersSeeClass", False),
        subject_sees=subject_sees if isinstance(subject_sees, bool) else tuple(map(Audience, subject_sees)),
        guardians_see=stored.get("guardiansSee", False),
        targets_see=stored.get("targetsSee", False),
        staff_fill=stored.get("staffFill", False),
        roster=Roster(classes, people) if classes or people else None,
        schools=frozenset(stored.get("schools", ())) or None,
        anonymous=stored.get("anonymous", False),
        lookup=stored.get("lookup", False),
        remind_before=tuple(sorted(set(stored.get("remindBefore", ())), reverse=True)),
        show_correct=stored.get("showCorrect", False),
        paged=stored.get("paged", False),
        retention_days=stored.get("retentionDays"),
        steps=stored_steps(stored),
        unique_by=stored.get("uniqueBy"),
        public=stored.get("public", False),
    )


def stored_steps(stored: Mapping[str, Any]) -> tuple[Step, ...]:
    """A lookup form's too, which take effect once it is no longer one."""
    return tuple(map(Step.read, stored.get("steps", ())))


def _for_lookup(stored: Mapping[str, Any]) -> dict[str, Any]:
    """What is about filling has no effect, and families read unless the author has said no."""
    kept = {name: value for name, value in stored.items() if name not in ONLY_FOR_FILLING}
    seeing = {name: stored.get(name) is not False for name in ("subjectSees", "guardiansSee")}
    return kept | seeing | {"oncePer": OncePer.SUBJECT, "staffFill": True}
