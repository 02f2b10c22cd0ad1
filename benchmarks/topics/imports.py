"""A workbook of answers through the worker, against single submits."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any
from uuid import uuid4

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, repeated, seconds, together
from benchmarks.importing import run_import
from formcenter.db.chunks import chunks
from forms_app.fields.registry import build_field
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks

SIZES = {"rows": 100_000, "submits": 1500}
CONNECTIONS = 16


def run(bench: Bench, rows: int, submits: int) -> Iterator[Figure]:
    students, form = cycle(bench.students(CONNECTIONS)), bench.publish(survey.FIELDS)

    def submit(number: int = 0) -> None:
        values = survey.values(number)
        next(students).post("answer/submit", formUuid=form, values=values, requestId=uuid4().hex)

    single = repeated(submit, submits).per_second
    crowd = together((partial(submit, number) for number in range(submits)), CONNECTIONS).per_second
    pupils = [person.id for person in bench.new_pupils()]
    tenth, whole = (partial(_import, bench, _workbook(size, pupils), size) for size in (rows // 10, rows))
    few, many = (seconds(partial(each, bench.publish(survey.FIELDS))) for each in (tenth, whole))
    with bench.live_submits(form) as waits:
        tenth(form)

    yield Figure("single submits, one after another", single, "a second")
    yield Figure(f"single submits, {CONNECTIONS} connections", crowd, "a second")
    yield Figure(f"importing {rows:,} answers, from upload to done", rows / many, "a second")
    yield Figure("that ÷ submits one after another", rows / many / single, "×", at_least=10)
    yield Figure(f"that ÷ submits on {CONNECTIONS} connections", rows / many / crowd, "×")
    yield Figure("ten times the rows take", many / few, "×", at_most=12)
    yield Figure(f"the slowest of {len(waits)} submits to a form during its import", max(waits) * 1000, "ms")


def _workbook(rows: int, pupils: list[int]) -> bytes:
    fields = list(map(build_field, survey.FIELDS))

    def row(number: int) -> list[Any]:
        values = survey.values(number)
        return [pupils[number % len(pupils)], *(field.cell(values[field.key]) for field in fields)]

    sheet = Sheet("answers", ["user id", *(field.label for field in fields)])
    return b"".join(xlsx_chunks(Book([sheet], ([list(map(row, some))] for some in chunks(range(rows))))))


def _import(bench: Bench, workbook: bytes, rows: int, form: str) -> None:
    job = run_import(bench, "answers", workbook, "start", form)
    if (job["state"], job["added"]) != ("done", rows):
        raise RuntimeError(f"The import ended {job['state']}: {job['failure'] or job['problems'][:1]}")
