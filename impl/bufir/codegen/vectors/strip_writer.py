"""A loop as strips of vector code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import is_same_element, loads
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import integer, value_type
from bufir.codegen.vectors.copying import long_copy
from bufir.codegen.vectors.interleaving import Interleaved, copies_for
from bufir.codegen.vectors.lanes import MAX_UNROLLED_STRIPS, pieces
from bufir.codegen.vectors.neighbours import Margin
from bufir.codegen.vectors.reductions import Accumulator
from bufir.codegen.vectors.speculation import certain_accesses
from bufir.codegen.vectors.strips import MIN_REDUCED, Strip, private_size
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import Variation
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.ir.walk import accesses, holds

_PAIRED_ORDER = (0, 1, 4, 5, 2, 3, 6, 7)
"""In which one instruction of AVX2 picks every other element. It takes a second to put them in order."""
_LONG = 4096
"""Trips of a loop that threads share, whose parts are then still worth unrolling."""
_MAX_TAPS = 8
_REGISTERS = 16
"""That a local buffer may take."""
_MAX_UNROLLED_COST = 16
"""Operations in a strip whose loop is still unrolled."""


class StripWriter:
    """`write_body` writes branches and inner loops as ever, and offers each statement to `write`."""

    values: Values

    def __init__(self, strip: Strip, exprs: Expressions, write_body: Callable[[ir.Seq], None]) -> None:
        self.strip, self.loop = strip, strip.loop
        self.exprs, self.writer = exprs, exprs.writer
        self.write_body = write_body
        self.accumulators: dict[ir.Stmt, Accumulator] = {}

    def write_strips(self, start: str, stop: str, is_whole: bool) -> str:
        """Returns the first iteration that is left over. `is_whole` says that the bounds are the loop's own."""
        loop, lanes = self.loop, self.strip.lanes
        if copy := long_copy(self.strip):
            copy.write(self.exprs, start, stop)
            return stop
        is_whole &= all(each.is_exact for each in self.strip.reductions.values())
        if is_whole and isinstance(loop.start, ir.IntImm) and isinstance(loop.stop, ir.IntImm):
            if self.strip.is_masked:
                count = trips(loop) or 0
                self.write_piece("", [(start, f"{start} + 1")], 1 << count.bit_length(), "", used=count)
                return stop
            done = loop.start.value
            is_local = any(self.may_be_in_registers(each.buffer) for each in accesses(loop.body))
            most = _REGISTERS if is_local else MAX_UNROLLED_STRIPS
            if self.copies > 1:
                done = loop.stop.value - (loop.stop.value - done) % (self.copies * lanes)
                start = self.write_interleaved(start, integer(done, loop.var.dtype).text)
            for piece in pieces(done, loop.stop.value, lanes, self.strip.may_overlap):
                spans = [(piece.start, piece.stop)]
                if self.strip.reductions and self.strip.may_overlap and loop.stop.value - piece.stop > 1:
                    spans.append((loop.stop.value - piece.lanes, loop.stop.value))
                texts = [(integer(a, loop.var.dtype).text, integer(b, loop.var.dtype).text) for a, b in spans]
                self.write_piece("", texts, piece.lanes, "" if self.is_large else piece.pragma(most))
                start = texts[-1][1]
                if self.strip.reductions and loop.stop.value - spans[-1][1] < MIN_REDUCED:
                    break  # a narrower piece would cost a reduction more than it saves
            return start
        if self.copies > 1:
            start = self.write_interleaved(start, self.first_left_over(loop, start, stop, self.copies * lanes))
        rest = self.first_left_over(loop, start, stop, lanes)
        unrolls = self.strip.planner.target.level == 3 and not self.is_large and (trips(loop) or 0) >= _LONG
        self.write_piece(f"if (({start}) < {rest})", [(start, rest)], lanes, "#pragma GCC unroll 4" * unrolls)
        return rest

    def may_be_in_registers(self, buffer: ir.Buffer) -> bool:
        planner = self.strip.planner
        is_own = planner.owners.get(buffer.data) is buffer and buffer not in planner.function.params
        return buffer.scope == "local" or (is_own and 0 < private_size(buffer) <= _REGISTERS * self.strip.lanes)

    @cached_property
    def copies(self) -> int:
        copies = copies_for(self.strip) if self.strip.planner.target.level == 3 else 1
        count = trips(self.loop)
        return copies if count is None or count >= copies * self.strip.lanes else 1

    def write_interleaved(self, start: str, stop: str) -> str:
        loop, lanes = self.loop, self.strip.lanes
        with self.writer.loop(loop.var.name, value_type(loop.var.dtype), start, stop, self.copies * lanes) as counter:
            self.exprs.variables[loop.var] = counter
            Interleaved(self.exprs, self.strip.variation, lanes, self.copies).write(loop)
        return stop

    def first_left_over(self, loop: ir.For, start: str, stop: str, width: int) -> str:
        """A C variable that holds the end of the last whole group of `width` iterations."""
        ctype = value_type(loop.var.dtype)
        rest = self.writer.variable(f"{loop.var.name}_rest", ctype).name
        left_over = f"({ctype})(((uint64_t){stop} - (uint64_t)({start})) % {width})"
        self.writer.line(f"{ctype} {rest} = ({start}) < {stop} ? {stop} - {left_over} : ({start});")
        return rest

    @property
    def is_large(self) -> bool:
        return self.strip.variation.gain + self.strip.variation.loss * self.strip.lanes > _MAX_UNROLLED_COST

    @property
    def reads_every_other(self) -> bool:
        """Whether most accesses are loads that skip one element, as in a pooling, and all the rest are contiguous."""
        variation = self.strip.variation
        is_plain = not (variation.loss or variation.columns or self.strip.zipped) and variation.steps.keys() <= {1, 2}
        return is_plain and variation.widest == 4 and variation.steps[2] > variation.steps[1]

    def write_piece(
        self,
        heading: str,
        spans: Sequence[tuple[str, str]],
        lanes: int,
        pragma: str,
        column: Callable[[ir.Load], str] | None = None,
        used: int = 0,
    ) -> None:
        loop, writer = self.loop, self.writer
        self.values = Values(self.exprs, self.strip.variation, lanes)
        self.values.column, self.values.used = column, used or lanes
        if lanes == len(_PAIRED_ORDER) and self.reads_every_other:
            self.values.order = _PAIRED_ORDER
        with writer.block(heading):
            self.accumulators = {store: Accumulator(each, self.values) for store, each in self.strip.reductions.items()}
            if pragma:
                writer.line(pragma)
            for start, stop in spans:
                with writer.loop(loop.var.name, value_type(loop.var.dtype), start, stop, lanes) as counter:
                    self.exprs.variables[loop.var] = counter
                    self.write_body(loop.body)
            for accumulator in self.accumulators.values():
                self.finish(accumulator, *spans[0])

    def finish(self, accumulator: Accumulator, start: str, stop: str) -> None:
        """If the order may have mattered, the C variable `stop` goes back to `start`: all iterations are left over."""
        with ExitStack() as blocks:
            blocks.enter_context(self.writer.block(""))
            for loop in accumulator.reduction.nest:
                first, last = (self.exprs.code(each).text for each in (loop.start, loop.stop))
                self.writer.line(f"#pragma GCC unroll {trips(loop)}")
                heading = self.writer.loop(loop.var.name, value_type(loop.var.dtype), first, last)
                self.exprs.variables[loop.var] = blocks.enter_context(heading)
            accumulator.finish(give_up=f"{stop} = {start};")

    def write(self, stmt: ir.Stmt) -> bool:
        """Write `stmt` if it differs between lanes, and say whether it did."""
        values, writer = self.values, self.writer
        if stmt in self.accumulators:
            self.accumulators[stmt].add_terms()
        elif together := self.strip.zipped.get(stmt):
            if stmt is together.stores[0]:
                together.write(values)
        elif isinstance(stmt, ir.Store):
            values.store(stmt)
        elif isinstance(stmt, ir.Bind):
            writer.line(values.declaration(stmt.var, stmt.value))
        elif isinstance(stmt, ir.AllocBuffer):
            buffer = stmt.buffer
            array = values.private[buffer] = writer.variable(buffer.name, values.ops.ctype(buffer.dtype, values.lanes))
            self.exprs.support.fixed("allocations")
            writer.line(f"{array.ctype} {array.name}[{private_size(buffer)}]; (void){array.name};")
        elif isinstance(stmt, ir.For) and (taps := self.taps_of(stmt)):
            self.write_taps(stmt, taps)
        else:
            return False
        return True

    def taps_of(self, loop: ir.For) -> dict[ir.Load, int]:
        """The loads that skip the elements which the next steps of a short loop read, each with its stride."""
        variation, stmts = self.strip.variation, loop.body.stmts
        is_short = loop.kind is ir.LoopKind.UNROLLED and is_const(loop.start, 0) and 1 < (trips(loop) or 0) <= _MAX_TAPS
        are_stores = all(isinstance(each, ir.Store) and all(map(fits_layout, each.indices)) for each in stmts)
        if not (is_short and are_stores) or self.strip.reductions or any(holds(each, ir.Let) for each in stmts):
            return {}
        along = Variation(self.strip.can_speculate, vector_math=False)
        along.strides[loop.var] = 1
        certain = [each for store in stmts for each in certain_accesses(store) if isinstance(each, ir.Load)]
        taps = [each for each in certain if along.step(each) == 1 and (variation.step(each) or 0) > 1]
        alike = [each for each in loads(loop.body) if any(is_same_element(each, tap) for tap in taps)]
        return {each: variation.step(each) or 0 for each in alike}

    def write_taps(self, loop: ir.For, taps: dict[ir.Load, int]) -> None:
        """Each step loads the same whole vectors as its neighbours, so the C compiler loads them once."""
        count = trips(loop) or 0
        for tap in range(count):
            self.exprs.held[loop.var] = integer(tap, loop.var.dtype)
            room = {load: Margin(tap % by, min(by - 1 - tap % by, count - 1 - tap)) for load, by in taps.items()}
            with self.values.within(room):
                self.write_body(loop.body)
        del self.exprs.held[loop.var]
