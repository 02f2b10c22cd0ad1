"""One answer for each pupil and teacher."""

from functools import partial

import pytest

from answers.models import Answer, Draft, HeldAnswer, Ledger, Participation
from identity.models import ClassMember
from identity.models.roles import Role
from tests.answers.export.downloads import download, exported
from tests.answers.reports.ratings.steps import all_rate, close, rate, targets, turnout
from tests.answers.wire import act, eq, reason
from tests.callers import Caller, at_once, faults, ok
from tests.imports.sheets import counts, imported, problems, workbook
from tests.notifications.families import guard, remind, reminded_of, seat
from tests.privacy.traces import erase, feed, save_draft

both = pytest.mark.parametrize("anonymous", [False, True])


@both
def test_a_pupil_has_answered_when_all_their_teachers_are_rated(admin, staff, feedback, anonymous):
    form, pupil = feedback(anonymous=anonymous), staff.pupils[0]
    ok(remind(admin, form))

    ok(rate(pupil, form, staff.wang))

    assert reason(rate(pupil, form, staff.wang)) == "already_answered"
    assert targets(pupil, form) == [("李老师", "语文", False), ("王校长", "数学", True)]
    [task] = ok(pupil.get("todo"))["items"]
    assert (task["answered"], task["subjects"][0]["targetsLeft"], len(reminded_of(pupil))) == (False, 1, 1)

    ok(rate(pupil, form, staff.li))
    ok(rate(staff.pupils[1], form, staff.li))

    assert (ok(pupil.get("todo"))["items"][0]["answered"], reminded_of(pupil)) == (True, [])
    assert ok(pupil.get("resolve", formUuid=form))["filling"]["refusal"]["reason"] == "already_answered"
    close(admin, form)
    assert turnout(admin, form) == (1, 7)


def test_the_target_is_a_teacher_of_the_class_and_only_on_such_a_form(admin, staff, feedback):
    form = feedback()

    assert reason(rate(staff.lone, form, staff.li)) == "not_their_teacher"
    assert reason(rate(staff.pupils[0], form, staff.pupils[1])) == "not_their_teacher"
    assert list(faults(staff.lone.submit(form, {}))) == ["targetId"]
    assert list(faults(rate(staff.lone, feedback(oncePer="subject"), staff.wang))) == ["targetId"]


def test_a_class_without_teachers_is_not_asked(admin, staff, feedback, person):
    seat("三班", pupil := person(Role.STUDENT))
    form = feedback()
    ok(remind(admin, form))

    assert ok(pupil.get("resolve", formUuid=form))["filling"]["refusal"]["reason"] == "no_teachers"
    assert reason(rate(pupil, form, staff.li)) == "no_teachers"
    assert ok(admin.post(f"admin/forms/{form}/reach"))["shutOut"] == ["这些班级没有可评价的任课教师：三班。"]
    assert (ok(pupil.get("todo"))["items"], reminded_of(pupil), turnout(admin, form)) == ([], [], (0, 7))


def test_a_pupil_who_changes_class_rates_only_the_new_teachers(admin, staff, feedback):
    form = feedback()
    ok(rate(staff.lone, form, staff.wang))
    assert turnout(admin, form) == (1, 7)

    ClassMember.objects.filter(person=staff.lone.id).update(school_class=staff.one)

    assert targets(staff.lone, form) == [("李老师", "语文", False), ("王校长", "数学", True)]
    assert ok(admin.get("admin/data/missing", formUuid=form))["total"] == 7
    [item] = admin.rows(form)
    assert (item["targetId"], item["targetName"], item["targetSubject"]) == (staff.wang.id, "王校长", "物理")


def test_a_guardian_rates_the_teachers_of_each_child(staff, feedback, person):
    guard(mother := person(Role.PARENT), first := staff.pupils[0], staff.lone)
    form = feedback(guardiansFill=True)

    ok(rate(mother, form, staff.wang, subjectId=staff.lone.id))

    assert targets(mother, form, subjectId=staff.lone.id) == [("王校长", "物理", True)]
    assert [done for *_, done in targets(mother, form, subjectId=first.id)] == [False, False]
    assert reason(rate(staff.lone, form, staff.wang)) == "already_answered"
    assert reason(mother.get("resolve", formUuid=form, subjectId=staff.pupils[1].id)) == "subject_forbidden"


@both
def test_a_request_id_belongs_to_one_teacher(staff, feedback, anonymous):
    form, pupil = feedback(anonymous=anonymous), staff.pupils[0]
    first = ok(rate(pupil, form, staff.li, requestId="r"))

    assert ok(rate(pupil, form, staff.li, requestId="r")) == first
    assert reason(rate(pupil, form, staff.wang, requestId="r")) == "request_reused"
    ask = partial(
        pupil.post, "answer/outcome", formUuid=form, requestId="r", values={"stars": 5, "note": "好"}
    )
    assert [ok(ask(targetId=each.id))["sameValues"] for each in (staff.li, staff.wang)] == [True, False]


@both
@pytest.mark.django_db(transaction=True)
def test_tabs_that_race_rate_each_teacher_once(admin, staff, feedback, anonymous):
    form, pupil = feedback(anonymous=anonymous), staff.pupils[0]

    at_once(
        *(
            partial(rate, Caller(pupil.person, pupil.school_id), form, each)
            for each in [staff.li, staff.wang] * 4
        )
    )

    close(admin, form)
    assert sorted(item["targetName"] for item in admin.rows(form)) == ["李老师", "王校长"]


def test_each_teacher_has_a_draft_of_their_own(staff, feedback):
    form, pupil = feedback(), staff.pupils[0]
    for teacher, note in ((staff.li, "语文课"), (staff.wang, "数学课")):
        save_draft(pupil, form, {"note": note}, targetId=teacher.id)

    ok(rate(pupil, form, staff.li))

    assert ok(pupil.get("answer/draft", formUuid=form, targetId=staff.li.id)) is None
    assert ok(pupil.get("answer/draft", formUuid=form, targetId=staff.wang.id))["values"] == {
        "note": "数学课"
    }


def test_an_answer_is_restored_unless_its_teacher_was_rated_again(admin, staff, feedback):
    form, pupil = feedback(), staff.pupils[0]
    of_li, of_wang = (ok(rate(pupil, form, each))["answerId"] for each in (staff.li, staff.wang))
    for answer in (of_li, of_wang):
        ok(act(admin, "delete", answer))

    ok(rate(pupil, form, staff.li))

    assert reason(act(admin, "restore", of_li)) == "already_answered"
    ok(act(admin, "restore", of_wang))


@pytest.mark.parametrize(("before", "after"), [("teacher", "subject"), ("teacher", None), (None, "teacher")])
def test_a_form_with_answers_cannot_start_or_stop_rating_teachers(admin, staff, feedback, before, after):
    form = feedback(oncePer=before)
    ok(admin.change(feedback(oncePer=before), settings={"oncePer": after}))
    ok(staff.lone.submit(form, {}, targetId=before and staff.wang.id))

    assert list(faults(admin.change(form, settings={"oncePer": after}))) == ["settings.oncePer"]


def test_settings_that_make_no_sense_are_refused(admin, feedback):
    form = feedback()

    assert list(faults(admin.change(form, audience=["TEACHER"]))) == ["settings.oncePer"]
    assert list(faults(admin.change(form, settings={"targetsSee": True}))) == ["settings.targetsSee"]


def test_filters_exports_and_events_have_the_teacher(admin, app, staff, feedback):
    ok(admin.grant(form := feedback(), app))
    for pupil, teacher in (
        (staff.pupils[0], staff.li),
        (staff.pupils[0], staff.wang),
        (staff.lone, staff.wang),
    ):
        ok(rate(pupil, form, teacher))

    assert [item["targetSubject"] for item in admin.rows(form, eq("$target", staff.wang.id))] == [
        "数学",
        "物理",
    ]
    assert [item["targetName"] for item in admin.rows(form, eq("$targetSubject", "语文"))] == ["李老师"]
    assert [(row["被评教师"], row["被评学科"]) for row in exported(admin, form)][:1] == [("李老师", "语文")]
    assert feed(app, admin, form)[0]["answer"]["targetId"] == staff.li.id


def test_a_sheet_names_the_teacher_of_each_row(admin, staff, feedback):
    form, pupil = feedback(), staff.pupils[0]
    ok(rate(pupil, form, staff.li))
    assert counts(imported(admin, "answers", download(admin, formUuid=form), form)) == {"unchanged": 1}
    assert counts(imported(admin, "answers", download(admin, formUuid=form), feedback())) == {"added": 1}
    header = ["用户ID", "被评教师", "stars", "note"]

    rows = [
        [pupil.id, "王校长", 5, "好"],
        [staff.lone.id, "李老师", 1],
        [pupil.id, "李老师", 2],
        [pupil.id, "", 3],
    ]

    assert list(problems(imported(admin, "answers", workbook([header, *rows]), form))) == ["B3", "4", "5"]
    assert counts(imported(admin, "answers", workbook([header, rows[0]]), form)) == {"added": 1}
    assert turnout(admin, form) == (1, 7)


def test_erasing_a_teacher_erases_what_rates_them(admin, staff, feedback):
    named, anonymous = feedback(), feedback(anonymous=True)
    ok(rate(staff.pupils[0], named, staff.li))
    save_draft(staff.pupils[1], named, {"note": "草稿"}, targetId=staff.li.id)
    all_rate(staff.pupils, anonymous, staff.li)
    ok(rate(staff.pupils[0], anonymous, staff.wang))

    erase(staff.li)

    for model in (Answer, HeldAnswer, Participation, Draft):
        assert not model.objects.filter(target_id=staff.li.id).exists()
    assert list(Ledger.objects.order_by("id").values_list("active", "held")) == [(0, 0), (1, 1)]
    close(admin, anonymous)
    assert [item["targetName"] for item in admin.rows(anonymous)] == ["王校长"]
    assert turnout(admin, anonymous) == (1, 7)
