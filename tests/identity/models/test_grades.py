from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from identity.models import SchoolClass
from identity.models.grades import grade_in

GRADES = {
    "高一(1)班": "高一",
    "高1(2)班": "高一",
    "初二3班": "初二",
    "三年级2班": "三年级",
    "3年级2班": "三年级",
    "七(2)班": "七年级",
    "七2班": "七年级",
    "十一年级1班": "十一年级",
    "2026级1班": "2026级",
    "高2026届3班": "高2026届",
    "Grade 7 A": "Grade 7",
    "Grade 10B": "Grade 10",
    "一班": "",
    "12班": "",
    "高101班": "",
    "合唱团": "",
}


def test_a_grade_is_read_from_a_class_name():
    assert {name: grade_in(name) for name in GRADES} == GRADES


def test_the_upgrade_gives_classes_their_grades(school):
    SchoolClass.objects.bulk_create(SchoolClass(school=school, name=name) for name in GRADES)

    upgrade = import_module("identity.migrations.0002_class_roles")
    upgrade.fill_grades(apps, SimpleNamespace(connection=connection))

    assert dict(SchoolClass.objects.values_list("name", "grade")) == GRADES
