"""A school's slips, from the admin's Confirm to the last byte of the sheet, against password logins."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from uuid import uuid4

from benchmarks.bench import PASSWORD, Bench
from benchmarks.callers import Browser
from benchmarks.figures import ROUNDS, Figure, seconds
from identity.actions.people import save_people
from identity.actions.records import PersonRecord
from identity.models.roles import Role
from identity.permissions import viewer_for

SIZES = {"slips": 2000, "logins": 100}

CLASS_SIZE = 40


def run(bench: Bench, slips: int, logins: int) -> Iterator[Figure]:
    bench = bench.in_new_school()
    viewer = viewer_for(bench.admin.user_id)
    assert viewer is not None
    save_people(viewer, [record for number in range(slips) for record in _family(number)])
    teachers = bench.people(logins, Role.TEACHER)

    def log_in() -> list[Browser]:
        return [Browser(bench.pool, each.id, each.get_username(), PASSWORD) for each in teachers]

    for browser in log_in():  # a refused login is quick too
        browser.get("me")
    rounds = [(seconds(partial(_print, bench, slips)), seconds(log_in)) for _round in range(ROUNDS)]
    printing, logging_in = map(median, zip(*rounds, strict=True))
    yield Figure(f"{slips:,} parents' slips, ready to print", printing, "s")
    yield Figure(f"{logins:,} password logins, one after another", logging_in, "s")
    yield Figure("the slips ÷ the logins", printing / logging_in, "×", at_most=1)


def _family(number: int) -> list[PersonRecord]:
    phone, school_class = f"137{number:08}", f"{number // CLASS_SIZE + 1}班"
    pupil = frozenset({Role.STUDENT})
    return [
        PersonRecord(f"S{number}", name="示例生", roles=pupil, classes=(school_class,), guardians=(phone,)),
        PersonRecord(phone, name="示例家长", roles=frozenset({Role.PARENT})),
    ]


def _print(bench: Bench, slips: int) -> None:
    """For all the parents in the console's list of people."""
    fields = {
        "action": "slips",
        "index": "0",
        "_selected_action": uuid4().hex,  # Django wants a ticked row beside "select all"
        "select_across": "1",
        "in_school": str(bench.school_id),
    }
    reply = bench.pool.request(
        "POST",
        f"/admin/identity/membership/?role={Role.PARENT.value}",
        fields=fields,
        headers=bench.admin.headers,
        redirect=False,
    )
    if reply.data.count(b"<svg") != slips:
        raise RuntimeError(f"The sheet lacks slips: {reply.status}")
