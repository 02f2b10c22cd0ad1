"""A form's own export, imported again."""

import csv
import io
from datetime import timedelta
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from answers.models import Answer
from identity.models import AuditEntry
from identity.models.roles import Module, Role
from imports.importers.answers import AnswerImporter
from imports.importers.base import Row
from tests.answers import wire
from tests.answers.export.downloads import download, exported_csv
from tests.callers import ok
from tests.factories import field, options
from tests.forms_app.every_type import SELF_CONTAINED, every_field
from tests.identity.browsing import enrol, pupil
from tests.imports.sheets import counts, imported, matching, problems, started, uploaded

FIELDS = [
    field("note", label="备注"),
    field("boarder", "switch", label="住校"),
    field("phone", "phone", label="电话", sensitive=True, required=True),
]
VALUES = ["note", "boarder", "phone"]
NOTE, PHONE = 6, 8


@pytest.fixture
def colleague(person):
    return person(Role.SCHOOL_ADMIN, modules=Module)


@pytest.fixture
def answered(admin, person):
    def publish(by=admin, **more):
        form = by.publish(*FIELDS, **more)
        for at, name in enumerate(["示例甲", "示例乙"]):
            pupil = person(Role.STUDENT, name=name)
            pupil.answer(form, note=f" 第{at}份\r\n好", boarder=bool(at), phone=f"1380000000{at}")
        return form

    return publish


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def typed_below(rows):
    cells = {"备注": "新的", "电话": "13900000000"}
    return as_csv([*rows, [cells.get(heading, "") for heading in rows[0]]])


@pytest.mark.parametrize(("file_format", "language"), [("xlsx", "en"), ("csv", "zh-hans")])
@pytest.mark.parametrize("reveal", [False, True])
def test_a_colleague_adds_nothing_even_to_a_full_form(
    admin, colleague, answered, file_format, language, reveal
):
    form = answered(settings={"oncePer": "subject", "maxAnswers": 2})
    admin.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    export = download(admin, formUuid=form, format=file_format, reveal=reveal)

    assert counts(imported(colleague, "answers", export, form)) == {"unchanged": 2}
    assert AuditEntry.objects.filter(action="sensitive.searched", operator=colleague.id).exists() == reveal


def test_an_answer_is_known_by_its_number_after_its_form_came_back_under_another_code(admin, answered):
    form = answered(code="old")
    ok(admin.call("DELETE", f"admin/forms/{form}"))
    admin.publish(code="old")
    ok(admin.post(f"admin/forms/{form}/restore", code="new"))
    rows = exported_csv(admin, form, reveal=True, columns=["$answerNo", *VALUES])

    assert counts(imported(admin, "answers", as_csv(rows), form)) == {"unchanged": 2}


@pytest.mark.parametrize("file_format", ["xlsx", "csv"])
def test_no_value_of_any_type_looks_edited(admin, student, file_format):
    form = admin.publish(*every_field())
    good = [{each.key: value} for each in SELF_CONTAINED for value in each.good]
    for values in (sent := [*good, {"person": [admin.id]}, {"text": "_x0041_\x0b\r\n'=1"}, {"text": " "}]):
        ok(student.submit(form, values))

    export = download(admin, formUuid=form, format=file_format)

    assert counts(imported(admin, "answers", export, form)) == {"unchanged": len(sent)}


def test_answers_of_an_earlier_version_are_known(admin, student):
    form = admin.publish(field("meal", "radio", options=options("a", "b")))
    student.answer(form, meal="a")
    admin.republish(form, field("meal", "radio", options=options("b")), field("more", required=True))

    assert counts(imported(admin, "answers", download(admin, formUuid=form), form)) == {"unchanged": 1}


def test_only_typed_rows_are_added_whatever_became_of_the_others_and_their_ids(admin, answered):
    rows = exported_csv(admin, form := answered())
    ok(admin.post("admin/data/delete", answerId=rows[1][0]))
    rows[1][0], rows[2][0] = rows[1][0].upper(), f" {UUID(rows[2][0])}"
    rows = [[row[0], *row[NOTE:]] for row in rows]

    assert counts(imported(admin, "answers", typed_below(rows), form)) == {"added": 1, "unchanged": 2}
    assert counts(imported(admin, "answers", typed_below(rows), form)) == {"unchanged": 3}


@pytest.mark.parametrize("first", [0, 1, 2])
def test_an_edited_cell_is_a_problem(admin, answered, first):
    rows = exported_csv(admin, form := answered())
    rows[1][NOTE], rows[2][PHONE] = "", "13900000000"

    job = imported(admin, "answers", as_csv(row[first:] for row in rows), form, skipBadRows=True)

    assert counts(job) == {"skipped": 2}
    assert [(each["row"], each["heading"]) for each in job["problems"]] == [(2, "备注"), (3, "电话")]
    assert "更正答卷" in job["problems"][0]["msg"]


def test_a_cell_that_another_program_only_respelt_is_no_edit(admin, student):
    student.answer(form := admin.publish(), note="Ren\u00e9e")
    header, (answer_id, *_rest) = exported_csv(admin, form, columns=["$answerId", "note", "$subjectId"])

    respelt = as_csv([header, [answer_id, "Rene\u0301e ", f"{student.id}.0"]])

    assert counts(imported(admin, "answers", respelt, form)) == {"unchanged": 1}


def test_a_copied_row_without_its_id_is_new(admin, answered):
    rows = exported_csv(admin, form := answered(), reveal=True)
    rows.append(["", *rows[1][1:NOTE], "另一份", *rows[1][NOTE + 1 :]])

    assert counts(imported(admin, "answers", as_csv(rows), form)) == {"added": 1, "unchanged": 2}


def test_answers_out_of_scope_are_known_by_id_and_never_compared(admin, teacher, answered):
    rows = exported_csv(admin, form := answered())
    rows[1][NOTE] = "猜的"

    assert counts(imported(teacher, "answers", as_csv(rows), form)) == {"unchanged": 2}


@pytest.mark.parametrize("column", ["$answerNo", "$submitTime"])
def test_a_guess_at_an_answer_out_of_scope_gets_the_same_reply_as_a_miss(admin, teacher, answered, column):
    form = answered()
    rows = exported_csv(admin, form, columns=[column, *VALUES], reveal=True)
    rows.append([rows[1][0].replace("-00001", "-00009"), "猜的", *rows[1][2:]])

    found = problems(imported(teacher, "answers", as_csv(rows), form))

    assert list(found) == ["2", "3", "4"]
    assert found["2"] == found["4"]
    assert "答卷ID" in found["2"]


def test_the_id_column_may_be_unmatched_by_hand(admin, answered):
    job = uploaded(admin, "answers", download(admin, formUuid=(form := answered())), form)
    ok(admin.post(f"admin/imports/{job['id']}/match", columns=[None, *matching(job)[1:]]))

    assert counts(started(admin, job)) == {"unchanged": 2}


@pytest.mark.parametrize("columns", [["$answerNo"], ["$submitTime"], ["$subject", "$submitTime"]])
def test_without_ids_the_number_or_the_time_tells(admin, colleague, answered, columns):
    rows = exported_csv(admin, form := answered(), columns=[*columns, *VALUES])
    ok(admin.post("admin/data/delete", answerId=admin.rows(form)[0]["answerId"]))

    assert counts(imported(colleague, "answers", typed_below(rows), form)) == {"added": 1, "unchanged": 2}


def test_a_time_that_lost_its_seconds_still_tells(admin, answered):
    rows = exported_csv(admin, form := answered(), columns=["$submitTime", *VALUES])
    rows[1:] = ([time[:-3].replace("-", "/"), *rest] for time, *rest in rows[1:])

    assert counts(imported(admin, "answers", as_csv(rows), form)) == {"unchanged": 2}


@pytest.mark.parametrize("seconds", [True, False])
def test_a_row_about_someone_else_is_new_at_the_same_time(admin, student, seconds):
    enrol(admin, pupil("002"))
    student.answer(form := admin.publish(), note="到校")
    _header, [time] = exported_csv(admin, form, columns=["$submitTime"])
    sheet = f"学号,提交时间,note\n002,{time if seconds else time[:-3]},到校\n"

    assert counts(imported(admin, "answers", sheet, form)) == {"added": 1}


def test_an_equal_row_of_another_second_is_new(admin, student):
    student.answer(form := admin.publish(), note="到校")
    _header, [time] = exported_csv(admin, form, columns=["$submitTime"])
    sheet = f"提交时间,note\n{time[:-2]}{int(time[-2:]) % 59 + 1:02},到校\n"

    assert counts(imported(admin, "answers", sheet, form)) == {"added": 1}


def test_a_column_of_classes_does_not_hide_an_export(admin, answered):
    header, *rows = exported_csv(admin, form := answered(), columns=["$subjectClass", *VALUES], reveal=True)
    sheet = as_csv([header, *(["一班", *row[1:]] for row in rows)])

    assert counts(imported(admin, "answers", sheet, form, skipBadRows=True)) == {"skipped": 2}


@pytest.mark.parametrize("columns", [[], ["$subject"], ["$subjectId"]])
def test_equal_values_alone_are_a_problem_that_names_the_missing_column(admin, answered, columns):
    rows = exported_csv(admin, form := answered(), columns=[*columns, *VALUES], reveal=True)

    job = imported(admin, "answers", typed_below(rows), form, skipBadRows=True)

    assert counts(job) == {"added": 1, "skipped": 2}
    assert all("缺少“答卷ID”列" in message for message in problems(job).values())


def test_a_daily_form_takes_yesterdays_values_again(admin, answered):
    form = answered(settings={"oncePer": "day"})
    rows = exported_csv(admin, form, columns=["$subject", *VALUES], reveal=True)
    Answer.objects.update(submitted_on=timezone.localdate() - timedelta(1))

    assert counts(imported(admin, "answers", as_csv(rows), form)) == {"added": 2}


@pytest.mark.parametrize("column", ["$answerId", "$answerNo"])
def test_the_export_of_another_form_or_school_imports(admin, other_admin, super_admin, answered, column):
    form = answered(super_admin, school=0)
    export = download(admin, formUuid=form, columns=[column, *VALUES], reveal=True)

    assert counts(imported(admin, "answers", export, answered())) == {"added": 2}
    assert counts(imported(other_admin, "answers", export, form)) == {"added": 2}


@pytest.mark.parametrize("column", ["$answerId", "$answerNo", "$submitTime"])
def test_the_queries_do_not_grow_with_the_rows(admin, column):
    def queries(count):
        form = admin.publish()
        imported(admin, "answers", "note\n" + "".join(f"n{at}\n" for at in range(count)), form)
        cells = exported_csv(admin, form, columns=[column, "note"])[1:]
        rows = [Row(at, dict(zip([column, "note"], row, strict=True))) for at, row in enumerate(cells)]
        importer = AnswerImporter(admin.viewer, form)
        with CaptureQueriesContext(connection) as made:
            checked = importer.check(rows, [column, "note"])
        assert (checked.items, checked.problems) == ([], [])
        return len(made)

    assert queries(2) == queries(60)


@pytest.mark.parametrize(
    "rule", [{"showIf": {"formula": 'TODAY() < "2026-09-02"'}}, {"check": {"formula": "{day} >= TODAY()"}}]
)
def test_a_sheet_is_known_on_a_day_when_the_form_would_hide_or_refuse_its_values(admin, rule):
    left = field("left", "computed", formula="DAYS({day}, TODAY())")
    form = admin.publish(field("day", "date", **rule), field("count", "number"), left)
    sheet = "提交时间,day,count\n2026-08-30 09:00,2026-09-02,1\n"

    with wire.at("2026-09-01T10:00"):
        assert counts(imported(admin, "answers", sheet, form)) == {"added": 1}
    with wire.at("2026-09-03T10:00"):
        assert counts(imported(admin, "answers", sheet, form)) == {"unchanged": 1}
        assert "C2" in problems(imported(admin, "answers", sheet.replace(",1\n", f",{10**20}\n"), form))

    assert [row["values"] for row in admin.rows(form)] == [{"day": "2026-09-02", "count": 1, "left": 1}]
