"""Saving a school's people from a list, and reading its roster."""

from collections.abc import Iterator
from functools import partial

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from benchmarks.bench import Bench
from benchmarks.figures import Figure, seconds
from identity.actions.people import save_people
from identity.actions.records import PersonRecord
from identity.directory import directory
from identity.models import School
from identity.models.roles import Role
from identity.permissions import Viewer
from identity.selectors.rosters import list_members, members

SIZES = {"people": 5000}

CLASS_SIZE = 40


def run(bench: Bench, people: int) -> Iterator[Figure]:
    profile = directory().profile(bench.people(1, Role.SCHOOL_ADMIN, super_admin=True)[0].id)
    assert profile is not None
    small, large = (Viewer(profile, School.objects.create(name="示例学校").id) for _size in range(2))
    save = partial(save_people, large, _families(people))

    tenth, whole = seconds(partial(save_people, small, _families(people // 10))), seconds(save)
    hasher = PBKDF2PasswordHasher()
    full_hash = seconds(partial(hasher.encode, "a password", hasher.salt()))
    yield Figure(f"saving {people:,} new people with first passwords", whole, "s")
    yield Figure(
        "against hashing those passwords at full cost", people * full_hash / whole, "×", at_least=100
    )
    yield Figure("ten times the people take", whole / tenth, "×", at_most=15)
    yield Figure("saving the same list again", seconds(save), "s")
    yield Figure(
        "listing them with their classes",
        1000 * seconds(lambda: list_members(members(large.school_id))),
        "ms",
    )


def _families(people: int) -> list[PersonRecord]:
    """Half are pupils, each with one parent."""
    pupil, parent = frozenset({Role.STUDENT}), frozenset({Role.PARENT})
    return [
        record
        for n in range(max(1, people // 2))
        for record in (
            PersonRecord(
                f"S{n}", name="示例生", roles=pupil, classes=(f"{n // CLASS_SIZE}班",), guardians=(f"P{n}",)
            ),
            PersonRecord(f"P{n}", name="示例家长", roles=parent),
        )
    ]
