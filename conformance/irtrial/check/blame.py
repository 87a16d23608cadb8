"""Whose fault it is if an obligation fails: the kernel's, or that of the caller who chose the data."""

import math
from collections.abc import Iterable

from irtrial.oracle import Value
from irtrial.symbolic import Obligation, Role, Solver, Symbol, Term
from irtrial.symbolic.terms import Sort, all_of, is_op, summands
from irtrial.symbolic.traversal import origins, sources, subterms

_FAR = 1 << 200
"""Beyond any sum or product of sizes."""


def operands(obligation: Obligation) -> list[Value]:
    return [obligation.holds] if obligation.operands is None else list(obligation.operands)


def inputs_of(obligations: Iterable[Obligation]) -> list[Symbol]:
    return sources(*[value for each in obligations for value in operands(each)])


def is_plainly_callers(obligation: Obligation) -> bool:
    """Without the solver: an input is used as it stands, and nothing on the way has looked at it."""
    inputs = sources(*operands(obligation))
    if not inputs or not set(inputs).isdisjoint(sources(*obligation.point.path)):
        return False
    return all(_is_linear(each) or not sources(each) for each in subterms(obligation.holds, parts=_unless_applied))


def _unless_applied(term: Term) -> tuple[Value, ...]:
    return () if term.op == "apply" else term.args


def _is_linear(term: Term) -> bool:
    if term.op == "apply":
        return term.data.role is not Role.ESTIMATE or term.data.fact is None or term.sort is Sort.REAL
    return term.op in ("sum", "product", "wrap", "not_negative", "is_zero", "not")


def is_callers(obligation: Obligation, solver: Solver) -> bool:
    """An operand that comes from an input is the caller's, unless the kernel guards or clamps it.

    It does so, on the side that fails, just if no input at all can take the operand far beyond its bound.
    """
    holds, reached = obligation.holds, obligation.point.reached
    if not sources(*operands(obligation)):
        return False
    if obligation.operands is not None:
        return True
    if is_op(holds, "not_negative") and holds.args[0].sort is Sort.INT:
        return not solver.refutes(reached, _below(holds.args[0], -_FAR), unclamped=True)
    if is_op(holds, "not") and is_op(holds.args[0], "is_zero"):
        divisor = holds.args[0].args[0]
        return not any(solver.refutes(reached, _below(each, 0), unclamped=True) for each in (divisor, -divisor))
    return True


def _below(value: Term, bound: int) -> Term:
    """`value < bound`, which must not be settled by the range of `value`."""
    constant, parts = summands(value)
    data = bound - 1 - constant, tuple([-weight for weight, _ in parts]), False
    gap = Term("sum", data, tuple([atom for _, atom in parts]), Sort.INT, -1, 1)
    return Term("not_negative", None, (gap,), Sort.BOOL, 0, 1)


def overflows_within_buffer(obligation: Obligation) -> list[Value]:
    """The ways in which an index overflows though its exact value lies in the buffer, on data that is no larger."""
    ways = []
    for access in obligation.feeds:
        shape = access.window.layout.shape
        inside = all_of((i >= 0) & (i < extent) for i, extent in zip(access.place.indices, shape, strict=True))
        data = [each for each in origins(obligation.holds) if each.data.role is Role.INPUT and each.sort is Sort.INT]
        ordinary = all_of((each >= 0) & (each < math.prod(shape)) for each in data)
        ways.append(all_of([obligation.fails, access.point.reached, inside, ordinary]))
    return [way for way in dict.fromkeys(ways) if way is not False]
