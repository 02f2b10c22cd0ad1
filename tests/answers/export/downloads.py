"""Exports, read back."""

import csv
import io
from zipfile import ZipFile

from tests.spreadsheets.readers import by_calamine


def download(caller, path="export", **body):
    reply = caller.post(f"admin/data/{path}", **body)
    assert reply.status_code == 200, reply.content.decode()
    return reply.getvalue()


def sheets(caller, form, path="export", **more):
    return by_calamine(download(caller, path, formUuid=form, **more))


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def exported(caller, form, **more):
    """The first sheet's rows, each by its headings."""
    return records(next(iter(sheets(caller, form, **more).values())))


def exported_csv(caller, form, path="export", **more):
    text = download(caller, path, formUuid=form, format="csv", **more).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline="")))


def zipped(caller, form, **more):
    """Each file's bytes, by its path."""
    with ZipFile(io.BytesIO(download(caller, "export/attachments", formUuid=form, **more))) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {path: archive.read(path) for path in archive.namelist()}
