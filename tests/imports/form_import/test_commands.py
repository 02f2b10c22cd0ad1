import io

import pytest
from django.core.management import CommandError, call_command

from forms_app.models import Dictionary, Form
from tests.callers import ok
from tests.factories import field, options
from tests.imports.form_import.files import ask, rows_of, workbook


def run(command, caller, *arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(command, *map(str, arguments), "--as", str(caller.id), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.fixture
def xlsform(tmp_path):
    file = tmp_path / "trip.xlsx"
    file.write_bytes(workbook(survey=rows_of([ask("integer", "age"), ask("geopoint", "where")])))
    return file


def test_a_dry_run_shows_the_fields_and_remarks_and_keeps_nothing(admin, xlsform):
    out, err = run("import_form", admin, xlsform, "--dry-run")

    assert out == "age\tnumber\tAge\nNothing was written.\n"
    assert err == "survey type 3\tLeft out: no field type is like “geopoint”.\n"
    assert not Form.objects.exists()


def test_a_draft_is_made_and_a_dry_run_then_finds_its_code_taken(admin, xlsform):
    out, _err = run("import_form", admin, xlsform, "--code", "trip")

    assert Form.objects.get(code="trip", name="trip", school_id=admin.school_id).uuid.hex in out
    with pytest.raises(CommandError, match="already in use"):
        run("import_form", admin, xlsform, "--code", "trip", "--dry-run")


def test_it_needs_the_persons_right_and_a_file(admin, teacher, xlsform):
    with pytest.raises(CommandError):
        run("import_form", teacher, xlsform)
    with pytest.raises(CommandError, match="No such file"):
        run("import_form", admin, xlsform.with_name("missing.json"))
    assert not Form.objects.exists()


def test_a_definition_moves_to_another_school_with_its_dictionary(admin, other_admin, tmp_path):
    ok(admin.post("admin/dicts", code="clubs", name="社团", items=options("a", "b")))
    form, file = admin.publish(field("club", "select", options="dict:clubs")), tmp_path / "form.json"
    file.write_text(run("export_form", admin, "--form", form)[0], encoding="utf-8-sig")

    run("import_form", other_admin, file, "--dry-run")
    assert Dictionary.objects.count() == 1
    run("import_form", other_admin, file)

    moved = Form.objects.get(school_id=other_admin.school_id).uuid.hex
    assert ok(other_admin.get(f"admin/forms/{moved}/definition")) == ok(
        admin.get(f"admin/forms/{form}/definition")
    )
    with pytest.raises(CommandError):
        run("export_form", other_admin, "--form", form)
