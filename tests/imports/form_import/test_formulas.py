"""`calculation`, `relevant` and `constraint` mean the same once carried over, or are named."""

import math
import operator
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from forms_app.schema.values import Known, checked_values, starting_values
from forms_app.schema.versions import Schema
from tests.imports.form_import.files import YES_NO, ask, choices, fields, places, xlsform

EARLIER = [
    ask("integer", "n"),
    ask("select_one scale", "s"),
    ask("select_multiple yn", "m"),
    ask("date", "d"),
]
ANSWERS = {"n": [None, 4, 5, 6], "s": [None, "1", "2", "3"], "m": [[], ["yes"], ["yes", "no"]]}
ANSWERS["d"] = [None, "2026-08-31", "2026-09-01"]
TODAY = Known({"today": "2026-09-01"})


def after_the_others(*rows):
    return xlsform(*EARLIER, *rows, choices=YES_NO + choices("scale", 1, 2, 3))


def calculate(name, formula, **columns):
    return {"type": "calculate", "name": name, "calculation": formula} | columns


def schema_of(proposal):
    return Schema.build(1, "", "", [], proposal.groups)


def stored(proposal, **values):
    checked = checked_values(schema_of(proposal), values, TODAY)
    assert not checked.problems
    return checked.values


def refusals(proposal, **values):
    return [each.msg for each in checked_values(schema_of(proposal), values, TODAY).problems]


def remark_on(proposal, column):
    [message] = [each.message for each in proposal.remarks if each.column == column]
    return message


@pytest.mark.parametrize(
    ("relevant", "meaning"),
    [
        ("${n} >= 5", lambda n, s, m, d: n in (5, 6)),
        ("${n} >= 4.5", lambda n, s, m, d: n in (5, 6)),
        ("5 > ${n}", lambda n, s, m, d: n == 4),
        ("${n}<=5 and ${s}!='1'", lambda n, s, m, d: n in (4, 5) and s != "1"),
        ("not(${n} > 5)", lambda n, s, m, d: n != 6),
        ("${n} = ''", lambda n, s, m, d: n is None),
        ("${n} != 5", lambda n, s, m, d: n != 5),
        ("${s} = 2", lambda n, s, m, d: s == "2"),
        ("${s} = ‘2’", lambda n, s, m, d: s == "2"),
        ("${s} > 1", lambda n, s, m, d: s in ("2", "3")),
        ("(${s} = '1' or ${s} = \"3\") and ${n} = 5", lambda n, s, m, d: s in ("1", "3") and n == 5),
        ("selected(${m}, 'no') or ${n} > 5", lambda n, s, m, d: "no" in m or n == 6),
        ("not(selected(${m}, 'no') or ${s} = '1')", lambda n, s, m, d: "no" not in m and s != "1"),
        ("count-selected(${m}) > 0", lambda n, s, m, d: bool(m)),
        ("count-selected(${m}) + count-selected(${s}) = 2", lambda n, s, m, d: len(m) + bool(s) == 2),
        ("${m} = 'yes'", lambda n, s, m, d: m == ["yes"]),
        ("${m} != ''", lambda n, s, m, d: bool(m)),
        ("${d} >= date('2026-09-01')", lambda n, s, m, d: d == "2026-09-01"),
        ("${d} < today()", lambda n, s, m, d: d == "2026-08-31"),
        ("${d} = date(today() - 1)", lambda n, s, m, d: d == "2026-08-31"),
        ("${n} -1 > 2 * 2", lambda n, s, m, d: n == 6),
        ("${n} = ${s} + 3", lambda n, s, m, d: (n, s) in ((4, "1"), (5, "2"), (6, "3"))),
        ("${n} mod 2", lambda n, s, m, d: n == 5),
        ("(${n} > 4) = false()", lambda n, s, m, d: n in (None, 4)),
        ("${d}", lambda n, s, m, d: bool(d)),
        ("true()", lambda n, s, m, d: True),
        ("false()", lambda n, s, m, d: False),
    ],
)
def test_a_condition_shows_its_question_for_the_same_answers(relevant, meaning):
    proposal = after_the_others(ask("text", "q", relevant=relevant))
    schema = schema_of(proposal)

    assert proposal.remarks == []
    for answers in product(*ANSWERS.values()):
        values = dict(zip(ANSWERS, answers, strict=True))
        assert ("q" in checked_values(schema, values | {"q": "x"}, TODAY).values) == meaning(**values), values


@pytest.mark.parametrize(
    ("relevant", "cause"),
    [
        ("${later} = 'a'", "must therefore come before"),
        ("${nowhere} = 'a'", "“nowhere”, which is not carried over"),
        ("${s} = 'no such choice'", "has no option"),
        ("${s} = yes", "text in quotes"),
        ("${m} + 1 > 1", "several values"),
        ("contains(${s}, '1')", "contains()"),
        ("pow(${n}, 0.5) > 2", "pow()"),
        ("((", "has a mistake"),
        ("../n = 1", "uses a path"),
        ("not(" * 500 + "true()" + ")" * 500, "nested too deeply"),
        ("-" * 3000 + "${n}", "nested too deeply"),
        ("abs(" * 25 + "${n}" + ")" * 25, "too long"),
        ("1" + "+1" * 1500, "too long"),
        ("1" * 5000, "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_question_whose_condition_is_lost_can_be_skipped(relevant, cause):
    proposal = after_the_others(ask("text", "q", relevant=relevant, required="yes"), ask("text", "later"))

    assert fields(proposal)["q"] == {"key": "q", "label": "Q", "type": "text"}
    assert places(proposal) == {("survey", 6, "relevant")}
    assert cause in remark_on(proposal, "relevant")


def test_so_can_the_questions_of_such_a_group_and_its_calculations_are_left_out():
    proposal = xlsform(
        ask("begin group", "g", relevant="random() < 0.5"),
        ask("text", "q", required="yes"),
        calculate("fee", "5"),
        ask("end group"),
    )

    assert fields(proposal) == {"q": {"key": "q", "label": "Q", "type": "text"}}
    assert places(proposal) == {("survey", 2, "relevant"), ("survey", 4, "calculation")}


@pytest.mark.parametrize(
    ("kind", "constraint", "settings"),
    [
        ("integer", ". > 0 and .<=150", {"min": 1, "max": 150}),
        ("integer", "-2.5 < ${q}", {"min": -2}),
        ("decimal", ". > 0 and . <= 2.5", {"min": 0.000001, "max": 2.5}),
        ("date", ". < date('2026-09-01')", {"max": "2026-08-31"}),
        ("text", r"regex(., '^\d{6}$')", {"pattern": r"^\d{6}$"}),
        ("text", "string-length(.) > 1 and string-length(.) <= 9", {"minLength": 2, "maxLength": 9}),
        ("select_multiple yn", "count-selected(.) < 2", {"maxItems": 1}),
    ],
)
def test_a_constraint_without_a_message_becomes_limits_where_it_can(kind, constraint, settings):
    proposal = xlsform(ask(kind, "q", constraint=constraint))

    assert fields(proposal)["q"] == fields(xlsform(ask(kind, "q")))["q"] | settings
    assert proposal.remarks == []


@pytest.mark.parametrize("message", ["", "Not so."])
@pytest.mark.parametrize(
    ("kind", "constraint", "taken", "refused"),
    [
        ("integer", ". >= 0 and . < ${n} + 1", [0, 5], [-1, 6]),
        ("integer", ". <= 10 or . = 99", [10, 99], [11]),
        ("integer", ". >= 9 and . <= 1", [], [1, 9]),
        ("integer", ". > ${s}", [], [0, 9]),  # nothing is above an empty answer
        ("date", ". <= today() and . > today() - 7", ["2026-08-26"], ["2026-08-25", "2026-09-02"]),
        ("time", ". >= '08:00'", ["08:00"], ["07:59"]),
        ("select_multiple yn", "not(selected(., 'no') and count-selected(.) > 1)", [["no"]], [["yes", "no"]]),
        ("select_one yn", ". = 'yes'", ["yes"], ["no"]),
    ],
)
def test_a_constraint_refuses_the_same_answers_and_never_an_empty_one(
    kind, constraint, taken, refused, message
):
    proposal = after_the_others(ask(kind, "q", constraint=constraint, constraint_message=message))

    assert proposal.remarks == []
    assert [refusals(proposal, n=5, q=each) for each in (None, *taken)] == [[]] * (1 + len(taken))
    for each in refused:
        [said] = refusals(proposal, n=5, q=each)
        assert said == message or not message


def test_what_is_left_of_a_constraint_is_named():
    rule = "regex(., '[a-z]+') and . != 'no' and contains(., 'a')"
    proposal = xlsform(
        ask("text", "a", constraint=rule, constraint_message="No."),
        ask("text", "b", constraint="regex(., '(?=a)b')"),
        ask("integer", "c", constraint=". < ${d}"),
        ask("integer", "d"),
    )

    assert (fields(proposal)["a"]["pattern"], refusals(proposal, a="no", b="x", c=1)) == ("[a-z]+", ["No."])
    assert places(proposal) == {("survey", 2, "constraint_message")} | {
        ("survey", row, "constraint") for row in (2, 3, 4)
    }


@pytest.mark.parametrize(
    ("formula", "values", "result"),
    [
        ("${n} + 1", {}, None),
        ("coalesce(${n}, 0) + 1", {}, 1),
        ("if(${n} = '', 0, ${n}) * 2", {"n": 4}, 8),
        ("1 + ${n} div 3 * 2", {"n": 4}, 3.666667),
        ("${n} div 0", {"n": 4}, None),
        ("-${n} mod 3", {"n": 5}, -2),
        ("pow(-${n}, 2) - pow(2, 3)", {"n": 4}, 8),
        ("${s} * 10", {"s": "3"}, 30),
        ("if(${n} > 4, '1', '0') + (${n} > 3)", {"n": 5}, 2),
        ("if(${n} > 4, 'many', 0)", {}, "0"),
        ("if(${n} > 4, '007', '008')", {"n": 5}, "007"),
        ("${n} > 4", {}, False),
        ("${n} = ${n}", {}, True),
        ("${n} + 0 = ${n} + 0", {}, False),
        ("concat('\"', ${s}, '-', ${n} + 1, '，', ${n} > 9, ${d})", {"s": "2", "n": 4}, '"2-5，false'),
        ("today() - ${d}", {"d": "2026-08-01"}, 31),
        ("int((today() - ${d}) div 365.25)", {"d": "2013-09-02"}, 12),
        ("decimal-date-time(today()) - decimal-date-time(${d})", {"d": "2026-08-31"}, 1),
        ("max(${n}, ${s}, 2)", {"s": "3"}, 3),
    ],
)
def test_a_calculation_gives_what_it_does_in_odk(formula, values, result):
    proposal = after_the_others(calculate("c", formula))
    value = stored(proposal, **values).get("c")

    assert (value, type(value), proposal.remarks) == (result, type(result), [])


def test_hours_between_two_moments():
    proposal = xlsform(
        *(ask(kind, name) for kind, names in (("dateTime", "ab"), ("time", "cd")) for name in names),
        calculate("long", "(decimal-date-time(${b}) - decimal-date-time(${a})) * 24"),
        calculate("short", "(decimal-time(${d}) - decimal-time(${c})) * 24"),
    )
    values = stored(proposal, a="2026-09-01T08:00", b="2026-09-02T09:30", c="08:00", d="10:00")

    assert (values["long"], values["short"]) == (25.5, 2)


def test_a_calculation_is_hidden_unless_it_has_a_label_or_a_text_quotes_it():
    proposal = xlsform(
        ask("decimal", "kg"),
        calculate("jin", "${kg} * 2"),
        calculate("grams", "round(${kg} * 1000, 1)"),
        ask("note", "told", label="That is ${grams} g"),
        ask("integer", "whole", calculation="${jin}", read_only="yes", required="yes"),
        ask("text", "why", relevant="${jin} > 100"),
    )
    schema = schema_of(proposal)

    assert [key for key, field in schema.fields.items() if field.is_secret] == ["jin"]
    assert stored(proposal, kg=40.45, why="x") == {"kg": 40.45, "jin": 80.9, "grams": 40450, "whole": 80}
    assert "why" in stored(proposal, kg=51, why="x")
    assert places(proposal) == {("survey", 4, "type"), ("survey", 4, "calculation"), ("survey", 5, "label")}


def test_a_calculation_above_its_inputs_moves_to_the_end_and_keeps_its_conditions():
    proposal = xlsform(
        ask("select_one yn", "comes"),
        ask("begin group", "trip", relevant="${comes} = 'yes'"),
        calculate("total", "${fee} + 5"),
        calculate("fee", "${nights} * 10", relevant="${nights} > 1"),
        ask("text", "name"),
        ask("end group"),
        ask("integer", "nights"),
        ask("begin group", "dear", relevant="${total} > 30"),
        ask("text", "why"),
        ask("end group"),
    )

    def worked_out(**values):
        return {key: value for key, value in stored(proposal, why="x", **values).items() if key not in values}

    assert proposal.remarks == []
    assert worked_out(comes="yes", nights=3) == {"why": "x", "total": 35, "fee": 30}
    assert worked_out(comes="yes", nights=2) == {"total": 25, "fee": 20}
    assert worked_out(comes="yes", nights=1) == worked_out(comes="no", nights=3) == {}


def test_what_depends_on_something_lost_is_named_too():
    proposal = xlsform(
        ask("geopoint", "place"),
        calculate("far", "${place} != ''"),
        calculate("fee", "if(${far}, 5, 0)"),
        calculate("hen", "${egg} + 1"),
        calculate("egg", "${hen} + ${hen}"),
        ask("integer", "paid", relevant="${fee} > 0", constraint=". = ${fee}", required="yes"),
    )

    assert fields(proposal) == fields(xlsform(ask("integer", "paid")))
    assert places(proposal) == {
        ("survey", 2, "type"),
        ("survey", 7, "relevant"),
        ("survey", 7, "constraint"),
    } | {("survey", row, "calculation") for row in (3, 4, 5, 6)}


def test_a_repeat_is_added_up_and_counted():
    proposal = xlsform(
        ask("begin repeat", "items"),
        ask("text", "what"),
        ask("decimal", "unit-price"),
        calculate("double", "${unit-price} * 2"),
        ask("end repeat"),
        calculate("total", "sum(${unit-price})"),
        calculate(
            "rows", "count(${items}) * 100 + count(${unit-price}) * 10 + count-non-empty(${unit-price})"
        ),
        calculate("doubled", "sum(${double})"),
    )
    items = [{"unit_price": 0.1}, {"unit_price": 0.2}, {"what": "free"}]

    assert stored(proposal, items=items) == {"items": items, "total": 0.3, "rows": 332}
    assert stored(proposal) == {"total": 0, "rows": 0}
    assert places(proposal) == {
        ("survey", 4, "name"),
        ("survey", 5, "calculation"),
        ("survey", 9, "calculation"),
    }


def test_defaults_may_be_formulas_and_read_only():
    proposal = xlsform(
        {"type": "today", "name": "today"},
        ask("date", "asked", default="now()"),
        ask("date", "fixed", calculation="${today}", read_only="yes"),
        ask("integer", "fee", default=5, read_only="yes"),
    )

    assert starting_values(schema_of(proposal), TODAY) == {"asked": "2026-09-01", "fixed": "2026-09-01"}
    assert stored(proposal, asked="2026-01-01", fixed="2026-01-01", fee=0) == {
        "asked": "2026-01-01",
        "fixed": "2026-09-01",
        "fee": 5,
    }


def test_the_first_level_of_a_cascade_can_be_asked_about():
    proposal = xlsform(
        ask("select_one grades", "grade"),
        ask("select_one classes", "class", choice_filter="grade=${grade}"),
        ask("text", "q", relevant="${grade} = '2'"),
        choices=[
            *choices("grades", 1, 2),
            *choices("classes", "a", grade=1),
            *choices("classes", "b", grade=2),
        ],
    )

    assert ["q" in stored(proposal, grade=path, q="x") for path in (["1", "a"], ["2", "b"])] == [False, True]


@pytest.mark.parametrize(
    ("formula", "count", "cause"),
    [("${n}", 600, "at most 500 fields"), (f"concat(${{n}}, '{'x' * 900}')", 40, "characters in all")],
    ids=["fields", "characters"],
)
def test_calculations_get_the_room_that_is_left(formula, count, cause):
    proposal = xlsform(*(calculate(f"c{n}", formula) for n in range(count)), ask("integer", "n"))

    assert {"n", "c0"} < fields(proposal).keys()
    assert cause in remark_on(proposal, "calculation")


def test_the_work_on_a_survey_is_bounded():
    """Each row is short, and means a long formula."""
    rows = (ask("integer", f"q{n}", constraint=" and ".join([". < ${long}"] * 20)) for n in range(100))
    proposal = xlsform(ask("text", "t"), calculate("long", f"number(${{t}} = '{'x' * 900}')"), *rows)

    assert len(fields(proposal)) == 102
    assert "more formulas than can be read" in proposal.remarks[-1].message


def whole(number):
    return number if math.isnan(number) else math.trunc(number)


ARITHMETIC = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} div 4 - {})": lambda a, b: a / Fraction(4) - b,
    "({} mod 3 * {})": lambda a, b: (a - 3 * whole(a / Fraction(3))) * b,
    "(int({}) + abs({}))": lambda a, b: whole(a) + abs(b),
    "coalesce({}, {})": lambda a, b: b if math.isnan(a) else a,
    "if({0} + 0 = {1}, 1, 2)": lambda a, b: 1 if a == b else 2,
    "if({0} + 0 != {1}, 1, 2)": lambda a, b: 1 if a != b else 2,
    "if(not({} < {}), 1, 0)": lambda a, b: int(not a < b),
    "number({} >= 0 or {})": lambda a, b: int(a >= 0 or b < 0 or b > 0),
}


def random_formula(random, depth):
    """Its text, and its value by XPath's rules, in which an empty answer is NaN."""
    if not depth:
        name, number = random.choice("ab"), random.choice(["0", "-2", "0.5", "3"])
        return random.choice([(f"${{{name}}}", lambda v: v[name]), (number, lambda v: Fraction(number))])
    shape, meaning = random.choice(list(ARITHMETIC.items()))
    (left, first), (right, second) = (random_formula(random, random.randrange(depth)) for _ in range(2))
    return shape.format(left, right), lambda values: meaning(first(values), second(values))


def test_random_arithmetic_agrees_with_xpath():
    random = Random(0)
    formulas = {f"c{n}": random_formula(random, 3) for n in range(150)}
    rows = (calculate(name, text) for name, (text, _meaning) in formulas.items())
    schema = schema_of(xlsform(ask("decimal", "a"), ask("decimal", "b"), *rows))

    for a, b in product([None, -3, -0.5, 0, 2.5, 6], repeat=2):
        values = checked_values(schema, {"a": a, "b": b}).values
        exact = {name: math.nan if each is None else Fraction(each) for name, each in (("a", a), ("b", b))}
        for name, (text, meaning) in formulas.items():
            assert values.get(name, math.nan) == pytest.approx(
                float(meaning(exact)), abs=1e-6, nan_ok=True
            ), text
