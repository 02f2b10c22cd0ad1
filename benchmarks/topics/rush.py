"""Launch day: first logins through to a submit, slow clients, and ten times too many."""

import asyncio
import resource
import time
from collections.abc import Iterator
from uuid import uuid4

import orjson
import uvloop

from benchmarks import survey
from benchmarks.bench import Bench
from benchmarks.figures import ROUNDS, Figure, Timings
from benchmarks.process import ServeProcess
from benchmarks.rush.crowds import Rush, in_turn, logged_in, rush
from benchmarks.rush.phone import Phone, photo_upload
from benchmarks.rush.schools import School, new_school
from benchmarks.rush.slow_clients import Transfers, slow_and_stalled

SIZES = {"parents": 2000, "a_minute": 1000, "slow_clients": 500}


def run(bench: Bench, parents: int, a_minute: int, slow_clients: int) -> Iterator[Figure]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    bench.restart()
    seconds = min(60 * parents / a_minute, parents / 4)  # slower than that is no rush
    photo_upload()
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        yield from first_logins(runner, bench.server, parents, seconds)
        bench.restart()  # or the next parents would wait behind those who gave up
        yield from beside_slow_clients(runner, bench.server, slow_clients)
        yield from beside_old_hashes(runner, bench.server, max(parents // 20, 1), seconds / 20)
        yield from cpu_for_a_visit(runner, bench, max(parents // 20, ROUNDS))


def first_logins(
    runner: asyncio.Runner, server: ServeProcess, parents: int, seconds: float
) -> Iterator[Figure]:
    few = max(parents // 10, 2)
    school = new_school(server, 4 * few, "first")
    phones = [Phone(school, number) for number in range(4 * few)]
    best = max(
        runner.run(in_turn(phones[few * turn : few * (turn + 1)], at_once)).per_second
        for turn, at_once in enumerate([4, 8, 16])
    )
    cpu = server.cpu_seconds()
    lone = runner.run(in_turn(phones[3 * few :], 1))
    yield Figure(
        "first logins through to a submit, for a core", few * 60 / (server.cpu_seconds() - cpu), "a minute"
    )
    yield Figure("the same, at the best rate on this machine", best * 60, "a minute")
    yield Figure("a lone parent's waiting", lone.ms(50), "ms")

    usual = runner.run(rush(school := new_school(server, parents, "first"), seconds, until=seconds + 600))
    name = f"{parents:,} over {seconds:.0f} s"
    yield Figure(f"{name}: not through", parents - len(usual.through), at_most=0)
    yield Figure(f"{name}: the last was through after", usual.seconds, "s")
    yield Figure(
        f"{name}: p95 of the waiting ÷ a lone parent's", usual.waiting.ms(95) / lone.ms(50), "×", at_most=5
    )
    yield from _soundness(name, school, usual)

    tenfold = runner.run(rush(school := new_school(server, 10 * parents, "first"), seconds, 1.5 * seconds))
    name = "ten times as many"
    yield Figure(f"{name}: rate ÷ the best rate", 100 * tenfold.waiting.per_second / best, "%", at_least=70)
    yield Figure(
        f"{name}: memory ÷ that of the rush", max(tenfold.megabytes) / max(usual.megabytes), "×", at_most=2
    )
    yield from _soundness(name, school, tenfold)


def _soundness(name: str, school: School, result: Rush) -> Iterator[Figure]:
    acknowledged = {phone.answer_id for phone in result.through}
    yield Figure(f'{name}: "one moment"', sum(phone.refusals for phone in result.phones))
    yield Figure(f"{name}: any other failure", result.failures, at_most=0)
    yield Figure(
        f"{name}: acknowledged, but not stored", len(acknowledged - school.stored_answers()), at_most=0
    )
    yield Figure(f"{name}: the slowest /health", max(result.health) * 1000, "ms")
    yield Figure(f"{name}: the server's memory", max(result.megabytes), "MB")


def cpu_for_a_visit(runner: asyncio.Runner, bench: Bench, parents: int) -> Iterator[Figure]:
    def cpu_ms(phones: list[Phone]) -> float:
        before = phones[0].school.server.cpu_seconds()
        runner.run(in_turn(phones, 4))
        return (phones[0].school.server.cpu_seconds() - before) * 1000

    few = parents // 5
    with bench.baseline() as baseline:
        old, new = (
            runner.run(logged_in(new_school(each, parents + few), range(parents + few)))
            for each in (baseline.server, bench.server)
        )
        for phones in (old, new):
            runner.run(in_turn(phones[parents:], 4))  # to warm up
        rounds = [[cpu_ms(phones[turn:parents:ROUNDS]) for phones in (old, new)] for turn in range(ROUNDS)]
    old_ms, new_ms = (sum(each) / parents for each in zip(*rounds, strict=True))
    for release, phones, ms in (("the baseline", old, old_ms), ("now", new, new_ms)):
        yield Figure(f"a logged-in visit, {release}: requests", phones[0].requests)
        yield Figure(f"a logged-in visit, {release}: the server's CPU", ms, "ms")
    yield Figure.of_rounds(
        "that CPU ÷ the baseline's", (ours / theirs for theirs, ours in rounds), "×", at_most=0.5
    )


def beside_slow_clients(runner: asyncio.Runner, server: ServeProcess, each: int) -> Iterator[Figure]:
    [phone] = runner.run(logged_in(new_school(server, 1), [0]))
    body, content_type = photo_upload()
    stored = orjson.loads(runner.run(phone.send("POST", "/api/form/file/upload", body, content_type)).body)
    transfers = Transfers(
        server.port,
        upload=phone.head("POST", "/api/form/file/upload", len(body), content_type) + body,
        download=phone.head("GET", f"/api/form/file/{stored['data']['id']}"),
    )
    ratios = []
    for _ in range(ROUNDS if each >= 100 else 1):
        alone = runner.run(_submits(phone, each))
        with slow_and_stalled(transfers, each):
            ratios.append(runner.run(_submits(phone, each)).ms(95) / alone.ms(95))
        time.sleep(each / 250)  # while the server clears up after them
    phone.connections.close()
    name = f"a submit beside {each} slow and {each} stalled clients, p95 ÷ that with none"
    yield Figure.of_rounds(name, ratios, "×", at_most=2)


def beside_old_hashes(
    runner: asyncio.Runner, server: ServeProcess, parents: int, seconds: float
) -> Iterator[Figure]:
    """Passwords that were chosen under 1.0.0 cost one PBKDF2 hash each, at the first login since."""
    [phone] = runner.run(logged_in(new_school(server, 1), [0]))
    school, alone = new_school(server, parents, "pbkdf2_sha256"), runner.run(_submits(phone, parents))

    async def both() -> tuple[Rush, Timings]:
        return await asyncio.gather(rush(school, seconds, 600), _submits(phone, 3 * parents))

    result, beside = runner.run(both())
    phone.connections.close()
    name = f"{parents} with passwords of 1.0.0, at the rush's pace"
    yield Figure(f"{name}: not through", parents - len(result.through), at_most=0)
    yield Figure(f"{name}: through", result.waiting.per_second * 60, "a minute")
    yield Figure("a submit beside them, p95 ÷ that with none", beside.ms(95) / alone.ms(95), "×")


async def _submits(phone: Phone, count: int) -> Timings:
    form = {"formUuid": phone.school.form_uuid}
    schema = await phone.api("GET", f"resolve?formUuid={phone.school.form_uuid}")
    about, each = form | {"subjectId": schema["filling"]["subjects"][-1]["userId"]}, []
    for number in range(count):
        body, started = (
            about | {"values": survey.values(number), "requestId": uuid4().hex},
            time.perf_counter(),
        )
        await phone.api("POST", "answer/submit", body)
        each.append(time.perf_counter() - started)
        await asyncio.sleep(0.01)
    return Timings(each, sum(each))
