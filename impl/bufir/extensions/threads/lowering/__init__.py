"""Run each kernel's threads on the CPU, one after another between the places where they meet [threads-on-a-cpu]."""

from bufir import ir
from bufir.extensions.threads import kernels, nodes
from bufir.extensions.threads.lowering.collectives import through_shared_memory
from bufir.extensions.threads.lowering.grid import Grid
from bufir.extensions.threads.lowering.placement import move_into_kernels, shrink, unify
from bufir.extensions.threads.lowering.reductions import with_all_reduces
from bufir.extensions.threads.lowering.spreading import spread_threads, spread_virtual_threads
from bufir.extensions.threads.nodes import BLOCK_TAGS, Launch, ThreadLoop
from bufir.ir.walk import is_concurrent, statements
from bufir.passes.lowering.lower_blocks import without_blocks
from bufir.passes.lowering.lower_extensions import lower_until_done

_OURS = (ThreadLoop, Launch, nodes.Operand, ir.Barrier, *nodes.COLLECTIVES)


def lower_threads(function: ir.Function, encoding: ir.Encoding) -> ir.Function:
    if not is_concurrent(function.body):
        return function
    movable = {each.data for stmt in statements(function.body) if isinstance(stmt, ir.Block) for each in stmt.allocs}
    function = without_blocks(with_all_reduces(function))
    function = lower_until_done(function, lambda node: ir.is_extension(node) and not isinstance(node, _OURS))
    return _Lowerer(encoding).visit_function(move_into_kernels(function, movable))


class _Lowerer(ir.Mutator):
    def __init__(self, encoding: ir.Encoding) -> None:
        super().__init__()
        self.encoding = encoding

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if not isinstance(node, ThreadLoop):
            return node.body if isinstance(node, Launch) else node
        grid = Grid(kernels.extents(node), self.encoding)
        body = shrink(through_shared_memory(unify(node, grid), grid), grid)
        body = spread_threads(spread_virtual_threads(body, grid), grid)
        for tag in reversed(BLOCK_TAGS):
            if var := grid.indices.get(tag):
                loop = ir.For(var, ir.IntImm(0, dtype=var.dtype), grid.extents[tag], body, ir.LoopKind.PARALLEL)
                body = ir.Seq((loop,))
        return ir.instantiate(body, {})
