"""Roughly how many operations a statement does, for deciding what is worth optimising."""

from bufir import ir
from bufir.ir import For, IntImm, Stmt
from bufir.ir.node import per_class
from bufir.ir.walk import statements, subexpressions

HEAVY = 20_000
"""Operations below which proofs and extra code would cost more than they save."""
UNKNOWN_TRIPS = 1024
"""What a loop is taken to run if its bounds are not constants."""
_CALL = 20
_MOST = 1e30


def trips(loop: For) -> int | None:
    if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
        return max(loop.stop.value - loop.start.value, 0)
    return None


@per_class
def _cost_of(cls: type[ir.Expr]) -> int:
    return _CALL if issubclass(cls, ir.Call) else issubclass(cls, ir.Load)


class CostTable:
    """Each statement is counted once, however many loops round it are asked about."""

    def __init__(self) -> None:
        self._counts: dict[Stmt, float] = {}

    def __getitem__(self, stmt: Stmt) -> float:
        if stmt not in self._counts:
            self._counts[stmt] = min(self._count(stmt), _MOST)
        return self._counts[stmt]

    def may_be_heavy(self, stmt: Stmt) -> bool:
        return self[stmt] >= HEAVY or any(isinstance(each, For) and trips(each) is None for each in statements(stmt))

    def _count(self, stmt: Stmt) -> float:
        if isinstance(stmt, ir.Seq):
            return sum([self[each] for each in stmt.stmts])
        if isinstance(stmt, (For, ir.While)):
            count = trips(stmt) if isinstance(stmt, For) else None
            return (UNKNOWN_TRIPS if count is None else count) * self[stmt.body]
        if isinstance(stmt, ir.If):
            return max(self[stmt.then], self[stmt.otherwise])
        if isinstance(stmt, ir.Block):
            return self[stmt.body]
        if isinstance(stmt, (ir.Store, ir.Bind)):
            cost = sum(map(_cost_of, map(type, subexpressions(stmt.value))))
            return (1 + cost) * stmt.value.dtype.lanes
        return sum([self[body] for body in ir.bodies(stmt)])
