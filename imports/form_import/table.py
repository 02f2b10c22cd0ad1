"""A form from a table: a field for each column."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from openpyxl.utils import get_column_letter

from answers.selectors.headings import OPTIONAL_COLUMNS, MetaColumn, meta_headings
from formcenter.errors import InvalidInput, Problem, refuse_any
from forms_app.schema.drafts import refuse_oversized
from imports.form_import.column import TYPES, Column
from imports.form_import.keys import Keys
from imports.form_import.proposal import LABEL_LENGTH, Proposal, ProposedColumn, Remarks, shortened
from spreadsheets.reading.cells import excerpt, folded
from spreadsheets.reading.closing_rows import closing_rows
from spreadsheets.reading.tables import Table

SAMPLES = 3
MARKED_REQUIRED = re.compile(r"^[*＊]|[*＊]$|[(（](必填|required)[)）]$", re.IGNORECASE)
AMBIGUOUS_COLUMNS = {
    MetaColumn.STATUS,
    MetaColumn.VERSION,
    MetaColumn.SUBMITTER,
    MetaColumn.REMARK,
    *OPTIONAL_COLUMNS,
}
"""Outside an export, a column of such a name is the school's own."""
SENSITIVE = ("idcard", "phone")
SEARCHABLE = ("radio", "select", "multiselect", "switch", "rating", "number", "date")


def propose_from_table(table: Table, types: Mapping[str, str | None]) -> Proposal:
    """`types` overrules the proposal, by column letter; None leaves a column out."""
    remarks, closing = Remarks(), closing_rows(table.lines)
    for number in closing:
        remarks.add(_("Left out: the row is a total or a signature."), table.title, number)
    table = replace(table, lines=[line for line in table.lines if line.number not in closing])
    width = max([len(table.headings), *(len(line.cells) for line in table.lines)])
    headings = {get_column_letter(at + 1): "".join(table.headings[at : at + 1]) for at in range(width)}
    refuse_any(
        Problem(f"types.{each}", _("The sheet has no such column.")) for each in types.keys() - headings
    )
    refuse_oversized(sum(bool(types.get(letter, heading)) for letter, heading in headings.items()), 0)
    keys, built_in = Keys(), _built_in_headings(table)
    fields, proposed = [], []
    for at, (letter, heading) in enumerate(headings.items()):
        column = Column(heading, ((line.number, line.cell(at)) for line in table.lines))
        if not heading and not column.filled:
            continue
        type_name = types.get(letter)
        if letter in types:
            _refuse_unfit(column, letter, type_name)
        elif not heading:
            remarks.add(_("Left out: the column has no heading."), table.title, column=letter)
        elif folded(heading) in built_in:
            remarks.add(_("Left out: every answer has this without a field."), table.title, column=letter)
        else:
            type_name = column.likeliest()
            if warning := _type_warning(column, type_name):
                remarks.add(warning[1], table.title, warning[0], letter)
        if type_name:
            fields.append(field_for(column, type_name, letter, keys, column.filled == len(table.lines)))
        samples = [excerpt(text)["cell"] for text in column.texts[:SAMPLES]]
        fits = [each for each in TYPES if each == type_name or not column.first_problem(each)]
        proposed.append(
            ProposedColumn(letter=letter, heading=heading, samples=samples, type=type_name, fits=fits)
        )
    groups = [{"key": "main", "fields": fields}] if fields else []
    return Proposal(
        groups=groups, remarks=list(remarks), columns=proposed, sheet=table.title, header_row=table.header_row
    )


def _built_in_headings(table: Table) -> set[str]:
    metas = meta_headings()
    is_export = any(metas.get(folded(heading)) is MetaColumn.ANSWER_ID for heading in table.headings)
    return {heading for heading, meta in metas.items() if is_export or meta not in AMBIGUOUS_COLUMNS}


def _refuse_unfit(column: Column, letter: str, type_name: str | None) -> None:
    """Text is the last resort, so it may always be chosen."""
    if type_name not in (None, "text") and (problem := column.first_problem(str(type_name))):
        raise InvalidInput(Problem(f"types.{letter}", f"{letter}{problem[0] or ''}: {problem[1]}"))


def _type_warning(column: Column, type_name: str) -> tuple[int, str] | None:
    """Why a column does not get the type that it seems to have, or why a row will not import."""
    if problem := column.first_problem(type_name):
        return problem[0], _("This row will not import: %(cause)s") % {"cause": problem[1]}
    expected = [each for each in column.suggested() if each in ("idcard", "phone", "email", "date")]
    if type_name == "text" and not column.suggested():
        expected = [each for each in ("phone", "number", "date", "datetime") if column.nearly_fits(each)]
    if (
        expected
        and type_name in ("text", "number", "radio", "select")
        and (problem := column.first_problem(expected[0]))
    ):
        return problem[0], _("Not the type that it seems to be, because of this cell: %(cause)s") % {
            "cause": problem[1]
        }
    return None


def _slug(heading: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", heading.lower())) if heading.isascii() else ""


def field_for(
    column: Column, type_name: str, letter: str, keys: Keys, is_full: bool = False
) -> dict[str, Any]:
    """Only a column that `is_full` can be required."""
    label = MARKED_REQUIRED.sub("", column.heading).strip()
    flags = {
        "required": label != column.heading and is_full,
        # By its heading too: one mistyped number must not expose the rest of the column.
        "sensitive": any(each in SENSITIVE for each in [type_name, *column.suggested()]),
        "searchable": type_name in SEARCHABLE,
    }
    key = keys.claim(_slug(column.heading), f"column_{letter.lower()}")
    named = {"key": key, "label": shortened(label or letter, LABEL_LENGTH)}
    return named | column.settings(type_name) | {name: True for name, is_set in flags.items() if is_set}
