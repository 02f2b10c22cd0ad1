"""The preview of a class list, from the upload to its changes, at two sizes."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.figures import Figure, seconds
from benchmarks.importing import run_import
from formcenter.db.chunks import chunks
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks

SIZES = {"listed": 30_000}
CLASS_SIZE = 40
HEADER = ["学号", "姓名", "班级", "母亲姓名", "母亲电话"]


def run(bench: Bench, listed: int) -> Iterator[Figure]:
    """The school holds the whole of each list before its corrected one is previewed, and no more."""
    _preview(bench, _workbook(1), "new", 1)  # warms the worker up
    sizes, new, corrected = (max(listed // 10, 1), listed), [], []
    for size in sizes:
        new.append(seconds(partial(_preview, bench, _workbook(size), "new", size)))
    for size in sizes:
        run_import(bench, "people", _workbook(size), "start")
        corrected.append(seconds(partial(_preview, bench, _workbook(size, shift=1), "moved", size)))

    for what, (few, many) in (("new pupils", new), ("pupils who all change class", corrected)):
        yield Figure(f"the preview of {listed:,} {what}, each with a parent", many, "s")
        yield Figure("that ÷ the preview of a tenth", many / few, "×", at_most=12)


def _workbook(size: int, shift: int = 0) -> bytes:
    def row(n: int) -> list[str]:
        return [f"G{n:08}", "示例生", f"2026级{n // CLASS_SIZE + shift + 1}班", "示例母", f"139{n:08}"]

    batches = ([list(map(row, some))] for some in chunks(range(size)))
    return b"".join(xlsx_chunks(Book([Sheet("名单", HEADER)], batches)))


def _preview(bench: Bench, workbook: bytes, section: str, count: int) -> None:
    job = run_import(bench, "people", workbook, "check")
    if {each["key"]: each["count"] for each in job["changes"]}.get(section) != count:
        raise RuntimeError(f"The check ended {job['state']}: {job['failure'] or job['problems'][:1]}")
