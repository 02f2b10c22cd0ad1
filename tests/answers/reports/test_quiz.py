import pytest

from answers import tasks
from answers.models import Ledger
from answers.reports.spread import score_bins
from answers.storage import counts as tallies
from forms_app.fields.search_terms import Bucket
from identity.models.roles import Module, Role
from tests.answers.export.downloads import exported, records, sheets
from tests.answers.wire import act, between, counts, eq, prefix, reason, stats
from tests.callers import ok
from tests.factories import field, options

ONE = field("one", "radio", options=options("a", "b"), correct="a", points=10)
MANY = field("many", "multiselect", options=options("a", "b", "c"), correct=["a", "b"], points=20)
WORD = field("word", correct=["Paris", "巴黎"], points=30)
SCORE = field("score", "computed", formula="SCORE()")
SIDE = field("side", "radio", options=options("x", "y"), searchable=True)
ALL_RIGHT = {"one": "a", "many": ["b", "a"], "word": " ｐａｒｉｓ "}


def quiz(caller, form, **query):
    return ok(caller.post("admin/data/report", formUuid=form, **query))["quiz"]


def marks(found):
    return {each["key"]: (each["right"], each["wrong"], each["blank"]) for each in found["questions"]}


@pytest.fixture
def taken(admin, student):
    form = admin.publish(ONE, MANY, WORD, SCORE, SIDE)
    student.answer(form, **ALL_RIGHT, side="x")
    student.answer(form, one="a", many=["a", "b", "c"], word="巴黎", side="x")
    student.answer(form, one="a", many=["a"], word=" ")
    student.answer(form, one="b", word="London")
    return form


def test_scores_and_right_answers_are_counted_though_nothing_is_searchable(admin, taken):
    whole = quiz(admin, taken)

    [score] = whole["scores"]
    assert score["summary"] == {"count": 4, "min": 0, "mean": 27.5, "median": 25, "max": 60}
    assert [each["count"] for each in score["bins"]] == [1, 1, 0, 0, 1, 0, 1]
    assert marks(whole) == {"one": (3, 1, 0), "many": (1, 2, 1), "word": (2, 1, 1)}
    assert [each["correct"] for each in whole["questions"]] == ["选项a", "选项a、选项b", "Paris / 巴黎"]
    assert marks(quiz(admin, taken, filters=[eq("side", "x")]))["many"] == (1, 1, 0)


def test_the_export_has_them_too(admin, taken):
    [rows] = sheets(admin, taken, "export/stats").values()

    found = {tuple(row.values())[:2]: row for row in records(rows)}

    assert found["many", "答对"]["正确率（%）"] == 25
    assert [row["中位数"] for row in found.values() if row["中位数"]] == [25]


def test_an_answer_counts_by_the_key_of_its_own_version(admin, student):
    form = admin.publish(field("one", "radio", options=options("a", "b")))
    student.answer(form, one="a")
    assert quiz(admin, form) is None
    admin.republish(form, ONE)  # inside a test's transaction, this starts no backfill
    assert quiz(admin, form) == {"ready": False, "scores": [], "questions": []}
    assert reason(admin.post("admin/data/export/stats", formUuid=form)) == "index_not_ready"
    tasks.backfill_what_was_missed.call_local()

    student.answer(form, one="a")
    admin.republish(form, ONE | {"correct": "b", "points": 4})
    student.answer(form, one="b")

    found = quiz(admin, form)
    assert marks(found) == {"one": (2, 0, 0)}
    assert [(each["key"], each["summary"]["mean"]) for each in found["scores"]] == [("$points", 7)]


def test_stored_counts_follow_edits_rejections_and_the_bin(admin, taken, monkeypatch):
    monkeypatch.setattr(tallies, "STEP_SIZE", 4)
    tallies.advance(Ledger.objects.get())
    _first, second, third, last = (row["answerId"] for row in admin.rows(taken))

    ok(act(admin, "edit", last, values=ALL_RIGHT))
    ok(act(admin, "delete", third))
    ok(act(admin, "status", second, status="rejected"))

    found = quiz(admin, taken, withoutRejected=True)
    assert set(marks(found).values()) == {(2, 0, 0)}
    assert found["scores"][0]["summary"]["min"] == 60
    assert tallies.tallied([Ledger.objects.get()], ["$marks"])["$marks"]["one/right"] == 3


def test_a_question_with_a_condition_counts_only_those_who_answered_it(admin, student):
    form = admin.publish(ONE, WORD | {"showIf": {"formula": '{one} = "a"'}})
    student.answer(form, one="b")
    student.answer(form, one="a", word="paris")

    assert marks(quiz(admin, form))["word"] == (1, 0, 0)


def test_a_teacher_sees_her_pupils_and_learns_nothing_of_her_own_answer(admin, teacher, classes):
    form = admin.publish(
        ONE, SCORE | {"staffOnly": True, "searchable": True}, settings={"teachersSeeClass": True}
    )
    for who in (teacher, classes.one.teacher, classes.two.pupils[0]):
        who.answer(form, one="a")
    classes.one.pupils[0].answer(form, one="b")

    theirs = quiz(classes.one.teacher, form)
    own = ok(teacher.post("admin/data/report", formUuid=form))

    assert (marks(theirs), theirs["scores"][0]["summary"]["max"]) == ({"one": (0, 1, 0)}, 0)
    assert (own["total"], own["quiz"], own["fields"]) == (1, None, [])
    assert "答对" not in str(sheets(teacher, form, "export/stats"))
    for key in ("$marks", "$points"):
        assert admin.post("admin/data/stats", formUuid=form, field=key).json()["code"] == 2


@pytest.mark.parametrize("scores", [[], [SCORE]])
def test_a_question_that_becomes_sensitive_leaves_the_report_with_its_scores(admin, student, person, scores):
    form = admin.publish(ONE, WORD, *scores)
    student.answer(form, one="a", word="paris")
    admin.republish(form, ONE, field("word", sensitive=True), *scores)

    found = quiz(person(Role.LEADER, modules=[Module.STATS]), form)

    assert (list(marks(found)), found["scores"]) == (["one"], [])


def test_an_anonymous_answer_counts_only_once_it_is_released(admin, student):
    form, seen = admin.publish(ONE, SCORE, settings={"anonymous": True}), []
    for _answer in range(5):
        ok(student.submit(form, {"one": "a"}))
        seen.append(marks(quiz(admin, form))["one"][0])

    assert seen == [0, 0, 0, 0, 5]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([7], [(7, 7, 1)]),
        ([0], [(0, 0, 1)]),
        ([-1, 0.5], [(-1, -1, 1), (-0.5, -0.5, 0), (0, 0, 0), (0.5, 0.5, 1)]),
        (
            [79, 80, 100],
            [(78, 79, 1), (80, 81, 1), *((n, n + 1, 0) for n in range(82, 100, 2)), (100, 100, 1)],
        ),
        ([0.5, 31], [(0, 4.9, 1), *((n, n + 4.9, 0) for n in range(5, 30, 5)), (30, 31, 1)]),
    ],
)
def test_a_histogram_of_scores_has_an_even_scale(scores, expected):
    bins = score_bins([Bucket(score, "", 1) for score in scores])

    assert [(each.from_, each.to, each.count) for each in bins] == expected


def test_a_computed_field_is_filtered_counted_and_exported_as_what_it_gives(admin):
    formulas = {"twice": "{n} * 2", "big": "{n} > 2", "name": '"No. " & {n}'}
    computed = [field(key, "computed", formula=text, searchable=True) for key, text in formulas.items()]
    form = admin.publish(field("n", "number"), *computed)
    for number in (1.25, 30):
        admin.answer(form, n=number)

    for wanted in (between("twice", 3, 100), eq("big", True), prefix("name", "no. 3")):
        assert [row["values"]["n"] for row in admin.rows(form, wanted)] == [30]
    assert counts(stats(admin, form, field="big")["byField"]) == [(True, 1), (False, 1)]
    charts = ok(admin.post("admin/data/report", formUuid=form))["fields"]
    assert [(each["key"], each["chart"]) for each in charts] == [("twice", "histogram"), ("big", "bars")]
    assert [exported(admin, form)[0][key] for key in formulas] == [2.5, "否", "No. 1.25"]
