"""The report's ranking of teachers, subjects and classes."""

from tests.answers.export.downloads import exported_csv
from tests.answers.reports.ratings.steps import all_rate, close, rate
from tests.answers.wire import act, eq
from tests.callers import faults, ok
from tests.factories import field


def ranking(caller, form, **more):
    return ok(caller.post("admin/data/report", formUuid=form, **more))["ranking"]


def lines(ranked):
    tables = (table["lines"] for table in ranked["tables"])
    return [
        [(each["rank"], each["label"], each["mean"], each["count"]) for each in table] for table in tables
    ]


def test_the_ranking_goes_by_the_overall_score_and_has_the_counts(admin, staff, feedback):
    double = field("double", "computed", formula="{stars} * 2", searchable=True)
    form = feedback(double, field("last", "rating", searchable=True))
    all_rate(staff.pupils[:2], form, staff.li, 3)
    ok(rate(staff.pupils[0], form, staff.wang, 3))
    ok(rate(staff.lone, form, staff.wang, 4))
    ok(act(admin, "status", ok(rate(staff.pupils[1], form, staff.wang, 1))["answerId"], status="rejected"))

    assert lines(ranking(admin, form, withoutRejected=True)) == [
        [(1, "王校长", 7, 2), (2, "李老师", 6, 2)],
        [(1, "物理", 8, 1), (2, "数学", 6, 1), (2, "语文", 6, 2)],
        [(1, "二班", 8, 1), (2, "一班", 6, 3)],
    ]
    assert lines(ranking(admin, form, rankBy="stars"))[0] == [(1, "李老师", 3, 2), (2, "王校长", 2.67, 3)]
    assert lines(ranking(admin, form, filters=[eq("$subjectClass", "二班")]))[0] == [(1, "王校长", 8, 1)]
    assert faults(admin.post("admin/data/report", formUuid=form, rankBy="note"))
    first = exported_csv(admin, form, "export/stats", rankBy="stars")[1]
    assert (first[:3], float(first[5])) == (["被评教师: stars", "李老师 (语文)", "2"], 3)
    counted = ok(admin.post("admin/data/stats", formUuid=form, field="$target"))["byField"]
    assert [(each["value"], each["count"]) for each in counted] == [(staff.wang.id, 3), (staff.li.id, 2)]


def test_an_anonymous_ranking_shows_no_small_group_and_takes_no_filter(admin, staff, feedback):
    form = feedback(anonymous=True)
    all_rate(staff.pupils, form, staff.li, 3)
    all_rate(staff.pupils, form, staff.wang, 5)
    ok(rate(staff.lone, form, staff.wang, 1))
    close(admin, form)

    ranked = ranking(admin, form)

    # With Wang's other class shown, the lone pupil's stars could be subtracted from her mean.
    assert lines(ranked) == [
        [(1, "王校长", 4.43, 7), (2, "李老师", 3, 6)],
        [(1, "语文", 3, 6)],
        [(1, "一班", 3, 6)],
    ]
    assert [table["hidden"] for table in ranked["tables"]] == [0, 7, 7]
    assert ranking(admin, form, filters=[eq("stars", 1)])["tables"] == []
    assert lines(ranking(staff.wang, form))[0] == [(1, "李老师", 3, 6)]
    assert faults(admin.post("admin/data/stats", formUuid=form, field="$target"))


def test_only_a_form_that_rates_teachers_has_a_ranking(admin, feedback):
    unrated = admin.publish(audience=["STUDENT"], settings={"oncePer": "teacher"})

    assert ranking(admin, feedback(oncePer="subject")) is None
    assert ranking(admin, unrated) == {"key": None, "choices": [], "tables": []}
