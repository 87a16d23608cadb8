"""The footprint of a loop's body: a far cheaper program that stores to at least the elements that the body does.

It is a slice for the addresses of the stores. So it has no stored value, and no loop that moves no store.
"""

from dataclasses import replace

from bufir import ir
from bufir.ir.build import const
from bufir.ir.walk import statements, subexpressions
from irtrial.oracle import lookup
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites import StatementMutator
from irtrial.oracle.rewrites.nodes import Portion
from irtrial.oracle.rewrites.uses import Name, names


class _Unclear(Exception):
    """Only a run could tell where the stores go."""


class Footprint:
    """Memory goes by its root: its handle, as it is defined outside `body` or allocated in it."""

    def __init__(self, body: ir.Stmt, function: ir.Function) -> None:
        self._body = body = _Expander().visit_seq(ir.as_seq(body))
        self._rules, stmts = Rules(replace(function, body=body)), list(statements(body))
        self._pools: dict[ir.Var, ir.Var] = {}
        private: set[ir.Var] = set()
        for stmt in stmts:
            if isinstance(stmt, Portion):
                self._pools |= {stmt.buffer.data: stmt.pool.data} if stmt.pool else {}
            elif isinstance(stmt, ir.AllocBuffer):
                private.add(stmt.buffer.data)
            elif isinstance(stmt, ir.Block):
                private.update([buffer.data for buffer in stmt.allocs])
        self.written = self._written_by(body) - private
        """The roots that outlast an iteration and may be written. `ir.ANY_MEMORY` stands for all."""
        self._changing = self.written | private
        self._unsteady: set[ir.Var] = set()
        """The variables that come of memory which the loop changes."""
        for stmt in stmts:
            for bind in [stmt] if isinstance(stmt, ir.Bind) else _axis_binds(stmt):
                self._unsteady.update([bind.var] * self._is_unsteady(bind.value))

    def program(self, root: ir.Var) -> ir.Seq | None:
        """For the stores to one root. None if their addresses come of memory that the loop changes."""
        try:
            program = self._slice(self._body, root)
        except _Unclear:
            return None
        return None if self._is_unsteady(program) else program

    def _root(self, memory: Name) -> ir.Var:
        root = self._rules.root(memory)
        return self._root(self._pools[root]) if root in self._pools else root

    def _written_by(self, stmt: ir.Stmt) -> set[ir.Var]:
        return set(map(self._root, self._rules.written(statements(stmt))))

    def _is_unsteady(self, node: ir.Expr | ir.Stmt) -> bool:
        return any(
            part in self._unsteady
            or (isinstance(part, ir.Load) and self._root(part.buffer) in self._changing)
            or (ir.is_extension(part) and bool(ir.declared_effects(part).reads))
            for part in subexpressions(node)
        )

    def _slice(self, body: ir.Seq, root: ir.Var) -> ir.Seq:
        kept: list[ir.Stmt] = []
        needed: set[Name] = set()
        for stmt in reversed(body.stmts):
            if root in self._written_by(stmt):
                kept.append(self._stores_of(stmt, root))
            elif not ir.bodies(stmt) and not needed.isdisjoint(ir.definitions(stmt)):
                effects = ir.declared_effects(stmt)
                if effects.reads or effects.writes or isinstance(stmt, ir.Invoke):
                    raise _Unclear
                kept.append(stmt)
            else:
                continue
            needed |= names(kept[-1])
        return ir.Seq(tuple(reversed(kept)))

    def _stores_of(self, stmt: ir.Stmt, root: ir.Var) -> ir.Stmt:
        match stmt:
            case ir.Store():
                return ir.updated(stmt, value=const(0, stmt.value.dtype))
            case ir.For():
                body = self._slice(stmt.body, root)
                return replace(stmt, body=body, annotations=()) if stmt.var in names(body) else body
            case ir.While() | ir.Attr():
                return self._slice(stmt.body, root)
            case ir.If(condition, then, otherwise):
                return self._branch(condition, self._slice(then, root), self._slice(otherwise, root))
            case ir.Block():
                # Its init is taken to run in every iteration.
                inside = ir.Seq((stmt.init, stmt.body))
                if stmt.matches:
                    sliced = ir.Block(stmt.name, self._slice(inside, root), allocs=stmt.allocs, matches=stmt.matches)
                    body = ir.Seq((*_axis_binds(stmt), sliced))
                else:
                    body = self._slice(ir.Seq((*_axis_binds(stmt), inside)), root)
                return self._branch(stmt.where, body, ir.EMPTY) if stmt.where else body
        raise _Unclear

    def _branch(self, condition: ir.Expr, then: ir.Seq, otherwise: ir.Seq) -> ir.Stmt:
        """Both arms, if the loop may change what decides between them."""
        return ir.Seq((then, otherwise)) if self._is_unsteady(condition) else ir.If(condition, then, otherwise)


def _axis_binds(stmt: ir.Stmt) -> list[ir.Bind]:
    return [ir.Bind(axis.var, axis.value) for axis in stmt.axes] if isinstance(stmt, ir.Block) else []


class _Expander(StatementMutator):
    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        expansion = lookup.expansion_in(lookup.meaning_of(node))
        return self.visit_stmt(expansion) if isinstance(expansion, ir.Stmt) else super().visit_stmt(node)
