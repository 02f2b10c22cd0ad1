import io
import random
import zipfile
from urllib.parse import unquote

import openpyxl
import pytest
from django.core.files.storage import default_storage

from answers.selectors.bulk import batches
from formcenter.backends.outages import Outage
from identity.models.roles import Role
from tests.answers.export.downloads import zipped
from tests.callers import faults, ok, refusal
from tests.factories import field

BOOK = "示例表单.xlsx"
BY_CLASS = {"folderBy": ["class"], "nameBy": ["name"]}


@pytest.fixture
def form(admin):
    return admin.publish(
        field("name", searchable=True),
        field("class"),
        field("photo", "upload", label="证件照"),
        field("prizes", "upload", label="证书"),
        code="join",
    )


def links(files):
    sheet = openpyxl.load_workbook(io.BytesIO(files[BOOK])).active
    return [(cell.value, unquote(cell.hyperlink.target)) for row in sheet for cell in row if cell.hyperlink]


def test_files_are_named_by_the_chosen_fields_and_the_cells_link_to_them(admin, person, form, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SIZE", 2)
    for number, class_name in enumerate(["一班", "一班", None]):
        pupil = person(Role.STUDENT)
        pupil.answer(
            form, name="张三", photo=[pupil.upload("照片.jpg", b"%d" % number)], **{"class": class_name}
        )
    pupil.answer(form, name="李四", prizes=[pupil.upload("奖.pdf", content) for content in (b"a", b"b")])

    files = zipped(admin, form, **BY_CLASS)

    assert links(files) == [
        ("照片.jpg", "一班/张三-证件照.jpg"),
        ("照片.jpg", "一班/张三-证件照 (2).jpg"),
        ("照片.jpg", "未填写/张三-证件照.jpg"),
        ("奖.pdf、奖.pdf", "未填写/李四-证书"),
    ]
    del files[BOOK]
    assert files == {
        "一班/张三-证件照.jpg": b"0",
        "一班/张三-证件照 (2).jpg": b"1",
        "未填写/张三-证件照.jpg": b"2",
        "未填写/李四-证书/奖.pdf": b"a",
        "未填写/李四-证书/奖 (2).pdf": b"b",
    }


@pytest.mark.parametrize("text", ["../../x", "..", "/etc", "C:\\x", "NUL", "长" * 300, BOOK, "a\nb #1%"])
def test_whatever_people_typed_every_file_unpacks_inside_the_folder(admin, student, form, text, tmp_path):
    prizes = [student.upload(name, name.encode()) for name in ("../../x", "长" * 300 + ".pdf", "a\\..\\b")]
    student.answer(form, name=text, prizes=prizes, **{"class": text})

    files = zipped(admin, form, **BY_CLASS)

    assert len(files) == 4
    for path, content in files.items():
        assert (tmp_path / path).resolve().is_relative_to(tmp_path)
        assert not set(path) & set('\\:*?"<>|\n')
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    assert len(list((tmp_path / links(files)[0][1]).iterdir())) == 3


def test_it_holds_only_the_files_in_scope_that_match_and_were_chosen(admin, teacher, student, form):
    def answer(who, name):
        return who.answer(
            form, name=name, photo=[who.upload("p", name.encode())], prizes=[who.upload("q", b"q")]
        )

    answer(teacher, "王一"), answer(teacher, "李二"), answer(student, "王三")
    ok(admin.post("admin/data/delete", answerId=answer(teacher, "王四")))

    files = zipped(
        teacher, form, filters=[{"field": "name", "op": "prefix", "value": "王"}], columns=["photo"]
    )

    del files[BOOK]
    [(path, content)] = files.items()
    assert (path[:5], path[13:], content.decode()) == ("join-", "-00001-证件照", "王一")


def test_a_file_that_the_storage_has_lost_is_listed_and_the_others_still_come(admin, student, form):
    lost, kept = student.upload("a.jpg", b"a"), student.upload("b.pdf", b"b")
    student.answer(form, name="张三", photo=[lost], prizes=[kept])
    default_storage.delete(lost["key"])

    files = zipped(admin, form, nameBy=["name"])

    assert files.keys() == {BOOK, "张三-证书.pdf", "缺失的文件.txt"}
    assert files["缺失的文件.txt"].decode("utf-8-sig") == "张三-证件照.jpg"


def test_a_zip_that_fails_midway_does_not_open(admin, student, form):
    good, unreadable = student.upload("a", b"a"), student.upload("b", b"b")
    student.answer(form, photo=[good], prizes=[unreadable])
    default_storage.delete(unreadable["key"])
    default_storage.save(f"{unreadable['key']}/in-its-place", io.BytesIO())

    sent = io.BytesIO()
    with pytest.raises(Outage):
        sent.writelines(admin.post("admin/data/export/attachments", formUuid=form))

    assert sent.tell()
    assert not zipfile.is_zipfile(sent)


def test_a_large_file_is_never_held_whole_and_may_need_zip64(admin, student, form, monkeypatch, tmp_path):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1_000_000)
    content = random.Random(1).randbytes(20_000_000)
    student.answer(form, name="张三", photo=[student.upload("a.mp4", content)])
    reply = admin.post("admin/data/export/attachments", formUuid=form, nameBy=["name"])

    with (tmp_path / "all.zip").open("wb") as file:
        largest = max(map(file.write, reply))

    assert largest < 1_000_000
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("张三-证件照.mp4") == content


def test_unknown_naming_columns_and_an_export_without_file_columns_are_refused(admin, form):
    def export(**more):
        return admin.post("admin/data/export/attachments", formUuid=form, **more)

    assert list(faults(export(folderBy=["x"], nameBy=["name", "y"]))) == ["folderBy[0]", "nameBy[1]"]
    assert refusal(export(columns=["name"])) == (400, 2, "no_files")
