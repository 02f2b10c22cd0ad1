import io
import re
import resource
import shutil
import subprocess
import sys
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from benchmarks.process import ROOT
from formcenter.errors import Refusal
from spreadsheets.reading import limits
from spreadsheets.reading.tables import find_table
from spreadsheets.reading.worksheets import read_worksheets
from tests.imports.sheets import workbook

ROWS = [["学号", "姓名", "备注"], ["007", "示例𠮷", "甲,乙;丙"], ["008", "示例乙", "两\n行"]]
CSV = '学号,姓名,备注\n007,示例𠮷,"甲,乙;丙"\n008,示例乙,"两\n行"\n'
SHEET = "xl/worksheets/sheet1.xml"


def separated(separator, ending="\n"):
    return ending.join(separator.join(f'"{cell}"' for cell in row) for row in ROWS)


def rewritten(content, change, strings=None):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == SHEET else old.read(name))
        if strings:
            new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{strings}</t></si></sst>")
    return file.getvalue()


def with_cell(reference):
    book = Workbook()
    book.active["A1"] = book.active[reference] = "x"
    book.save(file := io.BytesIO())
    return file.getvalue()


def table_of(content, *is_known, **choices):
    return find_table(read_worksheets(io.BytesIO(content)), *is_known, **choices)


def rows_of(content):
    table = table_of(content)
    return [table.headings, *(line.cells for line in table.lines)]


def refused(content):
    with pytest.raises(Refusal) as raised:
        table_of(content)
    return raised.value


SAVED_AS = {
    "utf-8": CSV.encode(),
    "bom": CSV.encode("utf-8-sig"),
    "gb18030": CSV.encode("gb18030"),
    "utf-16 with tabs": separated("\t", "\r\n").encode("utf-16"),
    "semicolons": separated(";").encode(),
    "bars and old Mac line ends": separated("|", "\r").encode(),
    "a named separator": f"sep=;\n{separated(';')}".encode(),
    "title and blank rows": ("名单,,\n\n" + CSV.replace("008", ",,\n008")).encode(),
    "codes kept as text": CSV.replace("007", '"=""007"""').encode(),
    "xlsx": workbook(ROWS),
    "xlsx sized A1": rewritten(workbook(ROWS), lambda xml: xml.replace(b'ref="A1:C3"', b'ref="A1"')),
    "xlsx with a title": workbook([["名单"], [], *ROWS[:2], [], ROWS[0], ROWS[2]], merged=["A1:C1"]),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_the_same_rows_however_they_were_saved(how):
    assert rows_of(SAVED_AS[how]) == ROWS


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice to write an .xls")
def test_an_xls_has_its_numbers_dates_and_merged_cells(tmp_path):
    rows = [["学号", "生日", "班级"], [20260001, date(2010, 3, 7), "一班"], ["007", None, None]]
    (tmp_path / "a.xlsx").write_bytes(workbook(rows, merged=["C2:C3"]))
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    subprocess.run(["soffice", profile, "--convert-to", "xls", "a.xlsx"], cwd=tmp_path, check=True)

    assert rows_of((tmp_path / "a.xls").read_bytes()) == [*rows[:2], ["007", "", "一班"]]


def test_rows_and_columns_keep_their_places_and_a_merged_cell_fills_its_rows():
    rows = [[], [None, "班级", "姓名"], [None, "一班", "甲"], [None, None, "乙"], [None, None, "丙"]]

    table = table_of(workbook(rows, merged=["B3:B4"]))

    assert (table.header_row, table.headings) == (2, ["", "班级", "姓名"])
    assert [line[:2] for line in table.lines] == [
        (3, ["", "一班", "甲"]),
        (4, ["", "一班", "乙"]),
        (5, ["", "", "丙"]),
    ]


def test_known_headings_pick_the_sheet_and_the_header_unless_they_are_chosen():
    content = workbook([["说明", "请填写"]], 名单=[["学校", "示例中学", "2026"], ["学号", "姓名"], [1, "甲"]])
    is_known = {"学号", "姓名"}.__contains__

    found, chosen = table_of(content, is_known), table_of(content, is_known, title="名单", header_row=1)

    assert (found.title, found.header_row) == ("名单", 2)
    assert chosen.headings == ["学校", "示例中学", "2026"]
    with pytest.raises(Refusal, match="工作表"):
        table_of(content, title="别的")


def test_a_hidden_sheet_is_not_read():
    book = Workbook()
    book.active["A1"] = book.create_sheet("隐藏")["A1"] = "x"
    book["隐藏"].sheet_state = "hidden"
    book.save(file := io.BytesIO())

    assert [each.title for each in read_worksheets(io.BytesIO(file.getvalue()))] == ["Sheet"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("No,Name\n1,Renée Exemple", "cp1252"),
        ("No,Name\n1,O’Example – €5", "cp1252"),
        ("No,Name\n1,Zoë Nuñez-Noël", "utf-8"),
        ("No,Name\n1,示例甲", "utf-16-le"),
        ("学号,姓名\n1,示喆堃", "gbk"),
        ("BMI,Name\n21,Sam Example", "ascii"),
        *(
            ("No,Name\n" + "1,Sam Example\n" * 20_000 + "2,Renée Exemple", each)
            for each in ("utf-8", "cp1252")
        ),
    ],
    ids=lambda part: part[-12:],
)
def test_text_is_read_in_its_encoding(text, encoding):
    assert rows_of(text.encode(encoding)) == [line.split(",") for line in text.split("\n")]


@given(st.lists(st.text("示例甲𠮷é😀 a1,;\"'", min_size=1, max_size=8), min_size=1, max_size=5))
def test_utf_8_without_a_mark_is_never_taken_for_another_encoding(cells):
    text = "a,b\n" + "".join('x,"-{}"\n'.format(cell.replace('"', '""')) for cell in cells)

    assert [row[1] for row in rows_of(text.encode())[1:]] == [f"-{cell}" for cell in cells]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty_sheet"),
        (b" ,\n\n", "empty_sheet"),
        (workbook([]), "empty_sheet"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not_a_sheet"),
        (b"%PDF-1.7\n1 0 obj", "not_a_sheet"),
        (bytes(range(1, 256)) * 4, "not_a_sheet"),
        ("学号,姓名".encode("utf-16")[:-1], "not_a_sheet"),
        (b'{"a": 1, "b": 2}', "not_a_sheet"),
        (b'a,b\n1,"2\n3,4\n', "not_a_sheet"),
        (workbook(ROWS)[:-200], "not_a_sheet"),
        (rewritten(workbook(ROWS), lambda xml: xml[: xml.index(b'<row r="3"') + 20]), "not_a_sheet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not_a_sheet"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "encrypted_sheet"),
        (with_cell("XFD1048576"), "sheet_too_large"),
        (with_cell("CA1048576"), "sheet_too_large"),
        (with_cell("XFD2"), "sheet_too_large"),
        (b"," * 2000 + b"x", "sheet_too_large"),
    ],
    ids=lambda part: part if isinstance(part, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, reason):
    assert refused(content).reason == reason


def test_a_stray_cell_is_named():
    assert "H900000" in refused(with_cell("H900000")).message


@pytest.mark.parametrize("limit", ["MAX_FILE_SIZE", "MAX_UNPACKED_SIZE", "MAX_ROWS", "MAX_CELLS"])
def test_each_limit_holds(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)

    assert refused(workbook(ROWS)).reason == "sheet_too_large"


def test_exactly_the_most_rows_are_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)

    assert rows_of(f"名单\n{CSV}".encode()) == ROWS


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_small_file_that_would_fill_the_memory_is_refused_under_a_cap_of_1_gb():
    def repeated(xml):
        return re.sub(rb"<row.*</row>", b"<row>%b</row>" % (b'<c t="s"><v>0</v></c>' * 100) * 1000, xml)

    script = (
        "import sys, django; django.setup(); from spreadsheets.reading.worksheets import read_worksheets\n"
        "try: read_worksheets(sys.stdin.buffer)\nexcept Exception as error: print(error.reason)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=rewritten(workbook([[1]]), repeated, "x" * 30_000),
        cwd=ROOT,
        env={"DJANGO_SETTINGS_MODULE": "tests.settings"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        capture_output=True,
        check=True,
    )

    assert done.stdout == b"sheet_too_large\n"
