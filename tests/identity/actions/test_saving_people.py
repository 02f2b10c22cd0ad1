from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from formcenter.errors import Conflict, Forbidden, NotFound
from identity.actions.people import plan_people, remove_people, reset_passwords, save_people
from identity.actions.records import InvalidRecords, PersonRecord
from identity.actions.snapshot import read_snapshot
from identity.models import AuditEntry, Membership, Person, SchoolClass
from identity.models.roles import Module, Role
from identity.selectors.classes import children_of, guardians_of, pupils_taught_by
from tests.callers import at_once
from tests.factories import MembershipFactory
from tests.identity.browsing import enrol, log_in, parent, pupil, staff


def problems(caller, *records):
    return [(problem.position, problem.attribute) for problem in plan_people(caller.viewer, records).problems]


def state(caller, key):
    return read_snapshot(caller.school_id, [key])[key].state


def writes(action):
    with CaptureQueriesContext(connection) as queries:
        action()
    return [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]


def test_a_list_makes_people_classes_and_families(admin, school):
    ids = enrol(
        admin, pupil("1", "一班", guardians=("138",)), pupil("2", "二班"), staff("T1", "一班"), parent("138")
    )

    assert (
        list(pupils_taught_by(ids["T1"], school.id)) == list(children_of(ids["138"], school.id)) == [ids["1"]]
    )
    assert sorted(row.name for row in school.classes.all()) == ["一班", "二班"]
    assert AuditEntry.objects.get().detail["added"] == list(ids.values())


def test_the_same_list_again_writes_nothing(admin):
    records = [
        pupil("1", "高一(1)班", guardians=("138",)),
        parent("138"),
        staff("T1", modules=frozenset(Module)),
    ]
    save_people(admin.viewer, records)
    records[0] = pupil(" １\u200b", "高一（１）班 ", guardians=("１３８",), name="\u3000示例生1")

    assert writes(lambda: save_people(admin.viewer, records)) == []
    assert {
        (saved.created, saved.changed, saved.first_password) for saved in save_people(admin.viewer, records)
    } == {(False, False, None)}


def test_what_a_record_leaves_out_stays(admin):
    ids = enrol(admin, pupil("1", "一班", guardians=("138",), email="a@school.example"), parent("138"))
    before = state(admin, "1")

    save_people(admin.viewer, [PersonRecord("1", name="示例𠮷")])
    save_people(admin.viewer, [PersonRecord("2", user_id=ids["1"], classes=("二班",))])

    assert state(admin, ids["1"]) == replace(before, name="示例𠮷", number="2", classes={"二班"})


def test_preserved_roles_stay_only_where_they_are_held(admin):
    enrol(admin, staff("T1", roles=frozenset({Role.SCHOOL_ADMIN, Role.LEADER})))

    enrol(admin, staff("T1", preserved_roles=frozenset({Role.SCHOOL_ADMIN, Role.PARENT})))

    assert state(admin, "T1").roles == {Role.SCHOOL_ADMIN, Role.TEACHER}


def test_a_new_role_never_inherits_the_old_ones_relations(admin, school):
    family = [pupil("1", "一班", guardians=("138",)), pupil("2", "一班", guardians=("139",))]
    ids = enrol(admin, *family, parent("138"), parent("139", classes=("一班",)))
    assert list(pupils_taught_by(ids["139"], school.id)) == []

    enrol(admin, PersonRecord("1", roles=frozenset({Role.TEACHER})), pupil("139"))

    assert list(pupils_taught_by(ids["1"], school.id)) == []
    assert list(guardians_of(ids["1"], school.id)) == list(guardians_of(ids["2"], school.id)) == []


@pytest.mark.parametrize(
    ("record", "attribute"),
    [
        (pupil(None), "number"),
        (pupil("  "), "number"),
        (pupil("1 2"), "number"),
        (pupil("#1"), "number"),
        (pupil("1" * 65), "number"),
        (pupil("1\x00", name="示例"), "number"),
        (pupil("ok"), "number"),
        (pupil("1", user_id=10**30), "user_id"),
        (pupil("1", user_id=0), "user_id"),
        (pupil("1", name=None), "name"),
        (pupil("1", name=" "), "name"),
        (pupil("1", name="\ud83d"), "name"),
        (pupil("1", name="名" * 201), "name"),
        (pupil("1", email="nobody"), "email"),
        (pupil("1", roles=None), "roles"),
        (pupil("1", "一班", "二班"), "classes"),
        (pupil("1", "班" * 101), "classes"),
        (pupil("1", "一班", roles=frozenset({Role.BUREAU})), "classes"),
        (pupil("1", guardians=("nobody",)), "guardians"),
        (pupil("1", guardians=("\ud83d",)), "guardians"),
        (pupil("1", guardians=("1",)), "guardians"),
        (pupil("1", guardians=("ok",)), "guardians"),
        (staff("1", guardians=("ok",)), "guardians"),
        (pupil("1", super_admin=True), "super_admin"),
    ],
)
def test_a_bad_record_is_named_and_nothing_is_written(admin, record, attribute):
    records = [pupil("ok", "一班"), record]

    assert set(problems(admin, *records)) == {(1, attribute)}
    with pytest.raises(InvalidRecords) as refused:
        save_people(admin.viewer, records)
    assert refused.value.message.encode()
    assert (Person.objects.count(), SchoolClass.objects.count()) == (1, 0)


def test_checking_lists_every_problem_and_writes_nothing(admin):
    ids = enrol(admin, pupil("1"), pupil("2"))
    records = [pupil("2", user_id=ids["1"], email="x"), pupil("3", "一班"), PersonRecord(user_id=ids["1"])]

    assert problems(admin, *records) == [(0, "email"), (0, "number"), (2, "user_id")]
    assert writes(lambda: plan_people(admin.viewer, records[1:2])) == []


def test_two_schools_may_use_one_number(admin, other_admin):
    def both(viewer):
        """The first keeps the login name of a number that they no longer have."""
        [first] = save_people(viewer, [pupil("a1")])
        save_people(viewer, [PersonRecord("b1", user_id=first.user_id)])
        return [first, *save_people(viewer, [pupil("A1")])]

    saved = [both(who.viewer) for who in (admin, other_admin)]

    assert [person.login_name for people in saved for person in people] == [
        f"{stem}@{who.school_id}" for who in (admin, other_admin) for stem in ("a1", "a1-2")
    ]
    assert len({person.first_password for people in saved for person in people}) == 4
    assert saved[0][0].first_password not in Person.objects.get(id=saved[0][0].user_id).password


def test_another_schools_person_looks_like_nobody(admin, other_admin):
    def about(user_id):
        records = [pupil("1", user_id=user_id), pupil("2", guardians=(user_id,))]
        return [
            problem.message.replace(str(user_id), "…")
            for problem in plan_people(admin.viewer, records).problems
        ]

    assert about(other_admin.id) == about(987654) != []
    for action in (reset_passwords, remove_people):
        with pytest.raises(NotFound):
            action(admin.viewer, [other_admin.id])


@pytest.mark.parametrize("kind", ["shared", "super admin"])
def test_only_the_super_admin_changes_what_holds_beyond_the_school(
    admin, super_admin, person, other_school, kind
):
    target = person(Role.TEACHER, super_admin=kind == "super admin", username=None)
    if kind == "shared":
        MembershipFactory(person=target.person, school=other_school)
    change = PersonRecord(user_id=target.id, name="改名", email="me@school.example", enabled=False)

    assert problems(admin, change) == [(0, "name"), (0, "email"), (0, "enabled")]
    with pytest.raises(Forbidden):
        reset_passwords(admin.viewer, [target.id])
    [saved] = save_people(admin.viewer, [staff("T1", "一班", user_id=target.id, name=target.person.name)])
    assert (saved.changed, saved.first_password) == (True, None)
    assert problems(super_admin, change) == []
    assert reset_passwords(super_admin.viewer, [target.id])[0].first_password


def test_the_super_admin_brings_someone_into_a_second_school(super_admin, other_admin):
    joining = parent("138", user_id=other_admin.id, name=None)
    assert problems(super_admin, replace(joining, name="另一个人")) == [(0, "name")]

    [saved] = save_people(super_admin.viewer, [joining])

    assert (saved.login_name, saved.first_password) == (other_admin.person.username, None)
    assert set(other_admin.viewer.profile.schools) == {super_admin.school_id, other_admin.school_id}


def test_nobody_takes_away_their_own_access(admin, super_admin):
    assert problems(admin, staff(None, user_id=admin.id, enabled=False)) == [(0, "enabled"), (0, "roles")]
    assert problems(super_admin, PersonRecord(user_id=super_admin.id, super_admin=False)) == [
        (0, "super_admin")
    ]
    for action in (reset_passwords, remove_people):
        with pytest.raises(Conflict):
            action(admin.viewer, [admin.id])


@pytest.mark.parametrize("action", [plan_people, save_people, reset_passwords, remove_people])
def test_module_rights_manage_no_people_and_the_platform_has_none(person, super_admin, action):
    with pytest.raises(Forbidden):
        action(person(Role.LEADER, modules=Module).viewer, [])
    with pytest.raises(Conflict):
        action(super_admin.viewer.acting_in(0), [])


def test_a_number_that_is_given_again_does_not_inherit_the_account(admin):
    [first] = save_people(admin.viewer, [pupil("1")])
    remove_people(admin.viewer, [first.user_id])

    [second] = save_people(admin.viewer, [pupil("1")])

    assert second.login_name == first.login_name
    assert second.user_id != first.user_id
    assert log_in(first.login_name, first.first_password).status_code == 200
    assert Person.objects.get(id=first.user_id).name == first.name


def test_leaving_one_school_keeps_the_login_for_the_other(admin, account, other_school):
    MembershipFactory(person=account, school=other_school)

    remove_people(admin.viewer, [account.id])

    assert Person.objects.values_list("username", "password").get(id=account.id) == ("wang", account.password)


def test_a_persons_classes_in_another_school_are_not_theirs_here(admin, super_admin, other_admin):
    save_people(other_admin.viewer, [PersonRecord(user_id=other_admin.id, classes=("一班",))])

    save_people(super_admin.viewer, [staff("T1", "二班", user_id=other_admin.id, name=None)])

    assert (state(other_admin, other_admin.id).classes, state(admin, "T1").classes) == ({"一班"}, {"二班"})


def test_with_cas_someone_new_needs_a_free_user_id_and_gets_no_password(cas, admin, other_admin):
    assert problems(admin, pupil("1"), pupil("2", user_id=other_admin.id)) == [(0, "user_id"), (1, "user_id")]

    [saved] = save_people(admin.viewer, [pupil("1", user_id=70001)])

    assert (saved.user_id, saved.login_name, saved.first_password) == (70001, None, None)


def test_with_userbase_only_numbers_classes_and_families_are_ours(userbase, logged_in):
    admin = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN]))
    child, mother, stranger = (
        userbase.enrol(school, [role])["id"] for school, role in [(1, 3), (1, 4), (2, 3)]
    )
    assert problems(admin, pupil("1"), pupil("2", user_id=stranger)) == [(0, "user_id"), (1, "user_id")]

    save_people(admin.viewer, [staff("1", "一班", user_id=child, guardians=(mother,), super_admin=True)])

    kept = read_snapshot(1, ["1"])["1"].state
    assert (kept.name, kept.roles, kept.super_admin) == (f"示例用户{child}", {Role.STUDENT}, False)
    assert (kept.classes, kept.guardians) == ({"一班"}, {mother})
    for action in (reset_passwords, remove_people):
        with pytest.raises(Conflict):
            action(admin.viewer, [child])


def test_with_userbase_a_long_list_is_looked_up_once_and_mirrored_in_batches(userbase, logged_in):
    viewer = logged_in(userbase.enrol(1, [Role.SCHOOL_ADMIN])).viewer
    records = [
        PersonRecord(str(n), userbase.enrol(1, [Role.STUDENT])["id"], classes=("一班",)) for n in range(120)
    ]
    userbase.calls.clear()

    with CaptureQueriesContext(connection) as queries:
        assert plan_people(viewer, records).problems == []
        saved = save_people(viewer, records)

    assert (len(saved), len(userbase.calls)) == (120, 120)
    assert len(queries) < 60
    assert SchoolClass.objects.get().members.count() == 120


def test_a_long_list_is_written_in_batches(admin, school):
    pupils = [pupil(str(n), f"{n % 20}班", guardians=(f"P{n}",)) for n in range(600)]
    viewer = admin.viewer

    with CaptureQueriesContext(connection) as queries:
        saved = save_people(viewer, pupils + [parent(f"P{n}") for n in range(600)])

    assert len(queries) < 60
    assert list(guardians_of(saved[599].user_id, school.id)) == [saved[-1].user_id]
    assert Person.objects.get(id=saved[-1].user_id).name == "示例家长P599"
    assert not any(person.changed for person in save_people(viewer, pupils))


@pytest.mark.django_db(transaction=True)
def test_one_list_saved_several_times_at_once_makes_each_person_once(admin):
    viewer, records = admin.viewer, [pupil(str(n), "一班") for n in range(10)]

    results = at_once(*[lambda: save_people(viewer, records)] * 5)

    assert sum(person.created for saved in results for person in saved) == 10
    assert (Membership.objects.count(), SchoolClass.objects.count()) == (11, 1)
