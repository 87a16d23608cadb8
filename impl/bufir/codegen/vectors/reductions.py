"""Reductions whose terms may be taken in any order, as those of integers may. Each lane holds a part of the result.

So may the terms of the least or greatest of some floats, unless one is a NaN or the result is a zero, of either sign.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import inf, prod
from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import is_same_element
from bufir.codegen.scope import Variable
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.registers import Vector, signed
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import Variation, has_vectors
from bufir.ir import INT16, Expr, For, Load, Store

_IDEMPOTENT = (ir.Min, ir.Max, ir.BitAnd, ir.BitOr, ir.And, ir.Or)
_ASSOCIATIVE = (ir.Add, ir.BitXor, *_IDEMPOTENT)
_MAX_RESULTS = 32


class Reduction(NamedTuple):
    """`store` combines `total`, which is the element that it writes, with `terms`."""

    store: Store
    total: Load
    terms: list[Expr]
    nest: tuple[For, ...]
    """The short loops between the vector loop and the store. Each of their iterations has its own partial result."""

    @property
    def kind(self) -> type[ir.Binary]:
        assert isinstance(self.store.value, ir.Binary)
        return type(self.store.value)

    @property
    def is_idempotent(self) -> bool:
        """Whether a term may be taken twice."""
        return self.kind in _IDEMPOTENT

    @property
    def is_exact(self) -> bool:
        """Whether the order never matters, so that the result needs no test."""
        return not self.total.dtype.is_float

    @property
    def is_dot_product(self) -> bool:
        return self.kind is ir.Add and all(map(_narrow_factors, self.terms))

    def survey(self, variation: Variation, times: float) -> None:
        variation.gain += times * len(self.terms)
        if self.is_dot_product:
            variation.widen(INT16)
        for term in self.terms:
            for each in _narrow_factors(term) if self.is_dot_product else [term]:
                variation.survey(each, times)


def reductions(body: ir.Seq, nest: tuple[For, ...] = ()) -> Iterator[Reduction]:
    """The stores that have the form of one, and that every iteration reaches."""
    for stmt in body.stmts:
        if isinstance(stmt, For) and 0 < _results((*nest, stmt)) <= _MAX_RESULTS:
            yield from reductions(stmt.body, (*nest, stmt))
        elif isinstance(stmt, Store) and isinstance(value := stmt.value, _ASSOCIATIVE):
            terms = _terms(value, type(value))
            totals = [each for each in terms if isinstance(each, Load) and is_same_element(each, stmt)]
            if len(totals) == 1 and not value.dtype.is_float and has_vectors(value.dtype):
                yield Reduction(stmt, totals[0], [each for each in terms if each is not totals[0]], nest)


def float_extreme(loop: For) -> list[Reduction]:
    """It must be all that the loop does, so that the loop can be run again in order."""
    match loop.body.stmts:
        case [Store(value=ir.Min(Load() as total, term) | ir.Max(Load() as total, term)) as store]:
            if total.dtype in (ir.FLOAT32, ir.FLOAT64) and is_same_element(total, store):
                return [Reduction(store, total, [term], ())]
    return []


class Accumulator:
    """The partial results of one reduction."""

    def __init__(self, reduction: Reduction, values: Values) -> None:
        self.reduction, self.values, self.ops = reduction, values, values.ops
        self.dtype = dtype = reduction.total.dtype
        lanes = values.lanes // 2 if reduction.is_dot_product else values.lanes
        self.like = Vector("", values.mask_type if dtype.is_bool else dtype, lanes)
        self.array: Variable = values.writer.variable("partial", self.ops.type_of(self.like))
        count, first = _results(reduction.nest), self.neutral().text
        values.writer.line(f"{self.array.ctype} {self.array.name}[{count}] = {{{', '.join([first] * count)}}};")
        self.nans = None if reduction.is_exact else values.held(self.ops.splat(Code("0"), signed(dtype), lanes))

    def neutral(self) -> Vector:
        dtype, kind = self.dtype, self.reduction.kind
        if dtype.is_float:
            return self.values.vector(ir.FloatImm(inf if kind is ir.Min else -inf, dtype=dtype))
        everything = dtype.max_int if dtype.kind == "uint" else -1
        neutral = {ir.Min: dtype.max_int, ir.Max: dtype.min_int, ir.BitAnd: everything, ir.And: everything}
        return self.ops.constant(neutral.get(kind, 0), self.like)

    @property
    def partial(self) -> Vector:
        slot = "0"
        for loop in self.reduction.nest:
            counter, start = (self.values.exprs.code(each).text for each in (loop.var, loop.start))
            slot = f"({slot}) * {trips(loop)} + ({counter} - ({start}))"
        return self.like._replace(text=f"{self.array.name}[{slot}]")

    def combined(self, a: Vector, b: Vector) -> Vector:
        return self.ops.binary(self.reduction.kind, self.dtype, a, b)

    def add_terms(self) -> None:
        values, ops, result = self.values, self.ops, self.partial
        if self.reduction.is_dot_product:
            for term in self.reduction.terms:
                a, b = (ops.convert(values.vector(each), each.dtype, INT16) for each in _narrow_factors(term))
                result = ops.dot(result, a, b)
        elif self.nans:
            held = values.held(values.vector(self.reduction.terms[0]))
            values.writer.line(f"{self.nans.text} |= {ops.compare(held, '!=', held).text};")
            result = self.combined(result, held)
        else:
            result = reduce(self.combined, map(values.vector, self.reduction.terms), result)
        values.writer.line(f"{self.partial.text} = {result.text};")

    def finish(self, give_up: str) -> None:
        """Combine the lanes, and then the element with them. The C statement `give_up` runs if the order may matter."""
        exprs, writer, ops = self.values.exprs, self.values.writer, self.ops
        total, heading = self.folded(self.partial, self.combined), ""
        if self.nans:
            nans = self.folded(self.nans, lambda a, b: ops.infix(a, "|", b))
            writer.line(f"if ({nans.text}[0] || {total.text}[0] == 0) {give_up}")
            heading = "else "
        before = exprs.code(self.reduction.total).text
        earlier = ops.splat(Code(f"-({before})" if self.dtype.is_bool else before), total.dtype, total.lanes)
        after = exprs.operators.from_memory(Code(f"{self.combined(earlier, total).text}[0]"), self.dtype)
        exprs.memory(self.reduction.store.buffer).written = True
        writer.line(f"{heading}{exprs.element(self.reduction.store, 0)} = {after.text};")

    def folded(self, vector: Vector, combine: Callable[[Vector, Vector], Vector]) -> Vector:
        """All lanes combined, by halves."""
        total, lanes = self.values.held(vector), vector.lanes
        for half in [lanes >> step for step in range(1, lanes.bit_length())]:
            swapped = self.ops.shuffle(total, total, [lane ^ half for lane in range(lanes)])
            self.values.writer.line(f"{total.text} = {combine(total, swapped).text};")
        return total


def _results(nest: Sequence[For]) -> int:
    return prod([trips(loop) or 0 for loop in nest])


def _terms(node: Expr, kind: type[ir.Binary]) -> list[Expr]:
    return [*_terms(node.a, kind), *_terms(node.b, kind)] if isinstance(node, kind) else [node]


def _narrow_factors(term: Expr) -> list[Expr]:
    """The two factors of an int32 product, if int16 holds them."""
    match term:
        case ir.Mul(ir.Cast(a, ir.INT32), ir.Cast(b)) if {a.dtype, b.dtype} <= {ir.INT8, ir.UINT8, INT16}:
            return [a, b]
    return []
