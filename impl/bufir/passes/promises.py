"""Keeping true what a program promised, or withdrawing what a pass can no longer vouch for [pass-promises]."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps

from bufir import ir
from bufir.ir import Block, Buffer, For, Function, LoopKind, Region, Stmt, Var
from bufir.ir.walk import accesses, blocks, statements

PROMISING = (LoopKind.PARALLEL, LoopKind.VECTORIZED)


def whole_region(buffer: Buffer) -> Region:
    return Region(buffer, tuple([ir.Range(ir.IntImm(0, dtype=each.dtype), each) for each in buffer.shape]))


def declares_reads(block: Block) -> bool:
    return bool(block.reads) or block.states_both


def with_accumulators_read(block: Block) -> Block:
    """For a block that loses an init, or holds one that does: it may no longer read what it writes undeclared."""
    if not declares_reads(block):
        return block
    written = dict.fromkeys([region.buffer for region in block.writes])
    others = [region for region in block.reads if region.buffer not in written]
    return replace(block, reads=(*others, *map(whole_region, written)) if written else (), states_both=False)


def may_drop_stores(rewrite: Callable[[Function], Function]) -> Callable[[Function], Function]:
    """For a pass that removes statements. A store or an init may be what lets a block read a buffer undeclared."""

    @wraps(rewrite)
    def run(function: Function) -> Function:
        new = rewrite(function)
        before = None if new is function else _excuses(filter(_may_read_undeclared, blocks(function.body)))
        lost = before and before - _excuses(blocks(new.body))
        return _AccumulatorDeclarer({name for name, _ in lost}).visit_function(new) if lost else new

    return run


def _may_read_undeclared(block: Block) -> bool:
    unlisted = {each.buffer for each in block.writes}.difference([each.buffer for each in block.reads])
    loaded = {each.buffer for each in accesses(block) if isinstance(each, ir.Load)}
    return any(each.init.stmts for each in blocks(block)) or not unlisted.isdisjoint(loaded)


def _excuses(outer: Iterable[Block]) -> Counter[tuple[str, str | None]]:
    """The name of each block, with that of the buffer of each store in it, and with `None` for each init."""
    found: Counter[tuple[str, str | None]] = Counter()
    for block in outer:
        found.update([(block.name, each.buffer.name) for each in statements(block) if isinstance(each, ir.Store)])
        found.update([(block.name, None) for each in blocks(block) if each.init.stmts])
    return found


class _AccumulatorDeclarer(ir.Mutator):
    def __init__(self, names: set[str]) -> None:
        super().__init__()
        self.names = names

    def visit_block(self, node: Block) -> Stmt:
        block = super().visit_block(node)
        return with_accumulators_read(block) if node.name in self.names and isinstance(block, Block) else block


def confined_allocs(function: Function) -> dict[Var, set[Var]]:
    """For the handle of each block's buffer, the counters of the promising loops that hold all its accesses.

    Each iteration of such a loop counts as having its own copy, but only while a block allocates the buffer.
    """
    loops = [each for each in statements(function.body) if isinstance(each, For) and each.kind in PROMISING]
    handles = {buffer.data for block in blocks(function.body) for buffer in block.allocs}
    if not (loops and handles):
        return {}
    roots = {handle: handle for handle in handles}
    for match in [match for block in blocks(function.body) for match in block.matches]:
        if match.source.buffer.data in roots:
            roots[match.buffer.data] = roots[match.source.buffer.data]

    def uses(body: Stmt) -> Counter[Var]:
        return Counter([roots[each.buffer.data] for each in accesses(body) if each.buffer.data in roots])

    total, confined = uses(function.body), dict[Var, set[Var]]()
    for loop in loops:
        own = {buffer.data for block in blocks(loop) for buffer in block.allocs}
        for handle, count in uses(loop.body).items():
            if count == total[handle] and handle not in own:
                confined.setdefault(handle, set()).add(loop.var)
    return confined


def shared_among_iterations(function: Function, confined: dict[Var, set[Var]]) -> dict[Var, set[Var]]:
    """That part of `confined` where the iterations of the loop may meet in the buffer."""
    if not confined:
        return {}
    from bufir.analysis.memory.dependence import Dependences

    shared: dict[Var, set[Var]] = {}
    dependences = Dependences(function)
    for loop in [each for each in statements(function.body) if isinstance(each, For)]:
        for handle, counters in confined.items():
            if loop.var in counters and next(dependences.carried(loop, handle), None):
                shared.setdefault(handle, set()).add(loop.var)
    return shared


def without_races_on(function: Function, confined: dict[Var, set[Var]]) -> Function:
    """For buffers that no block allocates any more: make serial the loops whose iterations may meet in one."""
    racing = set[Var]().union(*shared_among_iterations(function, confined).values())

    class Serialiser(ir.Mutator):
        def visit_for(self, node: For) -> Stmt:
            loop = super().visit_for(node)
            return ir.updated(loop, kind=LoopKind.SERIAL) if node.var in racing else loop

    return Serialiser().visit_function(function) if racing else function
