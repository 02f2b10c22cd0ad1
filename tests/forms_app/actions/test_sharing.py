"""Who sets a form's shares, and who designs a form that has a manager."""

import pytest

from identity.actions.people import remove_from_school
from identity.models import AuditEntry, MembershipRole, Person
from identity.models.roles import Module, Role
from tests.answers.wire import reason
from tests.callers import at_once, faults, ok, refusal
from tests.factories import MembershipFactory


@pytest.fixture
def manager(person):
    return person(Role.TEACHER, name="示例负责人")


@pytest.fixture
def designer(person):
    return person(Role.TEACHER, modules=[Module.FORMS, Module.DATA])


@pytest.fixture
def form(admin, manager):
    return admin.publish(shares=[{"userId": manager.id, "access": "manage"}])


def shares(caller, form):
    return [
        (each["userId"], each["access"]) for each in ok(caller.get(f"admin/forms/{form}/shares"))["items"]
    ]


def listed(caller, path="admin/forms", **query):
    return [each["formUuid"] for each in ok(caller.get(path, **query))["items"]]


def test_a_manager_replaces_the_shares_and_it_is_logged(manager, teacher, form):
    ok(manager.share(form, (manager, "manage"), (teacher, "read")))

    assert shares(manager, form) == [(manager.id, "manage"), (teacher.id, "read")]
    entry = AuditEntry.objects.get(action="form.shared", operator=manager.id)
    assert entry.detail == {
        "read": [teacher.id],
        "manage": [manager.id],
        "previous": {"manage": [manager.id]},
    }
    assert (ok(manager.get("me"))["modules"], ok(manager.get("me"))["canManage"]) == ([], False)


def test_nobody_shares_who_does_not_see_all(admin, person, designer, form):
    handler = person(Role.TEACHER)
    ok(admin.share(form, (handler, "handle")))
    others = (
        handler,
        designer,
        person(Role.LEADER, modules=Module),
        person(Role.SCHOOL_ADMIN, modules=[Module.FORMS]),
    )

    assert {refusal(each.share(form, (each, "read")))[:2] for each in others} == {(403, 3)}
    ok(person(Role.SCHOOL_ADMIN, modules=[Module.DATA]).share(form))


def test_only_the_schools_own_staff_hold_one(admin, person, other_admin, manager, form):
    gone = person(Role.TEACHER)
    Person.objects.filter(id=gone.id).update(is_active=False)
    outsiders = [person(Role.STUDENT), person(Role.PARENT), person(Role.BUREAU), other_admin, gone]

    reply = admin.share(form, *((each, "count") for each in outsiders), (person(Role.WORK_ACCOUNT), "count"))

    assert list(faults(reply)) == [f"items[{index}].userId" for index in range(5)]
    assert list(faults(admin.share(form, (manager, "read"), (manager, "count")))) == ["items[1].userId"]
    assert shares(admin, form) == [(manager.id, "manage")]


def test_a_platform_form_has_no_manager(admin, super_admin, manager):
    form = super_admin.publish(school=0, manage=True)

    assert list(faults(admin.share(form, (manager, "manage")))) == ["items[0].access"]
    assert ok(admin.get(f"admin/forms/{form}/shares"))["levels"] == ["count", "read", "handle"]


def test_an_old_tab_does_not_bring_a_share_back_and_a_repeat_is_no_error(admin, teacher, form):
    path = f"admin/forms/{form}/shares"
    seen = ok(admin.get(path))
    replaced = seen | {"items": [{"userId": teacher.id, "access": "read"}]}

    assert ok(admin.call("PUT", path, replaced)) == ok(admin.call("PUT", path, replaced))
    assert reason(admin.call("PUT", path, seen)) == "stale_revision"


@pytest.mark.django_db(transaction=True)
def test_of_two_managers_who_remove_each_other_one_stays(admin, manager, teacher, form):
    ok(admin.share(form, (manager, "manage"), (teacher, "manage")))

    replies = at_once(*(lambda who=who: who.share(form, (who, "manage")) for who in (manager, teacher)))

    assert sorted(reply.status_code for reply in replies) == [200, 403]


def test_others_with_the_right_to_forms_only_look_and_copy(admin, designer, manager, form):
    seen = ok(designer.get(f"admin/forms/{form}"))
    replies = [
        designer.change(form, name="改"),
        designer.call("DELETE", f"admin/forms/{form}"),
        *(designer.post(f"admin/forms/{form}/{verb}") for verb in ("publish", "disable", "enable")),
    ]

    assert (seen["editable"], seen["managers"]) == (False, [{"userId": manager.id, "name": "示例负责人"}])
    assert {reason(reply) for reply in replies} == {"not_a_manager"}
    copy = ok(designer.post(f"admin/forms/{form}/copy", code="copy", name="副本"))
    assert shares(admin, copy["formUuid"]) == []
    ok(admin.change(form, name="改"))


def test_a_manager_works_on_that_form_alone_from_draft_to_bin(admin, manager, designer, form):
    other = admin.publish()
    assert listed(manager) == listed(manager, "admin/data/forms") == [form]

    ok(manager.change(form, name="改", settings={"allowEdit": True}))
    ok(manager.post(f"admin/forms/{form}/publish"))
    assert manager.get(f"admin/forms/{other}").status_code == 403
    assert manager.post(f"admin/forms/{form}/copy", code="copy", name="副本").status_code == 403
    for caller, uuid in ((manager, form), (admin, other)):
        ok(caller.call("DELETE", f"admin/forms/{uuid}"))
    assert listed(manager, deleted=True) == [form]
    assert reason(designer.post(f"admin/forms/{form}/restore")) == "not_a_manager"
    ok(manager.post(f"admin/forms/{form}/restore"))


def test_an_author_is_a_manager_only_on_request(admin, designer):
    assert shares(admin, designer.publish()) == []
    assert shares(admin, designer.publish(manage=True)) == [(designer.id, "manage")]


def test_a_manager_who_leaves_loses_it_for_good_and_the_admin_is_shown(admin, school, manager, form):
    admin.publish()
    assert listed(admin, needsManager=True) == []

    remove_from_school(school.id, [manager.id])
    MembershipFactory(school=school, person=manager.person, roles=[Role.TEACHER])

    assert shares(admin, form) == []
    assert listed(admin, needsManager=True) == [form]
    assert ok(admin.get(f"admin/forms/{form}"))["needsManager"]


def test_replacing_the_shares_drops_that_of_someone_who_is_disabled(admin, manager, form):
    Person.objects.filter(id=manager.id).update(is_active=False)
    ok(admin.share(form))
    Person.objects.filter(id=manager.id).update(is_active=True)

    assert shares(admin, form) == []


def test_a_share_does_not_count_for_one_who_is_no_longer_staff(admin, manager, form):
    MembershipRole.objects.filter(membership__person=manager.id).update(role=Role.PARENT)

    assert manager.post("admin/data/list", formUuid=form).status_code == 403
    assert listed(admin, needsManager=True) == [form]
