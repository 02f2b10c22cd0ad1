"""A workbook of answers through the worker, against single submits."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from statistics import median
from typing import Any
from uuid import uuid4

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns, repeated, seconds, together
from benchmarks.importing import run_import
from formcenter.db.chunks import chunks
from forms_app.fields.registry import build_field
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.xlsx import xlsx_chunks

SIZES = {"rows": 100_000, "submits": 1000}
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
    with bench.live_submits(form) as waits:  # first, so that it also warms the worker up
        tenth(form)

    def into_new_form(load: Callable[[str], None]) -> float:
        return seconds(partial(load, bench.publish(survey.FIELDS)))

    rounds = in_turns(partial(into_new_form, tenth), partial(into_new_form, whole))
    rates = [rows / many for _few, many in rounds]

    yield Figure("single submits, one after another", single, "a second")
    yield Figure(f"single submits, {CONNECTIONS} connections", crowd, "a second")
    yield Figure.of_rounds(f"importing {rows:,} answers, from upload to done", rates, "a second")
    yield Figure("that ÷ submits one after another", median(rates) / single, "×", at_least=10)
    yield Figure(f"that ÷ submits on {CONNECTIONS} connections", median(rates) / crowd, "×")
    yield Figure.of_rounds("ten times the rows take", (many / few for few, many in rounds), "×", at_most=11)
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
