"""Turn each block that reduces across threads into a reduction within each thread, and an all-reduce."""

from collections.abc import Iterator
from dataclasses import replace

from bufir import ir
from bufir.extensions.threads import kernels
from bufir.extensions.threads.kernels import Reduction
from bufir.extensions.threads.nodes import AllReduce, Element, ThreadLoop
from bufir.ir.build import TRUE, all_of, new_buffer
from bufir.ir.walk import accesses, variables


def with_all_reduces(function: ir.Function) -> ir.Function:
    return _Rewriter(function).visit_function(function)


class _Rewriter(ir.Mutator):
    def __init__(self, function: ir.Function) -> None:
        super().__init__()
        self.encoding = function.encoding
        self.reductions = kernels.reductions(function.body)
        self.partials = {
            store: new_buffer(f"{store.buffer.name}_partial", store.value.dtype, (), "local")
            for each in self.reductions
            for store in each.stores
        }
        self.bound: list[ThreadLoop] = []
        self.in_all_threads: dict[ir.Buffer, list[ThreadLoop]] = {}
        """The local results so far in this kernel, with the threads that all hold each."""
        self.redirected: dict[ir.Buffer, ir.Buffer] = {}

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if isinstance(node, ThreadLoop):
            self.bound.append(node)
        new = super().visit_stmt(node)
        if isinstance(node, ThreadLoop):
            self.bound.pop()
        for reduction in self.reductions:
            if reduction.loops[0] is node:
                new = self.completed(reduction, new)
        if not self.bound:
            self.in_all_threads.clear()
        return new

    def visit_block(self, node: ir.Block) -> ir.Stmt:
        for reduction in self.reductions:
            if reduction.block is node:
                self.redirected = {store.buffer: self.partials[store] for store in reduction.stores}
                body, self.redirected = self.visit_seq(node.body), {}
                return replace(node, init=ir.EMPTY, body=body, reads=(), writes=())
        touched = accesses(node) if self.in_all_threads else []
        if any(isinstance(each, ir.Store) and each.buffer.scope == "local" for each in touched):
            return super().visit_block(node)
        holders = {loop.tag: loop for each in touched for loop in self.in_all_threads.get(each.buffer, ())}
        inside = [*self.bound, *kernels.thread_loops(node)]
        idle = [_again(loop) for tag, loop in holders.items() if all(tag != each.tag for each in inside)]
        block = super().visit_block(node)
        return _bound(idle, ir.If(_are_first(idle), ir.Seq((block,)))) if idle else block

    def visit_load(self, node: ir.Load) -> ir.Expr:
        partial = self.redirected.get(node.buffer)
        return self.encoding.load(partial, ()) if partial else super().visit_load(node)

    def visit_store(self, node: ir.Store) -> ir.Stmt:
        partial = self.redirected.get(node.buffer)
        return self.encoding.store(partial, (), self.visit_expr(node.value)) if partial else node

    def completed(self, reduction: Reduction, loops: ir.Stmt) -> ir.Stmt:
        load, store, block = self.encoding.load, self.encoding.store, reduction.block
        partials = [self.partials[each] for each in reduction.stores]
        threads = {loop.var: _again(loop) for loop in reduction.loops if isinstance(loop, ThreadLoop)}
        values: dict[ir.Var, ir.Expr] = {var: loop.var for var, loop in threads.items()}
        values |= {loop.var: loop.start for loop in reduction.loops if isinstance(loop, ir.For)}
        values |= {axis.var: ir.substitute(axis.value, values) for axis in block.axes}
        across = [threads[loop.var] for loop in reduction.threads]
        results = tuple([Element(each, ()) for each in partials])
        given, indices = tuple([load(each, ()) for each in partials]), tuple([loop.var for loop in across])
        steps: list[ir.Stmt] = [AllReduce(given, TRUE, results, indices, reduction.combiner, reduction.identities)]
        spatial = [each for each in _conjuncts(block.where) if reduction.reduced.isdisjoint(variables(each))]
        for target, partial in zip(reduction.stores, partials, strict=True):
            conditions = [ir.substitute(each, values) for each in spatial]
            if target.buffer.scope == "local":
                self.in_all_threads[target.buffer] = across
            else:
                conditions.append(_are_first(across))
            place = tuple([ir.substitute(each, values) for each in target.indices])
            steps.append(ir.If(all_of(conditions), ir.Seq((store(target.buffer, place, load(partial, ())),))))
        starts = [store(each, (), first) for each, first in zip(partials, reduction.identities, strict=True)]
        whole = ir.Seq(
            (*map(ir.AllocBuffer, partials), *starts, loops, _bound([*threads.values()], ir.Seq(tuple(steps))))
        )
        return whole if self.bound else _bound([_again(across[0])], whole)


def _conjuncts(condition: ir.Expr | None) -> Iterator[ir.Expr]:
    if isinstance(condition, ir.And):
        yield from (*_conjuncts(condition.a), *_conjuncts(condition.b))
    elif condition is not None:
        yield condition


def _again(loop: ThreadLoop) -> ThreadLoop:
    return replace(loop, var=replace(loop.var), body=ir.EMPTY)


def _are_first(loops: list[ThreadLoop]) -> ir.Expr:
    return all_of([ir.EQ(loop.var, ir.IntImm(0, dtype=loop.var.dtype)) for loop in loops])


def _bound(loops: list[ThreadLoop], body: ir.Stmt) -> ir.Stmt:
    for loop in reversed(loops):
        body = replace(loop, body=ir.as_seq(body))
    return body
