"""The bytes that an access reaches, whatever buffer it goes through."""

from __future__ import annotations

from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.aliases import Aliases
from bufir.ir import HANDLE, INT64, Access, Buffer, Expr, Stmt, Var, access_type
from bufir.ir.layout import element_strides

ZERO = Linear.of(0)


class Location(NamedTuple):
    """`size` bytes, from `start` bytes into `root`. An opaque `start` stands for any one of several places."""

    root: Var
    start: Linear
    size: int

    def is_filled_by(self, access: Access) -> bool:
        """Whether `access`, whose location this is, is sure to reach every byte of it, with its lanes in order."""
        is_whole = self.size == access_type(access.buffer, access.indices).size
        return is_whole and access.predicate is None and not self.start.is_opaque

    def covers(self, other: Location, facts: Facts) -> bool:
        if self.root is not other.root or self.size < other.size:
            return False
        gap = other.start - self.start
        return facts.is_nonnegative(gap) and facts.is_nonnegative(-gap + (self.size - other.size))

    def may_overlap(self, other: Location, facts: Facts, aliases: Aliases) -> bool:
        """For two accesses that see the same values of all variables."""
        if self.root is not other.root:
            return aliases.may_alias(self.root, other.root)
        if self.start.terms == other.start.terms:
            return -other.size < other.start.constant - self.start.constant < self.size
        gap = other.start - self.start
        step = Linear(gap.terms).divisor
        if step and self.size <= gap.constant % step <= step - other.size:
            return False
        return not (facts.is_nonnegative(gap - self.size) or facts.is_nonnegative(-gap - other.size))


class _Layout(NamedTuple):
    """Of a buffer, in bytes from its root."""

    origin: Linear
    strides: list[Linear]
    is_row_major: bool = False

    def offset(self, indices: list[Linear], facts: Facts) -> Linear:
        return sum([facts.product(*pair) for pair in zip(indices, self.strides, strict=True)], self.origin)


class LocatingMutator(FactMutator):
    """Can `locate` an access at every hook. A subclass keeps each buffer's definition as it is."""

    def __init__(self, function: ir.Function) -> None:
        super().__init__()
        self.aliases = Aliases(function)
        self._shifts: dict[Var, Linear] = {}
        self._layouts: dict[Buffer, _Layout] = {}
        self._vectors: dict[Expr, Expr] = {}

    def locate(self, access: Access) -> Location:
        """Every byte that `access` may reach."""
        indices, size = access.indices, access.buffer.dtype.size
        match self._vectors.get(indices[-1], indices[-1]) if indices else None:
            case ir.Ramp(base, ir.IntImm(1), lanes) if not base.dtype.wraps:
                if self._layouts[access.buffer].strides[-1].value == size:
                    return self.locate_element(access.buffer, (*indices[:-1], base))._replace(size=size * lanes)
        return self.locate_element(access.buffer, indices)

    def locate_element(self, buffer: Buffer, indices: tuple[Expr, ...]) -> Location:
        start = self._layouts[buffer].offset([self.facts.linear(index) for index in indices], self.facts)
        return Location(self.aliases.root(buffer.data), start, buffer.dtype.size)

    def is_row_major(self, buffer: Buffer) -> bool:
        return self._layouts[buffer].is_row_major

    def lane_of(self, vector: Expr, lane: Var, depth: int = 20) -> Expr:
        """A scalar that is lane `lane` of `vector`, or else a new variable, of which nothing is known."""
        match vector if depth > 0 else None:
            case Expr(dtype=dtype) if dtype.lanes == 1:
                return vector
            case Var() as var if var in self._vectors:
                return self.lane_of(self._vectors[var], lane, depth - 4)
            case ir.Broadcast(value):
                return value
            case ir.Ramp(base, stride):
                return ir.Add(base, ir.Mul(ir.Cast(lane, dtype=base.dtype), stride))
            case ir.Binary(a, b) as binary:
                return type(binary)(self.lane_of(a, lane, depth - 1), self.lane_of(b, lane, depth - 1))
            case ir.Not(value):
                return ir.Not(self.lane_of(value, lane, depth - 1))
            case ir.Cast(value, dtype):
                return ir.Cast(self.lane_of(value, lane, depth - 1), dtype=dtype.scalar)
            case ir.Conditional(condition, then, otherwise):
                return ir.IfThenElse(*[self.lane_of(each, lane, depth - 1) for each in (condition, then, otherwise)])
        return Var("unknown", dtype=vector.dtype.scalar)

    # Definitions

    def define_as(self, var: Var, value: Expr) -> Var:
        if var.dtype is HANDLE:
            self._shifts[var] = self._shift_of(value)
        elif var.dtype.lanes > 1:
            self._vectors[var] = value
        return super().define_as(var, value)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        if buffer not in self._layouts:
            size = buffer.dtype.size
            origin = self._shift_of(buffer.data) + self._value_here(buffer.elem_offset) * size
            strides = [self._value_here(stride) * size for stride in element_strides(buffer, INT64)]
            self._layouts[buffer] = _Layout(origin, strides, is_row_major=not buffer.strides)
        return buffer

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        for handle, value in ir.declared_effects(node).handles.items():
            self._shifts[handle] = self._shift_of(value)
        return super().visit_extension_stmt(node)

    def visit_match_buffer(self, node: ir.MatchBuffer) -> ir.MatchBuffer:
        source = self._layouts[node.source.buffer]
        origin = source.offset([self._value_here(each.start) for each in node.source.ranges], self.facts)
        kept = source.strides[len(source.strides) - len(node.buffer.shape) :]
        self._layouts[node.buffer] = _Layout(self._named(origin), kept)
        self._shifts[node.buffer.data] = self._shift_of(node.source.buffer.data)
        return super().visit_match_buffer(node)

    def _shift_of(self, handle: Expr) -> Linear:
        if isinstance(handle, ir.Call):
            return self._shift_of(handle.args[0]) + self._value_here(handle.args[1])
        assert isinstance(handle, Var)
        return self._shifts.get(handle, ZERO)

    def _value_here(self, expr: Expr) -> Linear:
        return self._named(self.facts.linear(expr))

    def _named(self, form: Linear) -> Linear:
        """A form that all later accesses share, which an opaque one is not."""
        return self.facts.variable(self.define_var(Var("offset", dtype=INT64))) if form.is_opaque else form
