import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from identity.actions.platform import create_super_admin
from identity.actions.snapshot import read_snapshot
from identity.models import AuditEntry, Membership, Person, RegisteredApp, SchoolClass
from identity.models.roles import Module, Role
from tests.callers import Caller, ok
from tests.factories import MembershipFactory
from tests.identity.browsing import (
    CLASSES,
    PASSWORD,
    PEOPLE,
    act_on,
    enrol,
    errors,
    log_in,
    membership_of,
    page_of,
    parent,
    pupil,
    staff,
    submit,
    text,
    who,
)

AUDIT, SCHOOLS, APPS, SUPER_ADMINS = (
    f"/admin/identity/{name}/" for name in ("auditentry", "school", "registeredapp", "person")
)


def rows(caller, url, **query):
    return [str(row) for row in caller.client.get(url, query).context["cl"].result_list]


def test_the_super_admin_gets_from_an_empty_database_to_a_school_with_an_admin(db):
    root = Caller(Person.objects.get(id=create_super_admin("root", "示例超管", None, PASSWORD).user_id), 0)

    first_admin = submit(root, f"{SCHOOLS}add/", name="示例中学").url
    page = submit(root, first_admin, number="admin", name="示例管理员")
    [made] = page.context["people"]

    assert made.first_password in text(page)
    assert "no-store" in page["Cache-Control"]
    client = log_in(made.login_name, made.first_password).client
    client.post(
        "/password", {"old_password": made.first_password, "new_password": PASSWORD, "repeated": PASSWORD}
    )
    me = ok(client.get("/api/form/me"))
    assert (me["schools"][0]["name"], me["roleIds"], me["modules"]) == ("示例中学", [7], Module.values)


@pytest.mark.parametrize(
    ("url", "statuses"),
    [
        *[(url, [403, 200, 200]) for url in (PEOPLE, f"{PEOPLE}add/", AUDIT)],
        *[(CLASSES + page, [403, 200, 200]) for page in ("", "add/", "new-year/")],
        *[(url, [403, 403, 200]) for url in (SCHOOLS, f"{SCHOOLS}add/", APPS, f"{APPS}add/", SUPER_ADMINS)],
        *[(url, [403, 403, 403]) for url in (f"{AUDIT}add/", f"{SUPER_ADMINS}add/")],
    ],
)
def test_each_list_opens_for_its_keepers_alone(person, admin, super_admin, url, statuses):
    leader = person(Role.LEADER, modules=Module)

    assert [caller.client.get(url).status_code for caller in (leader, admin, super_admin)] == statuses


def test_a_person_is_edited_in_full(admin, school):
    ids = enrol(admin, pupil("1", "一班"), staff("T1", "二班"), parent("138"))

    submit(admin, page_of(ids["1"], school), name="新名", classes=["二班"], guardians=f"１３８，#{ids['T1']}")
    submit(admin, page_of(ids["T1"], school), modules=[Module.STATS], sees_all=True, enabled=False, number="")

    snapshot = read_snapshot(school.id, ids.values())
    child, teacher = snapshot["1"].state, snapshot[ids["T1"]].state
    assert (child.name, child.classes, child.guardians) == ("新名", {"二班"}, {ids["138"], ids["T1"]})
    assert (teacher.modules, teacher.sees_all, teacher.enabled, teacher.number) == (
        {Module.STATS},
        True,
        False,
        None,
    )
    assert teacher.classes == {"二班"}


def test_saving_a_page_as_it_was_shown_changes_nothing(admin, school):
    ids = enrol(admin, pupil("1", "一班", guardians=("138",)), parent("138", modules=frozenset(Module)))
    AuditEntry.objects.all().delete()

    assert [submit(admin, page_of(user_id, school)).url for user_id in ids.values()] == [PEOPLE] * 2
    assert not AuditEntry.objects.exists()


def test_a_refusal_appears_beside_its_field(admin):
    enrol(admin, pupil("1"))

    reply = submit(
        admin, f"{PEOPLE}add/", number="1", name="另一个人", roles=[3], email="x", guardians="nobody"
    )

    assert sorted(errors(reply)) == ["email", "guardians", "number"]
    assert not Person.objects.filter(name="另一个人").exists()


def test_a_school_admin_cannot_post_what_the_page_does_not_offer(
    admin, other_admin, student, school, other_school
):
    MembershipFactory(person=student.person, school=other_school)

    submit(
        admin,
        page_of(student.id, school),
        name="改名",
        enabled=False,
        super_admin=True,
        user_id=other_admin.id,
    )
    submit(
        admin, f"{PEOPLE}add/", number="9", name="新人", roles=[7], super_admin=True, user_id=other_admin.id
    )

    assert Person.objects.get(id=student.id, is_active=True).name == "示例学生"
    assert not Person.objects.filter(super_admin=True).exists()
    assert Membership.objects.filter(person=other_admin.id).count() == 1


def test_nothing_of_another_school_shows(admin, other_admin, student, other_school):
    theirs = enrol(other_admin, pupil("别校学号", "别校班级", name="别校学生"))["别校学号"]
    their_class, their_entry = SchoolClass.objects.get(), AuditEntry.objects.get()
    MembershipFactory(person=student.person, school=other_school)
    their_class.members.create(person=student.person)

    for url in (
        PEOPLE,
        f"{PEOPLE}add/",
        CLASSES,
        f"{CLASSES}new-year/",
        page_of(student.id, admin.school_id),
    ):
        page = text(admin.client.get(url))
        assert "别校" not in page
        assert f">{student.person.username}<" not in page
    assert rows(admin, PEOPLE, q="别校") == rows(admin, PEOPLE, **{"class": their_class.id.hex}) == []
    assert rows(admin, AUDIT) == []
    assert admin.client.get(f"{AUDIT}{their_entry.id}/change/").status_code == 302
    assert admin.client.get(page_of(theirs, other_school)).status_code == 404
    assert admin.client.get(f"{CLASSES}{their_class.id}/change/").status_code == 404
    act_on(admin, PEOPLE, "remove", [membership_of(theirs, other_school).id])
    assert membership_of(theirs, other_school)


@pytest.mark.parametrize("lookup", ["person__password__startswith", "person__memberships__school", "number"])
def test_a_list_takes_only_its_own_filters(admin, lookup):
    assert admin.client.get(PEOPLE, {lookup: "1"}).status_code == 400


def test_a_malformed_key_finds_nothing(super_admin):
    memberships = ContentType.objects.get_for_model(Membership).id

    assert super_admin.client.get(f"/admin/r/{memberships}/x/").status_code == 404
    assert super_admin.client.get(f"{PEOPLE}x/change/").status_code == 404
    assert act_on(super_admin, PEOPLE, "remove", ["x"]).status_code == 404
    assert act_on(super_admin, SUPER_ADMINS, "dismiss", ["x"]).status_code == 404
    assert act_on(super_admin, SUPER_ADMINS, "dismiss", [10**30]).status_code == 404


def test_people_are_filtered_and_searched(admin, school):
    enrol(admin, pupil("1", "一班"), pupil("2", "二班", enabled=False), staff("T1", "一班"))
    first = school.classes.get(name="一班").id.hex

    assert rows(admin, PEOPLE, **{"class": first, "role": "3"}) == ["示例生1"]
    assert rows(admin, PEOPLE, enabled="0") == rows(admin, PEOPLE, q="生2") == ["示例生2"]
    assert rows(admin, PEOPLE, role="x") == []


@pytest.mark.parametrize("url", [PEOPLE, CLASSES, AUDIT])
def test_a_list_costs_the_same_queries_however_long(admin, url):
    def queries_with(count):
        for n in range(count):
            enrol(admin, pupil(f"{n}", f"{n}班"), staff(f"T{n}", f"{n}班"))
        with CaptureQueriesContext(connection) as queries:
            admin.client.get(url)
        return len(queries)

    assert queries_with(1) == queries_with(6)


def test_an_action_asks_before_it_acts(admin, account, school):
    key = membership_of(account.id, school).id

    asking = admin.client.post(PEOPLE, {"action": "reset", "index": 0, "_selected_action": key})
    assert account.name in text(asking)
    assert who(log_in("wang", PASSWORD).client) == account.id

    [reset] = act_on(admin, PEOPLE, "reset", [key]).context["people"]
    assert log_in("wang", reset.first_password).url == "/password"


def test_pupils_are_moved_and_removed_from_the_list(admin, school):
    ids = enrol(admin, pupil("1", "一班"), pupil("2", "二班"))
    first, second = (membership_of(user_id, school).id for user_id in ids.values())

    act_on(admin, PEOPLE, "move", [first], school_class=school.classes.get(name="二班").id.hex)
    assert errors(act_on(admin, PEOPLE, "remove", [first], select_across=1)) == ["__all__"]
    act_on(admin, PEOPLE, "remove", [second])

    snapshot = read_snapshot(school.id, ["1", "2"])
    assert (snapshot["1"].state.classes, "2" in snapshot) == ({"二班"}, False)


def test_a_page_opened_in_one_school_does_not_save_into_another(super_admin, school, other_school):
    ok(super_admin.post("me/school", schId=other_school.id))

    assert errors(submit(super_admin, f"{CLASSES}add/", name="一班", in_school=school.id)) == ["__all__"]
    assert not SchoolClass.objects.exists()


def test_classes_are_added_rolled_over_and_deleted(admin, teacher, school):
    for name in ("高二(1)班", "高三(1)班"):
        submit(admin, f"{CLASSES}add/", name=name, teacher_0=teacher.id)
    junior, senior = (school.classes.get(name__startswith=grade) for grade in ("高二", "高三"))

    assert errors(submit(admin, f"{CLASSES}new-year/")) == [junior.id.hex]
    submit(admin, f"{CLASSES}new-year/", **{f"close_{senior.id.hex}": True})
    assert list(school.classes.values_list("id", "name", "members__person")) == [
        (junior.id, "高三(1)班", teacher.id)
    ]

    act_on(admin, CLASSES, "close", [junior.id])
    assert rows(admin, CLASSES) == []
    assert "班级改名或删除" in text(admin.client.get(AUDIT))


def test_the_super_admin_manages_schools_and_apps(super_admin, admin, school):
    assert errors(submit(super_admin, f"{SCHOOLS}add/", name="重复", school_id=school.id)) == ["school_id"]
    submit(super_admin, f"{SCHOOLS}{school.id}/change/", name="新校名")
    assert ok(admin.get("me"))["schools"][0]["name"] == "新校名"

    assert errors(submit(super_admin, f"{APPS}add/", key="a:b", name="示例应用")) == ["key"]
    submit(super_admin, f"{APPS}add/", key="svc-hall", name="示例应用")
    assert rows(super_admin, APPS) == ["svc-hall"]
    act_on(super_admin, APPS, "unregister", [RegisteredApp.objects.get().id])
    assert rows(super_admin, APPS) == rows(admin, AUDIT) == []


def test_a_super_admin_is_made_and_dismissed_but_not_by_themselves(super_admin, teacher, school):
    submit(super_admin, page_of(teacher.id, school), super_admin=True)
    assert ok(teacher.get("me"))["superAdmin"]

    assert errors(act_on(teacher, SUPER_ADMINS, "dismiss", [teacher.id, super_admin.id])) == ["__all__"]
    act_on(teacher, SUPER_ADMINS, "dismiss", [super_admin.id])
    assert not ok(super_admin.get("me"))["superAdmin"]


def test_beside_userbase_the_console_offers_only_what_is_ours(userbase, logged_in):
    root = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN], type=1))
    child = userbase.enrol(1, [Role.STUDENT])["id"]
    submit(root, f"{CLASSES}add/", name="一班")

    submit(root, f"{PEOPLE}add/", user_id=child, number="1", classes=["一班"])

    assert read_snapshot(1, ["1"])["1"].state.classes == {"一班"}
    assert list(root.client.get(page_of(child, 1)).context["form"].fields)[3:] == [
        "number",
        "email",
        "classes",
        "guardians",
    ]
    assert [root.client.get(url).status_code for url in (SCHOOLS, APPS, SUPER_ADMINS)] == [403] * 3


def test_a_console_form_needs_the_csrf_token(admin):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(admin.person)

    assert strict.post(f"{CLASSES}add/", {"name": "一班", "in_school": admin.school_id}).status_code == 403
