"""Closures that get the scalar machine quickly to where a built-in rule would.

Each stands in for one rule, so it is not taken where an extension has replaced that. It declines, with None, all but
the common case, and leaves every fault to the rule's own primitives.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import repeat
from typing import TYPE_CHECKING, Any

from bufir import ir
from irtrial.oracle import lookup, nodes
from irtrial.oracle.machine import Action
from irtrial.oracle.memory import Elements
from irtrial.oracle.specialise import operator_closure

if TYPE_CHECKING:
    from irtrial.oracle.scalar import ScalarMachine

_OUTSIDE = -1
_POSITION = """\
def stage(elements{indices}):
    def position():
        {evaluate}shape, strides = elements.shape, elements.strides
        return elements.origin{steps} if {inside} else OUTSIDE
    return position
"""


def _variable(m: ScalarMachine, node: ir.Var) -> Action:
    variables = m.variables
    return partial(variables.__getitem__, node) if node.dtype.lanes == 1 else lambda: variables[node][m.lane]


def _constant(m: ScalarMachine, node: ir.IntImm | ir.FloatImm) -> Action:
    return repeat(nodes.constant(m, node)).__next__


def _operator(m: ScalarMachine, node: ir.Expr) -> Action:
    operands, lane = lookup.operands_of(node), [lambda: m.lane] if isinstance(node, ir.Ramp) else []
    op = lookup.operation_of(node, operands)
    closures = [*[m.stage(operand) for operand in operands], *lane]
    return operator_closure(m.domain, op, node, closures, m.repeats * node.dtype.lanes)


def _logical(m: ScalarMachine, node: ir.Logical) -> Action:
    a, b = m.stage(node.a), m.stage(node.b)
    return (lambda: a() and b()) if isinstance(node, ir.And) else lambda: a() or b()


def _conditional(m: ScalarMachine, node: ir.If | ir.IfThenElse) -> Action:
    test, then, otherwise = m.stage(node.condition), m.stage(node.then), m.stage(node.otherwise)
    return lambda: then() if test() else otherwise()


def _broadcast(m: ScalarMachine, node: ir.Broadcast) -> Action | None:
    return m.stage(node.value) if isinstance(node.value, (ir.Var, ir.IntImm, ir.FloatImm)) else None


def _load(m: ScalarMachine, node: ir.Load) -> Action | None:
    if node.predicate or node.buffer.dtype.lanes > 1:
        return None
    elements, indices = m.elements(node.buffer), [m.stage(index) for index in node.indices]
    position = _position(elements, indices)

    def in_full(m: Any, node: ir.Load) -> Any:
        return m.load(node.buffer, [index() for index in indices])

    def load() -> Any:
        if elements.readable and (at := position()) != _OUTSIDE:
            value = elements.values[at]
            if value == value and not elements.marks[at]:
                return value
        return m.follow(in_full, node, m.lane)

    return (lambda: m.follow(in_full, node, m.lane)) if m.is_watched(node) else load


def _store(m: ScalarMachine, node: ir.Store) -> Action | None:
    if node.predicate or node.buffer.dtype.lanes > 1:
        return None
    value, elements = m.stage(node.value), m.elements(node.buffer)
    indices, lanes = [m.stage(index) for index in node.indices], node.value.dtype.lanes
    position, note, is_unwatched = _position(elements, indices), m.stored.add, not m.is_watched(node)

    def in_full(where: Sequence[int], stored: Any) -> None:
        m.follow(lambda m, node: m.store(node.buffer, where, stored), node, 0)

    def store() -> None:
        stored = value()
        if is_unwatched and elements.writable and stored == stored and (at := position()) != _OUTSIDE:
            elements.values[at] = stored
            elements.marks[at] = 0
            note(node)
        else:
            in_full([index() for index in indices], stored)

    def store_lanes() -> None:
        values = m.each_lane(lanes, value)
        if is_unwatched and elements.writable and all(map(operator.eq, values, values)):
            positions = m.each_lane(lanes, position)
            if _OUTSIDE not in positions:
                for at, stored in zip(positions, values, strict=True):
                    elements.values[at] = stored
                    elements.marks[at] = 0
                note(node)
                return
        for where, stored in zip(m.each_lane(lanes, lambda: [index() for index in indices]), values, strict=True):
            in_full(where, stored)

    return store if lanes == 1 else store_lanes


def _position(elements: Elements, indices: Sequence[Action]) -> Action:
    """Where the indices lead in `elements.values`, or `_OUTSIDE` if one is outside its axis."""
    return _positioner(len(indices))(elements, *indices)


@cache
def _positioner(rank: int) -> Callable[..., Action]:
    """Written out for one rank, since a loop over the axes takes twice as long."""
    axes = range(rank)
    source = _POSITION.format(
        indices="".join([f", index{axis}" for axis in axes]),
        evaluate="".join([f"i{axis} = index{axis}(); " for axis in axes]),
        steps="".join([f" + i{axis} * strides[{axis}]" for axis in axes]),
        inside=" and ".join([f"0 <= i{axis} < shape[{axis}]" for axis in axes]) or "True",
    )
    scope: dict[str, Any] = {"OUTSIDE": _OUTSIDE}
    exec(source, scope)
    return scope["stage"]  # type: ignore[no-any-return]


def _sequence(m: ScalarMachine, node: ir.Seq) -> Action:
    actions = [m.stage(stmt) for stmt in node.stmts]

    def run() -> None:
        for action in actions:
            action()

    return actions[0] if len(actions) == 1 else run


def _bind(m: ScalarMachine, node: ir.Bind) -> Action | None:
    if node.value.dtype.lanes > 1:
        return None
    variables, var, value = m.variables, node.var, m.stage(node.value)

    def bind() -> None:
        variables[var] = value()

    return bind


def _block(m: ScalarMachine, node: ir.Block) -> Action | None:
    if m.is_watched(node):
        return None
    variables, where = m.variables, node.where and m.stage(node.where)
    axes = [(axis.var, m.stage(axis.value)) for axis in node.axes]
    init, body = m.stage(node.init) if node.init.stmts else None, m.stage(node.body)
    starts = [(axis.var, m.stage(axis.domain.start)) for axis in nodes.reduce_axes(node)] if init else []
    has_buffers = bool(node.allocs or node.matches)

    def block() -> None:
        if where and not where():
            return
        for var, value in axes:
            variables[var] = value()
        if has_buffers:
            m.follow(nodes.define_buffers, node, 0)
        if init:
            for var, start in starts:
                if variables[var] != start():
                    break
            else:
                init()
        body()

    return block


SHORTCUTS: dict[lookup.Rule, Callable[[ScalarMachine, Any], Action | None]] = {
    nodes.variable: _variable,
    nodes.constant: _constant,
    lookup.operate: _operator,
    nodes.logical: _logical,
    nodes.if_then_else: _conditional,
    nodes.broadcast: _broadcast,
    nodes.load: _load,
    nodes.store: _store,
    nodes.sequence: _sequence,
    nodes.conditional: _conditional,
    nodes.bind: _bind,
    nodes.block: _block,
    nodes.loop: lambda m, node: m.stage_loop(node),
}
