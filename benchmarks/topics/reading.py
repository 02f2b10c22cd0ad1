"""List pages and uncached statistics."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.figures import Figure, repeated

SIZES = {"answers": 20_000, "calls": 200}

COMMON = {"field": "grade", "op": "eq", "value": "g3"}
RARE = {"field": "class", "op": "eq", "value": "c7"}
WIDE = {"field": "height", "op": "range", "from": 120, "to": 170}
PREFIX = {"field": "name", "op": "prefix", "value": "王"}
CLUB = {"field": "clubs", "op": "in", "values": ["art", "chess"]}

LISTS: dict[str, dict[str, object]] = {
    "first page": {},
    "100 rows": {"size": 100},
    "by status": {"status": "pending"},
    "a common filter": {"filters": [COMMON]},
    "a rare filter": {"filters": [RARE]},
    "a prefix": {"filters": [PREFIX]},
    "a wide range": {"filters": [WIDE]},
    "three filters": {"filters": [COMMON, WIDE, CLUB]},
}
STATISTICS: dict[str, dict[str, object]] = {
    "by status": {},
    "by a select": {"field": "grade"},
    "by a multiselect": {"field": "clubs"},
    "by a select, filtered": {"field": "travel", "filters": [COMMON]},
}


def run(bench: Bench, answers: int, calls: int) -> Iterator[Figure]:
    form = bench.filled_survey(answers)
    page = partial(bench.admin.post, "admin/data/list", formUuid=form)
    statistics = partial(bench.admin.post, "admin/data/stats", formUuid=form, fresh=True)
    if statistics()["total"] != answers:
        raise RuntimeError("The form does not hold the answers that the figures claim.")

    near_the_end = page(order="asc", size=21)["items"][-1]["answerId"]
    for name, query in (LISTS | {"last page": {"cursor": near_the_end}}).items():
        yield Figure(f"list, {name}: p95", repeated(partial(page, **query), calls).ms(95), "ms", at_most=50)
    for name, query in STATISTICS.items():
        timings = repeated(partial(statistics, **query), calls)
        yield Figure(f"statistics, {name}: p95", timings.ms(95), "ms", at_most=100)
