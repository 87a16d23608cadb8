"""One rough pass over a program, to see which seeded inputs would make it undefined or fill it with NaN."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeAlias

from bufir import ir
from irtrial.cases.inputs.intervals import ANY, Interval, combine, join

Side: TypeAlias = Literal["low", "high", "zero"]
Guards: TypeAlias = frozenset[tuple[ir.Var, Side]]
_NONE: Guards = frozenset()

_ROUNDINGS: dict[str, Callable[[float], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": round,
    "nearbyint": round,
}


class Value(NamedTuple):
    range: Interval = ANY
    sources: frozenset[ir.Var] = frozenset()
    """The seeded parameters that it is computed from."""

    def joined(self, other: "Value") -> "Value":
        return Value(join(self.range, other.range), self.sources | other.sources)


def _on(value: Value, side: Side) -> Guards:
    return frozenset([(var, side) for var in value.sources])


class Probe(ir.Visitor):
    """Visits each statement once, so it is a guess and no proof. The oracle has the last word."""

    def __init__(self, functions: Mapping[str, ir.Function], values: Mapping[ir.Var, Value]) -> None:
        self.uncalled = dict(functions)
        self.values = dict(values)
        """Of a variable, or under a root's data variable, of all that its memory holds."""
        self.roots: dict[ir.Var, ir.Var] = {}
        self.guarded = _NONE
        self.too_wide: set[ir.Var] = set()
        self.indices: set[ir.Var] = set()
        self.divisors: set[ir.Var] = set()
        self.shifts: set[ir.Var] = set()
        """The sources of byte offsets, which have to be aligned."""
        self.aliases: dict[ir.Var, list[ir.Buffer]] = {}

    def root(self, data: ir.Var) -> ir.Var:
        return self.roots.get(data, data)

    def require(self, value: Value, low: float, high: float, *, is_index: bool = False) -> None:
        sides: tuple[tuple[Side, bool], ...] = (("low", value.range[0] < low), ("high", value.range[1] > high))
        blamed = {var for side, out in sides if out for var in value.sources if (var, side) not in self.guarded}
        self.too_wide |= blamed
        if is_index:
            self.indices |= blamed

    @contextmanager
    def under(self, guards: Guards) -> Iterator[None]:
        """A program that tests a value before it uses it is given values that fail the test, too."""
        outer = self.guarded
        self.guarded = outer | guards
        yield
        self.guarded = outer

    def guards(self, condition: ir.Expr | None) -> tuple[Guards, Guards]:
        """What is ruled out where `condition` holds, and where it does not."""
        if isinstance(condition, ir.Not):
            return self.guards(condition.value)[::-1]
        if isinstance(condition, ir.Logical):
            both, first = isinstance(condition, ir.And), self.guards(condition.a)
            with self.under(first[not both]):
                second = self.guards(condition.b)
            return (first[0] | second[0], _NONE) if both else (_NONE, first[1] | second[1])
        if not isinstance(condition, ir.Compare):
            self.visit_optional(condition)
            return _NONE, _NONE
        a, b = self.value(condition.a), self.value(condition.b)
        if isinstance(condition, ir.EQ | ir.NE):
            unequal = _on(a, "zero") | _on(b, "zero") if (0, 0) in (a.range, b.range) else _NONE
            return (unequal, _NONE) if isinstance(condition, ir.NE) else (_NONE, unequal)
        less, greater = _on(a, "high") | _on(b, "low"), _on(a, "low") | _on(b, "high")
        return (less, greater) if isinstance(condition, ir.LT | ir.LE) else (greater, less)

    # Expressions

    def visit_expr(self, node: ir.Expr) -> None:
        self.value(node)

    def value(self, node: ir.Expr) -> Value:
        match node:
            case ir.Var():
                return self.values.get(node, Value())
            case ir.IntImm(constant) | ir.FloatImm(constant):
                return Value((constant, constant))
            case ir.Logical():
                self.guards(node)
                return Value((0, 1))
            case ir.Binary():
                return self.binary(node)
            case ir.Load():
                self.access(node)
                return self.values.get(self.root(node.buffer.data), Value())
            case ir.Cast(inner):
                return self.cast(self.value(inner), inner.dtype, node.dtype)
            case ir.Broadcast(inner):
                return self.value(inner)
            case ir.Ramp(base, stride, lanes):
                first, step = self.value(base), self.value(stride)
                reach = combine(ir.Mul, step.range, (0, lanes - 1))
                return Value(combine(ir.Add, first.range, reach), first.sources | step.sources)
            case ir.Conditional():
                return self.conditional(node)
            case ir.Let(var, bound, body):
                self.values[var] = self.value(bound)
                return self.value(body)
            case ir.Call():
                return self.call(node)
        super().visit_expr(node)
        return Value()

    def binary(self, node: ir.Binary) -> Value:
        a, b = self.value(node.a), self.value(node.b)
        if b.sources and isinstance(node, ir.ShiftLeft | ir.ShiftRight):
            self.require(b, 0, node.dtype.bits - 1, is_index=True)
        divides = isinstance(node, ir.Div | ir.Mod | ir.FloorDiv | ir.FloorMod) and node.dtype.is_integer
        if divides and b.range[0] <= 0 <= b.range[1]:
            blamed = {var for var in b.sources if (var, "zero") not in self.guarded}
            # Leaving out zero keeps both signs, and is enough if the divisor is the input itself.
            as_given = len(blamed) == 1 and all(self.values[var].range == b.range for var in blamed)
            (self.divisors if as_given else self.too_wide).update(blamed)
        low, high = combine(type(node), a.range, b.range)
        if isinstance(node, ir.Mul) and a.sources and a == b and low < 0:
            low = 0  # most likely a square
        return Value((low, high), a.sources | b.sources)

    def cast(self, value: Value, source: ir.DType, target: ir.DType) -> Value:
        low, high = value.range
        if target.is_float:
            return Value((float(low), float(high)), value.sources)
        if source.is_float and not target.is_bool:
            low, high = (int(each) if math.isfinite(each) else each for each in value.range)
            if value.range != ANY:
                self.require(Value((low, high), value.sources), target.min_int, target.max_int)
        fits = target.min_int <= low and high <= target.max_int
        return Value((low, high) if fits else (target.min_int, target.max_int), value.sources)

    def conditional(self, node: ir.Conditional) -> Value:
        arms = []
        for arm, guards in zip((node.then, node.otherwise), self.guards(node.condition), strict=True):
            with self.under(guards if isinstance(node, ir.IfThenElse) else _NONE):
                arms.append(self.value(arm))
        return arms[0].joined(arms[1])

    def call(self, node: ir.Call) -> Value:
        args = [self.value(arg) for arg in node.args]
        if not args:
            return Value()
        (low, high), sources = args[0]
        is_whole_power = len(args) == 2 and args[1].range[0] == args[1].range[1] and args[1].range[0] % 1 == 0
        if node.intrinsic.domain != (-math.inf, math.inf) and not is_whole_power:
            self.require(args[0], *node.intrinsic.domain)
        if node.name in ("abs", "fabs"):
            return Value((0, max(-low, high)), sources)
        if (rounded := _ROUNDINGS.get(node.name)) and math.isfinite(high - low):
            return Value((float(rounded(low)), float(rounded(high))), sources)
        return args[0] if node.intrinsic.is_hint else Value()

    def access(self, node: ir.Access) -> None:
        with self.under(self.guards(node.predicate)[0]):
            for index, extent in zip(node.indices, node.buffer.shape, strict=True):
                if (value := self.value(index)).sources:
                    self.require(value, 0, self.value(extent).range[1] - 1, is_index=True)

    # Statements

    def visit_store(self, node: ir.Store) -> None:
        value, root = self.value(node.value), self.root(node.buffer.data)
        self.access(node)
        self.values[root] = self.values[root].joined(value) if root in self.values else value

    def visit_bind(self, node: ir.Bind) -> None:
        self.define(node.var, node.value)

    def define(self, var: ir.Var, value: ir.Expr) -> None:
        if value.dtype is not ir.HANDLE:
            self.values[var] = self.value(value)
            return
        while isinstance(value, ir.Call):
            self.shifts |= self.value(value.args[1]).sources
            value = value.args[0]
        if isinstance(value, ir.Var):
            self.roots[var] = self.root(value)

    def visit_axis(self, node: ir.Axis) -> None:
        self.define(node.var, node.value)

    def visit_for(self, node: ir.For) -> None:
        start, stop = self.value(node.start), self.value(node.stop)
        self.values[node.var] = Value((start.range[0], stop.range[1] - 1), start.sources | stop.sources)
        self.visit_seq(node.body)

    def visit_if(self, node: ir.If) -> None:
        for body, guards in zip((node.then, node.otherwise), self.guards(node.condition), strict=True):
            with self.under(guards):
                self.visit_seq(body)

    def visit_block(self, node: ir.Block) -> None:
        with self.under(self.guards(node.where)[0]):
            super().visit_block(node)

    def visit_region(self, node: ir.Region) -> None:
        """Declared reads and writes are never evaluated."""

    def visit_match_buffer(self, node: ir.MatchBuffer) -> None:
        self.roots[node.buffer.data] = self.root(node.source.buffer.data)
        for each, extent in zip(node.source.ranges, node.source.buffer.shape, strict=True):
            last = self.value(extent).range[1]
            self.require(self.value(each.start), 0, last - 1, is_index=True)
            if each.stop is not None:
                self.require(self.value(each.stop), 0, last, is_index=True)

    def visit_view(self, node: ir.View) -> None:
        self.roots[node.buffer.data] = self.root(node.source.data)
        self.visit_buffer_def(node.buffer, alloc_data=True)
        end = self.value(node.byte_shift)
        self.shifts |= end.sources
        size = Value((node.buffer.dtype.size,) * 2)
        for extent in [self.value(each) for each in node.buffer.shape]:
            size = Value(combine(ir.Mul, size.range, extent.range), size.sources | extent.sources)
        reach = Value(combine(ir.Add, end.range, size.range), end.sources | size.sources)
        self.require(reach, 0, self.value(node.source.shape[0]).range[1], is_index=True)

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        self.aliases.setdefault(self.root(buffer.data), []).append(buffer)
        for each in buffer.layout:
            self.require(self.value(each), 0, math.inf, is_index=True)

    def visit_invoke(self, node: ir.Invoke) -> None:
        if callee := self.uncalled.pop(node.callee, None):
            for param, arg in zip(callee.params, node.args, strict=True):
                self.define(param.data if isinstance(param, ir.Buffer) else param, arg)
            self.visit_function(callee)
