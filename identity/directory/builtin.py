from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet

from formcenter.db.prepared import prepared
from identity.directory.base import Directory, Profile, Rights
from identity.models import Membership, Person, RegisteredApp
from identity.models.roles import Module


class BuiltIn(Directory):
    def profile(self, user_id: int) -> Profile | None:
        return _profiles(_rows_of(user_id)).get(user_id)

    def rights(self, user_id: int, school_id: int) -> Rights:
        for modules, sees_all in _rights_of(user_id, school_id):
            return Rights(frozenset(map(Module, modules)), sees_all)
        return Rights()

    def knows_app(self, app_key: str) -> bool:
        return RegisteredApp.objects.filter(key=app_key).exists()


def stored_profiles(user_ids: Collection[int]) -> dict[int, Profile]:
    """The profiles of those who are enabled, in one query."""
    return _profiles(_rows(user_ids))


@prepared()
def _rights_of(user_id: int, school_id: int) -> QuerySet[Membership, Any]:
    return Membership.objects.filter(person=user_id, school=school_id).values_list("modules", "sees_all")


@prepared(True)
def _rows_of(user_id: int) -> QuerySet[Person, Any]:
    return _rows([user_id])


def _rows(user_ids: Collection[int]) -> QuerySet[Person, Any]:
    people = Person.objects.filter(id__in=user_ids, is_active=True).order_by("id", "memberships__school")
    return people.values_list(
        "id",
        "name",
        "super_admin",
        "memberships__school",
        "memberships__school__name",
        "memberships__roles__role",
    )


def _profiles(rows: Iterable[Any]) -> dict[int, Profile]:
    profiles = {}
    for (user_id, name, super_admin), group in groupby(rows, itemgetter(0, 1, 2)):
        held = [row[3:] for row in group]
        schools = {school: school_name for school, school_name, _role in held if school}
        roles = frozenset((school, role) for school, _school_name, role in held if role)
        profiles[user_id] = Profile(user_id, name, super_admin, schools, roles)
    return profiles
