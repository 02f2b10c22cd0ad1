"""The rows of an XLSForm's sheets. Each tracks which cells were used, so that the rest get a remark."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from imports.form_import.proposal import Remarks
from spreadsheets.reading.cells import BadCell, as_text, is_blank
from spreadsheets.reading.tables import find_table
from spreadsheets.reading.worksheets import Worksheet

ALIASES = {
    "relevance": "relevant",
    "readonly": "read_only",
    "calculate": "calculation",
    "caption": "label",
    "title": "form_title",
    "id_string": "form_id",
}
KNOWN = {"type", "name", "label", "list_name", "form_title", "form_id", "default_language", "style"}
YES = {"yes", "true", "true()", "1", "是"}
NO = {"", "no", "false", "false()", "0", "否"}


@dataclass(frozen=True)
class Heading:
    """`label::English (en)` is the column `label` in the language `English (en)`."""

    name: str
    language: str = ""

    @classmethod
    def read(cls, cell: object) -> "Heading":
        text = re.sub(r"(?i)^(bind|body|control|media) ?::? ?", "", " ".join(_text(cell).split()))
        name, _colon, language = text.replace("：", ":").partition(":")
        name = name.strip().lower().replace(" ", "_")
        return cls(ALIASES.get(name, name), language.strip(": "))

    def __str__(self) -> str:
        return f"{self.name}::{self.language}" if self.language else self.name


@dataclass(eq=False)
class Line:
    sheet: str
    number: int
    cells: dict[Heading, str]
    remarks: Remarks
    language: str = ""
    used: set[str] = field(default_factory=set)

    def peek(self, column: str) -> str:
        return self.cells.get(Heading(column, self.language)) or self.cells.get(Heading(column), "")

    def take(self, column: str) -> str:
        self.used.add(column)
        return self.peek(column)

    def take_text(self, column: str) -> str:
        """Text for people: where it has not been translated, another language is better than none."""
        others = (text for heading, text in self.cells.items() if heading.name == column)
        return self.take(column) or next(others, "")

    def take_flag(self, column: str) -> bool:
        """A formula is neither yes nor no, and stays unused."""
        if (text := self.peek(column).lower()) in YES | NO:
            self.used.add(column)
        return text in YES

    def remark(self, column: str, message: str) -> None:
        self.used.add(column)
        self.remarks.add(message, self.sheet, self.number, column)

    def leave_out(self, message: str, column: str = "type") -> None:
        self.remark(column, message)
        self.used.update(heading.name for heading in self.cells)

    def remark_on_unused(self) -> None:
        for heading in self.cells:
            if heading.name not in self.used:
                self.remark(heading.name, _("Not carried over: a form has no such setting."))


def read_lines(worksheet: Worksheet, remarks: Remarks) -> list[Line]:
    table, sheet = (
        find_table([worksheet], lambda heading: Heading.read(heading).name in KNOWN),
        worksheet.title,
    )
    headings = list(map(Heading.read, table.headings))
    lines = []
    for row in table.lines:
        line = Line(sheet, row.number, {}, remarks)
        for heading, cell in zip(headings, row.cells, strict=False):
            if heading.name and not is_blank(cell):
                if heading in line.cells:
                    remarks.add(
                        _("This column is there twice; the first counts."), sheet, row.number, heading.name
                    )
                line.cells.setdefault(heading, _text(cell))
        lines.append(line)
    return lines


def _text(cell: object) -> str:
    try:
        return as_text(cell)
    except BadCell:  # a number too long to be a code, which a formula or default may still mean
        return str(cell)
