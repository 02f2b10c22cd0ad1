"""The faults, one after another. What `serve` does not start again itself is started as systemd would."""

import os
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import TypeVar

from django.db import connection

from answers.models import Ledger
from benchmarks.bench import Bench
from benchmarks.faults.approvals import Approvals
from benchmarks.faults.decisions import decisions_verdict
from benchmarks.faults.disk import filled
from benchmarks.faults.load import FIELDS, Load
from benchmarks.faults.verdict import verdict
from benchmarks.figures import Figure
from benchmarks.process import ServeProcess, children
from benchmarks.receiver import Receiver, subscribe
from benchmarks.services import MySQL, Redis, Service

Found = TypeVar("Found")

PUPILS = 8
TIMEOUT_SECONDS = 180
DATABASE_TIMEOUT = 5
SETTINGS = {"FORMCENTER_DATABASE_TIMEOUT": str(DATABASE_TIMEOUT), "FORMCENTER_DELIVERY_TIMEOUT": "2"}
LONGEST_WAIT = 2 * DATABASE_TIMEOUT + 5
OUTAGE_TRIES = 5


def run_scenario(
    disk: Path | None, servers: tuple[MySQL, Redis] | None, kills: int, random: Random
) -> Iterator[Figure]:
    """`disk` is the one to fill, if any."""
    bench = Bench()
    web = bench.server
    web.flags = ("--only", "web", "--no-migrate", "--processes", "2")
    web.env |= SETTINGS | ({"REDIS_URL": servers[1].url} if servers else {})
    worker = ServeProcess("--only", "worker", "--no-migrate", env=web.env, log=web.log)
    with worker, bench, Receiver() as receiver:
        form = bench.publish(FIELDS)
        subscribe(bench, form)(f"{receiver.url}/up")
        approvals = Approvals(bench, Random(random.random()))
        with Load(bench.students(PUPILS), form) as load, approvals:
            injector = FaultInjector(web, worker, servers, load, receiver)
            yield from injector.kill_at_random(kills, random)
            yield from injector.outages(disk)
            load.finish(TIMEOUT_SECONDS)
            approvals.finish(TIMEOUT_SECONDS)
            inboxes = list(approvals.inboxes())
        yield Figure("tries cut off", sum(each.code is None for each in load.tries))
        yield Figure("tries refused with code 1", sum(each.code == 1 for each in load.tries))
        yield Figure(
            "with another code", sum(each.code not in (None, 0, 1) for each in load.tries), at_most=0
        )
        injector.wait_for("the last webhook", lambda: len(load.receipts) in receiver.heard)
        connection.close()  # the connection broke when MySQL was killed
        yield from verdict(Ledger.objects.get(form__uuid=form), load.receipts, receiver.heard)
        yield from decisions_verdict(Ledger.objects.get(form__uuid=approvals.form), approvals.moves, inboxes)


class FaultInjector:
    def __init__(
        self,
        web: ServeProcess,
        worker: ServeProcess,
        servers: tuple[MySQL, Redis] | None,
        load: Load,
        receiver: Receiver,
    ) -> None:
        self.web, self.worker, self.load, self.receiver = web, worker, load, receiver
        self.mysql = servers[0] if servers else None
        self.redis = servers[1] if servers else None

    def kill_at_random(self, kills: int, random: Random) -> Iterator[Figure]:
        victims: dict[str, Callable[[], None]] = {
            "a web process": lambda: self._kill_child(self.web.process.pid),
            "the worker": self._kill_worker,
            "all of serve": lambda: _crash(self.web, self.worker),
        }
        if self.mysql:
            victims["MySQL"] = partial(_crash, self.mysql)
        # Every victim is killed about equally often, however few the kills.
        order = (list(victims) * kills)[:kills]
        random.shuffle(order)
        for victim, pause in [(victim, random.uniform(0, 1)) for victim in order]:
            self._wait_for_service()
            time.sleep(pause)
            victims[victim]()
        yield from (Figure(f"kill -9 of {victim}", times) for victim, times in sorted(Counter(order).items()))

    def outages(self, disk: Path | None) -> Iterator[Figure]:
        if self.mysql and self.redis:
            yield from self._outage("Redis stopped", _stopped(self.redis), must_keep_serving=True)
            yield from self._outage("Redis frozen", _frozen(self.redis), must_keep_serving=True)
            yield from self._outage("MySQL stopped", _stopped(self.mysql))
            yield from self._outage("MySQL frozen", _frozen(self.mysql))
        if disk:
            yield from self._outage("disk full", self._disk_full(disk))
        self._wait_for_service()

    def wait_for(self, what: str, found: Callable[[], Found]) -> Found:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (result := found()):
            if time.monotonic() > deadline:
                log = self.web.log.read_text(errors="replace")[-5000:]
                raise RuntimeError(f"{log}\nWaited {TIMEOUT_SECONDS} s in vain for {what}.")
            time.sleep(0.05)
        return result

    def _outage(
        self, name: str, fault: AbstractContextManager[None], must_keep_serving: bool = False
    ) -> Iterator[Figure]:
        self._wait_for_service()
        before = time.monotonic()
        with fault:
            lasted = partial(self.load.everyone_has_had, OUTAGE_TRIES, time.monotonic())
            self.wait_for(
                f"replies with {name}", partial(lasted, lambda each: must_keep_serving or each.code != 0)
            )
            if must_keep_serving:
                self._wait_for_webhook()
            tries = [each for each in self.load.tries if each.start + each.seconds > before]
        if must_keep_serving:
            yield Figure(f"{name}: tries that failed", sum(each.code != 0 for each in tries), at_most=0)
        else:
            yield Figure(
                f"{name}: tries without a reply", sum(each.code is None for each in tries), at_most=0
            )
        yield Figure(f"{name}: longest wait", max(each.seconds for each in tries), "s", at_most=LONGEST_WAIT)

    @contextmanager
    def _disk_full(self, disk: Path) -> Iterator[None]:
        with filled(disk):
            yield
        if self.mysql and self.mysql.process.poll() is not None:
            self.mysql.start()  # it ends itself when it cannot write its logs

    def _wait_for_service(self) -> None:
        served = partial(self.load.everyone_has_had, 1, time.monotonic(), lambda each: each.code == 0)
        self.wait_for("the service to come back", served)

    def _wait_for_webhook(self) -> None:
        heard = len(self.receiver.heard)
        self.wait_for("a webhook", lambda: len(self.receiver.heard) > heard)

    def _child(self, parent: int) -> int:
        return min(self.wait_for("a process to be started again", lambda: children(parent)))

    def _kill_child(self, parent: int) -> None:
        os.kill(self._child(parent), signal.SIGKILL)

    def _kill_worker(self) -> None:
        self._wait_for_webhook()  # so that it dies at work, not while it waits for the last one's lease
        self._kill_child(self.worker.process.pid)


def _crash(*victims: Service | ServeProcess) -> None:
    for victim in victims:
        victim.kill()
    for victim in reversed(victims):
        victim.start()


@contextmanager
def _stopped(service: Service) -> Iterator[None]:
    service.kill()
    try:
        yield
    finally:
        service.start()


@contextmanager
def _frozen(service: Service) -> Iterator[None]:
    service.freeze()
    try:
        yield
    finally:
        service.thaw()
