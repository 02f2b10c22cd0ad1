"""Who gives a share across schools, who sees it, and when it ends."""

import pytest

from forms_app.models import BureauShare
from identity.models import AuditEntry, MembershipRole, Person
from identity.models.roles import Module, Role
from identity.signals import people_changed
from tests.callers import faults, ids, ok, refusal
from tests.project.bureau.conftest import share


def listed(caller, form, **query):
    return ok(caller.get(f"admin/forms/{form}/shares", **query))


def readers(caller, form):
    return ok(caller.get("resolve", formUuid=form))["filling"]["readers"]


def test_only_a_bureau_leader_gets_it_for_named_schools_and_never_manages(district):
    form, root, leader, schools = district.publish(), district.root, district.leader, district.schools

    assert list(faults(share(root, form, district.admins[0], "read", schools))) == ["items[0].userId"]
    assert list(faults(share(root, form, leader, "manage", schools))) == ["items[0].access"]
    assert list(faults(share(root, form, leader, "read", []))) == ["items[0].schools"]
    assert list(faults(share(root, form, leader, "read", [999_999]))) == ["items[0].schools"]
    assert listed(root, form, schId=0)["items"] == [
        {"userId": leader.id, "name": "示例局长", "access": "handle", "schools": schools[:2]}
    ]


def test_a_school_cannot_give_it_or_change_it(district):
    form, admin = district.publish("read"), district.admins[0]
    item = {"userId": district.leader.id, "access": "handle", "schools": [admin.school_id]}

    for uuid in (form, admin.publish()):
        assert refusal(admin.call("PUT", f"admin/forms/{uuid}/shares", {"items": [item]}))[1] == 3
    assert refusal(share(admin, form, district.leader, "read", district.schools))[1] == 3
    assert refusal(share(district.leader, form, district.leader, "read", district.schools))[1] == 3


def test_a_school_sees_it_but_not_the_other_schools_and_its_put_leaves_it(district):
    form, admin = district.publish("read"), district.admins[0]
    seen = listed(admin, form)
    assert [(each["name"], each["schools"]) for each in seen["items"]] == [("示例局长", [admin.school_id])]
    assert (seen["schools"], listed(district.admins[2], form)["items"]) == ([], [])

    for items in (seen["items"], []):
        sent = {"items": items, "revision": seen["revision"]}
        assert ok(admin.call("PUT", f"admin/forms/{form}/shares", sent)) == seen


def test_it_can_come_with_a_new_form(district):
    item = {"userId": district.leader.id, "access": "count", "schools": district.schools}

    form = district.root.publish(school=0, shares=[item])

    assert [each["formUuid"] for each in ok(district.leader.get("admin/data/forms"))["items"]] == [form]


def test_a_change_of_schools_alone_makes_a_revision_stale(district):
    form = district.publish("read")
    before = listed(district.root, form, schId=0)
    district.share("read", district.schools)

    sent = {"items": [], "revision": before["revision"]}
    assert (
        refusal(district.root.call("PUT", f"admin/forms/{form}/shares?schId=0", sent))[2] == "stale_revision"
    )


def test_the_fill_page_names_the_leader_in_the_schools_of_the_share(district):
    form = district.publish("read", steps=[{"name": "审核", "by": {"people": [district.leader.id]}}])

    assert "教育局的示例局长" in readers(district.admins[0], form)
    assert "示例局长" not in readers(district.admins[2], form)


def test_each_school_that_is_added_or_dropped_has_it_in_its_log(district):
    district.publish("read")
    AuditEntry.objects.all().delete()

    district.share("read", district.schools[1:])

    one, _two, three = district.schools
    theirs = {"read": [district.leader.id]}
    assert dict(AuditEntry.objects.values_list("school_id", "detail")) == {
        0: theirs | {"previous": theirs},
        one: {"previous": theirs},
        three: theirs | {"previous": {}},
    }


@pytest.mark.parametrize("how", ["role", "disabled"])
def test_it_ends_with_the_post_and_does_not_come_back(district, how):
    form, leader = district.publish("read"), district.leader
    role, account = (
        MembershipRole.objects.filter(membership__person=leader.id),
        Person.objects.filter(id=leader.id),
    )
    role.update(role=Role.TEACHER) if how == "role" else account.update(is_active=False)

    assert leader.post(f"admin/data/list?schId={district.schools[0]}", formUuid=form).status_code in (
        401,
        403,
    )
    assert listed(district.admins[0], form)["items"] == []

    people_changed.send(None, school_id=leader.school_id)
    role.update(role=Role.BUREAU)
    account.update(is_active=True)
    assert listed(district.root, form, schId=0)["items"] == []


def test_with_userbase_a_guest_has_no_module_right_and_the_share_follows_the_role(
    userbase, logged_in, django_capture_on_commit_callbacks
):
    root = logged_in(userbase.enrol(1, [], type=1))
    admin = logged_in(userbase.enrol(7, [Role.SCHOOL_ADMIN], Module))
    record = userbase.enrol(9, [Role.BUREAU])
    userbase.trees[record["id"], 7] = [{"path": Module.DATA}, {"customId": "fc:scope:all"}]
    leader, form, own = logged_in(record), root.publish(school=0), admin.publish()
    answer = admin.answer(form)
    ok(share(root, form, leader, "read", [7, 8]))  # nobody of school 8 has logged in

    assert ids(leader.rows(form)) == [answer]
    assert refusal(leader.post("admin/data/list?schId=7", formUuid=own))[1] == 3
    assert refusal(leader.post("admin/data/delete?schId=7", answerId=answer))[1] == 3

    record["roles"] = []
    with django_capture_on_commit_callbacks(execute=True):
        assert refusal(leader.post("admin/data/list?schId=7", formUuid=form))[1] == 3
    assert not BureauShare.objects.exists()


def test_the_super_admin_finds_bureau_leaders_from_the_platform(district):
    found = ok(district.root.get("people", schId=0, keyword="示例"))["items"]

    assert [(each["name"], each["className"]) for each in found] == [("示例局长", "示例教育局")]


def test_a_school_keeps_its_saved_views_to_its_own_staff(district):
    form, admin = district.publish(), district.admins[0]
    ok(admin.post("admin/data/views", formUuid=form, kind="table", name="校内用", shared=True))

    seen = district.leader.get("admin/data/views", formUuid=form, kind="table", schId=admin.school_id)

    assert ok(seen)["items"] == []
