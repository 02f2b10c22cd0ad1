from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet, Subquery

from formcenter.db.prepared import prepared
from identity.directory.base import Directory, Profile, Rights
from identity.models import Membership, Person, RegisteredApp
from identity.models.roles import Module

PERSON_COLUMNS = [field.attname for field in Person._meta.concrete_fields]
HELD_COLUMNS = ("memberships__school", "memberships__school__name", "memberships__roles__role")


class BuiltIn(Directory):
    def profile(self, user_id: int) -> Profile | None:
        return person_from(rows_of(user_id))[1]

    def rights(self, user_id: int, school_id: int) -> Rights:
        for modules, sees_all in _rights_of(user_id, school_id):
            return Rights(frozenset(map(Module, modules)), sees_all)
        return Rights()

    def knows_app(self, app_key: str) -> bool:
        return RegisteredApp.objects.filter(key=app_key).exists()


def person_rows(user_id: int, *more: Subquery) -> QuerySet[Person, Any]:
    """One for each of their roles. It starts with `more`, which `person_from` must not get."""
    return Person.objects.filter(id=user_id).values_list(*more, *PERSON_COLUMNS, *HELD_COLUMNS)


def person_from(rows: Sequence[Any]) -> tuple[Person | None, Profile | None]:
    """Only someone who is enabled has a profile."""
    if not rows:
        return None, None
    person = Person.from_db(DEFAULT_DB_ALIAS, PERSON_COLUMNS, rows[0][: len(PERSON_COLUMNS)])
    held = (row[len(PERSON_COLUMNS) :] for row in rows)
    return person, _profile(person.id, person.name, person.super_admin, held) if person.is_active else None


def stored_profiles(user_ids: Collection[int]) -> dict[int, Profile]:
    """The profiles of those who are enabled, in one query."""
    people = Person.objects.filter(id__in=user_ids, is_active=True).order_by("id")
    rows = people.values_list("id", "name", "super_admin", *HELD_COLUMNS)
    return {
        user_id: _profile(user_id, name, super_admin, (row[3:] for row in group))
        for (user_id, name, super_admin), group in groupby(rows, itemgetter(0, 1, 2))
    }


@prepared()
def _rights_of(user_id: int, school_id: int) -> QuerySet[Membership, Any]:
    return Membership.objects.filter(person=user_id, school=school_id).values_list("modules", "sees_all")


@prepared()
def rows_of(user_id: int) -> QuerySet[Person, Any]:
    return person_rows(user_id)


def _profile(user_id: int, name: str, super_admin: bool, rows: Iterable[Any]) -> Profile:
    # Sorted here, since MySQL would make a temporary table for it. The first school is the default one.
    held = sorted((row for row in rows if row[0]), key=itemgetter(0))
    schools = {school: school_name for school, school_name, _role in held}
    roles = frozenset((school, role) for school, _school_name, role in held if role)
    return Profile(user_id, name, super_admin, schools, roles)
