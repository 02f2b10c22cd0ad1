"""A wrong formula is refused when its form is saved, at its path and position."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from formcenter.errors import InvalidInput
from forms_app.fields.limits import MAX_FORMULAS_LENGTH, MAX_PASSES
from forms_app.formulas.checking import Names, checked_formula
from forms_app.formulas.evaluation import MAX_TEXT, Inputs, evaluate
from forms_app.formulas.parsing import FormulaError
from forms_app.schema.drafts import checked_groups
from forms_app.schema.values import checked_values
from tests.callers import faults, ok
from tests.factories import field, groups, options
from tests.forms_app.drafting import condition, create, schema_with

EARLIER = [
    field("n", "number"),
    field("t"),
    field("d", "date"),
    field("clock", "time"),
    field("pick", "radio", options=options("a", "b"), correct="a"),
    field("many", "multiselect", options=options("a", "b")),
    field("photo", "image"),
    field("rows", "table", columns=[field("price", "number"), field("day", "date")]),
    field("total", "computed", formula="SCORE()"),
    field("hidden", "computed", formula="{n} + 1", staffOnly=True),
    field("from_hidden", "computed", formula="{hidden} > 1"),
]
LAST = f"groups[0].fields[{len(EARLIER)}]"


def problems(*fields, anonymous=False):
    try:
        checked_groups(1, groups(*fields), anonymous=anonymous)
    except InvalidInput as refusal:
        return list(refusal.problems)
    return []


def computed(formula, key="c", **settings):
    return field(key, "computed", formula=formula, **settings)


@pytest.fixture(autouse=True)
def _in_english(settings):
    settings.LANGUAGE_CODE = "en"


@pytest.mark.parametrize(
    ("formula", "position", "cause"),
    [
        ("{n} +", 6, "not finished"),
        ("  ", 3, "not finished"),
        ("(1 + 2", 7, "not finished"),
        ("1 + 2)", 6, "“)” does not belong"),
        ("1 2", 3, "“2” does not belong"),
        ("1 ＋ ＊ 2", 5, "“＊” does not belong"),
        ('"𠮷" & "open', 7, "never closed"),
        ("{n + 1", 1, "never closed"),
        ("{pick} = 高一", 10, "double quotes"),
        ("{t} = yes", 7, "double quotes"),
        ("today", 1, "TODAY needs ( )"),
        ("__import__(1)", 1, "no function __import__"),
        ("1 + {nowhere}", 5, "not in the form"),
        ("{c} + 1", 1, "must therefore come before"),
        ("{later}", 1, "“later”, which must"),
        ("{$phone}", 1, "{$name}"),
        ("{rows.weight}", 1, "no such column"),
        ("{n} + {t}", 7, "This is text, but a number"),
        ('{n} = "1"', 7, "This is text, but a number"),
        ("{t} > {t}", 1, "This is text, but a number"),
        ("IF({n}, 1, 2)", 4, "but true or false"),
        ('IF({n} > 1, 1, "x")', 16, "but a number"),
        ("{d} - {d}", 1, "DAYS or HOURS"),
        ("DAYS({d}, {clock})", 11, "This is a time, but a date"),
        ('{d} > "2027-02-30"', 7, "2026-09-01"),
        ('{pick} = "选项a"', 10, "no option with the value “选项a”"),
        ('HAS({many}, "z")', 13, "no option"),
        ('{many} = "a"', 1, "several values"),
        ("{rows.price} * 2", 1, "several values"),
        ("{rows.price}", 1, "several values"),
        ("SUM({rows.day})", 5, "DAYS or HOURS"),
        ('{photo} & ""', 1, "FILLED and COUNT"),
        ("1 < {n} < 5", 9, "two values at a time"),
        ("ROUND()", 1, "ROUND needs 1"),
        ("TODAY(1)", 1, "no more than 0"),
        ("2 ^ 11", 5, "from 0 to 10"),
        ("2 ^ 0.5", 5, "from 0 to 10"),
        ("2 ^ -1", 5, "from 0 to 10"),
        ("SCORE({n})", 7, "with scores or a right answer"),
        ("9" * 29, 1, "28 digits"),
        ("(" * 33 + "1" + ")" * 33, 33, "32 levels"),
        ("(" * 499 + "1" + ")" * 499, 33, "32 levels"),
        ("-" * 999 + "1", 33, "32 levels"),
        ("1" + "+1" * 500, 1001, "1000 characters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_at_its_place(formula, position, cause):
    [problem] = problems(*EARLIER, computed(formula), field("later"))

    assert (problem.field, problem.position) == (f"{LAST}.formula", position)
    assert cause in problem.msg
    assert problem.msg.endswith(f"(character {position})")


def test_the_api_gives_the_position_only_where_there_is_one(admin):
    errors = create(admin, computed("1 + {x}"), field("9")).json()["errors"]

    assert [(each["field"], each.get("position")) for each in errors] == [
        ("groups[0].fields[0].formula", 5),
        ("groups[0].fields[1].key", None),
    ]


def uses(formula):
    """A field for each setting that a page evaluates, by that setting's path."""
    offered = [{"value": "x", "label": "x", "showIf": {"formula": formula}}]
    return {
        "showIf.formula": field("f", showIf={"formula": formula}),
        "check.formula": field("f", check={"formula": formula}),
        "prefill": field("f", prefill=formula),
        "options[0].showIf.formula": field("f", "radio", options=offered),
    }


@pytest.mark.parametrize("formula", ["SCORE() > 1", "{total} > 1", "{hidden} > 1", "{from_hidden}"])
def test_nothing_that_a_filler_can_probe_depends_on_a_secret(formula):
    for path, spec in uses(formula).items():
        [problem] = problems(*EARLIER, spec)
        assert (problem.field, "given away" in problem.msg) == (f"{LAST}.{path}", True)
    assert problems(*EARLIER, computed(formula)) == []


def test_nor_does_a_group_a_listed_condition_or_a_check_of_the_score_itself():
    later = {"key": "later", "showIf": {"formula": "{total} > 1"}, "fields": []}
    with pytest.raises(InvalidInput, match=r"groups\[1\].showIf.formula: Only a calculation"):
        checked_groups(1, [*groups(*EARLIER), later])

    refused = {
        "showIf.all[0].field": field("f", showIf=condition("total", "gt", 1)),
        "check.formula": computed("SCORE()", check={"formula": "{c} > 1"}),
        "check": computed("1", staffOnly=True, check={"formula": "{n} > 1"}),
    }
    for path, spec in refused.items():
        assert [problem.field for problem in problems(*EARLIER, spec)] == [f"{LAST}.{path}"]


def test_what_an_anonymous_form_stores_cannot_depend_on_its_subject():
    formula = '{$grade} = "高一"'
    refused = [
        path
        for path, spec in (uses(formula) | {"formula": computed(formula)}).items()
        if problems(spec, anonymous=True)
    ]

    assert refused == [*uses(formula), "formula"]
    assert (
        problems(field("n", "note", showIf={"formula": formula}), computed("TODAY()"), anonymous=True) == []
    )


def test_making_a_saved_form_anonymous_checks_its_formulas(admin):
    form = ok(create(admin, computed("{$name}")))["formUuid"]

    assert list(faults(admin.change(form, settings={"anonymous": True}))) == ["groups[0].fields[0].formula"]


@pytest.mark.parametrize(
    ("spec", "path"),
    [
        (field("f", showIf={"formula": "1"}), "showIf.formula"),
        (field("f", showIf={"formula": "TRUE", **condition("n", "filled")}), "showIf"),
        (field("f", "number", prefill="{$name}"), "prefill"),
        (field("f", "multiselect", options=options("a"), prefill='"a"'), "prefill"),
        (field("f", "radio", options=options("a"), correct="b"), "correct"),
        (field("f", correct=["a", " "]), "correct"),
        (field("f", correct=7), "correct"),
        (field("f", correct="a", points=True), "points"),
        (field("f", correct="a", points=0.001), "points"),
        (field("f", "number", correct=1), "correct"),
        (field("f", "table", columns=[field("x", prefill='"a"')]), "columns[0].prefill"),
        (field("f", "table", columns=[computed("1")]), "columns[0].type"),
        (
            field("f", "table", columns=[field("x", "radio", options=[options("a")[0] | {"score": 0}])]),
            "columns[0].options",
        ),
        (computed("1", default=2), "default"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(spec, path):
    assert [problem.field for problem in problems(*EARLIER, spec)] == [f"{LAST}.{path}"]


def test_a_formula_that_names_a_broken_field_adds_no_second_problem():
    found = problems(computed("1 +", "a"), field("b", "number", min="x"), computed("{a} & {b}"))

    assert [problem.field for problem in found] == ["groups[0].fields[0].formula", "groups[0].fields[1].min"]


def test_the_formulas_of_one_form_have_a_limit():
    longest = "1" + "+1" * 499 + " "
    fitting = [computed(longest, f"c{index}") for index in range(MAX_FORMULAS_LENGTH // len(longest))]

    assert problems(*fitting) == []
    assert [problem.field for problem in problems(*fitting, computed("1"))] == ["groups"]


@pytest.mark.parametrize("costly", ["SCORE()", "SUM({rows.price})"])
def test_so_have_their_passes_over_columns_and_scores(costly):
    table = field("rows", "table", columns=[field("price", "number")])
    fitting = [table, *(computed("+".join([costly] * 50), f"c{index}") for index in range(MAX_PASSES // 50))]

    assert problems(*fitting) == []
    assert [problem.field for problem in problems(*fitting, computed(costly))] == ["groups"]


def test_the_deepest_formula_is_saved_served_and_evaluated(admin, student):
    formula = "1"
    for _level in range(32):
        formula = f'IF("2"=""&1+1*1^{formula},1)'
    form = admin.publish(computed(formula))

    assert "c" in ok(student.get("resolve", formUuid=form))["logic"]["fields"]
    student.answer(form)
    assert admin.rows(form)[0]["values"] == {"c": 1}


def test_results_cannot_grow_from_one_formula_to_the_next():
    tenfold = [computed("&".join([f"{{t{step}}}"] * 10), f"t{step + 1}") for step in range(12)]
    schema = schema_with(field("t0"), *tenfold, computed("9^9^9"), computed("9" + "^10" * 300, "huge"))

    values = checked_values(schema, {"t0": "字"}).values

    assert {key: len(value) for key, value in values.items()} == {f"t{step}": 10**step for step in range(5)}
    assert len(values["t4"]) == MAX_TEXT


PIECES = [
    *'()(),,+-*/^&=<>"“”{}.$ 1０𠮷',
    *("{n}", "{t}", "{d}", "{many}", "{rows.price}", "{rows.day}", "{photo}", '""', '"09:30"', "TRUE"),
    *("IF(", "MIN(", "HAS(", "HOURS(", "DAYS(", "ROUND(", "SCORE(", "COUNT(", "AVERAGE("),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.integers(0, 2))
def test_any_text_is_refused_within_itself_or_can_be_evaluated(pieces, closing):
    text = "".join(pieces) + ")" * closing
    values = {"n": 2, "t": "x", "d": "2027-01-10", "many": ["a"], "rows": [{"price": 1, "day": "2027-01-01"}]}
    try:
        formula = checked_formula(text, Names(schema_with(*EARLIER).fields, {}, secrets=True))
    except FormulaError as error:
        assert 1 <= error.position <= len(text) + 1  # noqa: PT017
    else:
        assert not isinstance(evaluate(formula.tree, Inputs({}, values)), list)
