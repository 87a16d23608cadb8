"""Trying inputs until one differs, or the count or the time is used up."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bufir import codes
from bufir.errors import IRError
from irtrial.cases.inputs.samples import Samples
from irtrial.equiv.pair import Outcome, Pair, Verdict, run
from irtrial.runner.workers.pool import Lost, map_jobs

_FINDINGS = (Verdict.DIFFER, Verdict.AFTER_TOO_LONG)
_FEWEST_INPUTS = 2
"""However slow the programs are: one ordinary input, and one with edge values."""


class Search(NamedTuple):
    counts: Counter[Verdict]
    first: dict[Verdict, tuple[int, Outcome]]
    """The input of lowest number with each verdict."""

    @property
    def finding(self) -> tuple[int, Outcome] | None:
        return next((self.first[verdict] for verdict in _FINDINGS if verdict in self.first), None)

    @property
    def ordinary_too_long(self) -> bool:
        """If so, an input that does finish is likely to have skipped the work."""
        return Verdict.TOO_LONG in self.first and self.first[Verdict.TOO_LONG][0] == 0


def search(
    pair: Pair, inputs: Samples, count: int, seconds: float, workers: int | None, advance: Callable[[], object]
) -> Search:
    found = Search(Counter(), {})
    steps, deadline = _step_limit(pair, inputs), time.monotonic() + seconds

    def numbers() -> Iterator[int]:
        for number in range(count):
            if found.finding or found.ordinary_too_long or (number >= _FEWEST_INPUTS and time.monotonic() > deadline):
                return
            yield number

    for number, outcome in map_jobs(lambda number: pair.judge(inputs[number], steps), numbers(), workers=workers):
        if isinstance(outcome, Lost):
            raise IRError(codes.INTERNAL_ERROR, f"input {number} could not be judged: {outcome.reason}")
        found.counts[outcome.verdict] += 1
        if number < found.first.get(outcome.verdict, (count,))[0]:
            found.first[outcome.verdict] = number, outcome
        advance()
    return found


def _step_limit(pair: Pair, inputs: Samples) -> int:
    """Some way above what an ordinary input needs, so that an extreme loop count cannot use up the time."""
    for steps in (50_000, 2_000_000):
        result = run(pair.before.module, inputs.ordinary, min(steps, pair.max_steps))
        if not (isinstance(result, IRError) and result.code == codes.LIMIT_EXCEEDED):
            return min(20 * steps, pair.max_steps)
    return pair.max_steps
