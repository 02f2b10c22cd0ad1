import pytest

from formcenter.errors import NotFound
from identity.actions.people import remove_people
from identity.models import AuditEntry, Person
from identity.models.roles import Module, Role
from privacy.actions.erasure import Erasure
from tests.callers import ok
from tests.identity.browsing import PEOPLE, act_on, membership_of, text

LEAVERS = "/admin/keeping/leaver/"


def test_an_admin_erases_a_pupil_once_they_have_ticked_that_it_is_final(admin, school, form, student):
    student.answer(form, note="x")
    key = membership_of(student.id, school).id

    assert "示例学生" in text(act_on(admin, PEOPLE, "erase", [key]))
    assert len(admin.rows(form)) == 1

    assert act_on(admin, PEOPLE, "erase", [key], understood="on").url == PEOPLE
    assert admin.rows(form) == []
    assert AuditEntry.objects.get(action="people.erased").operator_id == admin.id


def test_those_who_have_left_are_listed_until_they_are_erased(admin, other_admin, form, student):
    student.answer(form, note="x")
    assert "示例学生" not in text(admin.client.get(LEAVERS))
    remove_people(admin.viewer, [student.id])
    assert "示例学生" in text(admin.client.get(LEAVERS))

    assert "示例学生" not in text(other_admin.client.get(LEAVERS))
    act_on(other_admin, LEAVERS, "erase", [student.id], understood="on")
    assert len(admin.rows(form)) == 1

    act_on(admin, LEAVERS, "erase", [student.id], understood="on")
    assert admin.rows(form) == []
    assert not admin.client.get(LEAVERS).context["cl"].result_list


def test_on_the_platform_the_super_admin_erases_someone_in_no_school(admin, super_admin, student):
    remove_people(admin.viewer, [student.id])
    ok(super_admin.post("me/school", schId=0))

    act_on(super_admin, LEAVERS, "erase", [student.id], understood="on", in_school=0)

    assert Person.objects.get(id=student.id).name == ""


@pytest.mark.parametrize(("role", "modules"), [(Role.SCHOOL_ADMIN, [Module.FORMS]), (Role.LEADER, Module)])
def test_it_takes_both_the_role_and_the_right(admin, person, school, form, student, role, modules):
    student.answer(form, note="x")

    act_on(
        person(role, modules=modules),
        PEOPLE,
        "erase",
        [membership_of(student.id, school).id],
        understood="on",
    )

    assert len(admin.rows(form)) == 1


def test_nobody_erases_themselves_or_a_stranger(admin, other_admin, school):
    reply = act_on(admin, PEOPLE, "erase", [membership_of(admin.id, school).id], understood="on")

    assert "不能清除自己" in text(reply)
    with pytest.raises(NotFound):
        Erasure.for_viewer(admin.viewer, [other_admin.id])
