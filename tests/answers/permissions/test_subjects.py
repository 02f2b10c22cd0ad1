"""Class teachers, guardians and rosters."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.models import ClassMember, Guardianship
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported
from tests.answers.wire import act, at, detail, eq, reason, stats
from tests.callers import ids, ok, refusal
from tests.factories import field


def subjects(caller):
    return [
        [(each["userId"], each["answered"]) for each in item["subjects"]]
        for item in ok(caller.get("todo"))["items"]
    ]


def test_a_class_teacher_sees_the_pupils_they_teach_now_in_every_reader(admin, classes):
    form = admin.publish(
        field("file", "upload"), field("on", "switch", searchable=True), settings={"teachersSeeClass": True}
    )
    teacher, (mine, other) = classes.one.teacher, classes.children
    files = {pupil: pupil.upload("a", b"a") for pupil in (mine, other)}
    answers = {pupil: pupil.answer(form, file=[file], on=True) for pupil, file in files.items()}

    def sees(pupil):
        answer, file = answers[pupil], teacher.get(f"file/{files[pupil]['id']}")
        file.getvalue()
        assert stats(teacher, form, fresh=True)["total"] == len(teacher.rows(form))
        return {
            answer in ids(teacher.rows(form)),
            answer in ids(teacher.rows(form, eq("on", True))),
            answer in [row["答卷ID"] for row in exported(teacher, form)],
            file.status_code == 200,
            act(teacher, "status", answer, status="done").status_code == 200,
        }

    assert (sees(mine), sees(other)) == ({True}, {False})
    assert ok(teacher.post("admin/data/list", formUuid=form))["scopes"] == [
        "SELF_SUBMITTED",
        "TEACHING_CLASS",
    ]
    ClassMember.objects.filter(person=mine.id).update(school_class=classes.two.row)
    assert sees(mine) == {False}
    ClassMember.objects.filter(person=other.id).update(school_class=classes.one.row)
    assert sees(other) == {True}
    ok(admin.change(form, settings={}))
    assert sees(other) == {False}


@pytest.mark.parametrize("audience", ["STUDENT", "PARENT"])
def test_a_parent_fills_for_each_of_their_children_and_nobody_elses(admin, classes, audience):
    form = admin.publish(audience=[audience], settings={"guardiansFill": True, "oncePer": "subject"})
    parent, (first, second) = classes.parent, classes.children

    answer = ok(parent.submit(form, {}, subjectId=first.id))["answerId"]

    assert subjects(parent) == [[(first.id, True), (second.id, False)]]
    assert (detail(admin, answer)["submitterId"], detail(admin, answer)["subjectId"]) == (parent.id, first.id)
    assert refusal(parent.submit(form, {}, subjectId=classes.one.pupils[1].id)) == (
        403,
        3,
        "subject_forbidden",
    )
    ok(parent.submit(form, {}, subjectId=second.id))
    assert ok(parent.get("todo"))["items"][0]["answered"]


def test_a_parent_fills_for_a_child_only_where_the_form_allows_it(admin, classes):
    for form in (
        admin.publish(audience=["STUDENT", "PARENT"]),
        admin.publish(audience=["TEACHER"], settings={"guardiansFill": True}),
    ):
        assert (
            reason(classes.parent.submit(form, {}, subjectId=classes.children[0].id)) == "subject_forbidden"
        )


def test_a_former_guardian_no_longer_speaks_for_the_child(admin, classes):
    form = admin.publish(settings={"guardiansFill": True, "allowEdit": True})
    answer = ok(classes.parent.submit(form, {}, subjectId=classes.children[0].id))["answerId"]

    Guardianship.objects.all().delete()

    assert reason(classes.parent.post("answer/withdraw", answerId=answer)) == "subject_forbidden"
    assert subjects(classes.parent) == []


def test_only_the_roster_may_answer_or_be_answered_for(admin, person, classes):
    named, (listed, unlisted) = person(Role.STUDENT), classes.children
    form = admin.publish(
        settings={"guardiansFill": True, "roster": {"classes": [classes.one.id], "people": [named.id]}}
    )

    assert [reason(who.submit(form, {})) for who in (listed, named, unlisted)] == [
        None,
        None,
        "not_on_roster",
    ]
    assert refusal(unlisted.get("resolve", formUuid=form)) == (409, 5, "not_on_roster")
    assert (subjects(unlisted), subjects(classes.parent)) == ([], [[(listed.id, True)]])
    for filler in (admin, classes.parent):
        assert reason(filler.submit(form, {}, subjectId=unlisted.id)) == "not_on_roster"
    assert "roster" not in ok(listed.get("resolve", formUuid=form))["filling"]["settings"]


def test_the_todo_list_tells_each_form_and_child_apart_in_the_same_queries_however_long(admin, classes):
    first, second = (child.id for child in classes.children)

    def publish_three():
        def publish(**settings):
            return admin.publish(audience=["PARENT"], settings={"guardiansFill": True} | settings)

        daily, once = publish(oncePer="day"), publish(oncePer="subject", roster={"classes": [classes.one.id]})
        publish(roster={"people": [second]})
        with at("2020-03-02T08:00"):
            for form in (daily, once):
                ok(classes.parent.submit(form, {}, subjectId=first))
        ok(classes.parent.submit(daily, {}, subjectId=second))

    def todo():
        ok(classes.parent.get("todo"))  # each version is read once
        with CaptureQueriesContext(connection) as queries:
            items = ok(classes.parent.get("todo"))["items"]
        return [{each["userId"]: each["answered"] for each in item["subjects"]} for item in items], len(
            queries
        )

    publish_three()
    three, queries = todo()
    publish_three()

    assert three == [{second: False}, {first: True}, {first: False, second: True}]
    assert todo() == (three * 2, queries)


@pytest.mark.parametrize(("audience", "roles"), [("TEACHER", {1, 2, 7}), ("STUDENT", {3}), ("PARENT", {4})])
def test_an_audience_covers_its_roles_and_those_who_manage(admin, person, audience, roles):
    form = admin.publish(audience=[audience])

    def may_fill(caller):
        return caller.submit(form, {}).status_code == 200

    assert {role for role in Role if may_fill(person(role))} == roles
    assert {each for each in Module if may_fill(person(modules=[each]))} == {Module.FORMS, Module.DATA}


def test_the_todo_list_tells_what_is_meant_for_a_teacher_from_what_she_may_fill(admin, classes):
    teacher, child = classes.one.teacher, classes.two.pupils[1]
    Guardianship.objects.create(school_id=admin.school_id, guardian=teacher.person, pupil=child.person)
    for name, audience, settings in (
        ("staff", "TEACHER", {"staffFill": False}),
        ("other staff", "TEACHER", {"roster": {"people": [admin.id]}}),
        ("pupils", "STUDENT", {}),
        ("anonymous", "STUDENT", {"anonymous": True}),
        ("her child", "STUDENT", {"guardiansFill": True}),
        ("her class", "STUDENT", {"guardiansFill": True, "roster": {"classes": [classes.one.id]}}),
    ):
        admin.publish(name=name, audience=[audience], settings=settings)

    items = ok(teacher.get("todo"))["items"]

    assert {each["name"]: (each["meantForMe"], each["canFillForOthers"]) for each in items} == {
        "staff": (True, False),
        "other staff": (False, True),
        "pupils": (False, True),
        "anonymous": (False, False),
        "her child": (True, True),
        "her class": (False, True),
    }


def test_a_teacher_is_offered_her_pupils_and_finds_only_those_whom_the_form_asks_about(admin, classes):
    form = admin.publish(audience=["STUDENT"])

    def found(caller, **query):
        return {each["userId"] for each in ok(caller.get("answer/subjects", formUuid=form, **query))["items"]}

    hers, others = ({pupil.id for pupil in each.pupils} for each in (classes.one, classes.two))
    assert found(classes.one.teacher) == hers
    assert found(classes.one.teacher, keyword="示例") == found(admin) == hers | others
    assert reason(classes.parent.get("answer/subjects", formUuid=form)) == "subject_forbidden"
