"""Finds an XLSForm's sheets in a file. CSV has no titles, and people leave theirs as `Sheet1`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from formcenter.errors import InvalidInput, Problem
from imports.form_import.proposal import Remarks
from imports.form_import.xlsform.field_types import KINDS
from imports.form_import.xlsform.lines import Heading, read_lines
from imports.form_import.xlsform.outline import node_of
from spreadsheets.reading.cells import folded, is_blank
from spreadsheets.reading.limits import HEADER_WITHIN
from spreadsheets.reading.worksheets import Line, Worksheet

SHEETS = {"survey": 3_000, "choices": 20_000, "external_choices": 20_000, "settings": 100}
"""The sheets that are read, with the row limit of each."""
SAMPLED_LINES = 200


@dataclass(frozen=True)
class Sheets:
    by_name: dict[str, Worksheet]
    """By their name in `SHEETS`, whatever their title."""
    unread: Sequence[str]


def xlsform_sheets(worksheets: Sequence[Worksheet]) -> Sheets | None:
    """None if the file is not an XLSForm."""
    parts = [part for worksheet in worksheets for part in _sections(worksheet)]
    by_name: dict[str, Worksheet] = {}
    unread = []
    # A sheet with the proper title goes before a copy of it.
    for part in sorted(parts, key=lambda each: folded(each.title) not in SHEETS):
        if (name := _name_of(part)) and name not in by_name:
            by_name[name] = replace(part, title=part.title or name)
        else:
            unread.append(part.title)
    if "survey" in by_name:
        return Sheets(by_name, unread)
    if not unread and any(_has_columns(part, "list_name", "name", "label") for part in parts):
        message = _("This is the choices sheet of an XLSForm. Import the whole workbook, with its survey.")
        raise InvalidInput(Problem("file", message))
    return None


def _sections(worksheet: Worksheet) -> list[Worksheet]:
    """pyxform writes all sheets in one CSV file: each title in column A, and its rows from B on."""
    starts = {_start(line) for line in worksheet.lines}
    if "survey" not in starts:
        return [worksheet]
    indented, title, sections = "type" not in starts, worksheet.title, defaultdict[str, list[Line]](list)
    for line in worksheet.lines:
        alone = all(map(is_blank, line.cells[1:]))
        if _start(line) if indented else alone and _start(line) in SHEETS:
            if _start(line) in SHEETS or title in sections:  # else it is a comment below a title
                title = _start(line)
            line = line._replace(cells=["", *line.cells[1:]])
            if alone:
                continue
        sections[title].append(line)
    parts = [Worksheet(title, lines) for title, lines in sections.items()]
    return parts if any(part.title == "survey" and _is_survey(part) for part in parts) else [worksheet]


def _start(line: Line) -> str:
    return "" if is_blank(line.cell(0)) else folded(str(line.cell(0)))


def _name_of(worksheet: Worksheet) -> str | None:
    if (title := folded(worksheet.title)) in SHEETS.keys() - {"survey"}:
        return title
    if _is_survey(worksheet):
        return "survey"
    if _has_columns(worksheet, "list_name", "name"):
        return "choices"
    # As they are written, since `Heading` takes any "Title" for form_title.
    written = {folded(str(cell)) for line in worksheet.lines[:HEADER_WITHIN] for cell in line.cells}
    return "settings" if written & {"form_title", "form_id", "default_language"} else None


def _is_survey(worksheet: Worksheet) -> bool:
    """A school's own table may have a type and a name, or be called Survey, so the rows decide."""
    if not _has_columns(worksheet, "type", "name"):
        return False
    lines = read_lines(replace(worksheet, lines=worksheet.lines[:SAMPLED_LINES]), Remarks())
    nodes = [node_of(line) for line in lines if line.peek("type")]
    known = [node for node in nodes if node.kind in KINDS]
    labelled = _has_columns(worksheet, "type", "name", "label")
    if folded(worksheet.title) == "survey":
        return labelled or bool(known)
    # Without labels, `video` or `text` may as well be the type of a teaching aid.
    if not labelled and not any("_" in node.kind or node.kind in ("integer", "decimal") for node in known):
        return False
    return 2 * sum(" " not in node.name for node in known) >= (len(nodes) or len(lines))


def _has_columns(worksheet: Worksheet, *names: str) -> bool:
    headers = worksheet.lines[:HEADER_WITHIN]
    return any({Heading.read(cell).name for cell in line.cells}.issuperset(names) for line in headers)
