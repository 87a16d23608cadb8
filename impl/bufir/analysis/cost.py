"""Roughly how many operations a statement does, for deciding what is worth optimising."""

from bufir import ir
from bufir.ir import For, IntImm, Stmt
from bufir.ir.fields import Role, held
from bufir.ir.walk import statements

HEAVY = 20_000
"""Operations below which proofs and extra code would cost more than they save."""
UNKNOWN_TRIPS = 1024
"""What a loop is taken to run if its bounds are not constants."""
_LIBRARY_CALL, _EXACT_CALL = 20, 4
_MOST = 1e30


def trips(loop: For) -> int | None:
    if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
        return max(loop.stop.value - loop.start.value, 0)
    return None


def _cost_of(value: ir.Expr) -> int:
    """Its loads and calls. Those in an index are few, and indices are most of a tree."""
    cost, parts = 0, [value]
    for part in parts:
        if isinstance(part, ir.Binary):
            parts += part.a, part.b
        elif isinstance(part, ir.Load):
            cost += 1
        elif type(part) not in (ir.Var, IntImm, ir.FloatImm):
            if isinstance(part, ir.Call):
                cost += _LIBRARY_CALL if part.intrinsic.is_inexact else _EXACT_CALL
            parts += [part.then, part.otherwise] if isinstance(part, ir.IfThenElse) else held(part, Role.OPERAND)
    return cost


class CostTable:
    """Each statement is counted once, however many loops round it are asked about."""

    def __init__(self) -> None:
        self._counts: dict[Stmt, float] = {}

    def __getitem__(self, stmt: Stmt) -> float:
        count = self._counts.get(stmt)
        if count is None:
            count = self._counts[stmt] = min(self._count(stmt), _MOST)
        return count

    def may_be_heavy(self, stmt: Stmt) -> bool:
        return self[stmt] >= HEAVY or any(isinstance(each, For) and trips(each) is None for each in statements(stmt))

    def _count(self, stmt: Stmt) -> float:
        if isinstance(stmt, ir.Seq):
            return self[stmt.stmts[0]] if len(stmt.stmts) == 1 else sum([self[each] for each in stmt.stmts])
        if isinstance(stmt, (For, ir.While)):
            count = trips(stmt) if isinstance(stmt, For) else None
            return (UNKNOWN_TRIPS if count is None else count) * self[stmt.body]
        if isinstance(stmt, ir.If):
            return max(self[stmt.then], self[stmt.otherwise])
        if isinstance(stmt, ir.Block):
            return self[stmt.body]
        if isinstance(stmt, (ir.Store, ir.Bind)):
            return (1 + _cost_of(stmt.value)) * stmt.value.dtype.lanes
        return sum([self[body] for body in ir.bodies(stmt)])
