"""Expressions as closures.

A scalar becomes a function of nothing. A vector becomes a function from the numbers of the lanes that
are wanted to their values, so that a lazy operator just asks each arm for fewer lanes.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import floats
from irtrial.oracle.accesses import Scalar, scalar_load, scalar_store
from irtrial.oracle.memory import Window
from irtrial.oracle.operators import ON_INTEGERS, Operation, Operator, fit, operands_of, reinterpret

Lanes = Sequence[int]
Vector = Callable[[Lanes], list[Any]]


class Expressions:
    """Compiles expressions. Nothing recurses, so one cell for each variable and one window for each buffer do."""

    def __init__(self, operator_of: Callable[[Operation], Operator]) -> None:
        self.operator_of = operator_of
        self.cells: dict[ir.Var, list[Any]] = defaultdict(lambda: [None])
        self.steps = 0
        """Lanes of the nodes compiled so far."""
        self._windows: dict[ir.Buffer, Window] = {}
        self._let_vectors: dict[ir.Var, Vector] = {}

    def window(self, buffer: ir.Buffer) -> Window:
        return self._windows.get(buffer) or self._windows.setdefault(buffer, Window(buffer))

    def whole(self, node: ir.Expr) -> Scalar:
        """A scalar's value, or the list of all lanes of a vector."""
        if node.dtype.lanes == 1:
            return self.scalar(node)
        vector, lanes = self.vector(node), range(node.dtype.lanes)
        return lambda: vector(lanes)

    def scalar(self, node: ir.Expr) -> Scalar:
        self.steps += 1
        match node:
            case ir.Var():
                cell = self.cells[node]
                return lambda: cell[0]
            case ir.IntImm(value):
                return repeat(value).__next__
            case ir.FloatImm(number):
                return repeat(floats.literal(number, node.dtype)).__next__
            case ir.Load(buffer, indices, None):
                return scalar_load(node, self.window(buffer), [self.scalar(index) for index in indices])
            case ir.Logical():
                a, b = self.scalar(node.a), self.scalar(node.b)
                return (lambda: a() and b()) if isinstance(node, ir.And) else lambda: a() or b()
            case ir.IfThenElse():
                test, then, otherwise = self.scalar(node.condition), self.scalar(node.then), self.scalar(node.otherwise)
                return lambda: then() if test() else otherwise()
            case ir.Binary() | ir.Not() | ir.Cast() | ir.Call():
                return self._scalar_operation(node)
        vector = self._lanewise(node)
        return lambda: vector((0,))[0]

    def vector(self, node: ir.Expr) -> Vector:
        """Evaluates the wanted lanes, and nothing if there are none. A scalar has the same value in every lane."""
        if node.dtype.lanes == 1:
            scalar = self.scalar(node)
            return lambda lanes: [scalar()] * len(lanes) if lanes else []
        self.steps += node.dtype.lanes
        vector = self._lanewise(node)
        return lambda lanes: vector(lanes) if lanes else []

    def store(self, node: ir.Store) -> Scalar:
        window, lanes = self.window(node.buffer), range(node.value.dtype.lanes)
        self.steps += len(lanes)
        if len(lanes) == 1 and node.predicate is None:
            return scalar_store(node, window, [self.scalar(index) for index in node.indices], self.scalar(node.value))
        value, places = self.vector(node.value), self._places(node)

        def store() -> None:
            for stored, place in zip(value(lanes), places(lanes), strict=True):
                if place:
                    window.write(place[0], place[1], stored, node)

        return store

    def _scalar_operation(self, node: Operation) -> Scalar:
        apply, operands = self.operator_of(node), [self.scalar(operand) for operand in operands_of(node)]
        if len(operands) != 2:
            return lambda: apply(*[operand() for operand in operands])
        a, b = operands
        if not (isinstance(node, ir.Add | ir.Sub | ir.Mul) and node.dtype.is_integer):
            return lambda: apply(a(), b())
        exact, least, greatest = ON_INTEGERS[type(node)], node.dtype.min_int, node.dtype.max_int
        # Index arithmetic is most of a kernel, and it nearly always fits.
        return lambda: value if least <= (value := exact(x := a(), y := b())) <= greatest else apply(x, y)

    def _lanewise(self, node: ir.Expr) -> Vector:
        match node:
            case ir.Var() if node in self._let_vectors:
                return self._let_vectors[node]
            case ir.Var():
                cell = self.cells[node]
                return lambda lanes: [cell[0][lane] for lane in lanes]
            case ir.Load():
                window, places = self.window(node.buffer), self._places(node)
                zero = 0.0 if node.dtype.is_float else 0
                return lambda lanes: [window.read(at[0], at[1], node) if at else zero for at in places(lanes)]
            case ir.And():
                return _choice(self.vector(node.a), self.vector(node.b), lambda lanes: [False] * len(lanes))
            case ir.Or():
                return _choice(self.vector(node.a), lambda lanes: [True] * len(lanes), self.vector(node.b))
            case ir.IfThenElse():
                return _choice(self.vector(node.condition), self.vector(node.then), self.vector(node.otherwise))
            case ir.Select():
                return self._each_lane(_select, (node.condition, node.then, node.otherwise))
            case ir.Binary() | ir.Not() | ir.Cast() | ir.Call():
                return self._each_lane(self.operator_of(node), operands_of(node))
            case ir.Reinterpret(value) if value.dtype.lanes == node.dtype.lanes:
                operand = self.vector(value)
                return lambda lanes: reinterpret(operand(lanes), node)
            case ir.Reinterpret(value):
                return self._across_lanes((value,), lambda given: reinterpret(given, node))
            case ir.Shuffle(vectors, picks):
                return self._across_lanes(vectors, lambda given: [given[pick] for pick in picks])
            case ir.Broadcast():
                return self.vector(node.value)
            case ir.Ramp():
                return self._ramp(node)
            case ir.Let():
                return self._let(node)
        raise IRError(codes.FOREIGN_NODE, f"a `{type(node).__name__}` is used as a value, but has none", node.span)

    def _each_lane(self, apply: Operator, nodes: Sequence[ir.Expr]) -> Vector:
        operands = [self.vector(node) for node in nodes]
        if not operands:
            return lambda lanes: [apply() for _ in lanes]
        return lambda lanes: list(map(apply, *[operand(lanes) for operand in operands]))

    def _across_lanes(self, nodes: Sequence[ir.Expr], rearrange: Callable[[list[Any]], list[Any]]) -> Vector:
        operands = [(self.vector(node), range(node.dtype.lanes)) for node in nodes]

        def rearranged(lanes: Lanes) -> list[Any]:
            values = rearrange([value for operand, every in operands for value in operand(every)])
            return [values[lane] for lane in lanes]

        return rearranged

    def _ramp(self, node: ir.Ramp) -> Vector:
        base, stride, least, greatest = (
            self.scalar(node.base),
            self.scalar(node.stride),
            node.dtype.min_int,
            node.dtype.max_int,
        )

        def ramp(lanes: Lanes) -> list[Any]:
            start, step = base(), stride()
            return [
                value
                if least <= (value := start + k * step) <= greatest
                else fit(value, node, f"{start} + {k} * {step}")
                for k in lanes
            ]

        return ramp

    def _let(self, node: ir.Let) -> Vector:
        value, cell, count = self.vector(node.value), self.cells[node.var], node.var.dtype.lanes
        known: dict[int, Any] = {}

        def variable(lanes: Lanes) -> list[Any]:
            missing = [lane for lane in lanes if lane not in known]
            known.update(zip(missing, value(missing), strict=True))
            return [known[lane] for lane in lanes]

        self._let_vectors[node.var] = variable
        body = self.vector(node.body)

        def let(lanes: Lanes) -> list[Any]:
            known.clear()
            cell[0] = variable(lanes if count == node.dtype.lanes else range(count))[0]
            return body(lanes)

        return let

    def _places(self, node: ir.Access) -> Vector:
        """For each lane of an access, its indices and its lane within that element, or None if it is masked off."""
        indices, per_element = [self.vector(index) for index in node.indices], node.buffer.dtype.lanes
        predicate = self.vector(node.predicate) if node.predicate else lambda lanes: [True] * len(lanes)

        def places(lanes: Lanes) -> list[Any]:
            elements = [lane // per_element for lane in lanes]
            rows = zip(lanes, *[index(elements) for index in indices], predicate(lanes), strict=True)
            return [(row[1:-1], row[0] % per_element) if row[-1] else None for row in rows]

        return places


def _select(condition: bool, then: Any, otherwise: Any) -> Any:
    return then if condition else otherwise


def _choice(condition: Vector, then: Vector, otherwise: Vector) -> Vector:
    def choose(lanes: Lanes) -> list[Any]:
        tests = condition(lanes)
        chosen = iter(then([lane for lane, test in zip(lanes, tests, strict=True) if test]))
        others = iter(otherwise([lane for lane, test in zip(lanes, tests, strict=True) if not test]))
        return [next(chosen if test else others) for test in tests]

    return choose
