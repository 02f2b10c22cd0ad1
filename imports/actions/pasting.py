"""Reading a table question's rows from cells that were copied out of a sheet. It stores nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from answers.selectors.filling import schema_to_fill
from formcenter.errors import InvalidInput, Problem
from forms_app.fields.base import Field, is_empty
from forms_app.fields.types.table import MAX_COLUMNS, MAX_ROWS, TableField
from forms_app.models import Form
from forms_app.schema.versions import schema_of
from identity.permissions import Viewer
from imports.importers.answer_cells import cell_value
from imports.importers.base import FAILED_FORMULA, Target
from imports.jobs.column_mapping import Columns, known_headings, matched
from spreadsheets.reading.cells import BadCell, excerpt, folded, is_blank
from spreadsheets.reading.closing_rows import closing_rows
from spreadsheets.reading.from_csv import clipboard_rows
from spreadsheets.reading.headers import headings_of
from spreadsheets.reading.limits import HEADER_WITHIN
from spreadsheets.reading.tables import find_table
from spreadsheets.reading.worksheets import Line, Worksheet

MAX_PASTED_LINES, MAX_PASTED_COLUMNS = 2 * MAX_ROWS, 5 * MAX_COLUMNS

_is_code_fence = re.compile(r"\s*```\w*\s*").fullmatch
_words = re.compile(r"[^\s,，;；|]+").findall


class Skipped(StrEnum):
    TITLE = "title"
    CLOSING = "closing"
    """A total, a signature or a note."""
    UNREAD = "unread"
    """It has something only in columns that are not read."""


@dataclass(frozen=True)
class PastedColumn:
    index: int
    heading: str
    sample: str
    key: str | None


@dataclass(frozen=True)
class CellProblem:
    key: str
    cell: str
    msg: str


@dataclass(frozen=True)
class PastedRow:
    line: int
    values: dict[str, Any]
    problems: list[CellProblem]


@dataclass(frozen=True)
class SkippedLine:
    line: int
    reason: Skipped
    text: str


@dataclass(frozen=True)
class Paste:
    has_header: bool
    columns: list[PastedColumn]
    rows: list[PastedRow]
    skipped: list[SkippedLine]


def pasted_rows(
    viewer: Viewer,
    form: Form,
    key: str,
    text: str,
    version: int | None = None,
    columns: Columns | None = None,
) -> Paste:
    """For someone who may open the form. A correction names the version of its answer."""
    schema = schema_to_fill(viewer, form)
    if version is not None:
        if not 1 <= version <= form.version:
            raise InvalidInput(Problem("version", _("The form has no such version.")))
        schema = schema_of(form, version)
    table = schema.fields.get(key)
    if not isinstance(table, TableField) or table.staff_only:
        raise InvalidInput(Problem("key", _("The form has no such table.")))
    return read_paste(table, text, columns)


def read_paste(table: TableField, text: str, columns: Columns | None = None) -> Paste:
    """`columns` has the key for each pasted column. Without it they go by their headings, else in order."""
    lines, targets = _lines(text), list(map(_target, table.columns.values()))
    if "\t" not in text and _has_lost_its_tabs(lines, targets):
        message = _(
            "These rows are not split into cells: commas, spaces or bars are between their values. "
            "Copy them from Excel or WPS. To paste a single column, copy its heading too."
        )
        raise InvalidInput(Problem("text", message))
    above, headings, below = _split_at_header(lines, targets)
    closing = closing_rows(below)
    body = [line for line in below if line.number not in closing]
    width = max(len(line.cells) for line in lines)
    filled = [at for at in range(width) if any(not is_blank(line.cell(at)) for line in body)]
    if columns is None:
        columns = _first_of_each(matched(headings, targets)) if headings else _in_order(table, body, filled)
    elif len(chosen := list(filter(None, columns))) != len(table.columns.keys() & chosen):
        raise InvalidInput(Problem("columns", _("Name each of the table's columns at most once.")))
    keys, titles = dict(enumerate(columns)), dict(enumerate(headings))
    places = {key: at for at, key in keys.items() if key}

    rows, skipped = [], [_skipped(line, Skipped.TITLE) for line in above]
    for line in below:
        if line.number in closing:
            skipped.append(_skipped(line, Skipped.CLOSING))
        elif any(not is_blank(line.cell(at)) for at in places.values()):
            rows.append(_row(table, line, places))
        elif len(line.filled()) > 1 or not _is_serial(line.cell(filled[0])):  # else numbered in advance
            skipped.append(_skipped(line, Skipped.UNREAD))
    if len(rows) > (most := table.lengths()[1]):
        message = _("You pasted %(count)d rows, and this table takes at most %(limit)d.")
        raise InvalidInput(Problem("text", message % {"count": len(rows), "limit": most}))
    shown = [
        PastedColumn(at, titles.get(at, ""), _sample(body, at), keys.get(at))
        for at in range(width)
        if at in filled or keys.get(at)
    ]
    return Paste(bool(headings), shown, rows, skipped)


def _lines(text: str) -> list[Line]:
    lines = []
    for number, cells in enumerate(clipboard_rows(text), 1):
        while len(cells) > MAX_PASTED_COLUMNS and is_blank(cells[-1]):  # whole rows were copied
            cells.pop()
        if not all(map(is_blank, cells)) and not _is_code_fence("".join(map(str, cells))):
            lines.append(Line(number, cells))
        if len(lines) > MAX_PASTED_LINES or len(cells) > MAX_PASTED_COLUMNS:
            raise InvalidInput(
                Problem("text", _("That is far more than a table takes. Copy only its cells."))
            )
    if not lines:
        raise InvalidInput(Problem("text", _("Nothing was pasted. Copy the cells in your sheet first.")))
    return lines


def _has_lost_its_tabs(lines: Sequence[Line], targets: Sequence[Target]) -> bool:
    """As rows from a chat or a CSV file have. Splitting them would be a guess: a value may hold a comma."""
    is_known, texts = known_headings(targets), [str(line.cell(0)) for line in lines]
    if len(targets) == 1 or any(map(is_known, texts[:2])):
        return False
    split = list(map(_words, texts))
    has_header = any(sum(map(is_known, words)) > 1 for words in split[:HEADER_WITHIN])
    return has_header or 2 * sum(len(words) >= min(len(targets), 3) for words in split) > len(split)


def _target(column: Field) -> Target:
    label, unit = column.label, column.spec.get("unit", "")
    with_unit = [f"{label}{joint}{unit}" for joint in ("", "/", "·", "单位")] if unit else []
    return Target(key=column.key, label=label, spellings=[[label], with_unit])


def _split_at_header(
    lines: Sequence[Line], targets: Sequence[Target]
) -> tuple[Sequence[Line], Sequence[str], Sequence[Line]]:
    """The lines above the header, its headings, and the lines below it. There may be no header."""
    is_known, fullest = known_headings(targets), max(len(line.filled()) for line in lines)
    top = next(at for at, line in enumerate(lines) if len(line.filled()) > 1 or fullest < 3)
    known = [sum(map(is_known, set(headings_of(line)))) for line in lines[:HEADER_WITHIN]]
    # Further down, one cell that reads like a heading is a value or a note.
    if max(known) > 1 or any(known[top : top + 1]):
        found = find_table([Worksheet("", lines)], is_known)
        return found.above, found.headings, found.lines
    return lines[:top], [], lines[top:]


def _first_of_each(columns: Columns) -> Columns:
    return [None if key in columns[:at] else key for at, key in enumerate(columns)]


def _in_order(table: TableField, body: Sequence[Line], filled: Sequence[int]) -> Columns:
    """Of more columns than the table has, empty ones at the left and row numbers are passed over."""
    if not filled:
        return []
    start = min(filled[0], max(filled[-1] + 1 - len(table.columns), 0))
    has_spare = max(len(line.cells) for line in body) - start > len(table.columns)
    numbers = [line.cell(start) for line in body]
    is_counting = all(map(_is_serial, numbers)) and len(set(numbers)) == len(numbers)
    is_ambiguous = next(iter(table.columns.values())).numeric and filled[-1] - start < len(table.columns)
    return [None] * (start + (has_spare and is_counting and not is_ambiguous)) + list(table.columns)


def _is_serial(cell: object) -> bool:
    text = folded(str(cell)).rstrip(".、")
    return text.isdecimal() and len(text) <= len(str(MAX_ROWS))


def _row(table: TableField, line: Line, places: dict[str, int]) -> PastedRow:
    values, problems = {}, []
    for key, column in table.columns.items():
        cell = line.cell(places[key]) if key in places else ""
        try:
            if FAILED_FORMULA.fullmatch(str(cell).strip()):
                raise BadCell(_("The formula in this cell has failed."))
            if not is_empty(value := cell_value(column, False, cell)):
                values[key] = value
            messages = [problem.msg for problem in column.answer_problems(value)]
        except BadCell as bad:
            messages = [bad.message]
        problems += [CellProblem(key, excerpt(cell)["cell"], message) for message in messages[:1]]
    return PastedRow(line.number, values, problems)


def _sample(body: Sequence[Line], at: int) -> str:
    return next((excerpt(line.cell(at))["cell"] for line in body if not is_blank(line.cell(at))), "")


def _skipped(line: Line, reason: Skipped) -> SkippedLine:
    return SkippedLine(line.number, reason, excerpt(" ".join(map(str, line.filled())))["cell"])
