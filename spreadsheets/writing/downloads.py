"""A file that is streamed to a browser or to a disk."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils import translation
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes

from spreadsheets.writing import csv_text, xlsx
from spreadsheets.writing.book import Book
from spreadsheets.writing.file_names import safe_name


class SheetFormat(StrEnum):
    XLSX = "xlsx"
    CSV = "csv"


SHEET_RESPONSES = {(200, xlsx.MEDIA_TYPE): OpenApiTypes.BINARY, (200, "text/csv"): OpenApiTypes.BINARY}


@dataclass(frozen=True)
class Download:
    file_name: str
    media_type: str
    chunks: Iterator[bytes]

    def response(self) -> StreamingHttpResponse:
        headers = {
            "Content-Disposition": content_disposition_header(True, self.file_name),
            "X-Accel-Buffering": "no",
        }
        chunks = _in_language(translation.get_language(), self.chunks)
        # The first chunk is made now, while an outage can still get an error status.
        begun = chain([next(chunks, b"")], chunks)
        return StreamingHttpResponse(begun, content_type=self.media_type, headers=headers)


def sheet_download(name: str, book: Book, sheet_format: SheetFormat = SheetFormat.XLSX) -> Download:
    file_name = f"{safe_name(name)}.{sheet_format}"
    if sheet_format == SheetFormat.CSV:
        return Download(file_name, csv_text.MEDIA_TYPE, csv_text.csv_chunks(book))
    return Download(file_name, xlsx.MEDIA_TYPE, xlsx.xlsx_chunks(book))


def _in_language(language: str | None, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The chunks are made after the view has returned, when the request's language may be gone."""
    while True:
        with translation.override(language):
            chunk = next(chunks, None)
        if chunk is None:
            return
        if chunk:
            yield chunk
