"""The audit log keeps old and new values, so erasing a person must take theirs out of it."""

import pytest

from identity.actions.classes import move_pupils
from identity.actions.people import remove_people
from identity.actions.records import PersonRecord
from identity.models import AuditEntry, Person
from privacy.actions.erasure import Erasure
from tests.factories import MembershipFactory
from tests.identity.browsing import enrol, parent, pupil, text

AUDIT = "/admin/identity/auditentry/"


@pytest.fixture
def them(admin):
    """A pupil and her mother, with `Zq7` in all that was ever theirs."""
    ids = enrol(admin, pupil("Zq7a", "Zq7班", name="Zq7旧名", email="Zq7a@example.com"), pupil("2"))
    child = ids["Zq7a"]
    renamed = PersonRecord("Zq7b", child, name="Zq7新名", email="Zq7b@example.com", guardians=("Zq7c",))
    mother = enrol(admin, renamed, parent("Zq7c"), PersonRecord("2", name="同学", guardians=("Zq7c",)))[
        "Zq7c"
    ]
    move_pupils(admin.viewer, [child], None)
    assert "Zq7旧名" in text(admin.client.get(AUDIT))
    return [child, mother]


def stored():
    return str(list(AuditEntry.objects.values()))


def test_their_values_go_and_those_of_others_stay(admin, them):
    Erasure.for_viewer(admin.viewer, them).run()

    page = text(admin.client.get(AUDIT))
    assert "Zq7" not in stored() + page
    assert "示例生2 → 同学" in page
    assert f"用户 #{them[0]}：修改了" in page


def test_the_name_that_another_school_keeps_is_not_shown_or_found(admin, them, other_school):
    MembershipFactory(person=Person.objects.get(id=them[0]), school=other_school)

    Erasure.for_viewer(admin.viewer, them).run()

    assert "Zq7" not in stored() + text(admin.client.get(AUDIT))
    assert not admin.client.get(AUDIT, {"q": "Zq7新名"}).context["cl"].result_list


def test_a_school_that_they_left_earlier_loses_them_too(admin, them, other_school):
    remove_people(admin.viewer, them)

    Erasure.for_operator(them, other_school.id).run()

    assert "Zq7" not in stored()
