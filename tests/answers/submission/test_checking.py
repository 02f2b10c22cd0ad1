import pytest

from identity.models.roles import Role
from tests.callers import faults, ok, refusal
from tests.factories import field, groups

FIELDS = [
    field("name", required=True, pattern=r"\p{Han}+"),
    field("phone", "phone", required=True),
    field("rows", "table", columns=[field("count", "number", decimals=0)]),
]


def test_a_part_of_an_answer_is_checked_as_its_submit_would_be(admin, student, person):
    form, values = admin.publish(*FIELDS), {"name": "Ada", "rows": [{"count": 0.5}]}

    def problems(reply):
        return {problem["field"]: problem["msg"] for problem in ok(reply)["problems"]}

    at_submit = faults(student.submit(form, values | {"phone": "13800001111"}))
    assert list(at_submit) == ["values.name", "values.rows[0].count"]
    assert problems(student.post("answer/check", formUuid=form, values=values)) == at_submit
    assert problems(admin.post("admin/forms/check", groups=groups(*FIELDS), values=values)) == at_submit
    assert problems(student.post("answer/check", formUuid=form, version=1, values={"name": "示例"})) == {}
    assert refusal(student.post("answer/check", formUuid=form, version=2, values={}))[2] == "version_outdated"
    assert person(Role.PARENT).post("answer/check", formUuid=form, values={}).status_code == 403
    assert admin.rows(form) == []


@pytest.mark.parametrize("blank", ["  ", "\u3000\n\t", "\u00a0\u200b\ufeff"])
def test_white_space_answers_no_required_question_but_is_stored_as_sent(admin, student, blank):
    table = field("rows", "table", required=True, columns=[field("item")])
    form = admin.publish(field("name", required=True), field("more", "textarea"), table)
    values = {"name": f"{blank}甲", "more": blank, "rows": [{"item": "乙"}]}

    refused = faults(student.submit(form, values | {"name": blank, "rows": [{"item": blank}]}))
    ok(student.submit(form, values))

    assert refused == faults(student.submit(form, {"rows": [{}]})) != {}
    assert [item["values"] for item in admin.rows(form)] == [values]


def test_an_author_tries_formulas_and_scores_out_on_a_made_up_pupil(admin):
    draft = groups(
        field("who", prefill="{$name}", readOnly=True),
        field("word", correct="apple", points=3),
        field("age", "number"),
        field("total", "computed", formula="SUM(SCORE(), {age})", staffOnly=True),
    )
    values = {"who": "someone else", "word": "Apple", "age": "old", "total": 99}

    trial = ok(admin.post("admin/forms/try", groups=draft, values=values))

    assert trial["start"] == {"who": trial["facts"]["name"]}
    assert trial["values"] == trial["start"] | {"word": "Apple", "total": 3}
    assert list(trial["logic"]["fields"]) == ["who"]
    unfinished = groups(field("total", "computed", formula="1 +"))
    assert list(faults(admin.post("admin/forms/try", groups=unfinished, values={}))) == [
        "groups[0].fields[0].formula"
    ]
