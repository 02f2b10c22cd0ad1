import pytest

from identity.models import AuditEntry, ClassMember, Membership, SchoolClass
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported_csv, sheets
from tests.callers import faults, refusal

PATH = "export/missing"


@pytest.fixture
def classes(school, person, teacher):
    """一班, which the teacher teaches, has 甲 and 乙; 二班 has 丙."""
    made = {name: SchoolClass.objects.create(school=school, name=name) for name in ("一班", "二班")}
    ClassMember.objects.create(school_class=made["一班"], person=teacher.person, teaches=True)
    for number, (name, class_name) in enumerate([("甲", "一班"), ("乙", "一班"), ("丙", "二班")]):
        made[name] = person(Role.STUDENT, name=name)
        Membership.objects.filter(person=made[name].id).update(number=f"00{number}")
        ClassMember.objects.create(school_class=made[class_name], person=made[name].person)
    return made


def names(who, form, **query):
    return [row[2] for row in exported_csv(who, form, PATH, **query)[1:]]


def test_it_lists_who_is_missing_within_the_scope(admin, teacher, person, classes):
    form = admin.publish(audience=["STUDENT"], settings={"teachersSeeClass": True})
    classes["甲"].answer(form)

    assert sheets(admin, form, PATH)["未填名单"] == [
        ["班级", "学工号", "姓名", "用户ID"],
        ["一班", "001", "乙", classes["乙"].id],
        ["二班", "002", "丙", classes["丙"].id],
    ]
    assert AuditEntry.objects.get(action="missing.exported").operator_id == admin.id
    assert names(teacher, form) == ["乙"]
    assert names(admin, form, classId=classes["二班"].id.hex) == ["丙"]
    counter = person(Role.LEADER, modules=[Module.STATS])
    assert refusal(counter.post(f"admin/data/{PATH}", formUuid=form))[2] == "module_forbidden"


def test_a_daily_form_is_listed_for_one_day(admin, classes):
    form = admin.publish(audience=["STUDENT"], settings={"oncePer": "day"})
    classes["甲"].answer(form)

    assert names(admin, form) == ["乙", "丙"]
    assert len(sheets(admin, form, PATH, period="2020-03-01")["未填名单 2020-03-01"]) == 4
    assert list(faults(admin.post(f"admin/data/{PATH}", formUuid=form, period="March"))) == ["period"]


def test_only_the_super_admin_lists_every_school(super_admin, admin, person, student, school, other_school):
    form = super_admin.publish(school=0, audience=["STUDENT"])
    person(Role.STUDENT, school=other_school, name="丁")

    rows = exported_csv(super_admin, form, PATH, allSchools=True)[1:]

    assert [(row[2], row[4]) for row in rows] == [("示例学生", school.name), ("丁", other_school.name)]
    assert refusal(admin.post(f"admin/data/{PATH}", formUuid=form, allSchools=True))[2] == "super_admin_only"
