"""The rows of a web page's tables. School information systems export these under the name .xls."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from spreadsheets.reading import errors, limits
from spreadsheets.reading.cells import is_blank

CHUNK = 64 * 1024
MAX_DEPTH = 500
"""The parser looks through all open elements at each stray end tag."""
ROW_GROUPS = {"thead", "tbody", "tfoot"}
NOT_SHOWN = {"script", "style", "title", "xml", "template", "select", "rt"}
LINE_BREAKS = {"br", "p", "div", "li"}
SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*(hidden|collapse)|(?<![\w-])height\s*:\s*0(?![.\d])", re.IGNORECASE
)
SPAN = re.compile(r"\s*([0-9]{1,9})")

Attributes = Mapping[str, str]


def html_rows(text: str) -> Iterator[tuple[str, list[object], bool]]:
    """Like `workbook_rows`. Each table is a sheet, and those that only lay the page out come last."""
    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True)  # type: ignore[arg-type]
    for start in range(0, len(text), CHUNK):
        parser.feed(text[start : start + CHUNK])
    parser.close()
    if not page.tables:
        raise errors.no_table()
    titles: set[str] = set()
    for number, table in enumerate(sorted(page.tables, key=lambda each: not each.is_grid()), 1):
        title = table.caption if table.caption and table.caption not in titles else f"Sheet{number}"
        titles.add(title)
        for cells, hidden in table.rows:
            yield title, [*cells], hidden


@dataclass
class _Table:
    hidden: bool
    group_hidden: bool = False
    caption: str = ""
    rows: list[tuple[list[str], bool]] = field(default_factory=list)
    row: list[str] | None = None
    text: list[str] | None = None
    """Of the open cell or caption."""
    spans: tuple[int, int] | None = None
    """The open cell's rows and columns."""
    merged: dict[int, tuple[int, str]] = field(default_factory=dict)
    """By column: the number of the last row that a cell above reaches, and its text."""
    size: int = 0

    def start_group(self, hidden: bool) -> None:
        self.end_row()
        self.merged.clear()
        self.group_hidden = hidden

    def start_row(self, hidden: bool) -> None:
        self.end_row()
        self.row = []
        self.rows.append((self.row, hidden or self.group_hidden or self.hidden))
        self.size += 1

    def start_cell(self, spans: tuple[int, int] | None) -> None:
        """Without spans, the caption."""
        self.end_cell()
        if spans and self.row is None:
            self.start_row(hidden=False)
        self.text, self.spans = [], spans

    def end_cell(self) -> None:
        if self.text is None:
            return
        lines = (" ".join(filter(None, line.split(" "))) for line in "".join(self.text).split("\n"))
        text, self.text = "\n".join(filter(None, lines)), None
        if not self.spans or self.row is None:
            self.caption = text
            return
        height, width = self.spans
        while len(self.row) in self.merged:
            self._continue_merged(self.row)
        for each in [text, *[""] * (min(width, limits.MAX_COLUMNS - len(self.row)) - 1)]:
            if height > 1:
                self.merged[len(self.row)] = (len(self.rows) + height - 1, each)
            self.row.append(each)
            self.size += 1

    def end_row(self) -> None:
        self.end_cell()
        if self.row is not None and self.merged:
            for _column in range(len(self.row), max(self.merged) + 1):
                self._continue_merged(self.row)
            self.merged = {at: cell for at, cell in self.merged.items() if cell[0] > len(self.rows)}
        self.row = None

    def _continue_merged(self, row: list[str]) -> None:
        row.append(self.merged.get(len(row), (0, ""))[1])
        self.size += 1

    def filled(self) -> list[list[str]]:
        return list(filter(None, ([cell for cell in cells if not is_blank(cell)] for cells, _ in self.rows)))

    def is_grid(self) -> bool:
        return sum(len(cells) > 1 for cells in self.filled()) > 1


class _Page:
    """The parser's target. A cell or row that is left open ends where the next one starts."""

    def __init__(self) -> None:
        self.tables: list[_Table] = []
        self._open: list[_Table] = []
        self._depth = self._not_shown = self._size = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise errors.not_a_sheet()
        self._not_shown += tag in NOT_SHOWN
        if tag == "table":
            self._open.append(_Table(_is_hidden(attributes)))
        elif self._open:
            table = self._open[-1]
            if tag in ("td", "th"):
                table.start_cell((_span(attributes, "rowspan"), _span(attributes, "colspan")))
            elif tag == "tr":
                table.start_row(_is_hidden(attributes))
            elif tag == "caption":
                table.start_cell(None)
            elif tag in ROW_GROUPS:
                table.start_group(_is_hidden(attributes))
            elif tag in LINE_BREAKS:
                self._write("\n")
            self._count(table)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._not_shown -= tag in NOT_SHOWN
        if tag in LINE_BREAKS:
            self._write("\n")
        elif not self._open:
            return
        elif tag == "table":
            self._end_table(self._open.pop())
        elif tag in ("td", "th", "caption"):
            self._open[-1].end_cell()
        elif tag == "tr":
            self._open[-1].end_row()
        elif tag in ROW_GROUPS:
            self._open[-1].start_group(hidden=False)

    def data(self, text: str) -> None:
        if not self._not_shown:
            self._write(SPACES.sub(" ", text))

    def close(self) -> None:
        """lxml requires it."""

    def _write(self, text: str) -> None:
        if self._open and (cell := self._open[-1].text) is not None:
            cell.append(text)

    def _count(self, table: _Table) -> None:
        """While parsing, since a few bytes of spans make many cells."""
        self._size, table.size = self._size + table.size, 0
        if self._size > limits.MAX_CELLS or len(table.row or ()) > limits.MAX_COLUMNS:
            raise errors.too_many_cells()

    def _end_table(self, table: _Table) -> None:
        table.end_row()
        self._count(table)
        if not (filled := table.filled()):
            return
        outer = self._open[-1] if self._open else None
        if (
            outer
            and outer.text is not None
            and not table.is_grid()
            and (any(outer.row or ()) or len(filled) == len(filled[0]) == 1)
        ):
            self._write("\n".join(map(" ".join, filled)))  # it only arranges the text of a cell
        elif self.tables and _is_header_of(self.tables[-1], table):
            self.tables[-1].rows += table.rows
        else:
            self.tables.append(table)


def _is_header_of(above: _Table, table: _Table) -> bool:
    """A list that scrolls under its header is written as two tables."""
    return len(above.rows) == 1 and 1 < len(above.rows[0][0]) == len(table.rows[0][0])


def _is_hidden(attributes: Attributes) -> bool:
    return "hidden" in attributes or bool(HIDING_STYLE.search(attributes.get("style", "")))


def _span(attributes: Attributes, name: str) -> int:
    return int(found[1]) if name in attributes and (found := SPAN.match(attributes[name])) else 1
