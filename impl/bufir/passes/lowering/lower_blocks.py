"""Turn each block into plain statements [pass-lower-blocks]."""

from bufir.ir import AllocBuffer, Bind, Block, Function, If, IntImm, Mutator, Seq, Stmt, Var
from bufir.ir.walk import blocks
from bufir.passes.lowering.lower_init import without_init
from bufir.passes.lowering.lower_match_buffer import without_matches
from bufir.passes.manager import function_pass
from bufir.passes.promises import confined_allocs, shared_among_iterations, without_races_on


def without_blocks(function: Function) -> Function:
    if not blocks(function.body):
        return function
    confined = confined_allocs(function)
    lowered = _BlockLowerer().visit_function(without_matches(function))
    if shared := shared_among_iterations(lowered, confined):
        from bufir.passes.memory.compact_buffers import compacted

        return without_races_on(compacted(lowered, only=shared), shared)
    return lowered


lower_blocks = function_pass(without_blocks)


class _BlockLowerer(Mutator):
    def visit_block(self, node: Block) -> Stmt:
        block = without_init(node)
        stmts: list[Stmt] = []
        for axis in block.axes:
            value = self.visit_expr(axis.value)
            if isinstance(value, (Var, IntImm)):
                self.variables[axis.var] = value
            else:
                stmts.append(Bind(axis.var, value, span=axis.span))
        stmts += [AllocBuffer(self.define_buffer(each, alloc_data=True), span=each.span) for each in block.allocs]
        body = Seq((*stmts, self.visit_seq(block.body)))
        return body if block.where is None else If(self.visit_expr(block.where), body, span=block.span)
