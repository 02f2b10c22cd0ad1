"""A page that was open while someone else changed its subject undoes none of that, and loses no input."""

from functools import partial

import pytest

from identity.actions.classes import Teacher, move_pupils, roll_over, save_class
from identity.actions.people import remove_people
from identity.actions.platform import register_app, rename_app, rename_school
from identity.actions.records import PersonRecord
from identity.actions.snapshot import read_snapshot
from identity.admin.person_form import PersonForm
from identity.models import AuditEntry, RegisteredApp, School
from identity.models.roles import Module, Role
from tests.callers import at_once
from tests.identity.browsing import (
    CLASSES,
    PEOPLE,
    as_sent,
    carried_by,
    enrol,
    errors,
    membership_of,
    open_action,
    open_page,
    page_of,
    parent,
    pupil,
    staff,
    submit,
    text,
)

SCHOOLS, APPS = "/admin/identity/school/", "/admin/identity/registeredapp/"
ONE, TWO = "高一(1)班", "高一(2)班"


@pytest.fixture
def ids(admin):
    return enrol(
        admin,
        pupil("1", ONE, guardians=("138", "139")),
        pupil("2", TWO),
        *map(parent, ("137", "138", "139")),
        staff("T1", ONE, modules=frozenset({Module.DATA, Module.STATS}), sees_all=True),
        staff("T2", ONE),
        staff("T3"),
    )


@pytest.fixture
def classes(ids, school):
    return dict(school.classes.values_list("name", "id"))


@pytest.fixture
def state(school):
    return lambda number: read_snapshot(school.id, [number])[number].state


def meanwhile(reply):
    return reply.context["form"].meanwhile


def again(caller, reply):
    """Sends the page that came back, as it is."""
    return caller.client.post(reply.request["PATH_INFO"], as_sent(reply.context["form"]))


def test_a_right_that_was_taken_and_a_disabled_account_stay_so(admin, school, ids, state):
    send = open_page(admin, page_of(ids["T1"], school))
    enrol(admin, PersonRecord("T1", modules=frozenset({Module.STATS}), sees_all=False, enabled=False))
    changed = state("T1")

    reply = send(email="t1@example.com", modules=[Module.DATA, Module.STATS, Module.DICTS])

    assert state("T1") == changed
    assert meanwhile(reply)[0] == "启用：是 → 否"
    assert all(line in text(reply) for line in meanwhile(reply))
    assert len(meanwhile(reply)) == 3
    assert again(admin, reply).url == PEOPLE
    now = state("T1")
    assert (now.modules, now.sees_all, now.enabled) == ({Module.STATS, Module.DICTS}, False, False)
    assert now.email == "t1@example.com"


def test_a_move_and_a_removed_guardian_stay_so(admin, school, ids, state):
    send = open_page(admin, page_of(ids["1"], school))
    enrol(admin, PersonRecord("1", classes=(TWO,), guardians=("139",)))

    reply = send(name="新名", guardians="138，139 137")

    assert "示例家长138, 示例家长139 → 示例家长139" in text(reply)
    assert 'value="139, 137"' in text(reply)
    again(admin, reply)
    now = state("1")
    assert (now.name, now.classes, now.guardians) == ("新名", {TWO}, {ids["139"], ids["137"]})


def test_what_both_changed_keeps_the_typed_value_and_names_the_other(admin, school, ids, state):
    send = open_page(admin, page_of(ids["1"], school))
    enrol(admin, PersonRecord("1", name="甲"))

    reply = send(name="乙")

    assert (meanwhile(reply), state("1").name) == (["姓名：示例生1 → 甲"], "甲")
    again(admin, reply)
    assert state("1").name == "乙"


def test_a_dismissed_super_admin_stays_dismissed(super_admin, school, ids, state):
    submit(super_admin, page_of(ids["T1"], school), super_admin=True)
    send = open_page(super_admin, page_of(ids["T1"], school))
    enrol(super_admin, PersonRecord("T1", super_admin=False))

    again(super_admin, send())

    assert not state("T1").super_admin


def test_a_page_that_does_not_say_what_it_showed_saves_nothing(admin, school, ids, state):
    assert meanwhile(submit(admin, page_of(ids["T1"], school), shown="x", sees_all=False))
    assert state("T1").sees_all


def test_a_person_who_was_removed_is_not_brought_back(admin, school, ids):
    send = open_page(admin, page_of(ids["2"], school))
    remove_people(admin.viewer, [ids["2"]])

    assert "已被移除" in text(send())
    assert "2" not in read_snapshot(school.id, ["2"])


@pytest.mark.django_db(transaction=True)
def test_a_change_just_before_the_lock_is_met_too(admin, school, ids, state, monkeypatch):
    url, is_valid = page_of(ids["T1"], school), PersonForm.is_valid
    sent = as_sent(admin.client.get(url).context["form"], modules=[Module.DATA, Module.STATS, Module.DICTS])

    def overtaken(form):
        enrol(admin, PersonRecord("T1", modules=frozenset()))
        return is_valid(form)

    monkeypatch.setattr(PersonForm, "is_valid", overtaken)

    assert meanwhile(admin.client.post(url, sent, follow=True))
    assert state("T1").modules == set()


def test_a_class_keeps_its_new_name_and_teachers(admin, school, ids, classes):
    send = open_page(admin, f"{CLASSES}{classes[ONE]}/change/")
    save_class(admin.viewer, classes[ONE], "高一(9)班", [Teacher(ids["T2"], "", True), Teacher(ids["T3"])])

    reply = send(school_subject_1="数学")

    assert "示例师T1：教师 → （无）" in meanwhile(reply)
    again(admin, reply)
    teachers = school.classes.get(name="高一(9)班").members.filter(teaches=True)
    assert set(teachers.values_list("person", "school_subject", "is_class_teacher")) == {
        (ids["T2"], "数学", True),
        (ids["T3"], "", False),
    }


def test_two_admins_do_not_promote_the_classes_twice(admin, school, classes):
    send = open_page(admin, f"{CLASSES}new-year/")
    roll_over(admin.viewer, {classes[ONE]: "高二(1)班", classes[TWO]: "高二(7)班"})
    save_class(admin.viewer, None, ONE, [])

    reply = send()

    assert len(meanwhile(reply)) == 3
    assert again(admin, reply).url == CLASSES
    assert set(school.classes.values_list("name", flat=True)) == {ONE, "高二(1)班", "高二(7)班"}


def test_a_pupil_who_joined_meanwhile_does_not_graduate_unseen(admin, ids, classes, state):
    send = open_page(admin, f"{CLASSES}new-year/")
    move_pupils(admin.viewer, [ids["1"]], classes[TWO])

    reply = send(leave_school=True, **{f"close_{classes[TWO].hex}": True})

    assert "1 名学生 → 高一(2)班 · 高一 · 2 名学生" in text(reply)
    assert state("1").classes == {TWO}


def test_a_move_from_the_list_names_a_move_that_came_first(admin, school, ids, classes, state):
    confirm = open_action(admin, PEOPLE, "move", [membership_of(ids["1"], school).id])
    move_pupils(admin.viewer, [ids["1"]], classes[TWO])

    assert meanwhile(confirm(school_class="")) == [f"示例生1：{ONE} → {TWO}"]
    assert state("1").classes == {TWO}


def test_a_ticked_pupil_stays_chosen_after_leaving_the_lists_filter(admin, school, ids, classes, state):
    url, ticked = f"{PEOPLE}?class={classes[ONE].hex}", [membership_of(ids["1"], school).id]
    confirm = open_action(admin, url, "move", ticked)
    move_pupils(admin.viewer, [ids["1"]], classes[TWO])

    reply = confirm(school_class="")

    assert meanwhile(reply) == [f"示例生1：{ONE} → {TWO}"]
    confirm(school_class="", **carried_by(reply))
    assert not state("1").classes


@pytest.mark.parametrize("action", ["remove", "erase"])
def test_select_all_takes_nobody_who_joined_meanwhile_unseen(admin, school, ids, classes, action):
    url, ticked = f"{PEOPLE}?class={classes[TWO].hex}", [membership_of(ids["2"], school).id]
    confirm = partial(open_action(admin, url, action, ticked, select_across=1), understood=True)
    move_pupils(admin.viewer, [ids["1"]], classes[TWO])

    reply = confirm()

    assert (errors(reply), reply.context["count"]) == (["__all__"], 2)
    assert read_snapshot(school.id, ["1", "2"]).keys() >= {"1", "2"}
    assert [confirm(**carried_by(reply)).status_code for _click in range(2)] == [302, 302]
    assert not read_snapshot(school.id, ["1", "2"])


def test_a_school_and_an_app_keep_their_new_names(super_admin, school):
    register_app(super_admin.viewer, "svc-hall", "旧名")
    pages = [f"{SCHOOLS}{school.id}/change/", f"{APPS}{RegisteredApp.objects.get().id}/change/"]
    opened = [open_page(super_admin, url) for url in pages]
    rename_school(super_admin.viewer, school.id, "新名")
    rename_app(super_admin.viewer, "svc-hall", "新名")

    assert [again(super_admin, send()).status_code for send in opened] == [302, 302]
    assert School.objects.get(id=school.id).name == RegisteredApp.objects.get().name == "新名"


def test_adding_an_app_that_exists_says_so(super_admin):
    submit(super_admin, f"{APPS}add/", key="svc-hall", name="办事大厅")

    assert errors(submit(super_admin, f"{APPS}add/", key="svc-hall", name="另一个")) == ["key"]
    assert RegisteredApp.objects.get().name == "办事大厅"


def test_a_reload_of_ones_own_save_undoes_nothing_that_came_after_it(admin, school, ids, state):
    send = partial(open_page(admin, page_of(ids["T2"], school)), sees_all=True)
    send()
    enrol(admin, PersonRecord("T2", sees_all=False))

    assert send().url == PEOPLE
    assert not state("T2").sees_all


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("page", ["person", "new person", "class", "new class", "year", "school", "app"])
def test_a_double_click_saves_once_and_is_no_conflict(super_admin, school, ids, classes, page):
    url, typed = {
        "person": (page_of(ids["1"], school), {"name": " 新名 ", "guardians": "１３７"}),
        "new person": (f"{PEOPLE}add/", {"number": "9", "name": "新生", "roles": [Role.STUDENT.value]}),
        "class": (f"{CLASSES}{classes[ONE]}/change/", {"name": "高二（1）班"}),
        "new class": (f"{CLASSES}add/", {"name": "三班"}),
        "year": (f"{CLASSES}new-year/", {f"close_{classes[TWO].hex}": True, "leave_school": True}),
        "school": (f"{SCHOOLS}add/", {"name": "示例二中"}),
        "app": (f"{APPS}add/", {"key": "svc-hall", "name": "办事大厅"}),
    }[page]
    send = partial(open_page(super_admin, url), **typed)
    AuditEntry.objects.all().delete()

    replies = [*at_once(send, send), send()]

    assert len({(reply.status_code, reply.get("Location")) for reply in replies}) == 1
    assert not any("notice bad" in text(reply) for reply in replies)
    actions = list(AuditEntry.objects.exclude(action__endswith="shown").values_list("action", flat=True))
    assert actions
    assert len(actions) == len(set(actions))
