"""Values and versions that break form products, from the submit to the filter, statistics and export."""

import pytest

from tests.answers.export.downloads import exported_csv
from tests.callers import faults, ids, ok
from tests.factories import field, groups, options

FIXED_COLUMNS, TRAILING_COLUMNS = 6, 3


def exported(caller, form):
    """The fields' columns of the CSV export, the header first."""
    return [row[FIXED_COLUMNS:-TRAILING_COLUMNS] for row in exported_csv(caller, form)]


def counted(caller, form, key):
    buckets = ok(caller.post("admin/data/stats", formUuid=form, field=key))["byField"]
    return [(bucket["label"], bucket["count"]) for bucket in buckets]


def found(caller, form, key, op, **operands):
    return ids(caller.rows(form, {"field": key, "op": op} | operands))


def test_zero_and_false_are_answers(admin, student):
    needed = {"required": True, "searchable": True}
    form = admin.publish(field("n", "number", **needed), field("on", "switch", **needed))

    answer = student.answer(form, n=0, on=False)

    assert found(admin, form, "n", "range", to=0) == found(admin, form, "on", "eq", value=False) == [answer]
    assert (counted(admin, form, "n"), counted(admin, form, "on")) == ([("0", 1)], [("是", 0), ("否", 1)])
    assert exported(admin, form)[1] == ["0", "否"]


def test_characters_outside_the_basic_plane_stay_whole(admin, student):
    form = admin.publish(field("name", label="姓名😀", searchable=True))
    answer = student.answer(form, name="𠮷田😀")
    student.answer(form, name="😀田")

    assert found(admin, form, "name", "prefix", value="𠮷") == [answer]
    assert exported(admin, form)[:2] == [["姓名😀"], ["𠮷田😀"]]


@pytest.mark.parametrize(
    ("key", "literal"),
    [
        ("text", r'"\ud83d"'),
        ("text", r'"a\u0000b"'),
        *(("n", each) for each in ('"12"', "true", "1e400", "NaN")),
    ],
)
def test_what_cannot_be_stored_is_refused_by_its_field(admin, student, key, literal):
    form = admin.publish(field("text"), field("n", "number"))

    reply = student.call(
        "POST", "answer/submit", f'{{"formUuid": "{form}", "values": {{"{key}": {literal}}}}}'
    )

    assert list(faults(reply)) == [f"values.{key}"]


def test_unknown_keys_come_first_among_all_the_problems(admin, student):
    form = admin.publish(field("name", required=True), field("read", "note"))

    problems = faults(student.submit(form, {"read": "x", "Name": "x"}))

    assert list(problems) == ["values.read", "values.Name", "values.name"]
    assert problems["values.Name"] == "未知字段"


def test_a_range_finds_its_own_decimal_ends(admin, student):
    form = admin.publish(field("n", "number", searchable=True))
    answers = [student.answer(form, n=number) for number in (0.099999, 0.1, 0.3, 0.300001)]

    assert found(admin, form, "n", "range", **{"from": 0.1, "to": 0.3}) == answers[1:3]


def test_options_that_differ_by_case_accent_or_space_are_separate(admin, student):
    values = ["a", "A", "a ", "e", "é"]
    form = admin.publish(field("pick", "radio", searchable=True, options=options(*values)))
    answers = [student.answer(form, pick=value) for value in values]

    assert [found(admin, form, "pick", "eq", value=value) for value in values] == [[each] for each in answers]
    assert counted(admin, form, "pick") == [(f"选项{value}", 1) for value in values]


def test_a_removed_field_is_still_exported(admin, student):
    form = admin.publish(field("old"))
    student.answer(form, old="旧")
    admin.republish(form, field("new"))
    student.answer(form, new="新")

    assert exported(admin, form) == [["new", "old"], ["", "旧"], ["新", ""]]


def test_removed_and_renamed_options_keep_their_labels_and_are_counted(admin, student):
    pick = field("pick", "radio", searchable=True)
    form = admin.publish(pick | {"options": options("gone", "renamed")})
    gone, _renamed = (student.answer(form, pick=value) for value in ("gone", "renamed"))
    admin.republish(form, pick | {"options": [{"value": "renamed", "label": "新名"}]})
    student.answer(form, pick="renamed")

    assert exported(admin, form)[1:] == [["选项gone"], ["选项renamed"], ["新名"]]
    assert counted(admin, form, "pick") == [("新名", 2), ("选项gone", 1)]
    assert found(admin, form, "pick", "eq", value="gone") == [gone]


def test_two_fields_with_one_label_are_two_columns(admin, student):
    parents = [
        groups(field(key, label="电话"))[0] | {"key": key, "title": title}
        for key, title in (("mother", "母亲"), ("father", "父亲"))
    ]
    form = admin.publish(groups=parents)
    student.answer(form, mother="1", father="2")

    [first, second], row = exported(admin, form)

    assert ("母亲" in first, "父亲" in second, row) == (True, True, ["1", "2"])
