import io

import openpyxl
import pytest
from django.utils import timezone

from answers.export import pivot
from identity.models import AuditEntry, School
from tests.answers.export.downloads import download, exported_csv, sheets
from tests.callers import faults
from tests.factories import field, options

MEAN = {"op": "mean", "field": "mark"}


@pytest.fixture
def form(admin, classes):
    sizes = [{"value": "s", "label": "150"}, {"value": "m", "label": "=1+1"}]
    uuid = admin.publish(
        field("size", "radio", label="尺码", searchable=True, options=sizes),
        field("mark", "number", label="分数", searchable=True),
        field("ill", "radio", label="病史", searchable=True, sensitive=True, options=options("x", "y")),
        name="征订",
        settings={"teachersSeeClass": True},
    )
    pupils = [*classes.one.pupils, classes.two.pupils[0]]
    for pupil, size, mark in zip(pupils, "smm", (60, 80.5, 100), strict=True):
        pupil.answer(uuid, size=size, mark=mark, ill="x")
    return uuid


def test_figures_are_numbers_and_labels_stay_text_under_the_title_and_filters(admin, form):
    filters = [
        {"field": "size", "op": "in", "values": ["s", "m"]},
        {"field": "ill", "op": "eq", "value": "x"},
    ]
    query = {"rows": "$subjectClass", "columns": "size", "filters": filters, "status": "pending"}

    sheet = openpyxl.load_workbook(io.BytesIO(download(admin, "export/pivot", formUuid=form, **query))).active

    rows = list(sheet.values)
    assert [row[0] for row in rows[:4]] == [
        "征订 · 班级 × 尺码 · 答卷数",
        "筛选：尺码：150 / =1+1",
        "筛选：病史：****",
        "筛选：状态：待处理",
    ]
    assert rows[5:] == [
        ("班级", "150", "=1+1", "合计"),
        ("一班", 1, 1, 2),
        ("二班", None, 1, 1),
        ("合计", 1, 2, 3),
    ]
    assert (sheet["C6"].data_type, sheet.freeze_panes, sheet.auto_filter.ref) == ("s", "A7", "A6:D9")
    logged = AuditEntry.objects.get(action="pivot.exported").detail
    assert (logged["fields"], logged["filteredBy"]) == (["$subjectClass", "size"], ["size", "ill"])


def test_each_mean_has_its_count_beside_it(admin, form):
    rows = exported_csv(
        admin, form, "export/pivot", rows="$subjectClass", columns="size", measure=MEAN, markFrom=1
    )

    assert rows == [
        ["班级", "150", "150：份数", "'=1+1", "'=1+1：份数", "总体", "总体：份数"],
        ["一班", "60", "1", "80.5", "1", "70.25", "2"],
        ["二班", "", "", "100", "1", "100", "1"],
        ["总体", "60", "1", "90.25", "2", "80.166667", "3"],
    ]


def test_a_teacher_gets_her_own_pupils_with_the_high_values_marked(classes, form):
    query = {
        "rows": "$subject",
        "columns": "$day",
        "measure": {"op": "max", "field": "mark"},
        "markFrom": 80.5,
    }

    content = download(classes.one.teacher, "export/pivot", formUuid=form, **query)

    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert sheet["A2"].value == "只含导出人有权查看的答卷。"
    assert [cell.value for cell in sheet[5]] == ["班级", "姓名", str(timezone.localdate()), "总体"]
    cells = {row[2].value: row[2].font.bold for row in sheet.iter_rows(min_row=6) if row[0].value == "一班"}
    assert cells == {60: False, 80.5: True}
    assert "二班" not in str(list(sheet.values))


def test_an_anonymous_workbook_hides_small_groups_and_says_so(admin, classes):
    form = admin.publish(field("mark", "number", searchable=True), settings={"anonymous": True})
    for pupil in classes.one.pupils * 2 + classes.two.pupils[:1]:
        pupil.answer(form, mark=77)

    [rows] = sheets(admin, form, "export/pivot", rows="$subjectClass", measure=MEAN).values()

    assert "共 5 份答卷" in rows[1][0]
    assert all(row[1] is None for row in rows[4:])


def test_a_sheet_too_wide_for_excel_is_refused_and_not_logged(admin, form, monkeypatch):
    monkeypatch.setattr(pivot, "MAX_COLUMNS", 3)

    reply = admin.post("admin/data/export/pivot", formUuid=form, rows="$subjectClass", columns="size")

    assert list(faults(reply)) == ["columns"]
    assert not AuditEntry.objects.filter(action="pivot.exported").exists()


def test_across_schools_it_names_them_and_is_logged_in_each(super_admin, admin, other_admin):
    form = super_admin.publish(school=0, audience=["TEACHER"], settings={"oncePer": "school"})
    for who in (admin, other_admin):
        who.answer(form, note="x")
    schools = dict(
        School.objects.filter(id__in=[admin.school_id, other_admin.school_id]).values_list("id", "name")
    )
    filters = [{"field": "$school", "op": "in", "values": list(schools)}]

    [rows] = sheets(super_admin, form, "export/pivot?schId=0", rows="$school", filters=filters).values()

    assert rows[1][0] == f"筛选：学校：{' / '.join(schools.values())}"
    assert rows[-1] == ["合计", 2]
    logged = AuditEntry.objects.filter(action="pivot.exported").values_list("school_id", flat=True)
    assert set(logged) >= schools.keys()
