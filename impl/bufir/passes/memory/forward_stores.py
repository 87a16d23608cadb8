"""Give a load the value that was just stored there [pass-forward-stores]."""

from __future__ import annotations

from dataclasses import dataclass

from bufir import ir
from bufir.analysis.axes import MAX_COPIED, axis_values
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.memory.locations import LocatingMutator
from bufir.analysis.memory.window import Window
from bufir.analysis.size import LevelledMutator, depth
from bufir.ir import Bind, Block, Expr, Function, Load, Seq, Stmt, Store, Var, substitute, updated
from bufir.ir.node_effects import handles_passed
from bufir.passes.manager import function_pass


@function_pass
def forward_stores(function: Function) -> Function:
    return _Forwarder(function).visit_function(function)


@dataclass(eq=False)
class _Stored:
    """A value in memory. It gets a let, ahead of its store, when a load first asks for it."""

    value: Expr
    name: str
    let: Var | None = None

    def read(self) -> Expr:
        if _is_free(self.value):
            return self.value
        self.let = self.let or Var(f"{self.name}_value", dtype=self.value.dtype)
        return self.let


def _is_free(value: Expr) -> bool:
    """Whether it costs nothing to write `value` twice."""
    return isinstance(value.value if isinstance(value, ir.Broadcast) else value, (Var, ir.IntImm, ir.FloatImm))


def _is_bare_store(block: Block) -> bool:
    """Whether a block is one unconditional store, whose value can be written outside it."""
    if block.where is not None or block.init.stmts or block.allocs or block.matches or len(block.body.stmts) != 1:
        return False
    return isinstance(block.body.stmts[0], Store) and len(axis_values(block)) == len(block.axes)


class _Forwarder(LocatingMutator, LevelledMutator):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.encoding = function.encoding
        self.effects = EffectTable()
        self.known = Window[_Stored](self.aliases, self.facts)
        self.last: _Stored | None = None
        self.bare_body: Seq | None = None

    def visit_load(self, node: Load) -> Expr:
        load = super().visit_load(node)
        assert isinstance(load, Load)
        if load.predicate is None and (notes := self.known.near(load.buffer.data)):
            stored = notes.get(location := self.locate(load))
            if stored is not None and stored.value.dtype is load.dtype and location.is_filled_by(load):
                return stored.read()
        return load

    def visit_store(self, node: Store) -> Stmt:
        store = super().visit_store(node)
        assert isinstance(store, Store)
        location = self.locate(store)
        self.known.forget_overlapping(location)
        self.last = _Stored(store.value, store.buffer.name)
        if location.is_filled_by(store):
            self.known.remember(location, self.last)
        return store

    def visit_seq(self, node: Seq) -> Seq:
        if node is self.bare_body:
            return super().visit_seq(node)
        with self.facts.scope(), self.known.scope():
            visited = [self.visit_child(stmt) for stmt in node.stmts]
        return updated(node, stmts=tuple([self.with_let(stmt, stored) for stmt, stored in visited]))

    def visit_child(self, node: Stmt) -> tuple[Stmt, _Stored | None]:
        if isinstance(node, Block) and _is_bare_store(node) and self.has_room(depth(node) + MAX_COPIED):
            self.bare_body = node.body
            block = self.visit_stmt(node)
            self.bare_body = None
            assert isinstance(block, Block) and self.last
            self.last.value = substitute(self.last.value, axis_values(block))
            return block, self.last
        return self.visit_stmt(node), self.last if isinstance(node, Store) else None

    def with_let(self, stmt: Stmt, stored: _Stored | None) -> Stmt:
        if stored is None or stored.let is None:
            return stmt
        return Seq((Bind(stored.let, stored.value, span=stmt.span), self.storing(stmt, stored.let)))

    def storing(self, stmt: Stmt, value: Expr) -> Stmt:
        if isinstance(stmt, Block):
            return updated(stmt, body=Seq((self.storing(stmt.body.stmts[0], value),)))
        assert isinstance(stmt, Store)
        return self.encoding.store(stmt.buffer, stmt.indices, value, span=stmt.span)

    def visit_loop_body(self, loop: ir.For) -> Seq:
        self.known.forget_aliases(self.effects[loop.body].writes)
        return super().visit_loop_body(loop)

    def visit_while(self, node: ir.While) -> Stmt:
        self.known.forget_aliases(self.effects[node].writes)
        return super().visit_while(node)

    def visit_invoke(self, node: ir.Invoke) -> Stmt:
        call = super().visit_invoke(node)
        self.known.forget_aliases(handles_passed(node))
        return call

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        self.known.forget_aliases(self.effects[node].writes)
        return super().visit_extension_stmt(node)

    def visit_range(self, node: ir.Range) -> ir.Range:
        return node  # most are declarations, which are never evaluated
