"""Turn each block's `init` into a branch at the top of its body [pass-lower-init]."""

from dataclasses import replace

from bufir.ir import EMPTY, EQ, INT64, Axis, AxisKind, Block, Expr, Function, If, Mutator, Seq, Stmt, Store, substitute
from bufir.ir.build import all_of, cast
from bufir.ir.walk import blocks
from bufir.passes.manager import function_pass
from bufir.passes.promises import with_accumulators_read


@function_pass
def lower_init(function: Function) -> Function:
    if any(block.init.stmts for block in blocks(function.body)):
        return _InitLowerer().visit_function(function)
    return function


def without_init(block: Block) -> Block:
    if not block.init.stmts:
        return block
    tests = [_is_at_start(axis) for axis in block.axes if axis.kind is AxisKind.REDUCE]
    init = If(all_of(tests), block.init, span=block.span) if tests else block.init
    return replace(block, init=EMPTY, body=Seq((init, block.body)))


def _is_at_start(axis: Axis) -> Expr:
    start = substitute(axis.domain.start, {})
    dtype = start.dtype if start.dtype is axis.var.dtype else INT64
    return EQ(cast(axis.var, dtype), cast(start, dtype), span=axis.span)


class _InitLowerer(Mutator):
    def visit_block(self, node: Block) -> Stmt:
        block = without_init(node)
        body = self.visit_seq(block.body)
        return node if body is node.body else with_accumulators_read(replace(block, body=body))

    def visit_store(self, node: Store) -> Stmt:
        return node  # no block is in there, and no name changes
