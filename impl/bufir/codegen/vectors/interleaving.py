"""Several vectors at once, an operation at a time. A processor cannot see past a long chain to the next vector."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from bufir import ir
from bufir.codegen.expressions import Expressions
from bufir.codegen.scope import Variable
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.registers import Vector
from bufir.codegen.vectors.strips import Strip
from bufir.codegen.vectors.values import Values
from bufir.codegen.vectors.variation import Form, Variation, operands
from bufir.ir import Expr

COPIES = 6
_LONG_CHAIN = 12
"""Operations that each wait for the last."""


def has_long_chain(strip: Strip) -> bool:
    """Whether the body is a run of stores and lets of vectors that interleaving would speed up."""
    variation, stmts = strip.variation, strip.loop.body.stmts
    lengths: dict[Expr, int] = {}

    def length(node: Expr) -> int:
        if variation.form(node) is not Form.WHOLE or isinstance(node, (ir.Load, ir.Var)):
            return lengths.get(node, 0)
        return 1 + max(map(length, operands(node)))

    for stmt in stmts:
        if isinstance(stmt, ir.Bind) and variation.stride(stmt.var) is None:
            lengths[stmt.var] = length(stmt.value)
        elif isinstance(stmt, ir.Store):
            lengths[stmt.value] = length(stmt.value)
        else:
            return False
    return not strip.reductions and not variation.loss and max(lengths.values()) >= _LONG_CHAIN


class Interleaved(Values):
    """Each vector is an element of a C array, which a loop over `copy` fills. The C compiler unrolls those loops."""

    def __init__(self, exprs: Expressions, variation: Variation, lanes: int) -> None:
        super().__init__(exprs, variation, lanes)
        self.copy = self.writer.variable("copy", "int").name
        self.names: dict[str, Vector] = {}
        self.is_lazy = False
        """Within what may not be evaluated ahead of the expression round it."""

    def write(self, loop: ir.For) -> None:
        self.exprs.held[loop.var] = Code(f"({self.exprs.code(loop.var).text} + {self.copy} * {self.lanes})")
        for stmt in loop.body.stmts:
            if isinstance(stmt, ir.Bind):
                text, dtype, _ = self.named(self.vector(stmt.value))
                self.variables[stmt.var] = Variable(text, "", depth=self.writer.depth), dtype
            else:
                assert isinstance(stmt, ir.Store)
                value = self.stored(stmt.value)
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
            self.writer.line(f"{array.ctype} {array.name}[{COPIES}]; (void){array.name};")
            self.names[vector.text] = vector._replace(text=f"{array.name}[{self.copy}]")
            with self.each_copy():
                self.writer.line(f"{self.names[vector.text].text} = {vector.text};")
        return self.names[vector.text]

    @contextmanager
    def each_copy(self) -> Iterator[None]:
        self.writer.line(f"#pragma GCC unroll {COPIES}")
        with self.writer.block(f"for (int {self.copy} = 0; {self.copy} < {COPIES}; {self.copy}++)"):
            yield
