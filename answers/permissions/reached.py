"""To which of a roster's people a form is offered: `Filler.subjects`, for all of them at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from answers.permissions.visibility_settings import AUDIENCE_ROLES, Visibility
from forms_app.models import Audience
from forms_app.schema.settings import FormSettings, Roster
from forms_app.schema.versions import Schema
from identity.selectors import rosters
from identity.selectors.classes import class_members_in, guardianships_in


@dataclass(frozen=True)
class Reached:
    listed: set[int]
    themselves: Mapping[Audience, set[int]]
    """Those who can answer about themselves, for each audience of the form."""
    children: set[int]
    """Those whom a guardian can answer for."""

    @property
    def everyone(self) -> set[int]:
        return self.children.union(*self.themselves.values())


def guardians_answer(settings: FormSettings, schema: Schema) -> bool:
    return Visibility.of(settings, schema).answering_guardians


def reached_by(roster: Roster, settings: FormSettings, schema: Schema, school_id: int) -> Reached:
    listed = rosters.roster(school_id, roster.classes, roster.people)
    themselves = {
        audience: set(
            (rosters.members_with_roles(school_id, AUDIENCE_ROLES[audience]) & listed).values_list(
                "person", flat=True
            )
        )
        for audience in schema.audiences
    }
    children: set[int] = set()
    if guardians_answer(settings, schema):
        pairs = guardianships_in(school_id)
        children = set(pairs.filter(pupil__in=listed.values("person")).values_list("pupil", flat=True))
        if themselves.get(Audience.PARENT):  # a guardian is asked about their children instead
            themselves[Audience.PARENT] -= set(pairs.values_list("guardian", flat=True))
    return Reached(set(listed.values_list("person", flat=True)), themselves, children)


def classes_reached(settings: FormSettings, schema: Schema, school_id: int) -> set[UUID | None]:
    """The classes of the pupils whom a form asks about, with None if some are in no class."""
    if not (Audience.STUDENT in schema.audiences or guardians_answer(settings, schema)):
        return set()
    pupils = rosters.members_with_roles(school_id, AUDIENCE_ROLES[Audience.STUDENT])
    if roster := settings.roster:
        pupils &= rosters.roster(school_id, roster.classes, roster.people)
    column = ["class_id"]
    found = rosters.with_class(pupils).values_list(*column, flat=True).distinct()
    return {*found, *(roster.classes if roster else ())}


def classes_without_teachers(settings: FormSettings, schema: Schema, school_id: int) -> set[UUID | None]:
    taught = class_members_in(school_id).filter(teaches=True).values_list("school_class", flat=True)
    return classes_reached(settings, schema, school_id) - set(taught)
