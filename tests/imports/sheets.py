"""Small sheets, and the calls that bring them in."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from tests.callers import ok


def workbook(rows, merged=(), **more_sheets):
    book = Workbook()
    for page, filling in [(book.active, rows), *((book.create_sheet(t), r) for t, r in more_sheets.items())]:
        for row in filling:
            page.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def hiding(letter, rows):
    book = load_workbook(io.BytesIO(workbook(rows)))
    book.active.column_dimensions[letter].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def opened(reply):
    assert reply.status_code == 200, reply.content.decode()
    return load_workbook(io.BytesIO(reply.getvalue()))


def upload(caller, kind, content, target=""):
    file = SimpleUploadedFile("名单.xlsx", content.encode() if isinstance(content, str) else content)
    return caller.client.post("/api/form/admin/imports", {"kind": kind, "target": target, "file": file})


def uploaded(caller, kind, content, target=""):
    return ok(upload(caller, kind, content, target))


def started(caller, job, **options):
    return ok(caller.post(f"admin/imports/{job['id']}/start", **options))


def imported(caller, kind, content, target="", **options):
    """The queue runs a task at once in tests, so the reply holds the outcome."""
    return started(caller, uploaded(caller, kind, content, target), **options)


def checked(caller, job, **choices):
    return ok(caller.post(f"admin/imports/{job['id']}/check", **choices))


def changes(job):
    """Each section's texts, by name."""
    return {
        each["key"]: {entry["name"]: entry["text"] for entry in each["entries"]} for each in job["changes"]
    }


def counts(job):
    assert job["state"] == "done", (job["problems"], job["failure"])
    return {key: job[key] for key in ("added", "updated", "unchanged", "skipped") if job[key]}


def problems(job):
    """Messages by cell, such as `B3`; by row number where there is no column."""
    return {f"{each['column'] or ''}{each['row']}": each["msg"] for each in job["problems"]}


def matching(job):
    return [column["key"] for column in job["preview"]["columns"]]
