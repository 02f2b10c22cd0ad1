"""One sample of each field type. The generic tests run on these, and fail for a type that has none."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from hypothesis import strategies as st

from forms_app.fields.registry import build_field
from tests.factories import field, options

# Options that differ only by case, accent or a space, and labels that would confuse a joined cell.
AWKWARD_OPTIONS = [
    {"value": "a", "label": "甲"},
    {"value": "A", "label": "乙"},
    {"value": "a ", "label": "甲、乙"},
    {"value": "e", "label": '"丙", 𠮷'},
    {"value": "é", "label": "同名"},
    {"value": "甲", "label": "同名"},
]
AWKWARD_VALUES = [option["value"] for option in AWKWARD_OPTIONS]
FILE = {"id": "0123456789abcdef" * 2, "key": "k", "fileName": "照片😀.png"}
OTHER_FILE = FILE | {"id": "f" * 32}


@dataclass(frozen=True)
class Sample:
    spec: dict[str, Any]
    good: list[Any]
    bad: list[Any]
    values: st.SearchStrategy | None
    """Valid values that are not empty. Files and people are well formed, but do not exist."""

    @property
    def key(self):
        return self.spec["key"]

    def field(self, **settings):
        return build_field(self.spec | settings)


def id_number(first_17):
    weights = (7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2)
    total = sum(int(digit) * weight for digit, weight in zip(first_17, weights, strict=True))
    return first_17 + "10X98765432"[total % 11]


def texts(longest):
    return st.text(st.characters(codec="utf-8", exclude_characters="\x00"), min_size=1, max_size=longest)


def clock(moment):
    return moment.isoformat(timespec="seconds" if moment.second else "minutes")


def in_defined_order(chosen):
    return [value for value in AWKWARD_VALUES if value in chosen]


def files(most):
    claim = st.fixed_dictionaries(
        {"id": st.uuids().map(lambda uuid: uuid.hex), "key": texts(20), "fileName": texts(20)}
    )
    return st.lists(claim, min_size=1, max_size=most, unique_by=lambda each: each["id"])


def sample(kind, good, bad, values, **settings):
    searchable = {"searchable": True} if values is not None else {}
    return kind, Sample(field(kind, kind, **searchable, **settings), good, bad, values)


NUMBERS = st.integers(-(10**15) + 1, 10**15 - 1) | st.builds(
    lambda digits, decimals: digits / 10**decimals, st.integers(-(10**15) + 1, 10**15 - 1), st.integers(0, 6)
)
BAD_FILES = [FILE, [FILE, FILE], [FILE | {"size": 1}], [FILE | {"id": "1"}], [FILE | {"key": 1}], [{}], ["x"]]
SCALE = ["good", "fair", "n/a"]

SAMPLES = dict(
    [
        sample(
            "text",
            ["𠮷田", " 007 ", "=1+1", "字" * 300],
            [1, True, ["x"], {}, "字" * 301],
            texts(300),
            maxLength=300,
        ),
        sample("textarea", ["第一行\n第二行", "x" * 10_000], [0, "x" * 10_001], texts(400)),
        sample(
            "phone",
            ["13800000000", "010-12345678", "057112345678", "+85212345678"],
            [13800000000, "1380000000", "12800000000", "13800000000\n", "138000000００"],
            st.from_regex(r"1[3-9][0-9]{9}|0[0-9]{2}-[0-9]{8}|\+[1-9][0-9]{9}", fullmatch=True),
        ),
        sample(
            "email",
            ["name@example.com", "First.Last+tag@school.example"],
            ["name", "name@", "a b@example.com", "a@b@example.com", "a@example", "a" * 250 + "@example.com"],
            st.from_regex(r"[A-Za-z0-9]{1,12}@[a-z]{1,8}\.example", fullmatch=True),
        ),
        sample(
            "idcard",
            ["11010519491231002X", "11010519491231002x", id_number("99000020100307451")],
            ["110105194912310021", id_number("99000020100230451"), "110105491231002", 110105194912310020],
            st.builds(
                lambda day, serial: id_number(f"990000{day:%Y%m%d}{serial:03}"),
                st.dates(date(1930, 1, 1), date(2025, 1, 1)),
                st.integers(0, 999),
            ),
        ),
        sample(
            "number",
            [0, -5, 0.1, 171.5, 0.000001, 999_999_999_999_999, -123456789.123456],
            ["12", True, [1], 0.0000001, 10**15, 1234567890.123456, float("nan"), float("inf")],
            NUMBERS,
            unit="cm",
        ),
        sample("rating", [1, 5], [0, 6, 2.5, "3", True], st.integers(1, 5)),
        sample(
            "date",
            ["2026-09-01", "2024-02-29"],
            [
                "2023-1-9",
                "2023-02-29",
                "20260901",
                "2026-09-01T00:00",
                "２０２６-09-01",
                "2026-09-01\n",
                46266,
            ],
            st.dates().map(date.isoformat),
        ),
        sample(
            "datetime",
            ["2026-09-01T09:30", "2026-09-01T23:59:59"],
            ["2026-09-01", "2026-09-01 09:30", "2026-09-01T24:00", "2026-09-01T09:30Z", "2026-02-30T09:30"],
            st.datetimes().map(clock),
        ),
        sample("time", ["00:00", "09:30:15"], ["9:30", "24:00", "09:60", "0930", 0.5], st.times().map(clock)),
        sample("switch", [False, True], [0, 1, "true", "否"], st.booleans()),
        *(
            sample(
                kind,
                AWKWARD_VALUES,
                ["乙", "A ", 1, ["a"], {}],
                st.sampled_from(AWKWARD_VALUES),
                options=AWKWARD_OPTIONS,
            )
            for kind in ("select", "radio")
        ),
        sample(
            "multiselect",
            [["a", "A"], ["a "], ["a ", "e", "é", "甲"]],
            ["a", ["a", "a"], ["b"], [["a"]], [None], AWKWARD_VALUES],
            st.sets(st.sampled_from(AWKWARD_VALUES), min_size=1, max_size=5).map(in_defined_order),
            options=AWKWARD_OPTIONS,
            maxItems=5,
        ),
        sample(
            "ranking",
            [AWKWARD_VALUES[::-1]],
            ["a", ["a"], ["a"] * 6, [*AWKWARD_VALUES[1:], "b"]],
            st.permutations(AWKWARD_VALUES),
            options=AWKWARD_OPTIONS,
        ),
        sample(
            "cascade",
            [["g1", "1"], ["g2", "1"], ["staff"]],
            ["g1/1", ["g1"], ["g1/1"], ["g2", "2"], ["staff", "1"], [["g1"], "1"]],
            st.sampled_from([["g1", "1"], ["g1", "2"], ["g2", "1"], ["staff"]]),
            options=[
                {"value": "g1", "label": "高一", "children": options("1", "2")},
                {"value": "g2", "label": "高二", "children": options("1")},
                {"value": "staff", "label": "教职工"},
            ],
        ),
        sample(
            "matrix",
            [{"pace": "good", "clarity": "n/a"}, {"clarity": "fair"}],
            [{}, ["good"], {"pace": "poor"}, {"pace": None}, {"pace": ["good"]}, {"speed": "good"}],
            st.dictionaries(st.sampled_from(["pace", "clarity"]), st.sampled_from(SCALE), min_size=1),
            rows=[{"value": "pace", "label": "节奏、进度"}, {"value": "clarity", "label": "讲解"}],
            options=options(*SCALE),
        ),
        sample(
            "person",
            [[7], [9, 8]],
            [7, ["7"], [True], [0], [7.5], [7, 7], [1, 2, 3], [2**63]],
            st.lists(st.integers(1, 2**53), min_size=1, max_size=2, unique=True),
            maxItems=2,
        ),
        sample("upload", [[FILE], [FILE, OTHER_FILE]], BAD_FILES, files(3), maxItems=3),
        sample("image", [[FILE]], BAD_FILES, files(3), maxItems=3),
        sample("signature", [[FILE]], [*BAD_FILES, [FILE, OTHER_FILE]], files(1)),
        sample(
            "table",
            [[{"who": "示例甲", "age": 0}, {"who": "示例乙", "age": None}]],
            [{"who": "x"}, ["x"], [{}], [{"age": 1}], [{"who": "x", "age": "1"}], [{"who": "x", "more": 1}]],
            st.lists(
                st.fixed_dictionaries({"who": texts(20)}, optional={"age": st.none() | st.integers(0, 120)}),
                min_size=1,
                max_size=3,
            ),
            columns=[field("who", required=True), field("age", "number")],
        ),
        sample("computed", [], [], None, formula="1 / 0"),  # empty, so that answers are stored as sent
        sample("note", [], ["x"], None, help="请仔细阅读。"),
    ]
)
ANSWERABLE = [each for each in SAMPLES.values() if each.values is not None]
SELF_CONTAINED = [each for each in ANSWERABLE if not each.field().identifies]
"""Those whose values can be submitted as they are, with no upload or person behind them."""


def every_field():
    return [each.spec for each in SAMPLES.values()]


def answers(samples=SELF_CONTAINED):
    """A strategy for the `values` of a form of `every_field()`."""
    return st.fixed_dictionaries({}, optional={each.key: each.values for each in samples})
