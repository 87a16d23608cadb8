"""One run of the oracle on one input."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir.walk import holds, statements
from irtrial import oracle
from irtrial.cases import Binding
from irtrial.oracle.promises.rules import Bookkeeping


class Trial(NamedTuple):
    binding: Binding
    error: IRError | None
    stored: Collection[ir.Node]
    kept: Any = None
    """Whatever else the one who ran it wants back."""
    budgets: Sequence[oracle.Budget] = ()

    @property
    def steps(self) -> int:
        return sum([each.spent for each in self.budgets])

    @property
    def is_too_long(self) -> bool:
        return self.error is not None and self.error.code == codes.LIMIT_EXCEEDED


Runner = Callable[[Binding, int | None], Trial]
"""Is given a lower limit on the oracle's steps than its own, or None."""


def try_in_oracle(module: ir.Module, allow: Collection[str] = (), most_steps: int | None = None) -> Runner:
    def run(binding: Binding, max_steps: int | None) -> Trial:
        stored, budgets = set[ir.Node](), list[oracle.Budget]()
        steps = min(filter(None, (max_steps, most_steps or oracle.MAX_STEPS)))
        try:
            oracle.interpret(module, binding.arguments(), max_steps=steps, stored=stored, budgets=budgets, allow=allow)
        except IRError as error:
            return Trial(binding, error, stored, budgets=budgets)
        return Trial(binding, None, stored, budgets=budgets)

    return run


def stores_of(module: ir.Module) -> list[ir.Stmt]:
    """Those of the entry, and of the functions that it calls. An extension's statement that may write is one too."""
    module = oracle.expanded(module)
    reached, found = [module.entry.name], []
    for name in reached:
        for stmt in statements(module[name].body):
            if _is_store(stmt):
                found.append(stmt)
            elif isinstance(stmt, ir.Invoke) and stmt.callee not in reached:
                reached.append(stmt.callee)
    return found


def _is_store(stmt: ir.Stmt) -> bool:
    if isinstance(stmt, ir.Store):
        return bool(stmt.span) or not isinstance(stmt.buffer, Bookkeeping)
    # One that holds stores has run when they have.
    return ir.is_extension(stmt) and bool(ir.declared_effects(stmt).writes) and not holds(stmt, ir.Store)


def not_among(stores: list[ir.Stmt], ran: Collection[ir.Node], every: Collection[ir.Stmt] = ()) -> list[ir.Stmt]:
    """An expansion may run a copy of a store, which has its place in the text."""
    copies = {node.span for node in set(ran).difference(stores, every)} - {None}
    return [store for store in stores if store not in ran and store.span not in copies]
