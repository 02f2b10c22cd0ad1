"""How numbers are spread: their summary and the bins of a histogram, from buckets in ascending order."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, groupby

from forms_app.fields.search_terms import Bucket
from forms_app.formulas.arithmetic import from_json, to_json

BINS = 12


@dataclass(frozen=True)
class Summary:
    count: int
    min: float
    mean: float
    median: float
    max: float


@dataclass(frozen=True)
class Bin:
    """A range filter on its two ends finds exactly its answers."""

    from_: float
    to: float
    count: int


def summary_of(buckets: Sequence[Bucket]) -> Summary:
    reached = list(accumulate(bucket.count for bucket in buckets))
    count = reached[-1]
    mean = math.fsum(bucket.value * bucket.count for bucket in buckets) / count
    low, high = (_exact(buckets[bisect_right(reached, place)]) for place in ((count - 1) // 2, count // 2))
    return Summary(count, buckets[0].value, round(mean, 6), float((low + high) / 2), buckets[-1].value)


def bins_of(buckets: Sequence[Bucket]) -> list[Bin]:
    """Bins of one round width, including empty ones. With few distinct values, each gets its own bin."""
    if len(buckets) <= BINS:
        return [Bin(bucket.value, bucket.value, bucket.count) for bucket in buckets]
    width = _round_width(buckets)
    filled = {
        slot: list(inside) for slot, inside in groupby(buckets, lambda each: math.floor(_exact(each) / width))
    }
    return [
        Bin(inside[0].value, inside[-1].value, sum(bucket.count for bucket in inside))
        if (inside := filled.get(slot))
        else Bin(float(slot * width), float(slot * width), 0)
        for slot in range(min(filled), max(filled) + 1)
    ]


def score_bins(buckets: Sequence[Bucket]) -> list[Bin]:
    """An even scale, so that gaps show: a bin for each step if they are few, else bands like 60 to 69."""
    scores = list(map(_exact, buckets))
    unit = Decimal(1).scaleb(min(0, *(int(score.normalize().as_tuple().exponent) for score in scores)))
    step = unit * (math.gcd(*(int(score / unit) for score in scores)) or 1)
    is_few = scores[-1] - scores[0] < BINS * step
    width = step if is_few else max(_round_width(buckets), unit)
    reach = 0 if is_few else width - unit
    counts = Counter[int]()
    for score, bucket in zip(scores, buckets, strict=True):
        counts[math.floor(score / width)] += bucket.count
    return [
        Bin(to_json(slot * width), to_json(min(slot * width + reach, scores[-1])), counts[slot])
        for slot in range(min(counts), max(counts) + 1)
    ]


def _exact(bucket: Bucket) -> Decimal:
    return from_json(bucket.value)


def _round_width(buckets: Sequence[Bucket]) -> Decimal:
    rough = (_exact(buckets[-1]) - _exact(buckets[0])) / BINS
    return next(each for step in (1, 2, 5, 10) if (each := Decimal(step).scaleb(rough.adjusted())) >= rough)
