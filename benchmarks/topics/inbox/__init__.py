"""An inbox page with 100,000 requests waiting in the school, beside the same with 1,000."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.bench import Bench
from benchmarks.callers import Browser
from benchmarks.figures import Figure, interleaved
from benchmarks.topics.inbox.school import School

SIZES = {"few": 1000, "many": 100_000, "calls": 30}


def run(bench: Bench, few: int, many: int, calls: int) -> Iterator[Figure]:
    small, large = School(bench.in_new_school(), few), School(bench.in_new_school(), many)

    def ratio(who: str, approver_of: Callable[[School], Browser]) -> Figure:
        pages = [partial(approver_of(school).get, "inbox") for school in (small, large)]
        if not all(page()["items"] for page in pages):
            raise RuntimeError(f"The inbox of {who} is empty.")
        at_few, at_many = (timings.ms(50) for timings in interleaved(pages, calls))
        return Figure(f"{who}: {at_many:.1f} ms ÷ {at_few:.1f} ms", at_many / at_few, "×", at_most=3)

    yield ratio("a class teacher", School.class_teacher)
    yield from large.change_class_teacher()
    yield ratio("a grade head who has half of them", School.grade_head)
    yield ratio("an admin who has them all", School.admin)
