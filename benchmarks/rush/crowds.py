"""Many phones at once, and what the server does meanwhile."""

import asyncio
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from benchmarks.figures import Timings
from benchmarks.rush.phone import Failed, Phone
from benchmarks.rush.schools import School

TYPING_SECONDS = 2.0
PHONE_KEEPS_CONNECTIONS_SECONDS = 20


@dataclass
class Rush:
    phones: list[Phone] = field(default_factory=list)
    failures: int = 0
    seconds: float = 0
    health: list[float] = field(default_factory=list)
    """The seconds that `/health` took, asked once a second."""
    megabytes: list[float] = field(default_factory=list)

    @property
    def through(self) -> list[Phone]:
        return [phone for phone in self.phones if phone.answer_id]

    @property
    def waiting(self) -> Timings:
        return Timings([phone.waited for phone in self.through], self.seconds)


async def rush(school: School, seconds: float, until: float) -> Rush:
    """The parents open the link at random times within `seconds`. Those not through by `until` give up."""
    result, random, started = Rush(), Random(0), time.perf_counter()
    loop = asyncio.get_running_loop()

    async def visit(phone: Phone) -> None:
        try:
            await phone.visit()
        except (Failed, OSError, asyncio.IncompleteReadError) as error:
            result.failures += 1
            if result.failures <= 3:
                sys.stderr.write(f"{error!r}\n")
        finally:
            loop.call_later(PHONE_KEEPS_CONNECTIONS_SECONDS, phone.connections.close)

    watching, visits = asyncio.create_task(_watch(school, result)), []
    for number, start in enumerate(sorted(random.uniform(0, seconds) for _ in school.parents)):
        if (early := started + start - time.perf_counter()) > 0:
            await asyncio.sleep(early)
        result.phones.append(phone := Phone(school, number, min(TYPING_SECONDS, seconds / 60)))
        visits.append(asyncio.create_task(visit(phone)))
    _, unfinished = await asyncio.wait(visits, timeout=started + until - time.perf_counter())
    result.seconds = time.perf_counter() - started
    for task in (watching, *unfinished):
        task.cancel()
    for ending in await asyncio.gather(watching, *visits, return_exceptions=True):
        if isinstance(ending, Exception):
            raise ending
    for phone in result.phones:
        phone.connections.close()
    return result


async def _watch(school: School, result: Rush) -> None:
    while True:
        probe, started = Phone(school, 0), time.perf_counter()
        try:
            await probe.send("GET", "/health")
        finally:
            probe.connections.close()
            result.health.append(time.perf_counter() - started)
        result.megabytes.append(school.server.megabytes())
        await asyncio.sleep(1)


async def in_turn(phones: Sequence[Phone], at_once: int) -> Timings:
    """Each visits as soon as one of the others is through."""

    async def one_after_another(waiting: Iterator[Phone]) -> None:
        for phone in waiting:
            await phone.visit()
            phone.connections.close()

    started, waiting = time.perf_counter(), iter(phones)
    await asyncio.gather(*(one_after_another(waiting) for _ in range(at_once)))
    return Timings([phone.waited for phone in phones], time.perf_counter() - started)


async def logged_in(school: School, numbers: Iterable[int]) -> list[Phone]:
    """New phones, with nothing but the cookies of a login."""
    phones = []
    for number in numbers:
        earlier, phone = Phone(school, number), Phone(school, number)
        await earlier.open_link()
        earlier.connections.close()
        phone.cookies = earlier.cookies
        phones.append(phone)
    return phones
