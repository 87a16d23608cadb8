"""The smallest values that make formulas true."""

from collections.abc import Sequence

from irtrial.oracle import Value
from irtrial.symbolic.records import Always
from irtrial.symbolic.solver import Answer, Model, Solver
from irtrial.symbolic.terms import Term, magnitude


def smallest(
    solver: Solver, unknowns: Sequence[Term], *formulas: Value, always: Sequence[Always] = (), ideal: bool = False
) -> Model | Answer:
    """A model in which `unknowns` have the least sum that the solver can find."""
    total = sum(map(magnitude, unknowns))
    low, best = len([each for each in unknowns if each.low > 0]), None
    # Small questions are the easier ones, and most faults show early.
    for most in (low, low + 8, low + 128, low + 8192, None) if unknowns else (None,):
        answer = solver.solve(*formulas, most is None or total <= most, always=always, ideal=ideal)
        if isinstance(answer, Model):
            best = answer
            break
        if most is None:
            return answer
        low = most + 1
    assert best is not None
    while low < (high := best(total)):
        middle = (low + high) // 2 if high < 4 * low + 4 else 2 * low + 1
        answer = solver.solve(*formulas, total <= middle, always=always, ideal=ideal)
        if isinstance(answer, Model):
            best = answer
        else:
            low = middle + 1
    return best
