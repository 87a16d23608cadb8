"""The smallest values that make formulas true."""

import math
from collections.abc import Sequence

from irtrial.oracle import Value
from irtrial.symbolic.records import Always
from irtrial.symbolic.solver import Answer, Model, Solver
from irtrial.symbolic.terms import Term, magnitude


def smallest(
    solver: Solver,
    unknowns: Sequence[Term],
    *formulas: Value,
    always: Sequence[Always] = (),
    ideal: bool = False,
    at_least: int = 0,
) -> Model | Answer:
    """A model in which `unknowns` have the least sum that the solver can find. No sum is below `at_least`."""
    total = sum(map(magnitude, unknowns))
    low = max(len([each for each in unknowns if each.low > 0]), at_least)

    def within(most: int | None) -> Model | Answer:
        return solver.solve(*formulas, most is None or total <= most, always=always, ideal=ideal)

    # Small questions are the easier ones, and most faults show early.
    best = within(low if unknowns else None)
    if isinstance(best, Model) or not unknowns:
        return best
    for most in (low + 8, low + 128, None):
        low += 1
        if isinstance(best := within(most), Model):
            break
        low = most or low
    if best is Answer.UNKNOWN and isinstance(answer := within(low + 8192), Model):
        best = answer
    if not isinstance(best, Model):
        return best
    while low < (high := best(total)):
        middle = (low + high) // 2 if high < 4 * low + 4 else math.isqrt(low * high)
        if isinstance(answer := within(middle), Model):
            best = answer
        else:
            low = middle + 1
    return best
