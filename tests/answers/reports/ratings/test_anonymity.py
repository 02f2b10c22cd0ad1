"""Anonymous feedback links no answer to a pupil, and shows no teacher a single answer about themselves."""

from datetime import timedelta

from django.utils import timezone

from answers.models import Ledger, TargetTotals
from answers.storage import counts
from identity.models import ClassMember
from identity.models.roles import Role
from tests.answers.export.downloads import exported
from tests.answers.reports.ratings.steps import all_rate, close, rate, reopen, turnout
from tests.answers.wire import act, at, eq, prefix, reason
from tests.callers import faults, ids, ok
from tests.factories import field
from tests.privacy.traces import erase


def totals(teacher, form):
    shown = ok(teacher.get("ratings/totals", formUuid=form))
    return shown["total"], {each["key"]: each["summary"]["mean"] for each in shown["fields"]}


def listed(teacher):
    return [each["formUuid"] for each in ok(teacher.get("ratings"))["items"]]


def test_one_pupils_answers_are_never_a_batch(admin, staff, feedback, person):
    others = [person(Role.TEACHER) for _ in range(5)]
    for each in others:
        ClassMember.objects.create(school_class=staff.two, person=each.person, teaches=True)
    form = feedback(anonymous=True)

    for teacher in (*others, staff.wang):
        ok(rate(staff.lone, form, teacher))
    all_rate(staff.pupils[:3], form, staff.wang)
    all_rate(staff.pupils[:4], form, staff.li)
    assert (admin.rows(form), turnout(admin, form)) == ([], (0, 7))

    ok(rate(staff.pupils[3], form, staff.wang))
    assert [item["targetName"] for item in admin.rows(form)] == ["王校长"] * 5
    assert turnout(admin, form) == (0, 7)

    ok(rate(staff.pupils[4], form, staff.li))
    assert (len(admin.rows(form)), turnout(admin, form)) == (10, (4, 7))
    with at(f"{timezone.localdate() + timedelta(1)}T00:00:01"):
        assert (len(admin.rows(form)), turnout(admin, form)) == (15, (5, 7))


def test_a_leader_who_teaches_neither_reads_nor_counts_the_answers_about_herself(
    admin, staff, feedback, monkeypatch
):
    form, wang = feedback(anonymous=True), staff.wang
    all_rate(staff.pupils, form, wang, 1, "太凶")
    all_rate(staff.pupils, form, staff.li, 5)
    close(admin, form)
    monkeypatch.setattr(counts, "STEP_SIZE", 2)
    counts.advance(Ledger.objects.get())
    hers = next(item["answerId"] for item in admin.rows(form) if item["targetId"] == wang.id)

    assert {item["targetId"] for item in wang.rows(form)} == {staff.li.id}
    assert wang.rows(form, eq("stars", 1)) == wang.rows(form, prefix("note", "太")) == []
    assert [row["note"] for row in exported(wang, form)] == ["好"] * 6
    assert len(ok(wang.post("admin/data/print", formUuid=form))["items"]) == 6
    assert hers not in wang.post("admin/data/print", formUuid=form, answerIds=[hers]).text
    for path in ("detail", "log"):
        assert reason(wang.get(f"admin/data/{path}", answerId=hers)) == "outside_scope"
    assert reason(act(wang, "delete", hers)) == "outside_scope"
    assert reason(wang.post("admin/data/list", formUuid=form, cursor=hers)) == "bad_cursor"
    counted = ok(wang.post("admin/data/stats", formUuid=form, field="note"))
    assert (counted["total"], [each["value"] for each in counted["byField"]]) == (6, ["好"])
    assert ok(wang.post("admin/data/stats", formUuid=form, filters=[eq("stars", 1)]))["total"] == 0
    assert ok(wang.post("admin/data/report", formUuid=form))["fields"][0]["summary"]["mean"] == 5
    for rows in ("stars", "$subjectClass", "$target"):
        assert ok(wang.post("admin/data/pivot", formUuid=form, rows=rows))["total"] == 6
    ok(act(admin, "delete", hers))
    assert wang.rows(form, deleted=True) == []


def test_on_a_named_form_a_leader_reads_the_answers_about_herself(staff, feedback):
    ok(rate(staff.lone, form := feedback(), staff.wang))

    assert len(staff.wang.rows(form)) == 1


def test_an_answer_does_not_show_the_subject_which_would_tell_its_class(admin, staff, feedback):
    """Wang teaches physics only to the class of one pupil."""
    form = feedback(anonymous=True)
    all_rate([*staff.pupils, staff.lone], form, staff.wang)
    close(admin, form)

    rows, printed = admin.rows(form), ok(admin.post("admin/data/print", formUuid=form))["items"]

    assert [(item["targetName"], item["targetSubject"]) for item in rows + printed] == [("王校长", None)] * 14
    assert not any("物理" in admin.get("admin/data/detail", answerId=each).text for each in ids(rows))
    assert {"被评教师", "被评学科"} & exported(admin, form)[0].keys() == {"被评教师"}


def test_the_teacher_is_no_filter(admin, staff, feedback):
    form = feedback(anonymous=True)

    for wanted in (
        eq("$target", staff.li.id),
        eq("$targetSubject", "语文"),
        {"field": "$target", "op": "empty"},
    ):
        assert list(faults(admin.post("admin/data/stats", formUuid=form, filters=[wanted]))) == [
            "filters[0].field"
        ]


def test_pupils_are_told_what_their_teacher_sees_and_when_they_are_few(staff, feedback):
    form = feedback(anonymous=True, targetsSee=True)
    assert not ok(staff.lone.get("resolve", formUuid=form))["filling"]["guessable"]
    ClassMember.objects.filter(school_class=staff.one, person=staff.wang.id).delete()

    few, many = (ok(each.get("resolve", formUuid=form))["filling"] for each in (staff.lone, staff.pupils[0]))

    assert (few["guessable"], many["guessable"]) == (True, False)
    assert "被评教师本人看不到" in few["readers"]
    assert "自己的汇总结果" in few["readers"]


def test_a_teacher_gets_her_totals_after_closing_and_from_five_answers(admin, staff, feedback):
    more = field("private", "rating", sensitive=True), field("rare", "rating"), field("plain", "rating")
    form = feedback(*more, anonymous=True, targetsSee=True)
    for stars, pupil in enumerate(staff.pupils[:5], 1):
        values = {"stars": stars, "note": "话", "private": 1, "plain": 2} | ({"rare": 1} if stars > 1 else {})
        ok(pupil.submit(form, values, targetId=staff.li.id))
    all_rate(staff.pupils[:4], form, staff.wang)
    assert (reason(staff.li.get("ratings/totals", formUuid=form)), listed(staff.li)) == ("not_closed", [])

    close(admin, form)

    assert (totals(staff.li, form), listed(staff.li)) == ((5, {"stars": 3, "plain": 2}), [form])
    assert (totals(staff.wang, form), listed(staff.wang)) == ((0, {}), [])
    assert reason(staff.lone.get("ratings/totals", formUuid=form)) == "no_own_totals"
    erase(staff.li)
    assert not TargetTotals.objects.exists()


def test_her_totals_change_only_by_five_answers_at_a_time(admin, staff, feedback, person):
    late = [person(Role.STUDENT) for _ in range(4)]
    for each in late:
        ClassMember.objects.create(school_class=staff.one, person=each.person)
    form = feedback(anonymous=True, targetsSee=True)
    all_rate(staff.pupils[:5], form, staff.li, 5)
    close(admin, form)
    assert totals(staff.li, form) == (5, {"stars": 5})

    ok(act(admin, "delete", ids(admin.rows(form))[0]))
    reopen(admin, form)
    all_rate(late, form, staff.li, 1)
    close(admin, form)
    assert totals(staff.li, form) == (5, {"stars": 5})

    reopen(admin, form)
    ok(rate(staff.pupils[5], form, staff.li, 1))
    close(admin, form)
    assert totals(staff.li, form) == (10, {"stars": 3})


def test_only_someone_who_sees_every_answer_shows_teachers_their_totals_later(admin, staff, feedback):
    form, settings = feedback(anonymous=True), {"oncePer": "teacher", "anonymous": True, "targetsSee": True}
    all_rate(staff.pupils, form, staff.wang)
    close(admin, form)
    assert reason(staff.wang.get("ratings/totals", formUuid=form)) == "no_own_totals"

    assert reason(staff.wang.change(form, settings=settings)) == "would_widen"
    ok(admin.change(form, settings=settings))

    assert totals(staff.wang, form) == (6, {"stars": 5})
