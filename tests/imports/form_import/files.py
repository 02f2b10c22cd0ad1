"""Sheets to make forms from, and the calls that take them."""

import io
from dataclasses import replace

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from forms_app.schema.drafts import checked_groups
from imports.form_import.table import propose_from_table
from imports.form_import.xlsform.sheets import xlsform_sheets
from imports.form_import.xlsform.workbook import propose_from_xlsform
from spreadsheets.reading.cells import is_blank
from spreadsheets.reading.tables import find_table
from spreadsheets.reading.worksheets import Line, Worksheet

YES_NO = [{"list_name": "yn", "name": name, "label": name.title()} for name in ("yes", "no")]


def rows_of(records):
    header = list(dict.fromkeys(column for record in records for column in record))
    return [header, *([record.get(column, "") for column in header] for record in records)]


def ask(kind, name="", **columns):
    return {"type": kind, "name": name, "label": name.title()} | columns


def choices(list_name, *names, **columns):
    return [{"list_name": list_name, "name": name, "label": str(name).title()} | columns for name in names]


def xlsform(*survey, language="", **sheets):
    """What the rows make. It is always a form that could be saved."""
    worksheets = [
        Worksheet(title, [Line(*each) for each in enumerate(rows_of(records), 1)])
        for title, records in ({"survey": survey, "choices": YES_NO} | sheets).items()
        if records
    ]
    proposal = propose_from_xlsform(xlsform_sheets(worksheets), language)
    checked_groups(0, proposal.groups)
    if "choices" in sheets:
        return proposal
    # A survey need not use the list that it gets by default.
    return replace(proposal, remarks=[each for each in proposal.remarks if "list “yn”" not in each.message])


def table(columns, **types):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    worksheet = Worksheet(
        "", [Line(at, row) for at, row in enumerate(rows, 1) if not all(map(is_blank, row))]
    )
    return propose_from_table(find_table([worksheet], header_row=1), types)


def fields(proposal):
    return {field["key"]: field for group in proposal.groups for field in group["fields"]}


def places(proposal):
    return {(each.sheet, row, each.column) for each in proposal.remarks for row in each.rows or [None]}


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def send(caller, path, content, file_name="报名.xlsx", **more):
    return caller.client.post(
        f"/api/form/admin/{path}", {"file": SimpleUploadedFile(file_name, content)} | more
    )
