"""A quiz is scored, and its key and what is for staff only reach nobody who merely takes it."""

import json

import pytest

from forms_app.fields.palette import palette
from forms_app.fields.served import SERVED
from identity.models.roles import Module, Role
from tests.answers.wire import act, at, between, detail, reason
from tests.callers import faults, ids, ok
from tests.factories import field, groups, options
from tests.forms_app.drafting import create
from tests.forms_app.every_type import every_field
from tests.imports.sheets import changes, checked, uploaded

TOTAL = field("total", "computed", formula="SCORE()", searchable=True)
RIVER = field("river", correct=["Yangtze", "长江"], points=2.5)
PRIVATE = field("private", "computed", formula="SCORE() * 1000 + 4242", staffOnly=True, searchable=True)


def scored(**scores):
    return [{"value": value, "label": value, "score": score} for value, score in scores.items()]


@pytest.mark.parametrize(
    ("question", "value", "score"),
    [
        (RIVER, "　ＹＡＮＧＴＺＥ ", 2.5),
        (RIVER, "长江", 2.5),
        (RIVER, "长 江", 0),
        (RIVER, None, 0),
        (field("q", "radio", options=options("a", "A"), correct="a"), "a", 1),
        (field("q", "radio", options=options("a", "A"), correct="a"), "A", 0),
        (field("q", "multiselect", options=options(*"abc"), correct=["a", "b"], points=4), ["b", "a"], 4),
        (field("q", "multiselect", options=options(*"abc"), correct=["a", "b"]), ["a"], 0),
        (field("q", "multiselect", options=options(*"abc"), correct=["a", "b"]), ["a", "b", "c"], 0),
        (field("q", "multiselect", options=scored(a=0.1, b=0.2, c=-1)), ["a", "b"], 0.3),
        (field("q", "select", options=scored(a=2, b=0), correct="a", points=3), "a", 5),
        (
            field("q", "matrix", rows=options("x", "y", "z"), options=scored(a=2, b=5)),
            {"x": "a", "z": "b"},
            7,
        ),
        (RIVER | {"showIf": {"formula": "FALSE"}}, "长江", 0),
    ],
)
def test_the_receipt_has_the_score(admin, student, question, value, score):
    form = admin.publish(question, TOTAL, field("after", correct="x"))

    receipt = ok(student.submit(form, {question["key"]: value, "after": "x", "total": 100}))

    assert receipt["results"] == [{"key": "total", "label": "total", "value": score}]


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_repeat_gets_the_same_score(admin, student, anonymous):
    form = admin.publish(RIVER, TOTAL, PRIVATE, settings={"anonymous": anonymous})

    first, again = (ok(student.submit(form, {"river": "长江"}, requestId="r")) for _each in range(2))

    assert first == again
    assert [result["value"] for result in first["results"]] == [2.5]


def test_named_questions_are_added_up_alone(admin, student):
    part = field("part", "computed", formula="SCORE({b}, {river})")
    form = admin.publish(RIVER, field("a", correct="x"), field("b", correct="x"), part)

    assert detail(admin, student.answer(form, river="长江", a="x", b="x"))["values"]["part"] == 3.5


def test_every_setting_is_either_served_or_known_to_stay_with_the_author():
    settings = {setting for entry in palette().values() for setting in entry["settings"]}

    assert settings - SERVED == {"correct", "points", "formula", "prefill", "columns"}


def with_key(spec):
    settings = palette()[spec["type"]]["settings"]
    if "correct" not in settings and spec["type"] != "matrix":
        return spec
    if "options" not in spec:
        return spec | {"correct": "答案77", "points": 77.77}
    correct = {"multiselect": {"correct": ["a"]}, "matrix": {}}.get(spec["type"], {"correct": "a"})
    return spec | correct | {"options": [option | {"score": 77.77} for option in spec["options"]]}


def test_no_reply_to_a_filler_or_an_app_holds_the_key_of_the_every_type_form(admin, person, app):
    pupil = person(Role.STUDENT, modules=[Module.DATA, Module.STATS])
    form = admin.publish(
        *map(with_key, every_field()), TOTAL, PRIVATE, PRIVATE | {"key": "plain", "formula": '"暗号"'}
    )
    ok(admin.grant(form, app))
    receipt = ok(pupil.submit(form, {}, requestId="r"))
    answer = {"answerId": receipt["answerId"]}
    ok(act(admin, "edit", receipt["answerId"], values={"text": "错"}))
    replies = [
        *(
            pupil.get(path, formUuid=form)
            for path in ("resolve", "answer/prefill", "answer/mine", "admin/data/schema")
        ),
        *(pupil.get(path, **answer) for path in ("answer/detail", "admin/data/detail", "admin/data/log")),
        *(pupil.post(path, formUuid=form) for path in ("admin/data/list", "admin/data/report")),
        pupil.post("answer/outcome", formUuid=form, requestId="r"),
        app.get("schema", schId=admin.school_id, uuid=form),
    ]

    def holds_secret(data):
        text = json.dumps(data, ensure_ascii=False)
        return [
            each
            for each in ('"correct"', '"score"', '"points"', "答案77", "77.77", "暗号", "SCORE", " 4242")
            if each in text
        ]

    assert [holds_secret(data) for data in (receipt, *map(ok, replies))] == [[]] * (len(replies) + 1)
    assert len(holds_secret(ok(admin.get(f"admin/forms/{form}")))) == 8
    assert detail(admin, answer["answerId"])["values"]["private"] == 4242


def test_a_teacher_who_takes_a_quiz_sees_her_pupils_values_and_not_her_own(admin, classes):
    teacher, pupil = classes.one.teacher, classes.one.pupils[0]
    form = admin.publish(RIVER, PRIVATE, settings={"teachersSeeClass": True})
    own, pupils = teacher.answer(form, river="长江"), pupil.answer(form)

    assert [row["values"] for row in teacher.rows(form)] == [{"river": "长江"}, {"private": 4242}]
    assert ids(teacher.rows(form, between("private", 0, 9999))) == [pupils]
    assert ids(admin.rows(form, between("private", 0, 9999))) == [own, pupils]
    exported = teacher.post("admin/data/export", formUuid=form, format="csv").getvalue().decode()
    assert ("4242" in exported, "6742" in exported) == (True, False)


def test_whoever_reads_only_their_own_answer_cannot_search_by_it(admin, person):
    pupil = person(Role.STUDENT, modules=[Module.DATA])
    form = admin.publish(RIVER, PRIVATE)
    pupil.answer(form)
    admin.republish(form, RIVER, PRIVATE | {"staffOnly": False, "formula": "1"})

    assert (
        reason(pupil.post("admin/data/list", formUuid=form, filters=[between("private", 0, 9)]))
        == "empty_scope"
    )
    assert reason(pupil.post("admin/data/stats", formUuid=form, field="private")) == "empty_scope"
    assert [row["values"] for row in pupil.rows(form)] == [{}]


def test_marking_a_score_for_staff_only_covers_old_answers_for_guardians_too(admin, classes):
    form = admin.publish(RIVER, TOTAL, settings={"guardiansSee": True})
    classes.children[0].answer(form)

    def seen():
        return [item["values"] for item in ok(classes.parent.get("answer/mine"))["items"]]

    assert seen() == [{"total": 0}]
    admin.republish(form, RIVER, TOTAL | {"staffOnly": True})
    assert seen() == [{}]


def test_a_shown_score_rules_out_corrections(admin, student):
    editable = {"allowEdit": True}
    assert list(faults(create(admin, RIVER, TOTAL, settings=editable))) == ["settings.allowEdit"]
    admin.publish(RIVER, PRIVATE, settings=editable)

    form = admin.publish(RIVER, TOTAL)
    answer = student.answer(form)
    assert list(faults(admin.change(form, settings=editable))) == ["settings.allowEdit"]
    assert list(faults(admin.change(form, settings=editable, groups=groups(RIVER)))) == ["settings.allowEdit"]

    admin.republish(form, RIVER)
    ok(admin.change(form, settings=editable))
    assert (
        reason(student.post("answer/edit", answerId=answer, values={"river": "长江"})) == "edit_not_allowed"
    )
    assert list(faults(admin.change(form, groups=groups(RIVER, TOTAL)))) == ["settings.allowEdit"]


@pytest.mark.parametrize("show", [False, True])
def test_the_right_answers_show_only_after_the_deadline(admin, student, show):
    form = admin.publish(RIVER, settings={"showCorrect": show, "closesAt": "2026-09-02T00:00:00+08:00"})

    def shown():
        return ok(student.get("answer/detail", answerId=answer))["rightAnswers"]

    with at("2026-09-01T23:59"):
        answer = student.answer(form)
        assert ok(student.get("resolve", formUuid=form))["filling"]["rightAnswers"] == {}
        ok(admin.post(f"admin/forms/{form}/disable"))
        assert shown() == {}
        ok(admin.post(f"admin/forms/{form}/enable"))
    with at("2026-09-02T00:00"):
        resolved = ok(student.get("resolve", formUuid=form))
        assert shown() == resolved["filling"]["rightAnswers"] == ({"river": RIVER["correct"]} if show else {})


@pytest.mark.parametrize("show", [False, True])
def test_an_own_answer_is_marked_only_once_the_right_answers_show(admin, student, show):
    words = [field(key, correct="water") for key in ("loosely", "wrong", "blank")]
    form = admin.publish(*words, settings={"showCorrect": show, "closesAt": "2026-09-02T00:00:00+08:00"})

    def marked():
        return ok(student.get("answer/detail", answerId=answer))["answeredRightly"]

    with at("2026-09-01T23:59"):
        answer = student.answer(form, loosely=" Water", wrong="ice")
        assert marked() == []
    with at("2026-09-02T00:00"):
        assert marked() == (["loosely"] if show else [])


@pytest.mark.parametrize("total", [TOTAL, PRIVATE])
def test_a_right_to_ones_own_answers_gives_no_second_try(admin, person, total):
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    form = admin.publish(RIVER, total, settings={"oncePer": "subject"})
    answer = teacher.answer(form, river="黄河")

    tries = {"edit": {"values": {"river": "长江"}}, "status": {"status": "rejected"}, "delete": {}}

    assert {reason(act(teacher, action, answer, **more)) for action, more in tries.items()} == {"own_quiz"}
    ok(act(admin, "edit", answer, **tries["edit"]))


def test_a_preview_scores_a_row_only_for_those_who_may_know_the_key(admin, person):
    teacher = person(Role.TEACHER, modules=[Module.DATA])
    form = admin.publish(RIVER, TOTAL, settings={"oncePer": "subject"})

    def previewed(who):
        job = uploaded(who, "update", f"用户ID,river\n{teacher.id},长江\n", form)
        return changes(checked(who, job))["added"][teacher.person.name]

    assert (previewed(teacher), previewed(admin)) == ("river: 长江", "river: 长江\ntotal: 2.5")
