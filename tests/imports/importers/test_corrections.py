"""A sheet that changes answers which are already there."""

import csv
import io
from uuid import uuid4

import pytest
from django.core.management import call_command

from answers.models import Answer
from formcenter.errors import Conflict
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from imports.importers.base import Row
from imports.importers.corrections import CorrectionImporter
from tests.answers.export.downloads import download, exported_csv
from tests.callers import ok
from tests.factories import field, options
from tests.forms_app.every_type import SELF_CONTAINED, every_field
from tests.imports.sheets import changes, checked, counts, imported, opened, problems, started, uploaded

FIELDS = [
    field("math", "number", label="数学", max=100, searchable=True),
    field("note", label="评语"),
    field("phone", "phone", label="电话", sensitive=True),
]
MARKS = "姓名,数学,评语,电话\n示例甲,88,好,13800000001\n示例乙,71,,13800000002\n"


@pytest.fixture
def form(admin):
    imported(admin, "people", "学号,姓名,班级\n1,示例甲,一班\n2,示例乙,一班\n3,示例丙,二班\n")
    form = admin.publish(*FIELDS, settings={"oncePer": "subject"})
    imported(admin, "answers", MARKS, form)
    return form


def values(caller, form):
    return [row["values"] for row in caller.rows(form, reveal=True)]


def texts(job, key):
    return list(changes(job).get(key, {}).values())


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def test_a_row_is_an_edit_of_its_subjects_answer_and_a_repeat_changes_nothing(admin, form):
    sheet = "学号,数学\n1,89\n2,71.0\n3,60\n"
    job = checked(admin, uploaded(admin, "update", sheet, form))
    assert (texts(job, "changed"), changes(job)["added"]) == (["数学: 88 → 89"], {"示例丙": "数学: 60"})
    assert values(admin, form)[0]["math"] == 88

    assert counts(started(admin, job, seen=job["digest"])) == {"added": 1, "updated": 1, "unchanged": 1}

    [row] = admin.rows(form, {"field": "math", "op": "range", "from": 89}, reveal=True)
    assert row["values"] == {"math": 89, "note": "好", "phone": "13800000001"}
    edit = ok(admin.get("admin/data/log", answerId=row["answerId"]))[-1]
    assert (edit["action"], edit["changed"], edit["operatorId"]) == ("answer.edited", ["math"], admin.id)
    assert AuditEntry.objects.get(action="answers.updated").detail == {"count": 1}
    assert counts(imported(admin, "update", sheet, form)) == {"unchanged": 3}


def test_an_empty_cell_removes_a_value_only_when_that_is_chosen(admin, form):
    job = checked(admin, uploaded(admin, "update", "学号,数学,评语\n1,88,\n2,71,\n", form))
    assert (texts(job, "emptyCells"), texts(job, "changed")) == (["评语: 好"], [])

    assert counts(started(admin, job, emptyCells=True)) == {"updated": 1, "unchanged": 1}
    assert values(admin, form)[0] == {"math": 88, "phone": "13800000001"}


def test_masks_keep_their_values_and_the_preview_shows_no_sensitive_one(admin, form):
    rows = exported_csv(admin, form, columns=["$answerId", "math", "phone"])
    rows[1][1], rows[2][2] = "90", "13900000009"

    job = checked(admin, uploaded(admin, "update", as_csv(rows), form))

    assert texts(job, "changed") == ["数学: 88 → 90", "电话: 138****0002 → 139****0009"]
    assert "13800000002" not in str(
        [job, *opened(admin.get(f"admin/imports/{job['id']}/changes")).active.values]
    )
    assert AuditEntry.objects.filter(action="sensitive.searched", detail__contains="phone").exists()
    started(admin, job)
    assert [each["phone"] for each in values(admin, form)] == ["13800000001", "13900000009"]
    assert "打码" in problems(imported(admin, "update", "学号,电话\n1,137****0001\n", form))["B2"]


@pytest.mark.parametrize("file_format", ["xlsx", "csv"])
def test_an_untouched_export_of_every_type_changes_nothing(admin, student, file_format):
    form = admin.publish(*every_field())
    for sent in (good := [{each.key: value} for each in SELF_CONTAINED for value in each.good]):
        ok(student.submit(form, sent))
    export = download(admin, formUuid=form, format=file_format)

    assert counts(imported(admin, "update", export, form, emptyCells=True)) == {"unchanged": len(good)}


def test_rows_that_find_no_single_answer_are_problems(admin, form):
    (one, two) = (row["answerId"] for row in admin.rows(form))
    ok(admin.post("admin/data/delete", answerId=two))
    rows = [
        f"{uuid4().hex},,1",
        "1e+31,,1",
        f"{one},示例乙,1",
        f"{two},,1",
        ",,1",
        ",示例甲,101",
    ]

    found = problems(imported(admin, "update", "答卷ID,姓名,数学\n" + "\n".join(rows), form))

    assert list(found) == ["A2", "A3", "B4", "5", "6", "C7"]
    assert "示例甲" in found["B4"]
    assert "回收站" in found["5"]
    twice = imported(admin, "update", f"答卷ID,学号,数学\n{one},,1\n,1,2\n", form, skipBadRows=True)
    assert counts(twice) == {"skipped": 2}


def test_without_one_answer_each_a_sheet_needs_the_ids(admin, student):
    student.answer(form := admin.publish(*FIELDS), math=1)

    job = uploaded(admin, "update", "姓名,数学\n示例学生,2\n", form)

    assert "答卷ID" in job["preview"]["problems"][0]


def test_a_closed_form_that_staff_may_not_fill_is_corrected_but_gets_no_new_answer(admin, form):
    admin.change(
        form, settings={"oncePer": "subject", "staffFill": False, "closesAt": "2020-01-01T00:00:00Z"}
    )

    job = imported(admin, "update", "姓名,数学\n示例甲,1\n示例丙,2\n", form, skipBadRows=True)

    assert (counts(job), list(problems(job))) == ({"updated": 1, "skipped": 1}, ["3"])


def test_answers_outside_the_scope_are_neither_shown_nor_changed(admin, person, form):
    teacher, [first, _] = person(Role.TEACHER, modules=[Module.DATA]), admin.rows(form)
    sheet = f"答卷ID,用户ID,数学\n{first['answerId']},,1\n,{first['subjectId']},1\n"

    job = imported(teacher, "update", sheet, form, skipBadRows=True)

    assert (counts(job), job["changes"]) == ({"skipped": 2}, [])
    assert "示例甲" not in str(job["problems"])


def test_an_answer_is_checked_against_its_own_version_and_its_conditions(admin, student):
    shown = {"all": [{"field": "meal", "op": "eq", "value": "a"}]}
    meal = field("meal", "radio", label="餐食", options=options("a", "b"))
    form = admin.publish(meal, field("why", label="原因", showIf=shown))
    one = student.answer(form, meal="a", why="过敏")
    admin.republish(form, {**meal, "options": options("c")}, field("more", label="新题", required=True))

    def check(cells):
        return checked(admin, uploaded(admin, "update", f"答卷ID,餐食,原因,新题\n{one},{cells}\n", form))

    assert list(problems(check("b,别的,新"))) == ["C2", "D2"]
    assert texts(check("b,过敏,"), "changed") == ["餐食: 选项a → 选项b\n原因: 过敏 → （空）"]


def test_the_preview_counts_seats(admin, person):
    club = field("club", "radio", label="社团", options=[*options("a"), {**options("b")[0], "quota": 1}])
    form = admin.publish(club)
    rows = [f"{person(Role.STUDENT).answer(form, club='a')},b" for _ in range(2)]

    job = imported(admin, "update", "答卷ID,社团\n" + "\n".join(rows), form, skipBadRows=True)

    assert (counts(job), list(problems(job))) == ({"updated": 1, "skipped": 1}, ["3"])


def test_an_edit_between_the_check_and_the_write_is_not_overwritten(admin, form):
    answer, importer = Answer.objects.earliest("id"), CorrectionImporter(admin.viewer, form)
    row = Row(0, {"$answerId": answer.uuid.hex, "math": 1})
    items = importer.check([row], row.cells).items
    ok(admin.post("admin/data/edit", answerId=answer.uuid.hex, values={"note": "改过"}))

    with pytest.raises(Conflict, match=answer.number):
        importer.write(items)

    assert values(admin, form)[0] == {"note": "改过"}


def test_the_command_previews_and_corrects(admin, form, tmp_path, capsys):
    (file := tmp_path / "marks.csv").write_text("学号,数学,评语\n1,89,\n")
    arguments = ["import_answers", file, f"--form={form}", f"--as={admin.id}", "--update", "--clear-empty"]

    call_command(*arguments, "--dry-run")
    assert "数学: 88 → 89; 评语: 好 →" in capsys.readouterr().out
    call_command(*arguments)

    assert values(admin, form)[0] == {"math": 89, "phone": "13800000001"}
