"""Makes a school of parents with one child each, and prints its logins.

It is also run as a script in the baseline's code, so it imports late, and only the tables that both have.
"""

import json
import sys
from typing import Any

import django

PUPIL, PARENT, SCHOOL_ADMIN = 3, 4, 7


def make_school(parents: int, password: str, kind: str) -> dict[str, Any]:
    """`kind` is `first`, or the hasher of a password that they chose. They share one, to be hashed once."""
    from django.contrib.auth.hashers import make_password
    from django.db import transaction
    from django.db.models import Max

    from identity.models import Guardianship, Membership, MembershipRole, Person, School

    like = Person()
    if kind == "first":
        from identity.auth.passwords import give_first_password

        parents_password = give_first_password(like)
    else:
        parents_password, like.password = password, make_password(password, hasher=kind)
    with transaction.atomic():
        school = School.objects.create(name="示例学校")
        first = (Person.objects.aggregate(last=Max("id"))["last"] or 0) + 1
        roles = dict(enumerate([SCHOOL_ADMIN, *[PARENT, PUPIL] * parents], first))
        admin, *people = (Person(id=each, username=f"u{each}", name=f"示例{each}") for each in roles)
        admin.set_password(password)
        for parent in people[::2]:
            parent.password, parent.must_change_password = like.password, like.must_change_password
        Person.objects.bulk_create([admin, *people], 500)
        members = {each: Membership(school=school, person_id=each) for each in roles}
        members[admin.id].modules = ["/admin/forms", "/admin/data", "/admin/stats"]
        Membership.objects.bulk_create(members.values(), 500)
        MembershipRole.objects.bulk_create(
            (MembershipRole(membership=members[each], role=role) for each, role in roles.items()), 500
        )
        Guardianship.objects.bulk_create(
            (Guardianship(school=school, guardian=each, pupil_id=each.id + 1) for each in people[::2]), 500
        )
    names = [each.username for each in people[::2]]
    return {"admin": admin.username, "parents": names, "password": parents_password}


if __name__ == "__main__":
    django.setup()
    json.dump(make_school(int(sys.argv[1]), *sys.argv[2:]), sys.stdout)
