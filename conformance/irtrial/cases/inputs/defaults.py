"""Values for the sizes that a case leaves open: small ones, which the program accepts and which fill its loops."""

import math
from collections.abc import Mapping
from typing import Any

from bufir import ir
from bufir.ir.walk import statements
from irtrial import symbolic
from irtrial.symbolic import Model, Solver, Substitution, Term, Trace
from irtrial.symbolic.search import smallest
from irtrial.symbolic.terms import all_of, bounds, implication
from irtrial.symbolic.traversal import applications, mentions

_MOST_POINTS = 50_000
_LARGEST_TILE = 1024


def suitable_extents(
    module: ir.Module, known: Mapping[ir.Var, Any], sizes: dict[ir.Var, int], *, obliging: bool
) -> dict[ir.Var, int]:
    """`sizes`, grown to fill the loops. With `obliging`, they meet what the program asserts and assumes."""
    trace = symbolic.trace(module, symbolic.Given(known))
    sizes = _filling(trace, {var: size for var, size in sizes.items() if var in trace.sizes}) or sizes
    return _accepted(trace, sizes, obliging=obliging)


def _filling(trace: Trace, sizes: dict[ir.Var, int]) -> dict[ir.Var, int]:
    """Grown until each loop that they bound goes round twice, so that there is a whole tile and a tail."""
    trips = [loop.stop - loop.start for loop in trace.loops]
    for var in sizes:
        unknown = trace.sizes[var]
        wanted = [each for each in trips if mentions(each, [unknown])]
        for step in (0, *[1 << bits for bits in range(1, _LARGEST_TILE.bit_length() + 1)]):
            trial = sizes | {var: sizes[var] + step}
            if math.prod(trial.values()) > _MOST_POINTS or trial[var] > unknown.high:
                break
            at = Substitution({trace.sizes[each]: size for each, size in trial.items()})
            if all(bounds(at(each))[1] >= 2 for each in wanted):
                sizes = trial
                break
    return sizes


def accepted_scalars(module: ir.Module, given: symbolic.Given, seeded: dict[ir.Var, int]) -> dict[ir.Var, int]:
    stmts = [stmt for function in module.functions for stmt in statements(function.body)]
    if not any(isinstance(stmt, ir.Assert) or ir.is_extension(stmt) for stmt in stmts):
        return seeded
    return _accepted(symbolic.trace(module, given), seeded)


def _accepted(trace: Trace, values: dict[ir.Var, int], *, obliging: bool = True) -> dict[ir.Var, int]:
    """`values` if they meet what the program demands of them, or else the next that do, if any do."""
    unknowns = {var: term for var in values if (term := {**trace.sizes, **trace.scalars}.get(var)) is not None}
    demands = [implication(each.point.reached, each.holds) for each in trace.preconditions if obliging]
    demands = [each for each in demands if set(applications(each)) <= set(unknowns.values())]
    at = Substitution({term: values[var] for var, term in unknowns.items()})
    if at(all_of([*demands, *trace.premises])) is not False:
        return values
    solver, terms = Solver(trace.premises), list[Term](unknowns.values())
    no_smaller = all_of(term >= values[var] for var, term in unknowns.items())
    for floor in (no_smaller, all_of(each >= 1 for each in terms), True):
        if isinstance(model := smallest(solver, terms, *demands, floor), Model):
            return values | {var: model(term) for var, term in unknowns.items()}
    return values
