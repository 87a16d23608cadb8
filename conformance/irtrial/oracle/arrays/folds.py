"""Stores that update an element from its own value, in iteration after iteration: `C[i] = C[i] + A[i, k]`.

All but that element is evaluated for every lane at once. Only the operators between it and the store go step by step.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bufir import ir
from irtrial.oracle import lookup, nodes
from irtrial.oracle.arrays.domain import ArrayDomain, rearranged
from irtrial.oracle.arrays.integers import Array
from irtrial.oracle.domain import Operation, Value
from irtrial.seams import OPERATORS


class Link(NamedTuple):
    """An operator on the way from the load to the store, and which of its operands that way comes in by."""

    op: Operation
    operands: tuple[ir.Expr, ...]
    place: int


def chain_of(value: ir.Expr, buffer: ir.Buffer) -> tuple[ir.Load, list[Link]] | None:
    """The first load of `buffer` that has only plain operators above it, and those, innermost first."""
    rule = lookup.meaning_of(value)
    if rule is nodes.load and isinstance(value, ir.Load):
        return (value, []) if value.buffer is buffer and value.predicate is None else None
    if rule is not lookup.operate or isinstance(value, ir.Ramp):
        return None
    operands = lookup.operands_of(value)
    for place, operand in enumerate(operands):
        if operand.dtype.lanes == value.dtype.lanes and (found := chain_of(operand, buffer)):
            return found[0], [*found[1], Link(lookup.operation_of(value, operands), operands, place)]
    return None


def fold(
    d: ArrayDomain,
    links: Sequence[Link],
    first: Value,
    operands: Sequence[Sequence[Value]],
    extents: dict[int, int],
    before_stepping: Callable[[int], None],
) -> Value:
    """The element after every step. `extents` has the axes to fold along, outermost first.

    `operands` has the values of each link's operands, with None in its own place. If the domain knows no quick way,
    `before_stepping` is told how many operators are about to be applied.
    """

    def by_step(array: Array) -> Array:
        shape = [extents.get(axis, extent) for axis, extent in enumerate(array.shape)]
        moved = np.moveaxis(np.broadcast_to(array, shape), list(extents), range(len(extents)))
        return moved.reshape([-1] + [1 if axis in extents else extent for axis, extent in enumerate(shape)])

    outer = d.active
    active = None if outer is None else by_step(outer)
    steps = [[None if value is None else rearranged(value, by_step) for value in each] for each in operands]
    if len(links) == 1 and len(steps[0]) == 2 and not OPERATORS.is_replaced(links[0].op.key):
        quick = d.fold(links[0].op, first, steps[0][1 - links[0].place], active)
        if quick is not None:
            return quick
    count = math.prod(extents.values())
    before_stepping(count * len(links))
    rules, held = [lookup.operator_of(link.op.key) for link in links], first
    try:
        for step in range(count):
            d.active, value = None if active is None else active[step], held
            for link, rule, others in zip(links, rules, steps, strict=True):
                value = rule(d, link.op, *[value if each is None else _at(each, step) for each in others])
            held = value if d.active is None else d.choose(links[-1].op.dtype, d.active, value, held)
            held = rearranged(held, np.asarray)  # or a sum of integers would keep every term
    finally:
        d.active = outer
    return held


def can_scan(d: ArrayDomain, link: Link) -> bool:
    return not OPERATORS.is_replaced(link.op.key) and d.can_scan(link.op)


def _at(value: Value, step: int) -> Value:
    return rearranged(value, lambda array: array[step])
