import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from identity.models.roles import Module, Role
from tests.answers.wire import act, at
from tests.callers import faults, ok, refusal


def progress(caller, form, **query):
    return ok(caller.get("admin/data/progress", formUuid=form, **query))


def bars(caller, form, **query):
    return [
        (each["name"], each["answered"], each["expected"])
        for each in progress(caller, form, **query)["classes"]
    ]


def missing(caller, form, **query):
    return [each["userId"] for each in ok(caller.get("admin/data/missing", formUuid=form, **query))["items"]]


def test_it_counts_people_by_class_and_names_the_missing(admin, student, classes):
    form = admin.publish(audience=["STUDENT"])
    done, late = classes.one.pupils
    for who in (done, done, admin):
        who.answer(form)

    assert bars(admin, form) == [("一班", 1, 2), ("二班", 0, 2), (None, 0, 1)]
    assert (progress(admin, form)["answered"], progress(admin, form)["expected"]) == (1, 5)
    assert set(missing(admin, form)) == {late.id, student.id, *(pupil.id for pupil in classes.two.pupils)}
    assert missing(admin, form, classId=classes.one.id) == [late.id]
    assert missing(admin, form, page=2, pageSize=3) == missing(admin, form)[3:]


def test_a_deleted_or_rejected_answer_leaves_its_subject_missing(admin, classes):
    form = admin.publish(settings={"roster": {"classes": [classes.one.id]}})
    deleted, rejected = (pupil.answer(form) for pupil in classes.one.pupils)
    assert missing(admin, form) == []

    ok(act(admin, "delete", deleted))
    ok(act(admin, "status", rejected, status="rejected"))

    assert bars(admin, form) == [("一班", 0, 2)]


def test_a_form_that_parents_fill_expects_their_children(admin, classes):
    form = admin.publish(audience=["PARENT"], settings={"guardiansFill": True})

    ok(classes.parent.submit(form, {}, subjectId=classes.children[1].id))

    assert bars(admin, form) == [("一班", 0, 2), ("二班", 1, 2)]


def test_it_obeys_the_scope_and_gives_names_only_with_the_right_to_answers(admin, person, classes):
    form = admin.publish(audience=["STUDENT"], settings={"teachersSeeClass": True})
    teacher, counter = classes.two.teacher, person(Role.LEADER, modules=[Module.STATS])

    assert bars(teacher, form) == [("二班", 0, 2)]
    assert set(missing(teacher, form)) == {pupil.id for pupil in classes.two.pupils}
    assert missing(teacher, form, classId=classes.one.id) == []
    assert progress(counter, form)["expected"] == 4
    assert refusal(counter.get("admin/data/missing", formUuid=form))[1] == 3
    ok(admin.change(form, settings={}))
    assert (bars(teacher, form), missing(teacher, form)) == ([], [])


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_weekly_form_is_followed_week_by_week(admin, student, anonymous):
    form = admin.publish(audience=["STUDENT"], settings={"oncePer": "week", "anonymous": anonymous})
    with at("2020-01-05T23:00"):
        student.answer(form)

    with at("2020-01-06T08:00"):
        now, before = progress(admin, form), progress(admin, form, period="2020-W01")

    assert [(each["period"], each["answered"], each["nextPeriod"]) for each in (now, before)] == [
        ("2020-W02", 0, None),
        ("2020-W01", 1, "2020-W02"),
    ]
    for bad in ("2020-01-05", "2020-W54", "2020W01", "0001-W01", "9999-W52"):
        assert list(faults(admin.get("admin/data/progress", formUuid=form, period=bad))) == ["period"]


def test_the_super_admin_follows_a_platform_form_school_by_school(super_admin, admin, other_admin):
    form = super_admin.publish(school=0, audience=["TEACHER"])
    other_admin.answer(form)

    whole = progress(super_admin, form, schId=0)

    assert [(each["schId"], each["answered"]) for each in whole["schools"]] == [
        (admin.school_id, 0),
        (other_admin.school_id, 1),
    ]
    assert (whole["answered"], whole["expected"], progress(admin, form)["schools"]) == (1, 2, None)


def test_more_people_take_no_more_queries(admin, person, classes):
    form = admin.publish()

    def queries():
        with CaptureQueriesContext(connection) as captured:
            progress(admin, form), missing(admin, form)
        return len(captured)

    classes.children[0].answer(form)
    queries()  # the first call also loads the version
    few = queries()
    for _ in range(10):
        person(Role.STUDENT), person(Role.STUDENT).answer(form)

    assert queries() == few


def test_progress_says_why_a_form_takes_no_more_answers(admin, student):
    form = admin.publish(audience=["STUDENT"], settings={"maxAnswers": 1})
    assert progress(admin, form)["refusal"] is None

    student.answer(form)

    assert progress(admin, form)["refusal"]["reason"] == "full"
