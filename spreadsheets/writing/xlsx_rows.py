"""The XML of one sheet, after its opening."""

from collections.abc import Sequence
from itertools import repeat
from xml.sax.saxutils import quoteattr

from openpyxl.utils import get_column_letter

from spreadsheets.writing.book import Link, Row
from spreadsheets.writing.columns import columns_in
from spreadsheets.writing.numbers import decimals
from spreadsheets.writing.xlsx_cells import ColumnXml
from spreadsheets.writing.xlsx_parts import Style

MAX_ROWS = 1_048_576
MAX_LINKS = 65_530
MAX_XML_SIZE = 1_800_000_000
"""Past 2 GiB a streamed sheet would need zip64 headers, which spreadsheet programs read badly."""

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class SheetXml:
    """Gives the XML piece by piece, and remembers what the sheet's end must say."""

    def __init__(self, header: Sequence[str], preface: Sequence[str] = ()) -> None:
        self._header, self._preface = header, preface
        self._letters = [get_column_letter(number) for number in range(1, len(header) + 1)]
        openings = [f'<c r="{letter}'.encode() for letter in self._letters[1:]]
        self._columns = [ColumnXml(after) for after in (*openings, b"</row>")]
        self._rows = len(preface) + 1
        self._size = 0
        self._links: list[tuple[str, str]] = []

    @property
    def room(self) -> int:
        """How many rows are sure to fit next."""
        if self._size >= MAX_XML_SIZE:
            return 0
        return min(MAX_ROWS - self._rows, (MAX_LINKS - len(self._links)) // len(self._letters))

    @property
    def filled_range(self) -> str:
        return f"A{len(self._preface) + 1}:{self._letters[-1]}{self._rows}"

    def header(self) -> bytes:
        """With the preface above it."""
        lines = [*(([line], Style.PREFACE) for line in self._preface), (self._header, Style.HEADER)]
        return b"".join(self._texts(number, *line) for number, line in enumerate(lines, 1))

    def _texts(self, number: int, texts: Sequence[str], style: Style) -> bytes:
        placed = zip(self._letters, ColumnXml().texts(texts, style), strict=False)
        cells = b"".join(f'<c r="{letter}{number}'.encode() + xml for letter, xml in placed)
        return b'<row r="%d">%b</row>' % (number, cells)

    def rows(self, rows: Sequence[Row]) -> bytes:
        """Each cell's XML runs up to the next place for the row's number, so that number joins them."""
        if not rows:
            return b""
        numbers = range(self._rows + 1, self._rows + len(rows) + 1)
        encoded = []
        for letter, column, cells in zip(self._letters, self._columns, columns_in(rows), strict=True):
            encoded.append(column.cells(cells))
            if column.has_links:
                numbered = zip(numbers, cells, strict=True)
                self._links += (
                    (f"{letter}{number}", each.path) for number, each in numbered if type(each) is Link
                )
        pieces = zip(repeat(b'<row r="'), repeat(b'"><c r="A'), *encoded)
        xml = b"".join(map(bytes.join, decimals(list(numbers)).split(b","), pieces))
        self._rows += len(rows)
        self._size += len(xml)
        return xml

    def closing(self) -> bytes:
        links = "".join(f'<hyperlink ref="{ref}" r:id="to{ref}"/>' for ref, _path in self._links)
        links = links and f'<hyperlinks xmlns:r="{_RELATIONS}">{links}</hyperlinks>'
        return f'</sheetData><autoFilter ref="{self.filled_range}"/>{links}</worksheet>'.encode()

    def relationships(self) -> bytes:
        """Where the links lead, which is a file of its own; empty if there are none."""
        targets = "".join(
            f'<Relationship Id="to{ref}" Type="{_RELATIONS}/hyperlink" TargetMode="External" '
            f"Target={quoteattr(path.replace(' ', '%20'))}/>"
            for ref, path in self._links
        )
        opening = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        return f"{opening}{targets}</Relationships>".encode() if targets else b""
