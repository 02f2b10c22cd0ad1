"""A zip of the answers' files, and of a workbook whose cells link to them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from tempfile import TemporaryFile

from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from answers.export.cells import cells_of, values_of
from answers.export.columns import Column
from answers.export.rows import answer_book
from answers.selectors.bulk.runs import Run
from forms_app.fields.base import Attachment, Cell, is_empty
from spreadsheets.writing.book import Link, Row
from spreadsheets.writing.file_names import Paths, safe_name, split_extension
from spreadsheets.writing.xlsx import xlsx_chunks
from spreadsheets.writing.zip_stream import ZipStream, chunks_of

PART_BYTES = 66
"""The limit on each part of a file's name, so that a long one cannot push the others out."""


@dataclass(frozen=True)
class Naming:
    """The columns whose cells name the folders, one inside the other, and the files."""

    folders: Sequence[Column]
    names: Sequence[Column]


def zip_chunks(
    title: str,
    columns: Sequence[Column],
    runs: Iterable[Run],
    naming: Naming,
    left_out: Sequence[str],
) -> Iterator[bytes]:
    # Photos and documents are compressed already.
    archive, paths, missing = ZipStream(compress=False), Paths(), list[str]()
    book_path, missing_path = paths.new("", title, ".xlsx"), paths.new("", _("MISSING FILES"), ".txt")
    queue = _FileQueue(naming, paths)
    with TemporaryFile() as workbook:
        # Buffer the workbook on disk while each batch's files are sent, so the answers are read only once.
        for chunk in xlsx_chunks(answer_book(title, columns, runs, queue.cells)):
            workbook.write(chunk)
            for path, attachment in queue.take():
                try:
                    file = default_storage.open(attachment.key)
                except FileNotFoundError:
                    missing.append(path)
                    continue
                with file:
                    yield from archive.add(path, chunks_of(file), file.size)
        size = workbook.tell()
        workbook.seek(0)
        yield from archive.add(book_path, chunks_of(workbook), size)
    if lines := [*left_out, *missing]:
        yield from archive.add(missing_path, ["\r\n".join(lines).encode("utf-8-sig")])
    yield archive.end()


class _FileQueue:
    """Assigns each file a path when its cell is built, and queues the file until it is sent."""

    def __init__(self, naming: Naming, paths: Paths) -> None:
        self._naming, self._paths = naming, paths
        self._unsent: list[tuple[str, Attachment]] = []

    def take(self) -> list[tuple[str, Attachment]]:
        files, self._unsent = self._unsent, []
        return files

    def cells(self, column: Column, run: Run) -> Row:
        cells = cells_of(column, run)
        if not column.files:
            return cells
        naming = [cells_of(each, run) for each in (*self._naming.folders, *self._naming.names)]
        return [
            Link(str(cell), self._link_target(column, files, parts)) if files else cell
            for cell, files, *parts in zip(cells, _attachments(column.key, run), *naming, strict=True)
        ]

    def _link_target(self, column: Column, files: Sequence[Attachment], parts: Sequence[Cell]) -> str:
        """A cell can hold only one link, so several files get a folder."""
        depth, folder = len(self._naming.folders), ""
        for part in parts[:depth]:
            folder = self._paths.folder(folder, _name_part(part) or _("(blank)"))
        name = "-".join(filter(None, map(_name_part, [*parts[depth:], column.name])))
        if len(files) == 1:
            path = self._paths.new(folder, name, split_extension(files[0].file_name)[1])
            self._unsent.append((path, files[0]))
            return path
        folder = self._paths.new(folder, name)
        self._unsent += ((self._paths.new(folder, *split_extension(each.file_name)), each) for each in files)
        return folder


def _name_part(cell: Cell) -> str:
    return "" if cell is None or cell == "" else safe_name(str(cell), PART_BYTES)


def _attachments(key: str, run: Run) -> list[list[Attachment]]:
    field, values = values_of(key, run)
    return [[] if field is None or is_empty(value) else field.attachments(value) for value in values]
