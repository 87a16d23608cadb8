"""A block that reduces across threads: each thread reduces its own share, and an all-reduce joins those."""

from dataclasses import replace

from bufir import ir
from bufir.extensions.threads import kernels
from bufir.extensions.threads.kernels import Reduction
from bufir.extensions.threads.nodes import AllReduce, Element, ThreadLoop
from bufir.ir.build import TRUE, all_of
from bufir.ir.walk import accesses, variables
from irtrial.extensions.threads.grid import seq, zero
from irtrial.oracle.rewrites.nodes import bookkeeping


def with_all_reduces(function: ir.Function) -> ir.Function:
    found = kernels.reductions(function.body)
    return ir.updated(function, body=_Reducer(found, function.encoding).visit_seq(function.body)) if found else function


class _Reducer(ir.Mutator):
    """An expansion may define a variable again, so a thread index keeps its variable wherever it is bound once more."""

    def __init__(self, reductions: list[Reduction], encoding: ir.Encoding) -> None:
        super().__init__()
        self.reductions, self.encoding = {each.block: each for each in reductions}, encoding
        self.shares = {
            each.block: {s.buffer: bookkeeping(s.buffer.name, s.value.dtype, "local") for s in each.stores}
            for each in reductions
        }
        self.around: list[ThreadLoop] = []
        self.held_by: dict[ir.Buffer, list[ThreadLoop]] = {}

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        outer, self.around = self.around, [*self.around, node] if isinstance(node, ThreadLoop) else self.around
        new, self.around = super().visit_stmt(node), outer
        for reduction in [each for each in self.reductions.values() if each.loops[0] is node]:
            new = seq(*self.start(reduction), new, self.finish(reduction))
            new = new if outer else _within(reduction.threads[:1], new)
        if not outer:
            self.held_by = {}
        return new

    def visit_block(self, node: ir.Block) -> ir.Stmt:
        if node in self.reductions:
            return replace(node, init=ir.EMPTY, body=_Redirector(self.shares[node], self.encoding).visit_seq(node.body))
        touched = accesses(node) if self.held_by else []
        holders = [loop for access in touched for loop in self.held_by.get(access.buffer, ())]
        bound = {loop.tag for loop in (*self.around, *kernels.thread_loops(node))}
        stays_local = any(isinstance(each, ir.Store) and each.buffer.scope == "local" for each in touched)
        idle = [] if stays_local else [loop for loop in holders if loop.tag not in bound]
        new = super().visit_block(node)
        return _within(idle, ir.If(_all_zero(idle), seq(new))) if idle else new

    def start(self, reduction: Reduction) -> list[ir.Stmt]:
        shares, inits = self.shares[reduction.block], reduction.block.init.stmts
        sets = [
            self.encoding.store(shares[s.buffer], (), s.value, span=s.span) for s in inits if isinstance(s, ir.Store)
        ]
        return [*map(ir.AllocBuffer, shares.values()), *sets]

    def finish(self, reduction: Reduction) -> ir.Stmt:
        block, shares, load = reduction.block, list(self.shares[reduction.block].values()), self.encoding.load
        all_reduce = AllReduce(
            tuple([load(share, ()) for share in shares]),
            TRUE,
            tuple([Element(share, ()) for share in shares]),
            tuple([loop.var for loop in reduction.threads]),
            reduction.combiner,
            reduction.identities,
            span=block.span,
        )
        stores: list[ir.Stmt] = []
        for target, share in zip(reduction.stores, shares, strict=True):
            store = self.encoding.store(target.buffer, target.indices, load(share, ()), span=target.span)
            if target.buffer.scope == "local":
                self.held_by[target.buffer] = reduction.threads
            stores.append(store if target.buffer.scope == "local" else ir.If(_all_zero(reduction.threads), seq(store)))
        conditions, where = [block.where] if block.where else [], []
        while conditions:
            condition = conditions.pop()
            if isinstance(condition, ir.And):
                conditions += [condition.b, condition.a]
            elif reduction.reduced.isdisjoint(variables(condition)):
                where.append(condition)
        axes = tuple([axis for axis in block.axes if axis.kind is not ir.AxisKind.REDUCE])
        known = {axis.var for axis in block.axes}.difference([axis.var for axis in axes])
        writes = tuple([r for r in block.writes if known.isdisjoint(variables(*[each.start for each in r.ranges]))])
        result = ir.Block(
            block.name, seq(*stores), axes, all_of(where) if where else None, writes=writes, span=block.span
        )
        singles = [ir.Bind(loop.var, loop.start) for loop in reduction.loops if isinstance(loop, ir.For)]
        threads = [loop for loop in reduction.loops if isinstance(loop, ThreadLoop)]
        unreduced = [
            each for each in singles if each.var not in reduction.reduced and isinstance(each.value, ir.IntImm)
        ]
        return _within(threads, seq(all_reduce, *unreduced, result))


class _Redirector(ir.Mutator):
    def __init__(self, shares: dict[ir.Buffer, ir.Buffer], encoding: ir.Encoding) -> None:
        super().__init__()
        self.shares, self.encoding = shares, encoding

    def visit_load(self, node: ir.Load) -> ir.Expr:
        share = self.shares.get(node.buffer)
        return self.encoding.load(share, (), span=node.span) if share else super().visit_load(node)

    def visit_store(self, node: ir.Store) -> ir.Stmt:
        return self.encoding.store(self.shares[node.buffer], (), self.visit_expr(node.value), span=node.span)


def _all_zero(loops: list[ThreadLoop]) -> ir.Expr:
    return all_of([ir.EQ(loop.var, zero(loop.var)) for loop in loops])


def _within(loops: list[ThreadLoop], body: ir.Stmt) -> ir.Stmt:
    return _within(loops[:-1], replace(loops[-1], body=seq(body))) if loops else body
