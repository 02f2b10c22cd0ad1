"""The class that an answer keeps, and ranges that end today."""

import pytest

from identity.models import ClassMember, SchoolClass
from tests.answers.export.downloads import exported, exported_csv
from tests.answers.wire import any_of, at, between, counts, eq, stats
from tests.callers import faults, ids, ok
from tests.factories import field


@pytest.fixture
def answers(admin, classes, form):
    """Of a pupil of each class, and of someone in none; after which everything is renamed."""
    SchoolClass.objects.update(grade="高一")
    sent = [who.answer(form) for who in (*classes.children, admin)]
    ClassMember.objects.filter(person=classes.children[0].id).update(school_class=classes.two.row)
    SchoolClass.objects.filter(id=classes.two.id).update(name="高二(2)班", grade="高二")
    return sent


def test_an_answer_keeps_its_class_through_moves_and_renames(admin, classes, form, answers):
    classes.children[0].answer(form)
    expected = [("一班", "高一"), ("二班", "高一"), (None, None), ("高二(2)班", "高二")]

    assert [(row["subjectClass"], row["subjectGrade"]) for row in admin.rows(form)] == expected
    rows = exported(admin, form, columns=["$subjectClass", "$subjectGrade", "$answerNo"])
    assert [(row["填写对象班级"] or None, row["填写对象年级"] or None) for row in rows] == expected


def test_the_scope_follows_todays_classes(admin, classes):
    form = admin.publish(settings={"teachersSeeClass": True})
    answer = classes.children[0].answer(form)
    ClassMember.objects.filter(person=classes.children[0].id).update(school_class=classes.two.row)

    assert (ids(classes.one.teacher.rows(form)), ids(classes.two.teacher.rows(form))) == ([], [answer])


def test_class_and_grade_filter_by_name(admin, form, answers):
    assert ids(admin.rows(form, eq("$subjectClass", "一班"))) == answers[:1]
    assert (
        ids(admin.rows(form, any_of("$subjectClass", "一班", "二班"), eq("$subjectGrade", "高一")))
        == answers[:2]
    )
    assert (
        admin.rows(form, eq("$subjectGrade", "高二")) == admin.rows(form, eq("$subjectClass", "一班 ")) == []
    )
    assert stats(admin, form, filters=[eq("$subjectClass", "二班")])["total"] == 1


@pytest.mark.parametrize(
    "wanted",
    [eq("$subjectClass", 1), any_of("$subjectGrade", "高一", None), between("$subjectClass", "a", "b")],
)
def test_a_malformed_class_filter_is_refused(admin, form, wanted):
    assert faults(admin.post("admin/data/list", formUuid=form, filters=[wanted]))


def test_statistics_and_the_report_count_by_class(admin, form, answers):
    report = ok(admin.post("admin/data/report", formUuid=form))

    assert counts(report["byClass"]) == [("一班", 1), ("二班", 1), (None, 1)]
    assert counts(report["byGrade"]) == [("高一", 2), (None, 1)]
    assert stats(admin, form, field="$subjectClass")["byField"] == report["byClass"]
    assert ["填写对象班级", "一班", "1"] in [row[:3] for row in exported_csv(admin, form, "export/stats")]


def test_an_app_gets_the_class_and_no_number(admin, app, form, answers):
    ok(admin.grant(form, app))
    asked = {"schId": admin.school_id, "form_uuid": form}

    item, event = (ok(app.get(path, **asked))["items"][0] for path in ("answers", "changes"))

    assert item["subjectClass"] == event["answer"]["subjectClass"] == "一班"
    assert "subjectNumber" not in {*item, *event["answer"]}


def test_either_end_of_a_range_may_be_today(admin, student):
    form = admin.publish(field("day", "date", searchable=True), field("from", "datetime", searchable=True))
    sent = []
    for moment in ("2020-03-01T23:59:59", "2020-03-02T00:00", "2020-03-02T23:59:59", "2020-03-03T00:00"):
        with at(moment):
            sent.append(student.answer(form, **{"day": moment[:10], "from": moment}))

    with at("2020-03-02T07:00"):  # still the day before in UTC
        for key in ("day", "from", "$submitTime"):
            assert ids(admin.rows(form, between(key, "today", "today"))) == sent[1:3]
            assert ids(admin.rows(form, between(key, None, "today"))) == sent[:3]
            assert ids(admin.rows(form, between(key, "today", None))) == sent[1:]
    assert faults(student.submit(form, {"day": "today"}))
