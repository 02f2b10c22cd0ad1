"""Exports, submits, statistics and the worst filters, in turns with another git revision."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from itertools import cycle
from statistics import median
from typing import Any

from django.db import connection
from django.utils import timezone

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, in_turns, seconds, together
from benchmarks.sites.site import Site
from benchmarks.topics.export import download
from benchmarks.topics.reading import COMMON
from benchmarks.topics.scale import EMPTY_PAIRS, class_of
from benchmarks.topics.submits import CONNECTIONS, submit_calls

SIZES = {"answers": 20_000, "many": 1_000_000, "submits": 1500}
SHORT_ROUNDS = 5
PUPILS = 100

Call = Callable[[], object]


def run(bench: Bench, answers: int, many: int, submits: int) -> Iterator[Figure]:
    with bench.baseline() as baseline:
        sites = baseline, bench
        yield _submits(sites, submits)
        yield _export(sites, answers, "xlsx", at_least=2, rounds=SHORT_ROUNDS)
        yield _export(sites, answers, "csv", at_least=2.2, rounds=SHORT_ROUNDS)
        with ThreadPoolExecutor(1) as meanwhile:
            filling = meanwhile.submit(baseline.filled_survey, many)
            bench.filled_survey(many)
            filling.result()
        yield from _statistics(baseline, bench, many)
        for name, filters in EMPTY_PAIRS.items():
            theirs, ours = (_asking(site, many, "list", filters=filters) for site in sites)
            yield _faster(f"list, {name}", theirs, ours, 2 if connection.vendor == "mysql" else None)
        yield _export(sites, many, "xlsx", at_least=2, rounds=3, warm_up=False)


def _faster(
    what: str,
    theirs: Call,
    ours: Call,
    at_least: float | None,
    rounds: int = SHORT_ROUNDS,
    warm_up: bool = True,
) -> Figure:
    if warm_up:
        theirs(), ours()
    times = in_turns(partial(seconds, theirs), partial(seconds, ours), rounds=rounds)
    before, now = (median(each) * 1000 for each in zip(*times, strict=True))
    what = f"{what}: the baseline's {before:,.0f} ms ÷ our {now:,.0f} ms"
    return Figure.of_rounds(what, (old / new for old, new in times), "×", at_least=at_least)


def _submits(sites: tuple[Site, Site], submits: int) -> Figure:
    def sending(site: Site) -> Call:
        pupils, form = cycle(site.students(min(PUPILS, submits))), site.publish(survey.FIELDS)
        return lambda: together(submit_calls(pupils, "answer/submit", form, submits), CONNECTIONS)

    theirs, ours = map(sending, sites)
    return _faster(f"{submits:,} submits on {CONNECTIONS} connections", theirs, ours, at_least=1.5)


def _export(sites: tuple[Site, Site], answers: int, kind: str, **how: Any) -> Figure:
    theirs, ours = (partial(download, site, site.filled_survey(answers), kind) for site in sites)
    return _faster(f"{kind} of {answers:,} answers", theirs, ours, **how)


def _statistics(baseline: Site, bench: Bench, answers: int) -> Iterator[Figure]:
    def days(count: int) -> dict[str, str]:
        first = timezone.localdate()
        return {
            "field": "$submitTime",
            "op": "range",
            "from": f"{first}",
            "to": f"{first + timedelta(count - 1)}",
        }

    def counting(site: Site, *filters: object, field: str = "travel") -> Callable[[], Any]:
        return _asking(site, answers, "stats", field=field, filters=filters, fresh=True)

    for name, chosen in {
        "an option": COMMON,
        "a day": days(1),
        "7 days": days(7),
        "30 days": days(30),
    }.items():
        theirs, ours = counting(baseline, chosen), counting(bench, chosen)
        if theirs()["total"] != ours()["total"]:
            raise RuntimeError(f"The two revisions count different answers for {name}.")
        yield _faster(f"statistics filtered by {name}", theirs, ours, at_least=5, warm_up=False)
    # Release 1.0.0 has no filter by class.
    name = class_of(bench.pupils_of[bench.filled_survey(answers)][0]).name
    by_class = counting(bench, {"field": "$subjectClass", "op": "eq", "value": name})
    yield _faster(
        "statistics filtered by a class, theirs by an option", counting(baseline, COMMON), by_class, 5
    )
    theirs, ours = (_asking(site, answers, "report", filters=[COMMON]) for site in (baseline, bench))
    yield _faster("the report, filtered by an option", theirs, ours, at_least=None, rounds=3, warm_up=False)
    theirs, ours = (counting(site, field="name") for site in (baseline, bench))
    yield _faster("statistics of free text", theirs, ours, at_least=3, rounds=3)


def _asking(site: Site, answers: int, path: str, **query: object) -> Callable[[], Any]:
    return partial(site.admin.post, f"admin/data/{path}", formUuid=site.filled_survey(answers), **query)
