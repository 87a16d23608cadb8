"""A rough price for one iteration of a nest, with each of its loops as the innermost."""

from __future__ import annotations

from collections.abc import Sequence

from bufir.analysis.memory.footprints import Footprints, Touch
from bufir.ir import For, Var

# In units of an access to the next element, which vector code does for many iterations at once.
SCATTERED = 8
"""An access whose stride is this many elements or more, or is not a constant."""
SERIAL = 3
"""A store that stays in place, as in a reduction: each iteration waits for the last."""
SHORT = 3
"""A loop of fewer iterations than `SHORT_COUNT`, which cannot fill a vector."""
SHORT_COUNT = 4


def best_innermost(path: Sequence[For], footprints: Footprints) -> For:
    """The cheapest of these nested loops, and the innermost of equals. One that runs once counts for nothing."""
    touches = footprints.touches(path[-1])
    counts = {loop: footprints.iterations[loop.var].count.value for loop in reversed(path)}

    def price(loop: For) -> int:
        is_short = (counts[loop] or SHORT_COUNT) < SHORT_COUNT
        return sum([_price(touch, loop.var) for touch in touches]) + SHORT * is_short

    loops = [loop for loop, count in counts.items() if count is None or count > 1]
    return min(loops, key=price) if len(loops) > 1 else path[-1]


def _price(touch: Touch, var: Var) -> int:
    if touch.location is None or touch.access is None:
        return 0
    terms = {atom: step for atom, step in touch.location.start.terms.items() if var in atom.variables}
    if not terms:
        return SERIAL if touch.is_write else 0
    if any(atom.var is not var for atom in terms):
        return SCATTERED
    return min(-(-abs(sum(terms.values())) // touch.location.size), SCATTERED)
