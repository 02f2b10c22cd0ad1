"""Copies people from an outside directory into our tables, for names, classes and rosters."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from identity.directory.base import Directory, Profile, Rights
from identity.directory.builtin import stored_profiles
from identity.models import Membership, MembershipRole, Person, School
from identity.models.roles import Role

LOOKUPS_AT_ONCE = 8


class Mirrored(Directory):
    def __init__(self, source: Directory) -> None:
        self.source = source

    def profile(self, user_id: int) -> Profile | None:
        profile = self.source.profile(user_id)
        _sync({user_id: profile})
        return profile

    def rights(self, user_id: int, school_id: int) -> Rights:
        return self.source.rights(user_id, school_id)

    def knows_app(self, app_key: str) -> bool:
        return self.source.knows_app(app_key)

    def refresh(self, user_ids: Collection[int]) -> None:
        with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as lookups:
            for batch in chunks(sorted(user_ids)):
                _sync(dict(zip(batch, lookups.map(self.source.profile, batch), strict=True)))


@retried_on_deadlock
def _sync(profiles: Mapping[int, Profile | None]) -> None:
    """Writes only where the copy differs."""
    stored = stored_profiles(profiles)
    wanted = (_storable(profile, stored.get(profile.user_id)) for profile in profiles.values() if profile)
    if changed := [profile for profile in wanted if profile != stored.get(profile.user_id)]:
        _store(changed)
    if gone := [user_id for user_id in stored if profiles[user_id] is None]:
        with writing():
            Person.objects.filter(id__in=gone).update(is_active=False)


def _storable(profile: Profile, stored: Profile | None) -> Profile:
    """Drops the roles that we do not know. A school that came without its name keeps the one we know."""
    known = stored.schools if stored else {}
    return replace(
        profile,
        schools={school: name or known.get(school, "") for school, name in profile.schools.items()},
        roles=frozenset(
            (school, role)
            for school, role in profile.roles
            if school in profile.schools and role in Role.values
        ),
    )


def _store(profiles: Sequence[Profile]) -> None:
    # Sorted, so that a school's name wins over its absence, and rows are locked in one order.
    names = dict(sorted(school for profile in profiles for school in profile.schools.items()))
    people = [Person(id=each.user_id, name=each.name, super_admin=each.super_admin) for each in profiles]
    # Two transactions: on MySQL, first logins that inserted and updated in one would deadlock.
    with writing():
        School.objects.bulk_create([School(id=key, name=names[key]) for key in names], ignore_conflicts=True)
        Person.objects.bulk_create(people, ignore_conflicts=True)
    with writing():
        for school in School.objects.filter(id__in=names).order_by("id"):
            if names[school.id] not in ("", school.name):
                School.objects.filter(id=school.id).update(name=names[school.id])
        # This locks the people, so that two requests of one person run the rest one after the other.
        Person.objects.bulk_update(people, ["name", "super_admin", "is_active"])
        _store_memberships(profiles)


def _store_memberships(profiles: Sequence[Profile]) -> None:
    """A membership that continues keeps its row, which holds the person's number."""
    stored = Membership.objects.filter(person__in=[profile.user_id for profile in profiles])
    unclaimed = {(row.person_id, row.school_id): row for row in stored}
    new, roles = [], []
    for profile in profiles:
        for school_id in profile.schools:
            membership = unclaimed.pop((profile.user_id, school_id), None)
            if membership is None:
                new.append(membership := Membership(person_id=profile.user_id, school_id=school_id))
            roles += [
                MembershipRole(membership=membership, role=role) for role in profile.roles_in(school_id)
            ]
    MembershipRole.objects.filter(membership__in=stored).delete()
    Membership.objects.filter(id__in=[row.id for row in unclaimed.values()]).delete()
    Membership.objects.bulk_create(new)
    MembershipRole.objects.bulk_create(roles)
