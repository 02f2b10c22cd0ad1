"""The one table of cases that the server's evaluator and the browser's must both pass."""

from typing import NamedTuple

from tests.factories import field, groups, options
from tests.forms_app.drafting import condition

FACTS = {"today": "2027-03-01", "name": "示例学生", "number": "007", "class": "高一(1)班", "grade": "高一"}
FILE = {"id": "0" * 32, "key": "k", "fileName": "照片.png"}
GRADES = [{"value": "g1", "label": "高一", "children": options("c1", "c3")}]
COLUMNS = [
    field("price", "number"),
    field("day", "date"),
    field("tags", "multiselect", options=options(*"xy")),
]
INPUTS = {
    each["key"]: each
    for each in [
        *(field(key, "number") for key in ("a", "b")),
        *(field(key, "textarea") for key in ("s", "t")),
        *(field(key, "date") for key in ("start", "end")),
        *(field(key, "datetime") for key in ("leaves", "returns")),
        *(field(key, "time") for key in ("opens", "shuts")),
        field("stars", "rating"),
        field("yes", "switch"),
        field("pick", "radio", options=options(*"xyX")),
        field("many", "multiselect", options=options(*"xyz")),
        field("place", "cascade", options=GRADES),
        field("grid", "matrix", rows=options("r", "q"), options=options(*"xy")),
        field("items", "table", columns=COLUMNS),
        field("files", "upload"),
        field("constructor"),
    ]
}
ROWS = {
    "items": [{"price": 0.1, "tags": ["x", "y"]}, {"day": "2027-01-02"}, {"price": 0.2, "day": "2026-12-31"}]
}


class Case(NamedTuple):
    name: str
    groups: list
    values: dict
    shown: list | None = None
    """The keys of the shown fields that a person fills in."""
    results: dict = {}
    """None for an empty one."""
    refused: list = []
    row: dict = {}


def gives(formula, result, decimals=2, **values):
    inputs = [each for key, each in INPUTS.items() if f"{{{key}" in formula or key in values]
    form = groups(*inputs, field("result", "computed", formula=formula, decimals=decimals))
    return Case(f"{formula} of {values!s:.80}", form, values, results={"result": result})


def exactly(formula, digits, **values):
    """As text, a number keeps all of its digits."""
    return gives(f'({formula}) & ""', digits, **values)


def shows(key, op, *operand, when, unless):
    """A `showIf` object, with values for which it holds and for which it does not. `...` is no value."""
    form = groups(INPUTS[key], field("then", showIf=condition(key, op, *operand)))
    for values, shown in ((when, [key, "then"]), (unless, [key])):
        for value in values:
            yield Case(
                f"{key} {op} {operand} of {value!r}", form, {} if value is ... else {key: value}, shown
            )


def walks(name, form, *tries):
    for values, expected in tries:
        yield Case(f"{name}: {values}", form, values, **expected)


def shown(keys, **more):
    return {"shown": keys.split(), **more}


ARITHMETIC = [
    gives("0.1 + 0.2 = 0.3", True),
    gives("{a} + {b} = 0.3", True, a=0.1, b=0.2),
    gives("ROUND({a} / ({b} / 100) ^ 2, 1)", 20.8, a=60, b=170),
    gives("1 + 2 * 3 - 8 / 4 / 2", 6),
    gives("-2^2", 4),
    gives("2^3^2", 64),
    gives("-{a}", 0, a=0),
    gives("0^0", 1),
    gives("2^{a}", 1024, a=10),
    *(gives("2^{a}", None, a=exponent) for exponent in (11, -1, 0.5)),
    gives("{a} + 1", None),
    gives("1 / {a}", None, a=0),
    exactly("1 / 3", "0." + "3" * 28),
    exactly("-2 / 3", "-0." + "6" * 27 + "7"),
    exactly("1 / 3 * 3", "0." + "9" * 28),
    exactly("1 / 7 / 1000000", "0.0000001428571428571428571428571429"),
    exactly(f"{'9' * 28} + 0.5", "1" + "0" * 28),
    exactly(f"{'9' * 28} + 0.4", "9" * 28),
    exactly(f"-{'2' * 28} - 0.5", f"-{'2' * 27}3"),
    exactly("{a} * {a}", "999999999999998000000000000000", a=999_999_999_999_999),
    exactly("{a}", "0.000001", a=0.000001),
    exactly("1.50 * 2", "3"),
    exactly("10^10^9 * 10^9 * 9", "9" + "0" * 99),
    gives("FILLED(10^10^10)", False),
    exactly("0.1^10^10", f"0.{'0' * 99}1"),
    exactly("0.1^10^10 * 0.9", "0"),
    gives("9^9^9", None),
]
ROUNDING = [
    *(gives("ROUND({a})", whole, a=half) for half, whole in [(2.5, 3), (-2.5, -3), (0.5, 1), (0.49, 0)]),
    gives("ROUND(1.005, 2)", 1.01),
    gives("ROUND(1250, -2)", 1300),
    gives("ROUND(49, -3)", 0),
    *(gives("ROUND(1, {a})", None, a=places) for places in (0.5, 16, None)),
    exactly("ROUND(-0.004, 2)", "0"),
    gives("2 / 3", 0.67),
    gives("2 / 3", 1, decimals=0),
    gives("-0.0000005", -0.000001, decimals=6),
    gives("999999999999999.4", 999_999_999_999_999, decimals=0),
    gives("999999999999999.5", None, decimals=0),
    gives("10000000000000.01", None),
]
LOGIC = [
    gives("{a} = {b}", None),
    gives("{a} = 0", False),
    gives("{a} <> 0", True),
    gives("{a} >= 0", None),
    gives("{a} <= 1.0", True, a=1),
    gives('{a} = ""', True),
    gives('{s} = "a"', False, s="A"),
    gives("{yes} = FALSE", True, yes=False),
    gives("NOT({yes})", True),
    gives("AND({yes}, TRUE)", False),
    gives("OR({yes}, {a} > 1)", True, a=2),
    gives("IF({yes}, 1, 2)", 2),
    gives("IF({yes}, 1)", None, yes=False),
    gives('IF({$grade} = "高一", 2, 3)', 2),
    gives("AND(FILLED({a}), FILLED({yes}))", True, a=0, yes=False),
    gives("FILLED({constructor})", False),
]
TEXTS = [
    gives('{$class} & " " & {$name} & {$number}', "高一(1)班 示例学生007"),
    gives("{s} & {a} & {yes} & {pick}", "1.5FALSEx", a=1.5, yes=False, pick="x"),
    gives("{s} & {t}", None),
    gives('"<b>""" & {s}', '<b>"</b>', s="</b>"),
    gives("{s} & {s}", "𠮷" * 10_000, s="𠮷" * 5000),
    gives('{s} & {s} & "!"', None, s="𠮷" * 5000),
]
LISTS = [
    gives("SUM({items.price}) = 0.3", True, **ROWS),
    gives("AVERAGE({items.price}, {a}, 0.6)", 0.3, **ROWS),
    gives("COUNT({items}) & COUNT({items.price}) & COUNT({items.tags})", "322", **ROWS),
    gives("MIN({items.day}) & MAX({items.price}, -1)", "2026-12-310.2", **ROWS),
    gives('AND(HAS({items.price}, 0.10), HAS({items.tags}, "y"))', True, **ROWS),
    gives("SUM({a}, {items.price}) & COUNT({a}, {many})", "00"),
    *(gives(f"{name}({{a}}, {{items.price}})", None) for name in ("AVERAGE", "MIN", "MAX")),
    gives("MAX({a}, {stars}, 4)", 10, a=10, stars=5),
    gives('HAS({many}, "y")', True, many=["x", "y"]),
    gives("HAS({many}, {s})", False, many=["x"]),
    gives('AND(HAS({place}, "g1"), HAS({place}, "g1/c3"))', True, place=["g1", "c3"]),
    gives('HAS({grid}, "r/x") & HAS({grid}, "q/x")', "TRUEFALSE", grid={"r": "x"}),
    gives("COUNT({files})", 1, files=[FILE]),
]
DATES = [
    gives("DAYS({end}, {start})", 0, start="2027-01-01", end="2027-01-01"),
    gives("DAYS({end}, {start})", -2, start="2028-03-01", end="2028-02-28"),
    gives("DAYS({end}, {start})", 3_652_058, start="0001-01-01", end="9999-12-31"),
    gives("DAYS({end}, {start})", None, end="2027-01-01"),
    gives("DAYS({returns}, {leaves})", 1, leaves="2027-01-01T23:59", returns="2027-01-02T00:01"),
    gives("DAYS({end}, TODAY())", 31, end="2027-04-01"),
    gives("HOURS({returns}, {start})", 25.5, start="2027-03-14", returns="2027-03-15T01:30"),
    exactly("HOURS({shuts}, {opens})", "-0.0002777777777777777777777777778", opens="09:00:01", shuts="09:00"),
    gives("{opens} = {shuts}", True, opens="09:00:00", shuts="09:00"),
    gives("{leaves} >= {start}", True, leaves="2027-01-01T00:00:00", start="2027-01-01"),
    gives('{end} < "2027-01-01"', True, end="2026-12-31"),
]
CONDITIONS = [
    *shows("pick", "eq", "x", when=["x"], unless=["X", "y", ..., None]),
    *shows("pick", "ne", "x", when=["y", ..., ""], unless=["x"]),
    *shows("pick", "in", ["x", "y"], when=["x", "y"], unless=["X", ...]),
    *shows("many", "eq", "x", when=[["y", "x"]], unless=[["y"], []]),
    *shows("many", "ne", "x", when=[["y"], []], unless=[["y", "x"]]),
    *shows("many", "in", ["x", "z"], when=[["z", "y"]], unless=[["y"]]),
    *shows("s", "eq", "Yes", when=["Yes"], unless=["yes", "Yes "]),
    *shows("yes", "eq", False, when=[False], unless=[True, ..., None]),
    *shows("yes", "filled", when=[False, True], unless=[...]),
    *shows("a", "filled", when=[0], unless=[None, "", []]),
    *shows("s", "filled", False, when=["", ...], unless=["x"]),
    *shows("s", "filled", True, when=["x"], unless=[""]),
    *shows("a", "eq", 0, when=[0], unless=[1, "", ...]),
    *shows("a", "gt", 9, when=[10, 9.5], unless=[9, -10, ...]),
    *shows("a", "lt", 0.3, when=[0.1, 0], unless=[0.3, None, "", []]),
    *shows("stars", "lt", 3, when=[2], unless=[3, ...]),
    *shows("start", "lt", "2026-09-01", when=["2026-08-31"], unless=["2026-09-01", ""]),
    *shows("opens", "eq", "09:30", when=["09:30", "09:30:00"], unless=["09:30:01"]),
    *shows("opens", "lt", "09:30:00", when=["09:29:59"], unless=["09:30"]),
    *shows("leaves", "gt", "2026-09-01T09:30", when=["2026-09-01T09:30:01"], unless=["2026-09-01T09:30:00"]),
    *shows("grid", "filled", when=[{"r": "x"}], unless=[None]),
    *shows("constructor", "filled", when=["x"], unless=[...]),
]

YES, A = INPUTS["yes"], INPUTS["a"]
IF_YES = condition("yes", "eq", True)
BOTH = IF_YES["all"] + condition("a", "gt", 1)["all"]
CHAINS = [
    *walks(
        "all needs each condition, any needs one",
        groups(YES, A, field("each", showIf={"all": BOTH}), field("one", showIf={"any": BOTH})),
        ({"yes": True, "a": 2}, shown("yes a each one")),
        ({"yes": False, "a": 2}, shown("yes a one")),
        ({"yes": True}, shown("yes a one")),
        ({"a": 1}, shown("yes a")),
    ),
    *walks(
        "a hidden field counts as empty",
        groups(
            YES,
            field("b", showIf=IF_YES),
            field("same", showIf=condition("b", "eq", "x")),
            field("other", showIf=condition("b", "ne", "x")),
        ),
        ({"yes": True, "b": "x"}, shown("yes b same")),
        ({"yes": False, "b": "x"}, shown("yes other")),
    ),
    *walks(
        "a hidden group hides its fields",
        [
            {"key": "one", "fields": [YES]},
            {
                "key": "two",
                "showIf": IF_YES,
                "fields": [field("b"), field("c", showIf=condition("b", "filled", False))],
            },
            {"key": "three", "fields": [field("d", showIf=condition("b", "filled"))]},
        ],
        ({"yes": True, "b": "x"}, shown("yes b d")),
        ({"yes": True}, shown("yes b c")),
        ({"yes": False, "b": "x"}, shown("yes")),
    ),
]
WITH_FORMULAS = [
    *walks(
        "a later formula reads the stored result, never what was sent",
        groups(
            A,
            field("third", "computed", formula="{a} / 3"),
            field("whole", "computed", formula="{third} * 3"),
            field("why", showIf={"formula": "{whole} <> {a}"}),
        ),
        ({"a": 1, "third": 5}, shown("a why", results={"third": 0.33, "whole": 0.99})),
        ({"a": 3}, shown("a", results={"whole": 3})),
        ({"third": 5}, shown("a", results={"third": None, "whole": None})),
    ),
    *walks(
        "only a false check refuses, at a shown field that is filled or not",
        groups(
            INPUTS["start"],
            INPUTS["end"] | {"check": {"formula": "{end} >= {start}", "message": "太早"}},
            YES,
            field("why", showIf=IF_YES, check={"formula": "OR(FILLED({why}), FILLED({end}))"}),
        ),
        ({"start": "2027-01-02", "end": "2027-01-01"}, {"refused": ["end"]}),
        ({"start": "2027-01-02", "end": "2027-01-02", "yes": True}, {}),
        ({"start": "2027-01-02"}, {}),
        ({"yes": True}, {"refused": ["why"]}),
    ),
    *walks(
        "a read-only field holds the row's value, else its formula's, else its default",
        groups(
            A,
            field("fee", "number", readOnly=True, prefill="{a} / 3", default=5),
            field("level", "rating", readOnly=True, prefill="{a} * 2.5"),
            field("who", readOnly=True, prefill="{$name}"),
        ),
        ({"a": 1, "who": "别人"}, {"results": {"fee": 0.333333, "level": 3, "who": "示例学生"}}),
        ({"fee": 0, "level": 1}, {"results": {"fee": 5, "level": None}}),
        ({"a": 1}, {"row": {"fee": 7}, "results": {"fee": 7}}),
    ),
]

CASES = [*ARITHMETIC, *ROUNDING, *LOGIC, *TEXTS, *LISTS, *DATES, *CONDITIONS, *CHAINS, *WITH_FORMULAS]
