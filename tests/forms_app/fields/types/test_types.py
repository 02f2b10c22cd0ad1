"""What is particular to one field type."""

import pytest
from hypothesis import given

from forms_app.fields.base import StoredFile
from forms_app.fields.registry import build_field
from forms_app.fields.search_terms import TERM_LENGTH, Between, Filter, Operator, Term
from spreadsheets.reading.cells import BadCell
from tests.factories import field, options
from tests.forms_app.every_type import NUMBERS, SAMPLES


def built(kind, **settings):
    return build_field(field("x", kind, **settings))


def labelled(*labels):
    return [{"value": f"v{index}", "label": label} for index, label in enumerate(labels)]


@pytest.mark.parametrize(
    ("kind", "settings", "good", "bad"),
    [
        ("text", {}, ["𠮷" * 500], ["x" * 501]),
        ("text", {"minLength": 2, "maxLength": 3}, ["𠮷田", "abc"], ["𠮷", "abcd"]),
        ("text", {"pattern": r"\d{4}"}, ["2026"], ["20260", "a2026", "2026\n"]),
        ("text", {"pattern": r"^[\u4e00-\u9fa5]+$"}, ["示例"], ["ab"]),
        ("text", {"pattern": r"\\u0041"}, [r"\u0041"], ["A", r"\A"]),
        ("text", {"pattern": "(a+)+b"}, ["aab"], ["a" * 500]),
        ("number", {"min": 0, "max": 0.3}, [0, 0.3], [-0.000001, 0.300001]),
        ("number", {"decimals": 1}, [0.1, 36.7, 100], [0.15]),
        ("number", {"decimals": 0}, [3, 3.0, 1e3], [3.5]),
        ("rating", {"max": 10}, [10], [11]),
        ("date", {"min": "2026-09-01", "max": "2026-09-01"}, ["2026-09-01"], ["2026-08-31", "2026-09-02"]),
        ("time", {"min": "08:00:00", "max": "09:30"}, ["08:00", "09:30:00"], ["07:59:59", "09:30:01"]),
        ("multiselect", {"options": options(*"abc"), "minItems": 2}, [["b", "a"]], [["a"]]),
        ("ranking", {"options": options(*"abc"), "maxItems": 2}, [["c", "a"]], [["a"], ["a", "b", "c"]]),
        (
            "matrix",
            {"rows": options(*"rs"), "options": options("a"), "required": True},
            [{"r": "a", "s": "a"}],
            [{"r": "a"}],
        ),
        (
            "table",
            {"columns": [field("on", "switch")], "maxItems": 1},
            [[{"on": False}]],
            [[{"on": True}] * 2],
        ),
    ],
)
def test_a_setting_bounds_the_values(kind, settings, good, bad):
    limited = built(kind, **settings)

    assert [value for value in good + bad if not limited.answer_problems(value)] == good


def test_a_problem_in_a_table_is_named_by_row_and_column():
    problems = SAMPLES["table"].field().answer_problems([{"who": "x"}, {"age": "1"}])

    assert [problem.field for problem in problems] == ["[1].who", "[1].age"]


@given(NUMBERS, NUMBERS)
def test_number_terms_sort_as_their_numbers(one, other):
    [[first], [second]] = map(built("number").terms, (one, other))

    assert (first.term < second.term, first == second) == (one < other, one == other)


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [("number", 0, -0.0), ("number", 100, 1e2), ("time", "09:30", "09:30:00")],
)
def test_two_spellings_of_a_value_are_one_term(kind, one, other):
    assert built(kind).terms(one) == built(kind).terms(other)


def test_a_range_may_leave_an_end_open():
    assert built("date").match(Filter("x", Operator.RANGE, to="2026-09-01")) == Between(None, "2026-09-01")


def test_a_text_term_is_folded_and_keeps_what_does_not_fit():
    long = "x" * TERM_LENGTH

    assert built("text").terms("plain") == [Term("plain")]
    assert built("text").terms("Straße") == [Term("strasse", "", "Straße")]
    assert built("text").terms(long + "y") == [Term(long, "y", long + "y")]


def test_statistics_of_sensitive_text_and_people_name_nobody():
    phones = built("phone", sensitive=True).buckets({"13800001234": 1, "13899991234": 2})
    people = built("person", sensitive=True).buckets({"7": 1, "8": 2})

    assert [(each.value, each.label, each.count) for each in phones] == [("138****1234", "138****1234", 3)]
    assert [(each.value, each.label, each.count) for each in people] == [(None, "****", 3)]


def test_a_rating_has_a_bucket_for_every_star():
    rating = built("rating", max=3)

    buckets = rating.buckets({rating.terms(2)[0].term: 4})

    assert [(each.value, each.count) for each in buckets] == [(1, 0), (2, 4), (3, 0)]


def test_a_cascade_counts_at_each_level_and_a_ranking_by_its_first():
    assert SAMPLES["cascade"].field().terms(["g1", "2"]) == [Term("g1"), Term("g1/2")]
    assert built("ranking", options=options("a", "b")).terms(["b", "a"]) == [Term("b")]


def test_people_are_named_in_cells_and_statistics(student):
    person = built("person", maxItems=2)

    cell = person.cell_with_names([7, 8], {7: "示例、甲 (1)", 8: "示例乙"})

    assert cell == '"示例、甲 (1) (7)"、示例乙 (8)'
    assert person.parse(cell) == [7, 8]
    assert [each.label for each in person.buckets({str(student.id): 1})] == ["示例学生"]


def test_seats_are_those_of_the_chosen_options():
    clubs = built("multiselect", options=[{"value": "go", "label": "围棋", "quota": 0}, *options("any")])

    assert clubs.quotas() == {"go": 0}
    assert clubs.seats(["any", "go"]) == ["any", "go"]


def test_a_multiselect_cell_is_in_defined_order_and_quotes_a_label_with_the_separator():
    subjects = built("multiselect", options=labelled("数学", "物理", "数学、物理"))

    assert subjects.cell(["v1", "v0"]) == "数学、物理"
    assert subjects.cell(["v2", "v0"]) == '数学、"数学、物理"'


@pytest.mark.parametrize(
    ("kind", "settings", "cell", "value"),
    [
        ("text", {}, 20260001.0, "20260001"),
        ("phone", {}, 13800000000.0, "13800000000"),
        ("phone", {}, " １３８-0000 0000", "13800000000"),
        ("email", {}, "name＠example.com\u3000", "name@example.com"),
        ("idcard", {}, "'11010519491231002Ｘ", "11010519491231002X"),
        ("number", {"unit": "cm"}, "１７１.５ CM", 171.5),
        ("datetime", {}, "2026年9月1日 9点30分", "2026-09-01T09:30"),
        ("switch", {}, "√", True),
        ("select", {"options": labelled("Class A (new)")}, " class　ａ（NEW）", "v0"),
        ("select", {"options": labelled("甲")}, "V0", "v0"),
        ("select", {"options": labelled("1", "2")}, 2.0, "v1"),
        ("select", {"options": labelled("v1", "乙")}, "v1", "v0"),
        ("multiselect", {"options": labelled("甲", "乙", "丙")}, "甲， v1;\n丙、", ["v0", "v1", "v2"]),
        ("multiselect", {"options": labelled("咳嗽、咽痛", "发热")}, "咳嗽、咽痛", ["v0"]),
        ("multiselect", {"options": labelled("咳嗽、咽痛", "发热")}, "发热、咳嗽、咽痛", ["v1", "v0"]),
        ("multiselect", {"options": labelled("咳嗽、咽痛", "发热")}, "咳嗽、咽痛，发热", ["v0", "v1"]),
        ("multiselect", {"options": labelled("Yes, often", "No")}, "yes, often", ["v0"]),
        ("cascade", {"options": SAMPLES["cascade"].spec["options"]}, "高一/选项2", ["g1", "2"]),
    ],
)
def test_a_cell_is_read_as_people_write_it(kind, settings, cell, value):
    assert built(kind, **settings).parse(cell) == value


@pytest.mark.parametrize(
    ("kind", "cell", "cause"),
    [
        ("select", "同名", "不止一个选项"),
        ("select", "ａ", "不止一个选项"),
        ("multiselect", "乙、丁", "“丁”不在选项中"),
        ("matrix", "pace/good、pace/fair", "回答了两次"),
        ("idcard", 1.10105194912310e17, "末尾几位已经丢失"),
        ("person", "20260001", "用户 ID"),
        ("image", "照片.png", "无法从单元格导入"),
    ],
)
def test_a_cell_that_cannot_be_read_names_the_cause(kind, cell, cause):
    with pytest.raises(BadCell, match=cause):
        SAMPLES[kind].field().parse(cell)


@pytest.mark.parametrize(
    ("kind", "settings", "file", "taken"),
    [
        ("upload", {"maxSize": 10, "accept": [".pdf"]}, StoredFile("a.PDF", 10, ""), True),
        ("upload", {"maxSize": 10}, StoredFile("a.pdf", 11, ""), False),
        ("upload", {"accept": [".pdf"]}, StoredFile("a.pdf.exe", 1, ""), False),
        ("image", {}, StoredFile("a.png", 1, "image/png"), True),
        ("image", {}, StoredFile("a.png", 1, ""), False),
        ("signature", {}, StoredFile("a.png", 1, ""), False),
    ],
)
def test_a_field_takes_only_the_files_that_it_asks_for(kind, settings, file, taken):
    assert (not list(built(kind, **settings).file_problems(file))) == taken
