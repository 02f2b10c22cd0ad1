"""Class × option beside the plain join, and pupil × day beside the export of the same answers."""

from collections.abc import Iterator
from functools import partial
from uuid import UUID

from django.db.models import Count

from answers.models import IndexEntry, Ledger, Status
from benchmarks.bench import Bench
from benchmarks.figures import Figure, interleaved, repeated
from benchmarks.topics.pivots import forms

SIZES = {"answers": 1_000_000, "pupils": 3000, "days": 30, "calls": 3}
NOT_REJECTED = {
    "field": "$status",
    "op": "in",
    "values": [each for each in Status.values if each != "rejected"],
}


def run(bench: Bench, answers: int, pupils: int, days: int, calls: int) -> Iterator[Figure]:
    bench = bench.in_new_school()
    everyone = forms.enrolled(bench, pupils)
    yield from _pupil_by_day(bench, forms.morning_checks(bench, everyone, days), days, calls)
    yield from _class_by_option(bench, forms.uniform_orders(bench, everyone, answers), calls)


def _pupil_by_day(bench: Bench, form: str, days: int, calls: int) -> Iterator[Figure]:
    query = {"formUuid": form, "filters": [NOT_REJECTED]}
    measure = {"op": "max", "field": "temperature"}
    pivot = partial(
        bench.admin.post, "admin/data/pivot", rows="$subject", columns="$day", measure=measure, **query
    )

    def export() -> bytes:
        return bench.admin.send("POST", "admin/data/export", query | {"format": "csv"}).data

    found = pivot()
    if (len(found["columns"]), found["count"]) != (days, export().count(b"\n") - 1):
        raise RuntimeError("The pivot does not hold the answers of the export.")
    pivoted, exported = (timings.ms(50) for timings in interleaved([pivot, export], calls))
    what = f"pupil × day ÷ the CSV export: {pivoted:,.0f} ms ÷ {exported:,.0f} ms"
    yield Figure(what, pivoted / exported, "×", at_most=1)


def _class_by_option(bench: Bench, form: str, calls: int) -> Iterator[Figure]:
    pivot = partial(bench.admin.post, "admin/data/pivot", formUuid=form, rows="$subjectClass", columns="size")
    as_the_page_asks = partial(pivot, filters=[NOT_REJECTED])
    found = as_the_page_asks()
    cells = {
        (row["value"], column["value"]): cell
        for row, line in zip(found["rows"], found["cells"], strict=True)
        for column, cell in zip(found["columns"], line, strict=True)
        if cell
    }
    if cells != _plain_join(form):
        raise RuntimeError("The pivot and the join disagree.")
    joined, pivoted = (
        each.ms(50) for each in interleaved([partial(_plain_join, form), as_the_page_asks], calls)
    )
    what = f"the plain join ÷ class × option: {joined:,.0f} ms ÷ {pivoted:,.0f} ms"
    yield Figure(what, joined / pivoted, "×", at_least=10)
    for what, call in {
        "mean by class": partial(pivot, columns=None, measure={"op": "mean", "field": "height"}),
        "grade × option, from bitmaps": partial(pivot, rows="$subjectGrade"),
    }.items():
        yield Figure(what, repeated(call, 1).ms(50), "ms")


def _plain_join(form: str) -> dict[tuple[str, str], int]:
    ledger = Ledger.objects.get(form__uuid=UUID(form))
    entries = IndexEntry.objects.filter(ledger=ledger.id, deleted=False, field="size")
    kept = entries.filter(answer__deleted=False).exclude(answer__status=Status.REJECTED)
    rows = kept.values_list("answer__subject_class", "term").annotate(count=Count("*"))
    return {(name, term): count for name, term, count in rows}
