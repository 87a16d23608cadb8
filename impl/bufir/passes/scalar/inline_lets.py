"""Put the value of a let in the place of its variable [pass-inline-lets]."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bufir import ir
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import effects
from bufir.analysis.size import LevelledMutator, depth, size
from bufir.ir import Buffer, Expr, Function, Seq, Stmt, Var, substitute, updated
from bufir.ir.layout import fits_layout
from bufir.ir.node_effects import handles_passed
from bufir.ir.walk import subexpressions
from bufir.passes.manager import function_pass
from bufir.passes.promises import declares_reads, may_drop_stores

MAX_INLINED_SIZE = 64
"""Nodes in a value, with earlier lets already in it. A chain of lets could otherwise double at each link."""


@function_pass
@may_drop_stores
def inline_lets(function: Function) -> Function:
    return _Inliner(function).visit_function(function)


@dataclass
class _Definition:
    value: Expr
    depth: int
    reads: dict[Var, int]
    """For each region of memory that the value reads, how many writes to it came before."""
    loop_depth: int
    is_needed: bool = False


class _Inliner(LevelledMutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.aliases = Aliases(function)
        self.uses = Counter([each for each in subexpressions(function.body) if isinstance(each, Var)])
        self.definitions: dict[Var, _Definition] = {}
        self.writes: Counter[Var] = Counter()
        self.loop_depth = 0
        self.in_layout = False

    def is_worth_inlining(self, var: Var, value: Expr) -> bool:
        if var.dtype is ir.HANDLE or size(value, MAX_INLINED_SIZE) > MAX_INLINED_SIZE:
            return False
        return self.uses[var] <= 1 or not any(isinstance(each, (ir.Load, ir.Call)) for each in subexpressions(value))

    def means_the_same_here(self, let: _Definition) -> bool:
        if self.in_layout and not fits_layout(let.value):
            return False
        # With no loop in between, the writes that can have run are those that the walk has passed.
        is_fresh = all(self.writes[region] == writes for region, writes in let.reads.items())
        return is_fresh and (not let.reads or self.loop_depth == let.loop_depth)

    def define(self, var: Var, value: Expr) -> None:
        if self.is_worth_inlining(var, value):
            reads = {region: self.writes[region] for region in self.aliases.regions(effects(value).reads)}
            self.definitions[var] = _Definition(value, depth(value), reads, self.loop_depth)

    def is_gone(self, var: Var) -> bool:
        return var in self.definitions and not self.definitions[var].is_needed

    def visit_var(self, node: Var) -> Expr:
        let = self.definitions.get(node)
        if let is None:
            return node
        if self.means_the_same_here(let) and self.has_room(let.depth):
            return substitute(let.value, {})
        let.is_needed = True
        return node

    # Lets

    def visit_bind(self, node: ir.Bind) -> Stmt:
        value = self.visit_expr(node.value)
        self.define(node.var, value)
        return updated(node, value=value)

    def visit_seq(self, node: Seq) -> Seq:
        seq = super().visit_seq(node)
        stmts = [stmt for stmt in seq.stmts if not (isinstance(stmt, ir.Bind) and self.is_gone(stmt.var))]
        return updated(seq, stmts=tuple(stmts))

    def visit_let(self, node: ir.Let) -> Expr:
        value = self.visit_expr(node.value)
        self.define(node.var, value)
        body = self.visit_expr(node.body)
        return body if self.is_gone(node.var) else updated(node, value=value, body=body)

    # What lies between a let and its use

    def visit_store(self, node: ir.Store) -> Stmt:
        new = super().visit_store(node)
        self.writes[self.aliases.region(node.buffer.data)] += 1
        return new

    def visit_invoke(self, node: ir.Invoke) -> Stmt:
        new = super().visit_invoke(node)
        self.writes.update(self.aliases.regions(handles_passed(node)))
        return new

    def visit_for(self, node: ir.For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        self.loop_depth += 1
        body = self.visit_seq(node.body)
        self.loop_depth -= 1
        return updated(node, start=start, stop=stop, body=body)

    def visit_while(self, node: ir.While) -> Stmt:
        self.loop_depth += 1
        new = super().visit_while(node)
        self.loop_depth -= 1
        return new

    def visit_block(self, node: ir.Block) -> Stmt:
        """No load moves into a block that has declared what it reads."""
        self.loop_depth += declares_reads(node)
        new = super().visit_block(node)
        self.loop_depth -= declares_reads(node)
        return new

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        self.loop_depth += 1
        new = super().visit_extension_stmt(node)
        self.loop_depth -= 1
        self.writes.update(self.aliases.regions(ir.declared_effects(node).written_handles()))
        return new

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        with self.layout():
            return super().visit_buffer_def(buffer, alloc_data)

    def visit_range(self, node: ir.Range) -> ir.Range:
        with self.layout():  # the extents of a matched region become a layout
            return super().visit_range(node)

    @contextmanager
    def layout(self) -> Iterator[None]:
        self.in_layout = True
        yield
        self.in_layout = False
