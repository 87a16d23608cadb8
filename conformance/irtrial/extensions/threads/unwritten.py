"""Shuffles may move, and threads compute with, what was never written, so long as it is dropped [warp-shuffles].

Each `local` scalar and each variable that such a value can reach gets a flag, which says whether it holds a real one.
"""

from dataclasses import replace

from bufir import codes, ir
from bufir.extensions.threads.nodes import WarpShuffle
from bufir.ir.build import FALSE, all_of, const, is_const
from bufir.ir.walk import accesses, statements, subexpressions
from irtrial.extensions.threads.grid import Grid, seq
from irtrial.extensions.threads.lanes import Flags, always_dropped
from irtrial.extensions.threads.ownership import Scopes
from irtrial.extensions.threads.steps import Require
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites.nodes import Portion, bookkeeping
from irtrial.oracle.rewrites.uses import names, own_names

_MESSAGE = "`{name}` holds no value here: it was never written, or comes from a lane that had none or took no part"
_HINT = "such a value may be shuffled and computed with, but must not reach other memory, an index or a branch"


def with_unwritten_values(body: ir.Seq, scopes: Scopes, grid: Grid, rules: Rules) -> tuple[ir.Seq, Flags]:
    if not any(isinstance(stmt, WarpShuffle) for stmt in statements(body)):
        return body, {}
    flagger = _Flagger(body, scopes, grid, rules)
    flagged, cells = flagger.visit_seq(body), flagger.cells.values()
    flags = {*flagger.lets.values(), *[cell.data for cell in cells]}
    named = {each.buffer: rules.root(each.buffer) for each in accesses(body)}
    scalars = {buffer: root for buffer, root in named.items() if root in flagger.scalars} | {c: c.data for c in cells}
    by_address = any(isinstance(each, ir.Invoke) for each in statements(body))
    is_plain = all(buffer.dtype is flagger.scalars.get(root, ir.BOOL) for buffer, root in scalars.items())
    if is_plain and not by_address and always_dropped(flagged, grid, flagger.shuffles, flags, scalars):
        return _Clearer(set(flagger.cells), grid).visit_seq(body), {}
    return flagged, flagger.shuffles


class _Clearer(ir.Mutator):
    """Gives the doubtful scalars a value, which is never seen."""

    def __init__(self, roots: set[ir.Var], grid: Grid) -> None:
        super().__init__()
        self.roots, self.grid = roots, grid

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if isinstance(node, ir.AllocBuffer) and node.buffer.data in self.roots:
            corner = tuple([const(0, each.dtype) for each in node.buffer.shape])
            return seq(node, self.grid.store(node.buffer, corner, const(0, node.buffer.dtype)))
        return super().visit_stmt(node)


class _Flagger(ir.Mutator):
    def __init__(self, body: ir.Seq, scopes: Scopes, grid: Grid, rules: Rules) -> None:
        super().__init__()
        self.grid, self.root = grid, rules.root
        self.shuffles: Flags = {}
        stmts = list(statements(body))
        self.scalars = {
            stmt.buffer.data: stmt.buffer.dtype
            for stmt in stmts
            if isinstance(stmt, ir.AllocBuffer) and not isinstance(stmt, Portion)
            if scopes.get(stmt.buffer.data) == "local" and all(is_const(extent, 1) for extent in stmt.buffer.shape)
        }
        scalars = set(self.scalars)
        doubtful = {stmt.result for stmt in stmts if isinstance(stmt, WarpShuffle)}
        for shuffle in [stmt for stmt in stmts if isinstance(stmt, WarpShuffle)]:
            doubtful |= scalars & self.sources(shuffle.value)
        flows = [(self.sources(s.value), self.root(s.buffer)) for s in stmts if isinstance(s, ir.Store)]
        flows = [flow for flow in flows if flow[1] in scalars]
        flows += [
            (self.sources(s.value), s.var) for s in stmts if isinstance(s, ir.Bind) and s.var.dtype is not ir.HANDLE
        ]
        while gained := {sink for sources, sink in flows if sources & doubtful} - doubtful:
            doubtful |= gained
        self.cells = {var: bookkeeping(var.name, ir.BOOL, "local") for var in doubtful if var in scalars}
        self.lets = {var: ir.Var(var.name, dtype=ir.BOOL) for var in doubtful if var not in scalars}
        scopes |= {cell.data: "local" for cell in self.cells.values()}

    def sources(self, expr: ir.Expr) -> set[ir.Var]:
        return {self.root(each) for each in names(expr) if isinstance(each, ir.Var)}

    def flag(self, var: ir.Var) -> ir.Expr | None:
        return self.grid.load(self.cells[var], ()) if var in self.cells else self.lets.get(var)

    def is_real(self, expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Conditional) and expr.condition.dtype is ir.BOOL:
            chosen = ir.IfThenElse(expr.condition, self.is_real(expr.then), self.is_real(expr.otherwise))
            return ir.And(self.is_real(expr.condition), chosen)
        return all_of([flag for var in sorted(self.sources(expr), key=lambda v: v.name) if (flag := self.flag(var))])

    def checks(self, stmt: ir.Stmt, *exprs: ir.Expr) -> list[ir.Stmt]:
        found: list[ir.Stmt] = []
        for expr in exprs:
            if doubtful := sorted([var.name for var in self.sources(expr) if self.flag(var)]):
                message = _MESSAGE.format(name="` or `".join(doubtful))
                found.append(Require(self.is_real(expr), codes.UNINITIALISED_READ, message, hint=_HINT, span=stmt.span))
        return found

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return node

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        store = self.grid.store
        match node:
            case ir.AllocBuffer(buffer) if buffer.data in self.cells:
                cell, cleared = self.cells[buffer.data], _Clearer({buffer.data}, self.grid).visit_stmt(node)
                return seq(cleared, ir.AllocBuffer(cell), store(cell, (), FALSE))
            case ir.Store(buffer, indices, value) if self.root(buffer) in self.cells:
                checks = self.checks(node, *indices, *_indices_in(value))
                real = ir.Var("real", dtype=ir.BOOL)
                return seq(
                    *checks, ir.Bind(real, self.is_real(value)), node, store(self.cells[self.root(buffer)], (), real)
                )
            case ir.Bind(var, value) if var in self.lets:
                return seq(*self.checks(node, *_indices_in(value)), ir.Bind(self.lets[var], self.is_real(value)), node)
            case WarpShuffle():
                self.shuffles[node] = self.is_real(node.value), self.lets[node.result]
                return seq(*self.checks(node, node.mask, node.lane, *_indices_in(node.value)), node)
            case ir.DeclBuffer() | ir.AllocBuffer():
                return node
            case ir.Block(axes=axes):
                operands = [*filter(None, [node.where]), *[axis.value for axis in axes]]
            case ir.Store(_, indices, value, predicate):
                operands = [value, *indices, *filter(None, [predicate])]
            case _:
                operands = [each for each in own_names(node) if isinstance(each, ir.Var)]
        checks, new = self.checks(node, *operands), super().visit_stmt(node)
        return seq(*checks, replace(new, body=seq(new.body, *checks)) if isinstance(new, ir.While) else new)


def _indices_in(value: ir.Expr) -> list[ir.Expr]:
    return [index for part in subexpressions(value) if isinstance(part, ir.Load) for index in part.indices]
