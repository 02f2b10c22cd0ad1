"""Timing, and the rows of the report."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import median
from typing import Self

WARM_UP_CALLS = 10
ROUNDS = 3


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    spread: tuple[float, float] | None = None
    """The lowest and the highest of the rounds, where the value is their median."""

    @classmethod
    def of_rounds(
        cls,
        what: str,
        values: Iterable[float],
        unit: str = "",
        at_most: float | None = None,
        at_least: float | None = None,
    ) -> Self:
        rounds = sorted(values)
        return cls(what, median(rounds), unit, at_most, at_least, (rounds[0], rounds[-1]))

    @property
    def met(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_high or too_low)

    def as_row(self) -> str:
        bounds = (("≥", self.at_least), ("≤", self.at_most))
        target = ", ".join(f"{sign} {self._formatted(bound)}" for sign, bound in bounds if bound is not None)
        verdict = "" if not target else "met" if self.met else "MISSED"
        spread = f" ({'–'.join(map(_rounded, self.spread))})" if self.spread else ""
        return f"| {self.what} | {self._formatted(self.value)}{spread} | {target} | {verdict} |"

    def _formatted(self, number: float) -> str:
        return f"{_rounded(number)} {self.unit}".rstrip()


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


@dataclass(frozen=True)
class Timings:
    each: Sequence[float]
    """Seconds per call."""
    wall: float

    def ms(self, percentile: float) -> float:
        return sorted(self.each)[math.ceil(len(self.each) * percentile / 100) - 1] * 1000

    @property
    def per_second(self) -> float:
        return len(self.each) / self.wall


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def repeated(call: Callable[[], object], times: int) -> Timings:
    """One call after another, once the server's threads have made their connections."""
    return interleaved([call], times)[0]


def together(calls: Iterable[Callable[[], object]], connections: int) -> Timings:
    """Each call once, so many at a time."""
    start = time.perf_counter()
    with ThreadPoolExecutor(connections) as pool:
        each = list(pool.map(seconds, calls))
    return Timings(each, time.perf_counter() - start)


def interleaved(calls: Sequence[Callable[[], object]], times: int) -> list[Timings]:
    """Alternates the calls, so that other load on the machine affects both sides of a ratio alike."""
    for call in [*calls] * min(WARM_UP_CALLS, times):
        call()
    rounds = [[seconds(call) for call in calls] for _ in range(times)]
    return [Timings(each, sum(each)) for each in zip(*rounds, strict=True)]


def in_turns(*measures: Callable[[], float], rounds: int = ROUNDS) -> list[list[float]]:
    """What each gives in each round. Every other round is in reverse, as going first may matter."""
    steps = ((-1) ** turn for turn in range(rounds))
    return [[measure() for measure in measures[::step]][::step] for step in steps]
