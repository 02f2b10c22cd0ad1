from datetime import date, timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from identity.models import AuditEntry
from identity.models.roles import Module, Role
from identity.selectors.rosters import list_members, members
from spreadsheets.reading.cells import is_blank
from tests.answers.export.downloads import download
from tests.callers import ok, refusal
from tests.factories import field, options
from tests.forms_app.every_type import ANSWERABLE, SELF_CONTAINED, answers, every_field
from tests.imports.sheets import (
    counts,
    imported,
    matching,
    opened,
    problems,
    started,
    upload,
    uploaded,
    workbook,
)
from tests.project.world import undone

FIELDS = [
    field("name", label="姓名", required=True, searchable=True),
    field("meal", "select", label="餐食", options=options("a", "b")),
    field("day", "date", label="日期"),
    field("boarder", "switch", label="住校"),
    field("height", "number", label="身高", max=250),
]
IN_A_CELL = [each for each in SELF_CONTAINED if each.field().fits_cell]
PUPILS = "学号,姓名,班级\n1,示例甲,一班\n2,示例同,一班\n3,示例同,二班\n"


@pytest.fixture
def form(admin):
    return admin.publish(*FIELDS)


@pytest.fixture
def pupils(admin, school):
    imported(admin, "people", PUPILS)
    return {each.number: each.user_id for each in list_members(members(school.id))}


def values(caller, form):
    return [row["values"] for row in caller.rows(form)]


@pytest.mark.parametrize("file_format", ["xlsx", "csv"])
def test_an_export_imports_back_to_the_same_values(admin, student, file_format):
    source, copy = (admin.publish(*every_field(), settings={"staffFill": True}) for _ in "ab")
    good = [{each.key: value} for each in IN_A_CELL for value in each.good]
    assert {each.key for each in ANSWERABLE if each.field().fits_cell} == {"person"}.union(*good)

    def round_trip(sent):
        with undone():
            for each in sent:
                ok(student.submit(source, each))
            exported = download(admin, formUuid=source, format=file_format)
            assert counts(imported(admin, "answers", exported, copy)) == {"added": len(sent)}
            # Text of nothing but spaces cannot be told from an empty cell.
            assert values(admin, copy) == [
                {k: v for k, v in each.items() if not is_blank(v)} for each in sent
            ]
            assert {row["subjectId"] for row in admin.rows(copy)} == {student.id}

    round_trip([*good, {"person": [student.id, admin.id]}, {"text": "_x0041_\x0b\ufffe\r\n'=1"}, {}])
    settings(max_examples=12)(given(st.lists(answers(IN_A_CELL), min_size=1, max_size=5))(round_trip))()


def test_columns_go_by_label_or_key_and_cells_as_people_type_them(admin, form):
    rows = [
        ["序号", "1、姓名*", "MEAL", "日期", "住校", "身高（选填）"],
        [1, "甲", "选项a", date(2026, 9, 1), "是", 171.5],
        [2, " 乙\u3000", "b", 46266, "×", "０"],
        [3, "丙", " 选项Ａ", "2026年9月1日", "√", "1.5e2"],
        [4, 20260001, None, "2026/9/1", False],
        [5],
    ]

    assert counts(imported(admin, "answers", workbook(rows), form)) == {"added": 4}
    assert values(admin, form) == [
        {"name": "甲", "meal": "a", "day": "2026-09-01", "boarder": True, "height": 171.5},
        {"name": "乙", "meal": "b", "day": "2026-09-01", "boarder": False, "height": 0},
        {"name": "丙", "meal": "a", "day": "2026-09-01", "boarder": True, "height": 150},
        {"name": "20260001", "day": "2026-09-01", "boarder": False},
    ]


def test_rows_get_numbers_index_entries_history_events_and_an_audit_entry(admin, form, app):
    ok(admin.grant(form, app))

    imported(admin, "answers", "姓名\n甲\n乙\n", form)

    [found] = admin.rows(form, {"field": "name", "op": "prefix", "value": "乙"})
    assert (found["answerNo"][-5:], found["submitterId"]) == ("00002", admin.id)
    assert "answer.submitted" in admin.get("admin/data/log", answerId=found["answerId"]).content.decode()
    assert len(ok(app.get("changes", schId=admin.school_id, form_uuid=form))["items"]) == 2
    assert AuditEntry.objects.get(action="answers.imported", operator=admin.id).detail["count"] == 2


def test_all_problems_come_at_once_and_the_marked_sheet_imports_once_corrected(admin, form):
    rows = [
        ["登记表"],
        ["姓名", "餐食", "日期", "身高", "旁注"],
        ["甲", "选项a", None, None, "好"],
        [None, "面条", "03/04/2026", 999],
        [110101201003074518, "b"],
    ]

    job = imported(admin, "answers", workbook(rows), form)
    book = opened(admin.get(f"admin/imports/{job['id']}/marked"))

    assert (job["state"], job["badRows"], job["problemCount"], values(admin, form)) == ("checked", 2, 5, [])
    assert list(problems(job)) == ["A4", "B4", "C4", "D4", "A5"]
    assert [each["heading"] for each in job["problems"]][:2] == ["姓名", "餐食"]
    assert "月" in problems(job)["C4"]
    marked = {cell.coordinate for row in book.active["A2:E4"] for cell in row if cell.fill.fill_type}
    assert marked == {"A3", "B3", "C3", "D3", "A4"}
    assert [cell.value for cell in book.active[2]] == ["甲", "选项a", None, None, "好", None]
    assert book.active["F4"].value == f"姓名: {problems(job)['A5']}"

    assert counts(started(admin, job, skipBadRows=True)) == {"added": 1, "skipped": 2}
    corrected = [list(row) for row in book.active.values]
    corrected[2][:4] = "乙", "b", "2026-04-03", 160
    job = imported(admin, "answers", workbook(corrected), form, skipBadRows=True)
    assert (counts(job), list(problems(job))) == ({"added": 1, "unchanged": 1, "skipped": 1}, ["A4"])


def test_the_same_rows_twice_add_nothing_but_equal_rows_of_one_file_are_each_an_answer(admin, form):
    assert counts(imported(admin, "answers", "姓名,身高\n甲,1\n甲,1\n乙,2\n", form)) == {"added": 3}

    again = workbook([["height", "name"], [2, "乙"], [1, "甲"], [1, "甲"]])
    assert counts(imported(admin, "answers", again, form)) == {"unchanged": 3}
    later = "姓名,身高,提交时间\n甲,1,2026-09-02 08:00\n"
    assert counts(imported(admin, "answers", later, form)) == {"added": 1}
    assert counts(imported(admin, "answers", again, admin.publish(*FIELDS))) == {"added": 3}


def test_a_dry_run_does_not_tell_what_a_colleague_has_imported(admin, teacher, form):
    imported(admin, "answers", "姓名\n甲\n", form)

    job = uploaded(teacher, "answers", "姓名\n甲\n", form)
    job = ok(teacher.post(f"admin/imports/{job['id']}/check"))

    assert (job["state"], job["newRows"], len(values(admin, form))) == ("checked", 1, 1)


def test_a_column_names_the_subject_by_number_name_or_id(admin, pupils):
    form = admin.publish()
    sheet = f"学号,姓名,班级,用户ID,note\n1,,,,a\n,示例甲,,,b\n,示例同,二班,,c\n,,,{pupils['2']},d\n,,,,e\n"
    job = uploaded(admin, "answers", sheet, form)

    assert counts(started(admin, job)) == {"added": 5}
    assert [row["subjectId"] for row in admin.rows(form)] == [*(pupils[n] for n in "1132"), admin.id]


def test_an_unclear_subject_is_never_guessed(admin, other_admin, pupils):
    sheet = (
        f"学号,姓名,用户ID,note\n,示例同,,a\n9,,,b\n1,示例同,,c\n,,{other_admin.id},d\n2,,{pupils['1']},e\n"
    )

    found = problems(imported(admin, "answers", sheet, admin.publish()))

    assert list(found) == ["B2", "A3", "A4", "C5", "C6"]
    assert "多人叫“示例同”" in found["B2"]
    assert found["A3"] == found["C5"]
    assert "示例甲" in found["A4"]


def test_seats_rosters_and_once_per_person_hold_for_rows(admin, pupils):
    meal = field("meal", "radio", options=[{"value": "a", "label": "甲", "quota": 1}, *options("b")])
    form = admin.publish(
        meal, settings={"oncePer": "subject", "roster": {"people": [pupils["1"], pupils["2"]]}}
    )
    sheet = "学号,meal\n1,a\n1,b\n2,a\n3,b\n2,b\n"

    job = imported(admin, "answers", sheet, form, skipBadRows=True)

    assert (counts(job), list(problems(job))) == ({"added": 2, "skipped": 3}, ["3", "4", "A5"])
    assert counts(imported(admin, "answers", sheet, form, skipBadRows=True)) == {"unchanged": 2, "skipped": 3}


def test_masked_cells_are_refused(admin, student):
    fields = [field(kind, kind, sensitive=True) for kind in ("text", "phone", "email")]
    source = admin.publish(*fields)
    student.answer(source, text="哮喘", phone="13800001234", email="a1@example.com")
    copy = admin.publish(*(each | {"sensitive": False} for each in fields))

    found = problems(imported(admin, "answers", download(admin, formUuid=source), copy))

    assert list(found) == ["G2", "H2", "I2"]
    assert all("打码" in message for message in found.values())


def test_a_csv_row_whose_cells_have_shifted_is_a_problem(admin, form):
    job = imported(admin, "answers", "餐食,姓名\na,甲\na,Doe, Jane\nb,乙,\n", form)

    assert list(problems(job)) == ["3"]


def test_a_closing_total_is_not_taken_for_an_answer(admin, form):
    job = imported(admin, "answers", "姓名,身高\n甲,1\n乙,2\n合 计：,3\n", form)

    assert counts(job) == {"added": 2}


def test_forms_that_take_no_import_say_why(admin, other_admin, person, form):
    closed = {"closesAt": (timezone.now() - timedelta(1)).isoformat()}

    def reason(caller, target):
        return refusal(upload(caller, "answers", "note\na\n", target))[2]

    assert reason(admin, admin.publish(settings={"anonymous": True})) == "anonymous_form"
    assert reason(admin, admin.publish(settings=closed)) == "closed"
    assert reason(admin, admin.publish(field("photo", "image", required=True))) == "not_importable"
    assert reason(admin, "") == "invalid_input"
    assert reason(other_admin, form) == "form_not_found"
    assert reason(person(Role.TEACHER, modules=[Module.FORMS]), form) == "module_forbidden"


def test_the_page_names_the_person_plainly_and_the_template_as_an_export_does(admin, form):
    job = uploaded(admin, "answers", "姓名\n示例甲\n", form)
    labels = {each["key"]: each["label"] for each in job["preview"]["targets"]}
    assert labels["$subject"] == "姓名（这一行是谁的）"
    assert not any("填写对象" in label for label in labels.values())
    template = opened(admin.get("admin/imports/template", kind="answers", target=form)).worksheets[0]
    assert next(template.values)[:3] == ("填写对象学工号", "填写对象", "姓名")


def test_the_template_has_the_exports_headings_and_explains_the_options(admin):
    form = admin.publish(*FIELDS[:2], field("again", label="姓名"), field("photo", "image"))
    reply = admin.get("admin/imports/template", kind="answers", target=form)

    assert matching(uploaded(admin, "answers", reply.getvalue(), form)) == [
        *("$subjectNumber", "$subject", "name", "meal", "again")
    ]
    guide = opened(admin.get("admin/imports/template", kind="answers", target=form)).worksheets[1]
    assert ("餐食", None, "选项a、选项b") in list(guide.values)
