"""Copies people from an outside directory into our tables, for names, classes and rosters."""

import logging
import math
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from formcenter.db.chunks import chunks
from formcenter.db.transactions import retried_on_deadlock, writing
from formcenter.stopping import until_stopping
from identity.directory.base import Directory, DirectoryDown, Profile, Rights
from identity.directory.builtin import stored_profiles
from identity.models import Membership, MembershipRole, Person, School
from identity.models.roles import STAFF_ROLES, Role
from identity.signals import announce_people_changed

logger = logging.getLogger(__name__)

LOOKUPS_AT_ONCE = 8
SAMPLE_SIZE = 200
SMALLEST_SAMPLE = 20
"""Fewer people than this may really all have left."""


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
        """For a caller who needs every one of them: raises DirectoryDown if any lookup fails."""
        with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as lookups:
            for batch in chunks(sorted(user_ids)):
                _sync(dict(zip(batch, lookups.map(self.source.profile, batch), strict=True)))

    def refresh_everyone(self) -> None:
        """Someone whose lookup fails stays as they are.

        Each batch is a sample of all ids, so one in which nobody is known shows an outage or a wrong address,
        rather than a class that has left or a school with bad records.
        """
        everyone = list(Person.objects.exclude(memberships=None).order_by("id").values_list("id", flat=True))
        batches, done = math.ceil(len(everyone) / SAMPLE_SIZE), 0
        for batch in until_stopping(everyone[start::batches] for start in range(batches)):
            profiles = self._answers_about(batch)
            if len(batch) >= SMALLEST_SAMPLE and not any(profiles.values()):
                logger.error("The refresh stops: the directory confirms none of %d people", len(batch))
                break
            if skipped := [user_id for user_id in batch if user_id not in profiles]:
                logger.warning("The refresh skips these people, whose lookup failed: %s", skipped)
            _sync(profiles)
            done += len(profiles)
        level = logging.INFO if done == len(everyone) else logging.WARNING
        logger.log(level, "Refreshed %d of %d people", done, len(everyone))

    def _answers_about(self, user_ids: Sequence[int]) -> dict[int, Profile | None]:
        profiles = {}
        with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as lookups:
            for user_id, lookup in [(each, lookups.submit(self.source.profile, each)) for each in user_ids]:
                with suppress(DirectoryDown):
                    profiles[user_id] = lookup.result()
        return profiles


@retried_on_deadlock
def _sync(profiles: Mapping[int, Profile | None]) -> None:
    """Writes only where the copy differs."""
    stored = stored_profiles(profiles)
    wanted = (_storable(profile, stored.get(profile.user_id)) for profile in profiles.values() if profile)
    if changed := [profile for profile in wanted if profile != stored.get(profile.user_id)]:
        _store(changed)
    for profile in changed:
        if (before := stored.get(profile.user_id)) and (
            left := before.schools.keys() - profile.schools.keys()
        ):
            logger.warning(
                "The directory no longer has person %d in schools %s", profile.user_id, sorted(left)
            )
    if gone := [user_id for user_id in stored if profiles[user_id] is None]:
        with writing():
            Person.objects.filter(id__in=gone).update(is_active=False)
        logger.warning("Deactivated these people, whom the directory no longer knows: %s", gone)
    after = {profile.user_id: profile for profile in changed} | dict.fromkeys(gone)
    moves = (_posts(stored.get(user_id)) ^ _posts(profile) for user_id, profile in after.items())
    for school_id in {school_id for posts in moves for school_id, _role in posts}:
        announce_people_changed(school_id)


def _posts(profile: Profile | None) -> set[tuple[int, int]]:
    return {pair for pair in profile.roles if pair[1] in {*STAFF_ROLES, Role.BUREAU}} if profile else set()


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
