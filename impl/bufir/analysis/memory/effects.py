"""What a piece of code may do: the memory it reads and writes, and the ways control may leave it."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from bufir import ir
from bufir.analysis.memory.aliases import Aliases
from bufir.ir import Break, Buffer, Continue, Expr, Load, Module, Return, Runs, Stmt, Var, Visitor, declared_effects
from bufir.ir.node_effects import ANYTHING, base_handle
from bufir.ir.walk import statements


class Effects(NamedTuple):
    """Memory is named by data variables, or is `ANY_MEMORY`; `Aliases` says which of them meet."""

    reads: frozenset[Var] = frozenset()
    writes: frozenset[Var] = frozenset()
    breaks: bool = False
    """Whether a `break` leaves the code, as opposed to a loop within it. Likewise `continues`."""
    continues: bool = False
    returns: bool = False
    may_stop: bool = False
    """Whether an assertion may fail, or a `while` loop never end, here or in a callee."""

    @property
    def jumps(self) -> bool:
        return self.breaks or self.continues or self.returns

    @property
    def falls_through(self) -> bool:
        """Whether control that enters always reaches the end."""
        return not self.jumps and not self.may_stop


class EffectTable:
    """The effects of statements and expressions, each statement worked out once."""

    def __init__(self) -> None:
        self._known: dict[Stmt | Expr, Effects] = {}

    def __getitem__(self, node: Stmt | Expr) -> Effects:
        if node not in self._known:
            self._known[node] = _Collector(self).collect(node)
        return self._known[node]


def effects(node: Stmt | Expr) -> Effects:
    return EffectTable()[node]


class _Collector(Visitor):
    """Walks one node's own expressions, and asks the table about the statements within it."""

    def __init__(self, table: EffectTable) -> None:
        self.table = table
        self.reads: set[Var] = set()
        self.writes: set[Var] = set()
        self.parts: list[Effects] = []

    def collect(self, node: Stmt | Expr) -> Effects:
        if isinstance(node, Expr):
            self.visit_expr(node)
            return Effects(frozenset(self.reads))
        super().visit_stmt(node)
        own, parts = declared_effects(node), self.parts
        may_jump, keeps_jumps = own is ANYTHING, own.runs is Runs.LOOP
        return Effects(
            frozenset(self.reads.union(own.read_handles())),
            frozenset(self.writes.union(own.written_handles())),
            breaks=may_jump or isinstance(node, Break) or (not keeps_jumps and any(part.breaks for part in parts)),
            continues=isinstance(node, Continue) or (not keeps_jumps and any(part.continues for part in parts)),
            returns=may_jump or isinstance(node, Return) or any(part.returns for part in parts),
            may_stop=own.may_stop or any(part.may_stop for part in parts),
        )

    def visit_stmt(self, node: Stmt) -> None:
        part = self.table[node]
        self.parts.append(part)
        self.reads |= part.reads
        self.writes |= part.writes

    def visit_block(self, node: ir.Block) -> None:
        """It leaves out what a block only declares: its reads, its writes and the domains of its axes."""
        super().visit_block(ir.updated(node, reads=(), writes=()))

    def visit_axis(self, node: ir.Axis) -> None:
        if node.kind is ir.AxisKind.REDUCE:
            self.visit_expr(node.domain.start)
        self.visit_expr(node.value)

    def visit_load(self, node: Load) -> None:
        self.reads.add(node.buffer.data)
        super().visit_load(node)

    def visit_extension_expr(self, node: Expr) -> None:
        self.reads.update(declared_effects(node).read_handles())
        super().visit_extension_expr(node)


def written_params(module: Module) -> dict[str, frozenset[Var]]:
    """For each function, the data variables of the parameters that it may write, itself or through a callee."""
    functions = {function.name: function for function in module.functions}

    def handles(name: str) -> list[Var]:
        return [param.data if isinstance(param, Buffer) else param for param in functions[name].params]

    @cache
    def written(name: str) -> frozenset[Var]:
        found: list[Var] = []
        for stmt in statements(functions[name].body):
            if isinstance(stmt, ir.Invoke):
                passed = zip(handles(stmt.callee), stmt.args, strict=True)
                found += [base_handle(arg) for param, arg in passed if param in written(stmt.callee)]
            else:
                found += declared_effects(stmt).written_handles()
        return frozenset(Aliases(functions[name]).roots(found).intersection(handles(name)))

    return {name: written(name) for name in functions}
