"""Whose each buffer is [thread-memory], and the tile of it that an owner uses."""

from dataclasses import replace

from bufir import ir
from bufir.extensions.threads.nodes import THREAD_TAGS, ThreadLoop
from bufir.ir.build import cast
from bufir.ir.walk import is_concurrent
from irtrial.extensions.threads.grid import Grid, seq, zero
from irtrial.extensions.threads.survey import BLOCK_DEPTH, THREAD_DEPTH, KernelIndices
from irtrial.oracle.rewrites import StatementMutator
from irtrial.oracle.rewrites.tiles import aliased, tile_of
from irtrial.oracle.rewrites.uses import allocations, own_names

Scopes = dict[ir.Var, str]
"""For the `data` of each allocation in a kernel, the scope that decides its owner. All other memory is global."""


def with_buffers_moved_in(function: ir.Function) -> ir.Function:
    """TVM moves a block's buffer down to its uses, which may be within threads."""
    if not is_concurrent(function.body):
        return function
    around_uses: dict[ir.Var, tuple[ThreadLoop, ...]] = {}
    depths: dict[ir.Buffer, int] = {}

    def walk(body: ir.Seq, around: tuple[ThreadLoop, ...]) -> None:
        for stmt in body.stmts:
            for used in own_names(stmt):
                if isinstance(used, ir.Var) and used.dtype is ir.HANDLE:
                    around_uses[used] = tuple([each for each in around_uses.get(used, around) if each in around])
            depths.update(dict.fromkeys(stmt.allocs if isinstance(stmt, ir.Block) else (), len(around)))
            for inner in ir.bodies(stmt):
                walk(inner, (*around, stmt) if isinstance(stmt, ThreadLoop) else around)

    walk(function.body, ())
    homes = {b: loops[-1] for b, depth in depths.items() if len(loops := around_uses.get(b.data, ())) > depth}
    return ir.updated(function, body=_Mover(homes).visit_seq(function.body)) if homes else function


class _Mover(ir.Mutator):
    def __init__(self, homes: dict[ir.Buffer, ThreadLoop]) -> None:
        super().__init__()
        self.homes, self.absent = homes, set(homes)

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        guests = [buffer for buffer, home in self.homes.items() if home is node]
        self.absent.difference_update(guests)
        new = super().visit_extension_stmt(node)
        self.absent.update(guests)
        allocs = [ir.AllocBuffer(buffer, span=buffer.span) for buffer in guests]
        return replace(new, body=seq(*allocs, new.body)) if isinstance(new, ThreadLoop) and guests else new

    def visit_block(self, node: ir.Block) -> ir.Stmt:
        reads, writes = [tuple([r for r in each if r.buffer not in self.absent]) for each in (node.reads, node.writes)]
        allocs = tuple([buffer for buffer in node.allocs if buffer not in self.homes])
        return super().visit_block(ir.updated(node, allocs=allocs, reads=reads, writes=writes))


def of_one_thread(kernel: ThreadLoop, grid: Grid) -> tuple[ir.Seq, Scopes]:
    """What each thread runs: a loop only names an index [thread-indices]. The virtual ones go around it all."""
    binder = _Binder(grid)
    body = ir.as_seq(binder.visit_stmt(kernel))
    for tag in reversed(grid.virtual):
        body = seq(ThreadLoop(grid.indices[tag], tag, grid.extents[tag], body, span=kernel.span))
    return body, binder.scopes


class _Binder(StatementMutator):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.scopes = grid, Scopes()
        self.around: list[ThreadLoop] = []

    def note(self, *buffers: ir.Buffer) -> None:
        is_private = any(loop.tag in THREAD_TAGS for loop in self.around)
        self.scopes |= {b.data: "local" if b.scope == "global" and is_private else b.scope for b in buffers}

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if isinstance(node, ir.AllocBuffer):
            self.note(node.buffer)
        if isinstance(node, ir.Block) and node.allocs:
            self.note(*node.allocs)
            if not node.init.stmts and not node.matches:
                allocs = [ir.AllocBuffer(buffer, span=buffer.span) for buffer in node.allocs]
                reads, writes = [
                    tuple([r for r in rs if r.buffer not in node.allocs]) for rs in (node.reads, node.writes)
                ]
                node = replace(node, allocs=(), reads=reads, writes=writes, body=seq(*allocs, node.body))
        if not isinstance(node, ThreadLoop):
            return super().visit_stmt(node)
        self.around.append(node)
        body = self.visit_seq(node.body)
        self.around.pop()
        index = self.grid.indices.get(node.tag) or zero(node.var)
        return seq(ir.Bind(node.var, cast(index, node.var.dtype), span=node.span), body)


def in_tiles(body: ir.Seq, scopes: Scopes, grid: Grid) -> ir.Seq:
    """A scheduled buffer has the shape of the whole problem. Give each copy only the room that its owner can reach."""
    indices, others, portions = KernelIndices(body, grid), aliased(body), {}
    for buffer in allocations(body):
        scope = scopes[buffer.data]
        tile = tile_of(buffer, indices, THREAD_DEPTH if scope == "local" else BLOCK_DEPTH)
        if tile and tile.is_part and buffer.data not in others:
            portions[buffer] = tile.allocation(buffer, scope)
            scopes |= {each.data: scope for each in allocations(portions[buffer])}

    class Tiler(ir.Mutator):
        def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
            return portions.get(node.buffer, node) if isinstance(node, ir.AllocBuffer) else super().visit_stmt(node)

    return Tiler().visit_seq(body) if portions else body
