"""The interval by which two groups of authors are compared."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import NamedTuple

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def welch_interval(a: Sequence[float], b: Sequence[float]) -> Estimate | None:
    """The mean of `a` less that of `b`. Each needs two members; with no spread at all, the interval is a point."""
    if min(len(a), len(b)) < 2:
        return None
    difference = fmean(a) - fmean(b)
    spreads = [variance(group) / len(group) for group in (a, b)]
    if not any(spreads):
        # Means of equal rates over groups of different sizes can differ in the last bit.
        return Estimate(*[a[0] - b[0]] * 3)

    from scipy.special import stdtrit

    freedom = sum(spreads) ** 2 / (spreads[0] ** 2 / (len(a) - 1) + spreads[1] ** 2 / (len(b) - 1))
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * math.sqrt(sum(spreads))
    return Estimate(difference, difference - margin, difference + margin)
