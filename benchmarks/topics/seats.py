"""A course-selection rush, and the progress of a whole school."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from benchmarks.bench import Bench
from benchmarks.callers import Browser
from benchmarks.figures import Figure, repeated, together

SIZES = {"pupils": 3000, "connections": 64}
COURSES = [f"c{number}" for number in range(40)]


def run(bench: Bench, pupils: int, connections: int) -> Iterator[Figure]:
    students = bench.students(pupils)
    # Just enough seats for all, so that the popular courses fill up and some pupils are refused.
    seats = -(-pupils // len(COURSES))
    open_form, seated_form = (
        bench.publish([_course_field(limit)], settings={"oncePer": "subject"})
        for limit in ({}, {"quota": seats})
    )
    open_rate, open_statuses = _rush(students, open_form, connections)
    seated_rate, statuses = _rush(students, seated_form, connections)
    taken = bench.admin.post("admin/data/stats", formUuid=seated_form, field="course", fresh=True)
    if taken["total"] != statuses[200] or open_statuses[200] != pupils:
        raise RuntimeError("The stored answers are not the acknowledged ones.")

    yield Figure("rush, without seats", open_rate, "answers/s")
    yield Figure("rush, with seats, counting accepted answers only", seated_rate, "answers/s")
    yield Figure("rush, with seats ÷ without", seated_rate / open_rate * 100, "%", at_least=70)
    yield Figure("rush, refused as full", statuses[409])
    yield Figure(
        "rush, seats oversold", sum(max(each["count"] - seats, 0) for each in taken["byField"]), at_most=0
    )
    yield Figure("rush, other replies", pupils - statuses[200] - statuses[409], at_most=0)
    progress = partial(bench.admin.get, "admin/data/progress", formUuid=seated_form)
    yield Figure(f"progress of {progress()['expected']:,} people: p95", repeated(progress, 20).ms(95), "ms")


def _course_field(limit: dict[str, int]) -> dict[str, Any]:
    options = [{"value": course, "label": course, **limit} for course in COURSES]
    return {"key": "course", "type": "radio", "label": "课程", "searchable": True, "options": options}


def _rush(students: Sequence[Browser], form: str, connections: int) -> tuple[float, Counter[int]]:
    statuses: list[int] = []

    def choose(student: Browser, course: str) -> None:
        body = {"formUuid": form, "values": {"course": course}, "requestId": "rush"}
        statuses.append(student.send("POST", "answer/submit", body).status)

    courses = Random(0).choices(COURSES, k=len(students))
    timings = together(map(partial, [choose] * len(students), students, courses), connections)
    return statuses.count(200) / timings.wall, Counter(statuses)
