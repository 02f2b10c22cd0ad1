"""The database's work on people and classes, counted in its own steps and straight after an import."""

from random import Random

import pytest
from django.db import connection

from identity.actions.snapshot import read_snapshot
from identity.admin.classes import ClassAdmin
from identity.models import ClassMember, SchoolClass
from identity.models.grades import in_grade_order
from identity.selectors.rosters import list_members, members, narrowed, with_class
from tests.callers import ok
from tests.factories import MembershipFactory
from tests.identity.browsing import CLASSES, PEOPLE, enrol, parent, pupil, staff


def steps(work):
    """Rows that MySQL reads, or tens of SQLite's instructions."""
    if connection.vendor == "mysql":
        before = rows_read()
        work()
        return rows_read() - before
    counted = []
    connection.connection.set_progress_handler(lambda: counted.append(None), 10)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 0)
    return len(counted)


def rows_read():
    with connection.cursor() as cursor:
        cursor.execute("SHOW SESSION STATUS LIKE 'Handler_read%'")
        return sum(int(count) for _name, count in cursor.fetchall())


def families(numbers, class_name):
    for n in numbers:
        yield from (pupil(f"S{n}", class_name(n), guardians=(f"P{n}",)), parent(f"P{n}"))


def test_no_list_reads_a_table_again_for_each_person(admin, other_admin):
    enrol(other_admin, *families(range(100), lambda n: "1班"))
    ids = enrol(admin, *families(range(300), lambda n: f"{n % 100}班"))
    people = members(admin.school_id)
    lists = {
        "members": lambda: list_members(people),
        "with_class": lambda: list(with_class(people)),
        "narrowed": lambda: list(narrowed(people, ["1班", ""], [""], None)),
        "snapshot": lambda: read_snapshot(admin.school_id, list(ids.values())),
        "people page": lambda: admin.client.get(PEOPLE),
        "classes page": lambda: admin.client.get(CLASSES),
        "classes": lambda: ok(admin.get("admin/classes")),
    }

    for name, work in lists.items():
        assert steps(work) < 25 * len(ids), name


@pytest.mark.skipif(connection.vendor != "sqlite", reason="MySQL rightly scans tables as small as these")
def test_the_classes_page_reads_only_the_people_of_its_classes(admin, monkeypatch):
    monkeypatch.setattr(ClassAdmin, "list_per_page", 2)
    enrol(admin, *families(range(9), lambda n: f"{n % 3 + 1}班"), staff("T1", "1班", "3班"))
    shown = admin.client.get(CLASSES).context["cl"].result_list
    few = steps(lambda: admin.client.get(CLASSES))

    enrol(admin, *families(range(9, 200), lambda n: "3班"))

    assert [(row.name, row.pupils, len(row.teachers)) for row in shown] == [("1班", 3, 1), ("2班", 3, 0)]
    assert steps(lambda: admin.client.get(CLASSES)) < few * 1.1


@pytest.mark.parametrize("seed", range(3))
def test_a_list_has_the_classes_and_the_order_that_the_database_gives(school, other_school, seed):
    random = Random(seed)
    names = ["高一(2)班", "高1(2)班", "高一(10)班", "高二(1)班", "高三", "十班", "9班", "a", "B"]
    classes = [
        SchoolClass.objects.create(school=each, name=name)
        for each in (school, other_school)
        for name in names
    ]
    for number in random.sample(range(200), 40):
        member = MembershipFactory(school=school, number=random.choice([None, str(number), f"x{number}"]))
        for each in random.sample(classes, random.randrange(4)):
            ClassMember.objects.create(school_class=each, person=member.person, teaches=random.random() < 0.3)
    plain = with_class(members(school.id)).order_by(*in_grade_order("class_name"), "number", "person")

    listed = list_members(members(school.id))

    assert [(each.user_id, each.class_id, each.class_name) for each in listed] == list(
        plain.values_list("person", "class_id", "class_name")
    )
    assert list_members(members(school.id), 5, 15) == listed[5:15]
