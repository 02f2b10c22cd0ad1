"""A school's uniform orders and morning checks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import cycle, islice
from random import Random
from typing import Any
from uuid import UUID

from django.utils import timezone

from answers.actions.bulk import store_answers
from answers.actions.submit import answer_checker
from answers.models import Answer, Status
from answers.permissions.filling import Filler
from answers.storage.backfill import advance_tallies
from benchmarks.bench import CLASS_SIZE, Bench
from benchmarks.sites.copies import SEEDED, copy_answers
from forms_app.selectors.forms import form_by_uuid
from identity.permissions import viewer_for

CLOTHES_SIZES = [str(size) for size in range(120, 200, 10)]
ONE_REJECTED_IN = 1000


def enrolled(bench: Bench, pupils: int) -> list[int]:
    return [pupil.id for _ in range(0, pupils, CLASS_SIZE) for pupil in bench.new_class()][:pupils]


def uniform_orders(bench: Bench, pupils: Sequence[int], answers: int) -> str:
    sizes, random = [{"value": size, "label": size} for size in CLOTHES_SIZES], Random(0)
    form = bench.publish(
        [
            {"key": "size", "type": "radio", "label": "尺码", "searchable": True, "options": sizes},
            {"key": "height", "type": "number", "label": "身高", "searchable": True},
        ]
    )
    orders = (
        (pupil, 0, {"size": random.choice(CLOTHES_SIZES), "height": random.randint(115, 190)})
        for pupil in islice(cycle(pupils), min(answers, SEEDED))
    )
    _store(bench, form, orders)
    copy_answers(bench.database, form, answers)
    stored = Answer.objects.filter(
        ledger__form__uuid=UUID(form), position__in=range(1, answers, ONE_REJECTED_IN)
    )
    for answer_id in stored.values_list("uuid", flat=True):
        bench.admin.post("admin/data/status", answerId=answer_id.hex, status=Status.REJECTED)
    advance_tallies()
    return form


def morning_checks(bench: Bench, pupils: Sequence[int], days: int) -> str:
    """Each day, one pupil in fifty does not report."""
    random = Random(0)
    form = bench.publish(
        [
            {"key": "temperature", "type": "number", "label": "体温", "searchable": True, "decimals": 1},
            {"key": "well", "type": "switch", "label": "身体无不适", "searchable": True},
        ]
    )
    checks = (
        (pupil, days_ago, {"temperature": random.randint(360, 385) / 10, "well": True})
        for days_ago in reversed(range(days))
        for pupil in pupils
        if random.randrange(50)
    )
    _store(bench, form, checks)
    advance_tallies()
    return form


def _store(bench: Bench, form_uuid: str, answers: Iterator[tuple[int, int, dict[str, Any]]]) -> None:
    """Each is a pupil, how many days ago it was sent, and its values."""
    form, now = form_by_uuid(bench.school_id, UUID(form_uuid)), timezone.now()
    [clerk] = filter(None, [viewer_for(bench.clerk.id)])
    check = answer_checker(Filler(clerk, form))
    checked = (replace(check(values, pupil), time=now - timedelta(ago)) for pupil, ago, values in answers)
    while batch := list(islice(checked, 500)):
        store_answers(clerk, form, batch)
