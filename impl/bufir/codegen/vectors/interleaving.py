"""Several vectors at once, an operation at a time.

A processor cannot see past a long chain to the next vector. It also holds up a load behind a store whose address only
ends in the same bits, as those of arrays allocated one after another do.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from bufir import ir
from bufir.analysis.memory.nests import loads
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.registers import Vector
from bufir.codegen.vectors.strips import Strip
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import Form, Variation, operands
from bufir.ir import Expr

_COPIES_OF_A_CHAIN = 6
_COPIES_OF_A_STREAM = 8
_STREAM_COST = 8
"""Operations, at most, in a loop that only waits for memory."""
_STREAM_ELEMENTS = 3000
"""In an array that is read. A smaller one stays in the first cache, or even in registers."""
_LONG_CHAIN = 12
"""Operations that each wait for the last."""


def copies_for(strip: Strip) -> int:
    """How many vectors to take at once. More than one only if the body is a run of stores and lets of vectors."""
    variation, stmts = strip.variation, strip.loop.body.stmts
    lengths: dict[Expr, int] = {}

    def length(node: Expr) -> int:
        if variation.form(node) is not Form.WHOLE or isinstance(node, (ir.Load, ir.Var)):
            return lengths.get(node, 0)
        return 1 + max([length(each) for each in operands(node)])  # Python 3.12 recurses less deeply in `map`

    for stmt in stmts:
        if isinstance(stmt, ir.Bind) and variation.stride(stmt.var) is None:
            lengths[stmt.var] = length(stmt.value)
        elif isinstance(stmt, ir.Store):
            lengths[stmt.value] = length(stmt.value)
        else:
            return 1
    if strip.reductions or strip.zipped or variation.loss:
        return 1
    if max(lengths.values()) >= _LONG_CHAIN:
        return _COPIES_OF_A_CHAIN
    is_stream = (
        len(stmts) == 1 < variation.steps[1] and variation.steps.keys() == {1} and variation.gain <= _STREAM_COST
    )
    is_large = is_stream and any(_is_large(each.buffer) for each in loads(strip.loop.body))
    return _COPIES_OF_A_STREAM if is_large and strip.may_overlap else 1


def _is_large(buffer: ir.Buffer) -> bool:
    extents = [each.value if isinstance(each, ir.IntImm) else _STREAM_ELEMENTS for each in buffer.shape]
    return prod(extents) >= _STREAM_ELEMENTS


class Interleaved(Values):
    """Each vector is an element of a C array, which a loop over `copy` fills. The C compiler unrolls those loops."""

    def __init__(self, exprs: Expressions, variation: Variation, lanes: int, copies: int) -> None:
        super().__init__(exprs, variation, lanes)
        self.copies = copies
        self.copy = self.writer.variable("copy", "int").name
        self.names: dict[str, Vector] = {}
        self.is_lazy = copies == _COPIES_OF_A_STREAM  # which needs only its results held back
        """Within what may not be evaluated ahead of the expression round it."""

    def write(self, loop: ir.For) -> None:
        self.exprs.held[loop.var] = Code(f"({self.exprs.code(loop.var).text} + {self.copy} * {self.lanes})")
        for stmt in loop.body.stmts:
            if isinstance(stmt, ir.Bind):
                self.stand_for(stmt.var, self.named(self.vector(stmt.value)))
            else:
                assert isinstance(stmt, ir.Store)
                value = self.stored(stmt.value)
                if self.is_lazy:
                    value = self.named(value)
                    self.writer.line('__asm__ volatile("" ::: "memory");')  # or gcc moves each store up to its load
                with self.each_copy():
                    self.put(stmt, value)
                self.names.clear()  # the same text may now read another value
        del self.exprs.held[loop.var]

    def whole(self, node: Expr) -> Vector:
        was_lazy = self.is_lazy
        is_branch = isinstance(node, (ir.Logical, ir.Conditional)) and self.variation.stride(operands(node)[0]) == 0
        self.is_lazy |= is_branch or isinstance(node, ir.Let)
        vector = super().whole(node)
        self.is_lazy = was_lazy
        # A name would hide from the next operation the bits that a small float has just been rounded to.
        is_small = node.dtype.is_packed and node.dtype is not ir.FLOAT16
        return vector if was_lazy or is_small or isinstance(node, ir.Var) else self.named(vector)

    def named(self, vector: Vector) -> Vector:
        if vector.text not in self.names:
            array = self.writer.variable("step", self.ops.type_of(vector))
            self.writer.line(f"{array.ctype} {array.name}[{self.copies}]; (void){array.name};")
            self.names[vector.text] = vector._replace(text=f"{array.name}[{self.copy}]")
            with self.each_copy():
                self.writer.line(f"{self.names[vector.text].text} = {vector.text};")
        return self.names[vector.text]

    @contextmanager
    def each_copy(self) -> Iterator[None]:
        self.writer.line(f"#pragma GCC unroll {self.copies}")
        with self.writer.block(f"for (int {self.copy} = 0; {self.copy} < {self.copies}; {self.copy}++)"):
            yield
