"""Lists as schools keep them."""

import io

import pytest
from openpyxl import Workbook, load_workbook

from tests.callers import ok
from tests.factories import field
from tests.imports.importers.people.school import guardians, numbered, places, state
from tests.imports.sheets import changes, checked, counts, imported, problems, started, uploaded, workbook

HEADER, ROW = "学号,姓名,班级\n", "20260001,示例甲,一(1)班\n"
ONE = {"20260001": ("示例甲", "一(1)班")}
TWO = ONE | {"20260002": ("示例乙", "一(2)班")}
PARENTS = {"13800000001": "示例父", "13900000001": "示例母"}
FAMILY = "示例父,13800000001,示例母,13900000001"


def cells(text):
    return [[cell or None for cell in line.split(",")] for line in text.splitlines()]


def book(sheets):
    made = Workbook()
    made.remove(made.active)
    for title, text in sheets.items():
        page = made.create_sheet(title)
        for row in cells(text):
            page.append(row)
    made.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("saved_as", ["merged", "csv"])
@pytest.mark.parametrize(
    ("header", "merged", "rest"),
    [
        ("学号,姓名,班级,视力,\n,,,左,右", "A1:A2 B1:B2 C1:C2 D1:E1", "5.0,4.9"),
        ("学号,姓名,班级,视力,,身高\n,,,左,右,cm", "A1:A2 B1:B2 C1:C2 D1:E1", "5.0,4.9,120"),
        ("学号,姓名,班级,父亲,,母亲,\n,,,姓名,电话,姓名,电话", "A1:A2 B1:B2 C1:C2 D1:E1 F1:G1", FAMILY),
        ("学生信息,,,父亲信息,,母亲信息,\n学号,姓名,班级,姓名,电话,姓名,电话", "A1:C1 D1:E1 F1:G1", FAMILY),
        ("基本情况,,,父亲,,母亲,\n学号,姓名,班级,姓名,手机,姓名,手机", "A1:C1 D1:E1 F1:G1", FAMILY),
        (",,,父亲,,母亲,\n学号,姓名,班级,姓名,电话,姓名,电话", "D1:E1 F1:G1", FAMILY),
        (
            "名册\n学号,姓名,班级,家长1,,家长2,\n,,,姓名,电话,姓名,电话",
            "A2:A3 B2:B3 C2:C3 D2:E2 F2:G2",
            FAMILY,
        ),
        ("学号,姓名,班级,家庭成员,,,\n,,,父亲姓名,父亲电话,母亲姓名,母亲电话", "A1:A2 D1:G1", FAMILY),
        ("学号,姓名,新班级,,原班级,\n,,班级,座位,班级,座位", "A1:A2 B1:B2 C1:D1 E1:F1", "1,二班,2"),
        ("学号,学生,班级,紧急联系人,\n,,,姓名,电话", "A1:A2 B1:B2 C1:C2 D1:E1", "示例邻,1"),
        (
            "学号,姓名,班级,视力,,,\n,,,裸眼,,矫正,\n,,,左,右,左,右",
            "A1:A3 B1:B3 C1:C3 D1:G1 D2:E2",
            "1,1,1,1",
        ),
    ],
)
def test_a_header_of_several_rows(admin, school, header, merged, rest, saved_as):
    text = f"{header}\n{ROW.strip()},{rest}\n"

    job = imported(admin, "people", text if saved_as == "csv" else workbook(cells(text), merged.split()))

    assert (counts(job), places(school)) == ({"added": 1}, ONE)
    assert guardians(school, "20260001") == (PARENTS if rest == FAMILY else {})
    assert len(numbered(school)) == (3 if rest == FAMILY else 1)


def test_answers_under_a_two_row_header_and_above_a_total(admin):
    labels = {"item": "项目", "left": "视力（左）", "maths": "数学"}
    form = admin.publish(*(field(key, label=label) for key, label in labels.items()))

    imported(
        admin, "answers", "项目,视力,,成绩,\n,左,右,语文,数学\n甲,5,4,1,2\n合计,,,1,2\n制表人：示例师\n", form
    )

    assert [row["values"] for row in admin.rows(form)] == [{"item": "甲", "left": "5", "maths": "2"}]


@pytest.mark.parametrize(
    "closing",
    [
        "合计,1人\n制表人：示例师,2026.9.1",
        "合　计：,1",
        "共1人",
        ",共计 1 人",
        "本班共有学生1人，其中男生1人",
        "男生1人,女生0人",
        "总人数,1",
        "一(1)班小计,1",
        "班主任签字：,示例师",
        "班主任：,示例师,日期：",
        "填表人：示例师,审核人：示例校",
        "合计,1\n审核人,示例师",
        "班主任,示例师",
        "备注,转学生另附",
        "注：,请核对\n1.学号不可改\n2026年9月1日",
        "Total,1\nPrepared by: A Teacher,1 Sep 2026",
    ],
)
def test_closing_rows_are_left_out_and_named(admin, school, closing):
    job = imported(admin, "people", HEADER + ROW + closing)

    assert (counts(job), list(numbered(school))) == ({"added": 1}, ["20260001"])
    assert len(changes(job)["closingRows"]) == len(closing.splitlines())


@pytest.mark.parametrize(
    "last", ["男,20", "示例小学,2026.9.1", "年级组长,示例师", "例：20260000,示例乙", "ID,Name,Class"]
)
def test_any_other_row_that_is_nobody_makes_no_account(admin, last):
    job = imported(admin, "people", HEADER + ROW + last)

    assert (job["badRows"], "不是" in job["problems"][0]["msg"]) == (1, True)


def test_a_name_that_ends_like_a_total_is_a_name(admin):
    assert counts(imported(admin, "people", HEADER + "1,王小计,一(1)班\n")) == {"added": 1}


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("很好,5\n时间：太短了,3\n希望多办,\n不错,", 4),
        ("很好,5\n审核：通过,4\n注意：楼梯太滑,3", 3),
        ("请假\n家长签字\n盖章", 3),
        ("Partial\nTotal", 2),
        ("甲,80\n乙,90\nAverage,85", 2),
        ("甲,80\n乙,90\n注：满分100", 2),
    ],
)
def test_an_answer_is_a_closing_row_only_if_it_is_unlike_the_others(admin, rows, kept):
    form = admin.publish(field("note"), field("mark"))

    assert counts(imported(admin, "answers", f"note,mark\n{rows}", form)) == {"added": kept}


def test_an_answer_that_only_looks_like_a_closing_row_is_kept_or_can_be(admin):
    form = admin.publish(field("note"))

    assert counts(imported(admin, "answers", "note\n备注：甲\n乙\n备注：丙\n", form)) == {"added": 3}
    assert counts(imported(admin, "answers", "note\n丁\n合计\n", form, closingRows=True)) == {"added": 2}


def test_hidden_rows_are_named_and_come_in_only_if_chosen(admin, school):
    made = load_workbook(io.BytesIO(workbook(cells(f"{HEADER}{ROW}20260002,示例乙,一(2)班"))))
    made.active.row_dimensions[3].hidden = True
    made.save(file := io.BytesIO())

    job = imported(admin, "people", file.getvalue())
    assert (places(school), changes(job)["hiddenRows"]) == (ONE, {"第 3 行": "20260002 | 示例乙 | 一(2)班"})

    imported(admin, "people", file.getvalue(), hiddenRows=True)
    assert places(school) == TWO
    imported(admin, "people", HEADER + "20260002,示例乙,一(1)班")
    assert "left" not in changes(imported(admin, "people", file.getvalue()))


FIRST, SECOND = "学号,姓名\n20260001,示例甲", "学号,姓名\n20260002,示例乙"


@pytest.mark.parametrize(
    "sheets",
    [
        {"一(1)班": FIRST, "一(2)班": SECOND},
        {
            "说明": "请核对",
            "一（1）班名单": FIRST + "\n合计,1人",
            "一(2)班": "名册\n姓名,性别,学号\n示例乙,女,20260002",
        },
        {"Sheet1": "示例小学一(1)班学生名单\n" + FIRST, "Sheet2": "班级：一(2)班,班主任：示例师\n" + SECOND},
        {"一(1)班": "一(1)班名单\n" + FIRST, "一(2)班": "一(1)班名单\n" + SECOND},
        {"名单": f"一(1)班\n{FIRST}\n一(2)班\n{SECOND}"},
        {"名单": f"一(1)班\n{FIRST}\n班级,一(2)班\n{SECOND}"},
        {"名单": f"一(1)班\n{FIRST}\n一(2)班学生名单,共1人\n{SECOND}"},
        {"一(1)班": f"{HEADER}20260001,示例甲,", "一(2)班": f"{HEADER}20260002,示例乙,"},
        {"一(1)班": HEADER + ROW, "一(3)班": HEADER + "20260002,示例乙,一(2)班"},
    ],
)
def test_a_sheet_for_each_class(admin, school, sheets):
    job = imported(admin, "people", book(sheets))

    assert (counts(job), places(school)) == ({"added": 2}, TWO)


@pytest.mark.parametrize(
    "titles",
    [
        ("一年级1班", "十一年级1班"),
        ("东校区一(1)班", "西校区一(1)班"),
        ("高2026级1班", "初2026级1班"),
        ("火箭班", "实验班"),
        ("1-1", "1-2"),
        ("2601", "2602"),
        ("Grade 7 Class 1", "Grade 7 Class 2"),
    ],
)
def test_a_sheets_whole_title_is_its_class(admin, school, titles):
    imported(admin, "people", book(dict(zip(titles, (FIRST, SECOND), strict=True))))

    assert tuple(class_name for _number, (_name, class_name) in sorted(places(school).items())) == titles


def test_two_sheets_with_one_copied_caption_are_refused(admin):
    job = imported(admin, "people", book({"甲": f"一(1)班名单\n{FIRST}", "乙": f"一(1)班名单\n{SECOND}"}))

    assert "“甲”和“乙”" in job["failure"]


def test_a_pupils_row_that_mentions_a_class_is_no_caption(admin, school):
    imported(admin, "people", book({"一(1)班": "姓名,学号,备注\n王小班,1,\n示例乙,2,班级：一(2)班 转入"}))

    assert places(school) == {"1": ("王小班", "一(1)班"), "2": ("示例乙", "一(1)班")}


def test_a_lone_sheet_named_for_a_club_moves_nobody(admin, school, ids):
    job = imported(admin, "people", book({"暑托班": "暑托班报名表\n学号,姓名\nS0001,示例甲"}))

    assert counts(job) == {"unchanged": 1}


def test_a_sheet_for_each_grade_keeps_their_first_classes_apart(admin, school):
    imported(admin, "people", book({"高一": HEADER + "1,示例甲,1班", "高二": HEADER + "2,示例乙,1班"}))

    assert places(school) == {"1": ("示例甲", "高一(1)班"), "2": ("示例乙", "高二(1)班")}


def test_other_sheets_are_named_and_read_only_if_chosen(admin, school):
    job = uploaded(admin, "people", book({"今年": HEADER + ROW, "补充": HEADER + "20260002,示例乙,一(2)班"}))
    assert (changes(checked(admin, job))["otherSheets"], job["rows"]) == ({"补充": ""}, 1)

    ok(admin.post(f"admin/imports/{job['id']}/match", moreSheets=["补充"]))

    assert (counts(started(admin, job)), places(school)) == ({"added": 2}, TWO)


def test_a_teacher_on_the_sheet_of_a_class_keeps_their_classes(admin, school, ids):
    imported(admin, "people", book({"一(1)班": "学号,姓名\nT1,示例师\nS0003,示例丙"}))

    assert (len(state(school, "T1").classes), places(school)["S0003"]) == (2, ("示例丙", "一(1)班"))


def test_problems_name_their_sheet_and_the_marked_copy_imports_whole(admin, school):
    sheets = {"Sheet1": "一(1)班名单\n" + FIRST, "Sheet2": "一(2)班名单\n学号,姓名\n20260002,\n合计,1"}
    job = imported(admin, "people", book(sheets))
    assert [(each["sheet"], each["row"], each["column"]) for each in job["problems"]] == [("Sheet2", 3, "B")]
    marked = load_workbook(io.BytesIO(admin.get(f"admin/imports/{job['id']}/marked").getvalue()))
    marked.worksheets[1]["B2"] = "示例乙"
    marked.save(file := io.BytesIO())

    assert (counts(imported(admin, "people", file.getvalue())), places(school)) == ({"added": 2}, TWO)


@pytest.mark.parametrize(
    "headings",
    [
        "父亲姓名,父亲电话,母亲姓名,母亲电话",
        "爸爸,爸爸手机号,妈妈,妈妈手机号码",
        "父亲,联系电话,母亲,联系电话",
        "监护人1姓名,监护人1联系电话,监护人2姓名,监护人2联系电话",
        "家长姓名1,家长电话1,家长姓名2,家长电话2",
        "Father's Name,Father's Phone,MOTHER NAME,Mother mobile",
    ],
)
def test_columns_for_father_and_mother(admin, school, headings):
    imported(admin, "people", f"学号,姓名,{headings}\n1,示例甲,{FAMILY}\n")

    assert guardians(school, "1") == PARENTS


def test_a_phone_column_belongs_to_the_last_guardian_before_it(admin, school):
    imported(admin, "people", "学号,姓名,家长姓名,关系,联系电话\n1,示例甲,示例父,父子,138.0000.0001\n")

    assert guardians(school, "1") == {"13800000001": "示例父"}


def test_a_parent_without_a_number_of_their_own_is_named_and_not_added(admin, school):
    rows = "1,示例甲,甲父,13800000001,甲母,13800000001\n2,示例乙,已故,已故,,13900000002\n"
    rows += "3,示例丙,已故,已故,丙母,\n"

    job = imported(admin, "people", f"学号,姓名,父亲姓名,父亲电话,母亲姓名,母亲电话\n{rows}")

    assert (counts(job), numbered(school).keys()) == ({"added": 3}, {"1", "2", "3", "13800000001"})
    assert changes(job)["passedOver"].keys() == {"甲母 (13800000001)", "已故 (已故)", "(13900000002)", "丙母"}


@pytest.mark.parametrize(
    "phones",
    [
        "138 0000 0001、139-0000-0001",
        "+86 138 0000 0001;(+86)139－0000－0001",
        "13800000001 13900000001",
        "138 0000 0001 / 139 0000 0001",
        "138\u00a00000\u00a00001、0086 13900000001",
    ],
)
def test_phone_numbers_with_spaces_or_hyphens(admin, school, phones):
    imported(admin, "people", f"学号,姓名,家长姓名,家长电话\n1,示例甲,示例父、示例母,{phones}\n")

    assert guardians(school, "1") == PARENTS


@pytest.mark.parametrize("name", ["示\u3000甲", "示 甲", "示  甲", "示\u00a0甲"])
def test_a_padded_name_is_found(admin, name):
    imported(admin, "people", f"学号,姓名\n1,{name}\n")

    assert [each["name"] for each in ok(admin.get("people", keyword="示甲"))["items"]] == ["示甲"]


def test_one_class_under_several_spellings(admin, school, monkeypatch):
    monkeypatch.setattr("imports.importers.people.importer.PeopleImporter.chunk_size", 1)
    sheet = "学号,姓名,班级,家长姓名,家长电话\n1,示例甲,一（1）班,示例父,P1\n2,示例乙,一年级1班,,\n"

    job = imported(admin, "people", sheet)
    imported(admin, "people", HEADER + "3,示例丙,一年一班\n")

    assert {class_name for _name, class_name in places(school).values()} == {"一(1)班"}
    assert (school.classes.count(), changes(job)["spellings"]) == (1, {"一年级1班": "按“一(1)班”导入"})


def test_a_spelling_that_fits_two_classes_of_the_school_names_both(admin, school):
    for name in ("一(1)班", "一年级1班"):
        school.classes.create(name=name)

    job = imported(admin, "people", HEADER + "1,示例甲,一年级1班\n2,示例乙,一1班\n")

    assert list(problems(job)) == ["C3"]
    assert "一(1)班, 一年级1班" in problems(job)["C3"]
