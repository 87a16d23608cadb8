"""Statements on values of vector types, in pieces that fit registers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bufir import ir
from bufir.analysis.memory.nests import MIN_LANES
from bufir.codegen.expressions import Expressions
from bufir.codegen.loops import LoopPlanner
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.speculation import Speculation
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import Variation, has_vectors
from bufir.ir import Expr

MAX_UNROLLED_STRIPS = 8


class Piece(NamedTuple):
    """Whole vectors of `lanes` lanes, from `start` up to `stop`."""

    start: int
    stop: int
    lanes: int

    def pragma(self, most: int = MAX_UNROLLED_STRIPS) -> str:
        """A short piece is written out, so that what it accumulates can stay in registers."""
        count = (self.stop - self.start) // self.lanes
        return f"#pragma GCC unroll {count if count <= most else 4}"


def pieces(start: int, stop: int, lanes: int, may_overlap: bool = False) -> Iterator[Piece]:
    """Vectors of falling widths. Fewer than `MIN_LANES` are left over."""
    while lanes >= MIN_LANES:
        if stop - start >= lanes:
            rest = (stop - start) % lanes
            yield Piece(start, stop - rest, lanes)
            if may_overlap and rest > 1:
                width = max(1 << (rest - 1).bit_length(), MIN_LANES)
                yield Piece(stop - width, stop, width)
                return
            start = stop - rest
        lanes //= 2


class LaneWriter:
    """Writes the first lanes of one statement within `loop`. Its methods return how many they wrote."""

    def __init__(self, exprs: Expressions, planner: LoopPlanner, loop: ir.For | None, whole: ir.Store | Expr) -> None:
        self.exprs = exprs
        self.target = planner.target
        self.variation = Variation(Speculation(planner, loop, whole), planner.target.vector_math)

    def store(self, store: ir.Store) -> int:
        """No lane may read what another writes."""
        if store.predicate is not None or not has_vectors(store.value.dtype):
            return 0
        self.variation.survey_store(store, 1)
        return self.write(store.value.dtype.lanes, lambda values: values.store(store))

    def fill(self, array: str, value: Expr) -> int:
        def assign(values: Values) -> None:
            assert isinstance(values.first, Code)
            place = values.at(f"{array}[{values.first.text}]", value.dtype.scalar)
            self.exprs.writer.line(f"{place.text} = {values.stored(value).text};")

        if not has_vectors(value.dtype):
            return 0
        self.variation.survey(value, 1)
        self.variation.gain += 1
        return self.write(value.dtype.lanes, assign)

    def write(self, count: int, body: Callable[[Values], None]) -> int:
        done, writer, variation = 0, self.exprs.writer, self.variation
        lanes = max(self.target.vector_bytes // variation.widest, MIN_LANES) if variation.gain >= variation.loss else 0
        for piece in pieces(0, count, lanes):
            writer.line(piece.pragma())
            with writer.loop("first", "int", str(piece.start), str(piece.stop), piece.lanes) as first:
                body(Values(self.exprs, variation, piece.lanes, Code(first.name)))
            done = piece.stop
        return done
