"""A workbook of all answers, against openpyxl's write-only mode on the same rows."""

import io
import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from openpyxl import Workbook
from python_calamine import CalamineWorkbook

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, seconds
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks

SIZES = {"few": 10_000, "answers": 20_000, "many": 1_000_000}
ROUNDS = 3


def run(bench: Bench, few: int, answers: int, many: int) -> Iterator[Figure]:
    small, form, large = map(bench.filled_survey, (few, answers, many))
    bench.restart()
    small_peak = max(_streamed(bench, small).peak for _ in range(ROUNDS))
    with bench.live_submits(bench.publish(survey.FIELDS)) as submits:
        streamed = _streamed(bench, large)

    def download(sheet_format: str) -> bytes:
        return bench.admin.send("POST", "admin/data/export", {"formUuid": form, "format": sheet_format}).data

    sheet = CalamineWorkbook.from_filelike(io.BytesIO(download("xlsx"))).get_sheet_by_index(0)
    rows = [[None if cell == "" else cell for cell in row] for row in sheet.to_python()]
    if len(rows) != answers + 1:
        raise RuntimeError("The workbook does not hold the answers that the figures claim.")

    # They take turns, so that a busy moment of the machine slows them alike.
    contenders = (
        lambda: download("xlsx"),
        lambda: download("csv"),
        lambda: _ours(rows),
        lambda: _openpyxl(rows),
    )
    rounds = [[seconds(each) for each in contenders] for _ in range(ROUNDS)]
    served, as_csv, writer, baseline = map(min, zip(*rounds, strict=True))

    yield Figure(f"xlsx of {len(rows[0])} columns, from request to last byte", answers / served, "rows/s")
    yield Figure("CSV, from request to last byte", answers / as_csv, "rows/s")
    yield Figure("openpyxl write-only, on rows already in memory", answers / baseline, "rows/s")
    yield Figure("the whole xlsx export against openpyxl", baseline / served, "×", at_least=8)
    yield Figure("our writer alone against openpyxl", baseline / writer, "×")
    yield Figure(f"xlsx of {many:,} rows, from request to last byte", many / streamed.took, "rows/s")
    yield Figure(
        "that against openpyxl's rate", many / streamed.took / (answers / baseline), "×", at_least=10
    )
    yield Figure("its first byte", streamed.first_byte * 1000, "ms", at_most=300)
    what = f"its peak memory ÷ that of {few:,} rows: {streamed.peak:.0f} MB ÷ {small_peak:.0f} MB"
    yield Figure(what, streamed.peak / small_peak, "×", at_most=1.3)
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")


class _Streamed(NamedTuple):
    first_byte: float
    took: float
    peak: float


def _streamed(bench: Bench, form: str) -> _Streamed:
    admin, start = bench.admin, time.perf_counter()
    reply = admin.send("POST", "admin/data/export", {"formUuid": form}, stream=True)
    tail, first_byte, peak = reply.read(1), time.perf_counter() - start, 0.0
    while chunk := reply.read(4_000_000):
        tail, peak = tail[-22:] + chunk[-22:], max(peak, bench.largest_process())
    if not tail[-22:].startswith(b"PK\5\6"):
        raise RuntimeError("The workbook broke off.")
    return _Streamed(first_byte, time.perf_counter() - start, peak)


def _ours(rows: Sequence[Sequence[Any]]) -> None:
    batches = ([rows[start : start + 500]] for start in range(1, len(rows), 500))
    deque(xlsx_chunks(Book([Sheet("answers", rows[0])], batches)), maxlen=0)


def _openpyxl(rows: Sequence[Sequence[Any]]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(io.BytesIO())
