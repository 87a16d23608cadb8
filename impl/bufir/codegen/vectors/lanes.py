"""Statements on values of vector types, in pieces that fit registers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.speculation import can_speculate
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import MIN_LANES, Variation, certain_accesses, has_vectors, is_among
from bufir.ir import Expr
from bufir.target import Target

MAX_UNROLLED_STRIPS = 8


class Piece(NamedTuple):
    """Whole vectors of `lanes` lanes, from `start` up to `stop`."""

    start: int
    stop: int
    lanes: int

    @property
    def pragma(self) -> str:
        """A short piece is written out, so that what it accumulates can stay in registers."""
        count = (self.stop - self.start) // self.lanes
        return f"#pragma GCC unroll {count if count <= MAX_UNROLLED_STRIPS else 2}"


def pieces(start: int, stop: int, lanes: int) -> Iterator[Piece]:
    """Vectors of falling widths. Fewer than `MIN_LANES` are left over."""
    while lanes >= MIN_LANES:
        if stop - start >= lanes:
            piece = Piece(start, stop - (stop - start) % lanes, lanes)
            yield piece
            start = piece.stop
        lanes //= 2


def write_store(store: ir.Store, exprs: Expressions, target: Target) -> int:
    """Store the first lanes, and return how many. No lane may read what another writes."""
    variation = Variation(_can_speculate, target.vector_math)
    if store.predicate is not None or not has_vectors(store.value.dtype):
        return 0
    variation.survey_store(store, 1)
    return _write(store.value, variation, exprs, target, lambda values: values.store(store))


def write_array(array: str, value: Expr, exprs: Expressions, target: Target) -> int:
    """Set the first lanes of a C array, and return how many."""

    def assign(values: Values) -> None:
        assert isinstance(values.first, Code)
        place = values.at(f"{array}[{values.first.text}]", value.dtype.scalar)
        exprs.writer.line(f"{place.text} = {values.stored(value).text};")

    variation = Variation(_can_speculate, target.vector_math)
    if not has_vectors(value.dtype):
        return 0
    variation.survey(value, 1)
    variation.gain += 1
    return _write(value, variation, exprs, target, assign)


def _write(
    value: Expr, variation: Variation, exprs: Expressions, target: Target, body: Callable[[Values], None]
) -> int:
    done, writer = 0, exprs.writer
    lanes = max(target.vector_bytes // variation.widest, MIN_LANES) if variation.gain >= variation.loss else 0
    for piece in pieces(0, value.dtype.lanes, lanes):
        writer.line(piece.pragma)
        with writer.loop("first", "int", str(piece.start), str(piece.stop), piece.lanes) as first:
            body(Values(exprs, variation, piece.lanes, Code(first.name)))
        done = piece.stop
    return done


def _can_speculate(operand: Expr, test: Expr) -> bool:
    made = certain_accesses(test)
    return can_speculate(operand, Facts(), lambda load: is_among(load, made))
