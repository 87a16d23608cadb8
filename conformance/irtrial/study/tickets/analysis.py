"""The ticket trial's test and its upper bound, as `tickets/protocol.md` in the study's folder fixes them."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

CONFIDENCE = 0.95
CALIBRATED = 0.10
"""The share of failed attempts at which a round's tickets are hard enough for the main trial."""

CALIBRATION_ROUNDS = 3
"""The first round, and two harder ones."""

ROUND_ATTEMPTS = 48

LEAST_TICKETS, LEAST_AUTHORS = 6, 2
"""With one author for a ticket in an arm, nothing tells the author from the arm."""


class Mark(NamedTuple):
    ticket: str
    author: str
    failed: bool


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    tickets: int

    @property
    def side(self) -> int:
        """1 if the interval lies above zero, -1 if below, and 0 if it holds zero."""
        return (self.low > 0) - (self.high < 0)


def difference(first: Sequence[Mark], second: Sequence[Mark]) -> Estimate | None:
    """The failure rate of one arm less that of another, over the tickets that enough authors tried in both."""
    arms = [_by_ticket(first), _by_ticket(second)]
    paired = [ticket for ticket in arms[0] if all(len(arm.get(ticket, ())) >= LEAST_AUTHORS for arm in arms)]
    count = len(paired)
    if count < LEAST_TICKETS:
        return None
    gaps = [_rate(arms[0][ticket]) - _rate(arms[1][ticket]) for ticket in paired]
    mean = fmean(gaps)
    between_tickets = math.fsum((gap - mean) ** 2 for gap in gaps) / (count - 1) / count

    # An author has one arm, so a careless one moves every ticket the same way, which the tickets' spread cannot show.
    variance, uncertainty = between_tickets, between_tickets**2 / (count - 1)
    for arm in arms:
        between_authors, by_chance, authors = _author_variance([arm[ticket] for ticket in paired])
        if between_authors > by_chance:
            variance += between_authors - by_chance
            uncertainty += between_authors**2 / (authors - 1)
    freedom = max(1, round(variance**2 / uncertainty)) if uncertainty else count - 1  # Satterthwaite's
    margin = student_quantile(freedom) * math.sqrt(variance)

    # With no spread at all, the arms may still differ on tickets of a kind that was never drawn.
    margin = max(margin, upper_bound(0, count, (1 + CONFIDENCE) / 2))
    return Estimate(mean, max(mean - margin, -1), min(mean + margin, 1), count)


def upper_bound(failed: int, tried: int, confidence: float = CONFIDENCE) -> float:
    """Clopper and Pearson's: the rate at which so few failures would only just be plausible."""

    def more_failures(rate: float) -> float:
        return 1 - sum(math.comb(tried, k) * rate**k * (1 - rate) ** (tried - k) for k in range(failed + 1))

    return _solve(more_failures, confidence, 1.0) if failed < tried else 1.0


def next_step(rounds: Iterable[tuple[int, int]]) -> str:
    """What the protocol asks for after these rounds of calibration, each given as its failures and its attempts."""
    whole = [failed / attempts for failed, attempts in rounds if attempts >= ROUND_ATTEMPTS]
    if any(rate >= CALIBRATED for rate in whole):
        return "trial"
    return "stop" if len(whole) >= CALIBRATION_ROUNDS else "calibrate"


@cache
def student_quantile(freedom: int) -> float:
    """The `t` within which Student's distribution has `CONFIDENCE` of its weight."""

    def within(angle: float) -> float:
        # With t = sqrt(freedom) * tan(angle), the integral is a finite series in the cosine.
        odd = freedom % 2
        term, series = math.cos(angle) if odd else 1.0, 0.0
        for power in range(odd, freedom - 1, 2):
            series += term
            term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
        return (angle + math.sin(angle) * series) * 2 / math.pi if odd else math.sin(angle) * series

    return math.sqrt(freedom) * math.tan(_solve(within, CONFIDENCE, math.pi / 2))


def _solve(rising: Callable[[float], float], value: float, high: float) -> float:
    low = 0.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < value else (low, middle)
    return high


def _by_ticket(marks: Iterable[Mark]) -> dict[str, list[Mark]]:
    found = defaultdict(list)
    for mark in marks:
        found[mark.ticket].append(mark)
    return found


def _rate(marks: Collection[Mark]) -> float:
    return sum(mark.failed for mark in marks) / len(marks)


def _author_variance(tickets: Sequence[Sequence[Mark]]) -> tuple[float, float, int]:
    """The variance of one arm's rate by authors, what it would be if they were all alike, and how many they are."""
    totals, by_chance = defaultdict[str, float](float), 0.0
    for marks in tickets:
        rate, weight = _rate(marks), 1 / math.sqrt(len(marks) * (len(marks) - 1)) / len(tickets)
        for mark in marks:
            residual = (mark.failed - rate) * weight
            totals[mark.author] += residual
            by_chance += residual**2
    return math.fsum(total**2 for total in totals.values()), by_chance, len(totals)
