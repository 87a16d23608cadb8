"""Which loops run as strips: several iterations at once, one to a lane. It takes a proof that their order is free."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import MAX_ZIPPED, MIN_LANES
from bufir.codegen.vectors.reductions import Reduction, float_extreme, reductions
from bufir.codegen.vectors.speculation import Speculation
from bufir.codegen.vectors.variation import Variation, has_vectors
from bufir.codegen.vectors.zipping import Zip, zipped_stores
from bufir.ir import Buffer, For, IntImm, Load, Stmt, Store
from bufir.ir.layout import fits_layout
from bufir.ir.walk import accesses, statements, subexpressions, variables

if TYPE_CHECKING:
    from bufir.codegen.loops import LoopPlanner

_MAX_PRIVATE = 64
"""Elements of an allocation that each lane gets a copy of."""
MIN_REDUCED = 16
_USUAL_TRIPS = 16
_WORTH_MASKING, _WORTH_MASKING_SCALARS = 80, 16
"""Operations, in place of two vectors as in a window of 4 by 4, and in place of three scalars."""


class Strip:
    def __init__(self, loop: For, planner: LoopPlanner) -> None:
        self.loop = loop
        self.planner = planner
        self.can_speculate = Speculation(planner, loop, *loop.body.stmts)
        self.variation = Variation(self.can_speculate, planner.target.vector_math)
        self.variation.strides[loop.var] = 1
        self.reductions: dict[Store, Reduction] = {}
        self.zipped: dict[Stmt, Zip] = {}
        """Stores that are written together, by each of them."""

    @property
    def lanes(self) -> int:
        """The most that fit a register."""
        return max(self.planner.target.vector_bytes // self.variation.widest, MIN_LANES)

    @cached_property
    def may_overlap(self) -> bool:
        """Whether the last strip may start early, so that it ends with the loop: a second run does the same again."""
        if not all(each.is_idempotent for each in self.reductions.values()):
            return False
        exempt = self.variation.private | {each.buffer for each in self.reductions}
        shared = [each for each in accesses(self.loop.body) if each.buffer not in exempt]
        stores = [each.buffer for each in shared if isinstance(each, Store)]
        regions = self.planner.dependences.footprints.aliases.regions
        read = regions(each.buffer.data for each in shared if isinstance(each, Load))
        # Vectors that overlap would keep a local buffer out of registers.
        return read.isdisjoint(regions(each.data for each in stores)) and all(each.scope != "local" for each in stores)

    @cached_property
    def is_masked(self) -> bool:
        """Whether a costly loop nearly fills one vector, and runs as that with the other lanes left out."""
        variation, count = self.variation, trips(self.loop) or 0
        if not self.planner.target.has_avx512 or not 0 < count < self.lanes or count.bit_count() == 1:
            return False
        is_plain = variation.steps.keys() == {1} and not (variation.loss or self.reductions or self.zipped)
        least = _WORTH_MASKING if count > MIN_LANES else _WORTH_MASKING_SCALARS
        return is_plain and variation.gain >= least and self.may_overlap

    def is_possible(self) -> bool:
        """Whether the strip would give the same result as the loop, and sooner."""
        loop, variation = self.loop, self.variation
        parts = subexpressions(loop.body)
        if loop.var.dtype.wraps or any(each.dtype.lanes > 1 or each.dtype is ir.HANDLE for each in parts):
            return False
        if (trips(loop) or MIN_REDUCED) >= MIN_REDUCED:
            found = [*reductions(loop.body), *float_extreme(loop)]
            self.reductions = {each.store: each for each in found if self.stays_in_place(each)}
        if not self.survey(loop.body, 1) or variation.gain <= 0 or variation.gain < variation.loss:
            return False
        if loop.kind is ir.LoopKind.UNROLLED and variation.loss:
            return False
        # A node can stand in several places, with other neighbours in each.
        if any(count > 1 for stmt, count in Counter(statements(loop.body)).items() if stmt in self.zipped):
            return False
        lets = {each.var for each in parts if isinstance(each, ir.Let)}
        slots = [index for each in accesses(loop.body) if each.buffer in variation.private for index in each.indices]
        if any(variation.stride(each) != 0 for each in slots) or lets & variables(*slots):
            return False
        return ((trips(loop) or MIN_LANES) >= MIN_LANES or self.is_masked) and self.has_free_order()

    def survey(self, stmt: Stmt, times: float) -> bool:
        """Count the cost, and say whether `stmt` has a vector form. All lanes must take the same path."""
        variation = self.variation
        match stmt:
            case ir.Seq():
                return all(self.survey_first(stmt.stmts[at : at + MAX_ZIPPED], times) for at in range(len(stmt.stmts)))
            case Store() if stmt in self.zipped:
                return True
            case Store() if stmt in self.reductions:
                self.reductions[stmt].survey(variation, times)
                return True
            case Store(predicate=None) if has_vectors(stmt.value.dtype):
                variation.survey_store(stmt, times)
                return True
            case ir.Bind(var, value) if has_vectors(var.dtype):
                variation.strides[var] = variation.stride(value)
                if variation.strides[var] is None:
                    variation.survey(value, times)
                return True
            case ir.AllocBuffer(buffer) if has_vectors(buffer.dtype) and buffer.dtype.lanes == 1:
                variation.private.add(buffer)
                return 0 < private_size(buffer) <= _MAX_PRIVATE
            case ir.If() if variation.stride(stmt.condition) == 0:
                return self.survey(stmt.then, times) and self.survey(stmt.otherwise, times)
            case For() if variation.stride(stmt.start) == variation.stride(stmt.stop) == 0:
                return self.survey(stmt.body, times * min(trips(stmt) or _USUAL_TRIPS, _USUAL_TRIPS))
            case ir.Attr():
                return self.survey(stmt.body, times)
        return False

    def survey_first(self, stmts: Sequence[Stmt], times: float) -> bool:
        if len(stmts) > 1 and stmts[0] not in self.zipped:
            stores = zipped_stores(stmts, self.variation, self.planner.dependences.footprints.aliases)
            if stores:
                together = Zip(stores, self.variation)
                together.survey(times)
                self.zipped |= dict.fromkeys(stores, together)
        return self.survey(stmts[0], times)

    def stays_in_place(self, reduction: Reduction) -> bool:
        """Whether every iteration updates the same elements, which can be named after the loop."""
        store, inner = reduction.store, list(statements(self.loop))
        if any(isinstance(each, ir.AllocBuffer) and each.buffer is store.buffer for each in inner):
            return False
        defined = {each.var for each in inner if isinstance(each, (For, ir.Bind))}
        moving = defined.difference(each.var for each in reduction.nest)
        return all(map(fits_layout, store.indices)) and not moving & variables(*store.indices)

    def has_free_order(self) -> bool:
        loop, dependences = self.loop, self.planner.dependences
        if not self.reductions:
            return dependences.is_independent(loop)
        aliases, found = dependences.footprints.aliases, self.reductions.values()
        # A node can stand in several places, so each total is passed over only once.
        others = accesses(loop.body)
        for each in found:
            others.remove(each.store)
            others.remove(each.total)
        for each in found:
            data = each.store.buffer.data
            rivals = [one.store for one in found if (one.store.buffer, one.kind) != (each.store.buffer, each.kind)]
            if any(aliases.may_alias(data, access.buffer.data) for access in (*others, *rivals)):
                return False
            is_lazy = issubclass(each.kind, ir.Logical)
            if is_lazy and not all(self.can_speculate(term, None, self.variation.is_cheap) for term in each.terms):
                return False
        written = aliases.roots(each.buffer.data for each in others if isinstance(each, Store))
        return all(dependences.is_independent(loop, root) for root in written)


def private_size(buffer: Buffer) -> int:
    """How many elements `buffer` has, or 0 if that is no constant or it has several axes."""
    match buffer.shape:
        case [IntImm(count)]:
            return count
    return int(not buffer.shape)
