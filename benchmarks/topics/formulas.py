"""Submits to a form with 20 formulas, beside the same form without them."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from statistics import median
from typing import Any
from uuid import uuid4

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import Figure, together

SIZES = {"submits": 500, "connections": 16}
ROUNDS = 7

CONDITIONS = {
    "class": "FILLED({grade})",
    "clubs": 'OR({grade} <> "g1", FILLED({travel}))',
    "contact": "OR({boarder}, COUNT({clubs}) > 0)",
    "address": 'OR({travel} <> "walk", {boarder})',
    "arrival": "AND(FILLED({class}), {height} >= 100)",
    "remark": "DAYS(TODAY(), {birthday}) > 365",
}
CHECKS = {
    "name": '{name} <> "无"',
    "clubs": 'NOT(AND(HAS({clubs}, "football"), COUNT({clubs}) > 3))',
    "height": 'AND({height} >= 100, {height} <= IF({grade} = "g1", 190, 220))',
    "birthday": "{birthday} < TODAY()",
    "boarder": 'OR(NOT({boarder}), {travel} = "walk")',
    "arrival": 'HOURS({arrival}, "2026-09-01T06:00") < 3',
}
COMPUTED = {
    "age": "ROUND(DAYS(TODAY(), {birthday}) / 365.25, 1)",
    "idealWeight": "18.5 * ({height} / 100) ^ 2",
    "clubFee": 'COUNT({clubs}) * 120 + IF(HAS({clubs}, "robots"), 80, 0)',
    "busFee": 'IF({travel} = "bus", IF({grade} = "g1", 200, 260), 0)',
    "total": "SUM({clubFee}, {busFee}, IF({boarder}, 1500))",
    "size": 'IF({height} < 130, "S", IF({height} < 155, "M", "L"))',
    "late": '{arrival} > "2026-09-01T07:45"',
    "badge": '{$class} & " " & {name}',
}
SEARCHABLE = ("total", "size")


def run(bench: Bench, submits: int, connections: int) -> Iterator[Figure]:
    students = cycle(bench.students(connections))
    plain, worked = bench.publish(survey.FIELDS), bench.publish(list(_fields_with_formulas()))

    def rate(form: str, count: int) -> float:
        submit = {"path": "answer/submit", "formUuid": form}
        calls = [
            partial(next(students).post, **submit, values=survey.values(number), requestId=uuid4().hex)
            for number in range(count)
        ]
        return together(calls, connections).per_second

    for form in (plain, worked):
        rate(form, connections)
    # In turns, and each first in every other round, so that whatever else the machine does weighs on both.
    rounds = [
        {form: rate(form, submits) for form in (plain, worked)[:: (-1) ** turn]} for turn in range(ROUNDS)
    ]
    [stored] = bench.admin.post("admin/data/list", formUuid=worked, size=1)["items"]
    if stored["values"].keys() != survey.values(0).keys() | COMPUTED.keys():
        raise RuntimeError("A question was hidden, or a value was not worked out.")

    count = len(CONDITIONS) + len(CHECKS) + len(COMPUTED)
    yield Figure("submits without formulas", median(each[plain] for each in rounds), "a second")
    yield Figure(f"submits with {count} formulas", median(each[worked] for each in rounds), "a second")
    share = median(each[worked] / each[plain] for each in rounds)
    yield Figure("with formulas ÷ without", share * 100, "%", at_least=85)


def _fields_with_formulas() -> Iterator[dict[str, Any]]:
    """Every condition holds, since a hidden question would save the time of checking and storing it."""
    for field in map(dict, survey.FIELDS):
        if condition := CONDITIONS.get(field["key"]):
            field["showIf"] = {"formula": condition}
        if check := CHECKS.get(field["key"]):
            field["check"] = {"formula": check, "message": "请核对。"}
        yield field
    for key, formula in COMPUTED.items():
        yield {
            "key": key,
            "type": "computed",
            "label": key,
            "formula": formula,
            "searchable": key in SEARCHABLE,
        }
