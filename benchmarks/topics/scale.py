"""Lists and statistics at a million answers, beside the same at ten thousand."""

from collections.abc import Iterator, Mapping
from functools import partial
from uuid import UUID

from django.db.models import Count

from answers.models import IndexEntry
from benchmarks.bench import Bench
from benchmarks.callers import Browser
from benchmarks.figures import Figure, in_turns, repeated
from benchmarks.topics.reading import CLUB, COMMON, PREFIX, RARE, WIDE
from identity.models import ClassMember, SchoolClass
from identity.roles import Module, Role

SIZES = {"few": 10_000, "many": 1_000_000, "calls": 30}
SLOW_CALLS = 3

WALKS = {"field": "travel", "op": "eq", "value": "walk"}
RIDES = {"field": "travel", "op": "in", "values": ["bus", "car", "bicycle"]}
BOARDS = {"field": "boarder", "op": "eq", "value": True}
PAGES: dict[str, dict[str, object]] = {
    "first": {},
    "by a common status": {"status": "pending"},
    "by a rare status": {"status": "done"},
    "one name": {"filters": [{"field": "name", "op": "prefix", "value": "独"}]},
    "a rare filter": {"filters": [RARE]},
    "a common filter": {"filters": [COMMON]},
    "two filters": {"filters": [COMMON, RARE]},
    "three filters": {"filters": [COMMON, WIDE, CLUB]},
}
WORST = {
    "two halves with nothing in both": [WALKS, BOARDS | {"value": False}],
    "the same, one of them a list of options": [RIDES, BOARDS],
    "a wide range": [WIDE],
    "a wide range of days": [{"field": "$submitTime", "op": "range", "from": "2020-01-01"}],
    "a wide prefix": [PREFIX],
}
UNTALLIED: dict[str, dict[str, object]] = {
    "free text": {"field": "name"},
    "filtered": {"field": "travel", "filters": [COMMON]},
}


def run(bench: Bench, few: int, many: int, calls: int) -> Iterator[Figure]:
    forms = [bench.filled_survey(few), bench.filled_survey(many)]
    oldest = [_mark_the_oldest(bench.admin, form) for form in forms]

    def compared(name: str, who: Browser, *queries: Mapping[str, object]) -> Figure:
        page = partial(who.post, "admin/data/list")
        pages = [partial(page, formUuid=form, **query) for form, query in zip(forms, queries, strict=True)]
        small, large = (timings.ms(50) for timings in in_turns(pages, calls))
        return Figure(f"list, {name}: {large:.1f} ms ÷ {small:.1f} ms", large / small, "×", at_most=3)

    for name, query in PAGES.items():
        yield compared(name, bench.admin, query, query)
    yield compared("deepest", bench.admin, *({"cursor": cursor} for cursor in oldest))
    for scope, who in _narrow_readers(bench).items():
        yield compared(scope, who, {}, {})
        yield compared(f"{scope} and a filter", who, {"filters": [COMMON]}, {"filters": [COMMON]})
    for name, filters in WORST.items():
        page = partial(bench.admin.post, "admin/data/list", formUuid=forms[1], filters=filters)
        yield Figure(f"list, {name}", repeated(page, SLOW_CALLS).ms(50), "ms", at_most=1000)
    yield from _statistics(bench, forms[1], many)


def _statistics(bench: Bench, form: str, answers: int) -> Iterator[Figure]:
    statistics = partial(bench.admin.post, "admin/data/stats", formUuid=form, fresh=True)
    if statistics()["total"] != answers:
        raise RuntimeError("The form does not hold the answers that the figures claim.")
    for key in ("grade", "clubs"):
        both = [partial(statistics, field=key), partial(_joined_count, form, key)]
        ours, joined = (timings.ms(50) for timings in in_turns(both, 1))
        what = f"statistics by {key}: the join's {joined:,.0f} ms ÷ our {ours:.1f} ms"
        yield Figure(what, joined / ours, "×", at_least=15)
    for name, query in UNTALLIED.items():
        yield Figure(f"statistics, {name}", repeated(partial(statistics, **query), 1).ms(50), "ms")
    report = partial(bench.admin.post, "admin/data/report", formUuid=form)
    yield Figure("the whole-form report", repeated(report, SLOW_CALLS).ms(50), "ms", at_most=3000)


def _joined_count(form: str, key: str) -> None:
    """The obvious query."""
    entries = IndexEntry.objects.filter(ledger__form__uuid=UUID(form), field=key, deleted__in=[False])
    live = entries.filter(answer__deleted=False)
    list(live.values_list("term").annotate(Count("answer", distinct=True)))


def _mark_the_oldest(admin: Browser, form: str) -> str:
    """Gives a page of them a rare status and one a rare name, and returns the cursor of the last page."""
    oldest = admin.post("admin/data/list", formUuid=form, order="asc", size=21)["items"]
    ids = [item["answerId"] for item in oldest]
    admin.post("admin/data/batch", answerIds=ids, action="status", status="done")
    admin.post("admin/data/edit", answerId=ids[0], values=oldest[0]["values"] | {"name": "独示例"})
    return str(ids[-1])


def _narrow_readers(bench: Bench) -> dict[str, Browser]:
    [teacher] = bench.people(1, Role.TEACHER, [Module.DATA])
    taught = SchoolClass.objects.create(school_id=bench.school_id, name="示例班")
    for person in (teacher, *bench.pupils[:40]):
        ClassMember.objects.create(school_class=taught, person=person, teaches=person is teacher)
    people = {"what I sent": bench.clerk, "about me": bench.pupils[1], "my class": teacher}
    return {scope: bench.log_in(person) for scope, person in people.items()}
