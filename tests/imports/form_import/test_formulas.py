"""`relevant` and `constraint` mean the same once carried over, or are named."""

from itertools import product

import pytest

from forms_app.fields.registry import build_field
from forms_app.schema.conditions import is_shown
from tests.imports.form_import.files import YES_NO, ask, choices, fields, places, xlsform

EARLIER = [
    ask("integer", "n"),
    ask("select_one scale", "s"),
    ask("select_multiple yn", "m"),
    ask("date", "d"),
]
ANSWERS = {"n": [None, 4, 5, 6], "s": [None, "1", "2", "3"], "m": [[], ["yes"], ["yes", "no"]]}
ANSWERS["d"] = [None, "2026-08-31", "2026-09-01"]


def after_the_others(*rows):
    return xlsform(*EARLIER, *rows, choices=YES_NO + choices("scale", 1, 2, 3))


@pytest.mark.parametrize(
    ("relevant", "meaning"),
    [
        ("${n} >= 5", lambda n, s, m, d: n in (5, 6)),
        ("${n} >= 4.5", lambda n, s, m, d: n in (5, 6)),
        ("5 > ${n}", lambda n, s, m, d: n == 4),
        ("${n}<=5 and ${s}!='1'", lambda n, s, m, d: n in (4, 5) and s != "1"),
        ("not(${n} > 5)", lambda n, s, m, d: n != 6),
        ("${n} = ''", lambda n, s, m, d: n is None),
        ("${s} = 2", lambda n, s, m, d: s == "2"),
        ("${s} = ‘2’", lambda n, s, m, d: s == "2"),
        ("${s} > 1", lambda n, s, m, d: s in ("2", "3")),
        ("(${s} = '1' or ${s} = \"3\") and ${n} = 5", lambda n, s, m, d: s in ("1", "3") and n == 5),
        ("selected(${m}, 'no') or ${n} > 5", lambda n, s, m, d: "no" in m or n == 6),
        ("not(selected(${m}, 'no') or ${s} = '1')", lambda n, s, m, d: "no" not in m and s != "1"),
        ("count-selected(${m}) > 0", lambda n, s, m, d: bool(m)),
        ("${d} >= date('2026-09-01')", lambda n, s, m, d: d == "2026-09-01"),
        ("true()", lambda n, s, m, d: True),
    ],
)
def test_a_condition_shows_its_question_for_the_same_answers(relevant, meaning):
    proposal = after_the_others(ask("text", "q", relevant=relevant))
    made = {key: build_field(spec) for key, spec in fields(proposal).items()}

    assert proposal.remarks == []
    for answers in product(*ANSWERS.values()):
        values = dict(zip(ANSWERS, answers, strict=True))
        assert is_shown(made["q"].spec.get("showIf"), made, values) == meaning(**values), values


@pytest.mark.parametrize(
    "relevant",
    [
        "${n} + 1 > 5",
        "${n} > ${s}",
        "${d} < today()",
        "${later} = 'a'",
        "${s} = 'no such choice'",
        "${m} = 'yes'",
        "(${n} = 1 or ${s} = '1') and ${d} != ''",
        "((",
        "not(" * 500 + "true()" + ")" * 500,
        " and ".join(f"${{n}} != {n}" for n in range(21)),
    ],
    ids=lambda text: text[:30],
)
def test_a_question_whose_condition_is_lost_can_be_skipped(relevant):
    proposal = after_the_others(ask("text", "q", relevant=relevant, required="yes"), ask("text", "later"))

    assert fields(proposal)["q"] == {"key": "q", "label": "Q", "type": "text"}
    assert places(proposal) == {("survey", 6, "relevant")}


def test_so_can_the_questions_of_such_a_group():
    rows = ask("begin group", "g", relevant="1 + 1"), ask("text", "q", required="yes"), ask("end group")

    assert "required" not in fields(xlsform(*rows))["q"]


@pytest.mark.parametrize(
    ("kind", "constraint", "settings", "whole"),
    [
        ("integer", ". > 0 and .<=150", {"min": 1, "max": 150}, True),
        ("integer", "-2.5 < ${q}", {"min": -2}, True),
        ("decimal", ". > 0 and . <= 2.5", {"min": 0.000001, "max": 2.5}, True),
        ("date", ". < date('2026-09-01')", {"max": "2026-08-31"}, True),
        ("text", r"regex(., '^\d{6}$')", {"pattern": r"^\d{6}$"}, True),
        ("text", "string-length(.) > 1 and string-length(.) <= 9", {"minLength": 2, "maxLength": 9}, True),
        ("select_multiple yn", "count-selected(.) < 2", {"maxItems": 1}, True),
        ("integer", ". >= 0 and . <= ${other}", {"min": 0}, False),
        ("integer", ". >= 0 and . < ${other} + 1", {"min": 0}, False),
        ("integer", ". <= 10 or . = 99", {}, False),
        ("integer", ". >= 9 and . <= 1", {}, False),
        ("date", ". <= today()", {}, False),
        ("text", "regex(., '(?=a)b')", {}, False),
    ],
)
def test_a_constraint_becomes_limits_and_what_is_left_is_named(kind, constraint, settings, whole):
    proposal = xlsform(ask(kind, "q", constraint=constraint))

    assert fields(proposal)["q"] == fields(xlsform(ask(kind, "q")))["q"] | settings
    assert places(proposal) == (set() if whole else {("survey", 2, "constraint")})
