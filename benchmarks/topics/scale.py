"""Lists and statistics at a million answers, beside the same at ten thousand."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Count

from answers.models import IndexEntry
from benchmarks.bench import CLASS_SIZE, Bench
from benchmarks.callers import Browser, data_of
from benchmarks.figures import Figure, interleaved, repeated
from benchmarks.topics.reading import CLUB, COMMON, PREFIX, RARE, WIDE
from identity.models import ClassMember, Guardianship, Person, SchoolClass
from identity.models.roles import Module, Role

SIZES = {"few": 10_000, "many": 1_000_000, "calls": 30}
SLOW_CALLS = 3

Page = partial[Any]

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
UNANSWERED = "my class, which has not answered"
EMPTY_PAIRS = {
    "two halves with nothing in both": [WALKS, BOARDS | {"value": False}],
    "the same, one of them a list of options": [RIDES, BOARDS],
}
WORST = EMPTY_PAIRS | {
    "a wide range": [WIDE],
    "a wide range of days": [{"field": "$submitTime", "op": "range", "from": "2020-01-01"}],
    "a wide prefix": [PREFIX],
}


def run(bench: Bench, few: int, many: int, calls: int) -> Iterator[Figure]:
    forms = [bench.filled_survey(few), bench.filled_survey(many)]
    small, large = (_pages(bench, form) for form in forms)
    for name in small:
        pages = [small[name], large[name]]
        is_narrowed = small[name].keywords.keys() - {"formUuid"}
        may_be_empty = name.startswith(UNANSWERED) or (is_narrowed and few < SIZES["few"])
        if not (may_be_empty or all(page()["items"] for page in pages)):
            raise RuntimeError(f"The page “{name}” holds no answers.")
        at_few, at_many = (timings.ms(50) for timings in interleaved(pages, calls))
        yield Figure(f"list, {name}: {at_many:.1f} ms ÷ {at_few:.1f} ms", at_many / at_few, "×", at_most=3)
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
        ours, joined = (timings.ms(50) for timings in interleaved(both, 1))
        what = f"statistics by {key}: the join's {joined:,.0f} ms ÷ our {ours:.1f} ms"
        yield Figure(what, joined / ours, "×", at_least=15)
    teacher = _teacher_of(bench, bench.pupils_of[form][0])
    own_class = partial(teacher.post, "admin/data/stats", formUuid=form, field="travel", fresh=True)
    yield Figure("a class teacher's statistics", repeated(own_class, SLOW_CALLS).ms(50), "ms")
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


def _pages(bench: Bench, form: str) -> dict[str, Page]:
    """Each kind of page of one form, by name."""

    def listed(who: Browser, **query: object) -> Page:
        return partial(who.post, "admin/data/list", formUuid=form, **query)

    pupils, last_page = bench.pupils_of[form], _mark_the_oldest(bench.admin, form)
    teacher, guardian = _teacher_of(bench, pupils[0]), _guardian_of(bench, pupils[1:3])
    new_teacher = _teacher_of(bench, bench.new_class()[0])
    pages = {name: listed(bench.admin, **query) for name, query in PAGES.items()}
    pages["deepest"] = listed(bench.admin, cursor=last_page)
    for name, some in {"one class": pupils[:1], "two classes": pupils[: CLASS_SIZE + 1]}.items():
        names = sorted({class_of(pupil).name for pupil in some})
        pages[name] = listed(bench.admin, filters=[{"field": "$subjectClass", "op": "in", "values": names}])
    readers = {
        "what I sent": bench.log_in(bench.clerk),
        "about me": bench.log_in(pupils[1]),
        "a share": _shared_with(bench, form),
        "my class": teacher,
    }
    for name, who in readers.items():
        pages |= {name: listed(who), f"{name} and a filter": listed(who, filters=[COMMON])}
    return pages | {
        "my class and a rare filter": listed(teacher, filters=[RARE]),
        "my class, pending": listed(teacher, status="pending"),
        "my class, deepest": listed(teacher, cursor=last_page),
        UNANSWERED: listed(new_teacher),
        f"{UNANSWERED}, pending": listed(new_teacher, status="pending"),
        "my children": partial(guardian.get, "answer/mine", formUuid=form),
        "my children, in all forms": partial(guardian.get, "answer/mine"),
    }


def _shared_with(bench: Bench, form: str) -> Browser:
    """A teacher whose only right is a share."""
    [teacher] = bench.people(1, Role.TEACHER)
    path = f"admin/forms/{form}/shares"
    shares = [*bench.admin.get(path)["items"], {"userId": teacher.id, "access": "read"}]
    data_of(bench.admin.send("PUT", path, {"items": shares}))
    return bench.log_in(teacher)


def class_of(pupil: Person) -> SchoolClass:
    return SchoolClass.objects.get(members__person=pupil)


def _teacher_of(bench: Bench, pupil: Person) -> Browser:
    [teacher], taught = bench.people(1, Role.TEACHER, [Module.DATA, Module.STATS]), class_of(pupil)
    ClassMember.objects.create(school_class=taught, person=teacher, teaches=True, is_class_teacher=True)
    return bench.log_in(teacher)


def _guardian_of(bench: Bench, children: Iterable[Person]) -> Browser:
    [parent] = bench.people(1, Role.PARENT)
    for child in children:
        Guardianship.objects.create(school_id=bench.school_id, guardian=parent, pupil=child)
    return bench.log_in(parent)
