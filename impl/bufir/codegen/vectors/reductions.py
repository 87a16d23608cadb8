"""Reductions whose terms may be taken in any order, as those of integers may. Each lane holds a part of the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import is_same_element
from bufir.codegen.scope import Variable
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.registers import Vector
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


class Accumulator:
    """The partial results of one reduction."""

    def __init__(self, reduction: Reduction, values: Values) -> None:
        self.reduction, self.values, self.ops = reduction, values, values.ops
        self.dtype = dtype = reduction.total.dtype
        lanes = values.lanes // 2 if reduction.is_dot_product else values.lanes
        self.like = Vector("", values.mask_type if dtype.is_bool else dtype, lanes)
        self.array: Variable = values.writer.variable("partial", self.ops.type_of(self.like))
        everything = dtype.max_int if dtype.kind == "uint" else -1
        neutral = {ir.Min: dtype.max_int, ir.Max: dtype.min_int, ir.BitAnd: everything, ir.And: everything}
        count, first = _results(reduction.nest), self.ops.constant(neutral.get(reduction.kind, 0), self.like).text
        values.writer.line(f"{self.array.ctype} {self.array.name}[{count}] = {{{', '.join([first] * count)}}};")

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
        else:
            result = reduce(self.combined, map(values.vector, self.reduction.terms), result)
        values.writer.line(f"{self.partial.text} = {result.text};")

    def finish(self) -> None:
        """Combine the lanes by halves, and then with the element."""
        exprs, writer, ops, lanes = self.values.exprs, self.values.writer, self.ops, self.like.lanes
        total = self.like._replace(text=writer.variable("total", self.array.ctype).name)
        writer.line(f"{self.array.ctype} {total.text} = {self.partial.text};")
        for half in [lanes >> step for step in range(1, lanes.bit_length())]:
            swapped = ops.shuffle(total, total, [lane ^ half for lane in range(lanes)])
            writer.line(f"{total.text} = {self.combined(total, swapped).text};")
        before = exprs.code(self.reduction.total).text
        earlier = ops.splat(Code(f"-({before})" if self.dtype.is_bool else before), total.dtype, lanes)
        after = exprs.operators.from_memory(Code(f"{self.combined(total, earlier).text}[0]"), self.dtype)
        exprs.memory(self.reduction.store.buffer).written = True
        writer.line(f"{exprs.element(self.reduction.store, 0)} = {after.text};")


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
