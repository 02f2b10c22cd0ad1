"""A workbook of all answers, against openpyxl's write-only mode on the same rows."""

import io
import time
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from openpyxl import Workbook
from python_calamine import CalamineWorkbook

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import ROUNDS, Figure, in_turns, seconds
from benchmarks.sites.site import Site

SIZES = {"few": 10_000, "answers": 20_000, "many": 1_000_000}


def run(bench: Bench, few: int, answers: int, many: int) -> Iterator[Figure]:
    small, form, large = map(bench.filled_survey, (few, answers, many))
    bench.restart()
    small_peak = max(_streamed(bench, small).peak for _ in range(ROUNDS))
    with bench.live_submits(bench.publish(survey.FIELDS)) as submits:
        streamed = _streamed(bench, large)

    workbook = bench.admin.send("POST", "admin/data/export", {"formUuid": form}).data
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(workbook)).get_sheet_by_index(0)
    rows = [[None if cell == "" else cell for cell in row] for row in sheet.to_python()]
    if len(rows) != answers + 1:
        raise RuntimeError("The workbook does not hold the answers that the figures claim.")

    rounds = in_turns(
        partial(seconds, partial(download, bench, form, "xlsx")),
        partial(seconds, partial(download, bench, form, "csv")),
        partial(seconds, partial(_openpyxl, rows)),
    )
    for index, name in enumerate([f"xlsx of {len(rows[0])} columns", "CSV", "openpyxl, on rows in memory"]):
        yield Figure.of_rounds(name, (answers / took[index] for took in rounds), "rows/s")
    gains = (theirs / ours for ours, _, theirs in rounds)
    yield Figure.of_rounds("the whole xlsx export against openpyxl", gains, "×")
    yield Figure(f"xlsx of {many:,} rows, beside submits", many / streamed.took, "rows/s")
    yield Figure("its first byte", streamed.first_byte * 1000, "ms", at_most=300)
    what = f"its peak memory ÷ that of {few:,} rows: {streamed.peak:.0f} MB ÷ {small_peak:.0f} MB"
    yield Figure(what, streamed.peak / small_peak, "×", at_most=1.3)
    yield Figure(f"the slowest of {len(submits)} submits meanwhile", max(submits) * 1000, "ms")


def download(site: Site, form: str, kind: str) -> None:
    """From the request to the last byte. One that breaks off raises, as it lacks its closing chunk."""
    reply = site.admin.send("POST", "admin/data/export", {"formUuid": form, "format": kind}, stream=True)
    if reply.status != 200:
        raise RuntimeError(f"The export was refused: {reply.data.decode()}")
    deque(reply.stream(1_000_000), maxlen=0)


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


def _openpyxl(rows: Sequence[Sequence[Any]]) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(io.BytesIO())
