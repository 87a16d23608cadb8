"""Roughly how many operations a statement does, for deciding what is worth optimising."""

from functools import cached_property

from bufir import ir
from bufir.ir import For, IntImm, Stmt
from bufir.ir.fields import Role, held
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements

HEAVY = 20_000
"""Operations below which proofs and extra code would cost more than they save."""
UNKNOWN_TRIPS = 1024
"""What a loop is taken to run if nothing shows it to be shorter."""
_LIBRARY_CALL, _EXACT_CALL, _GATHER = 20, 4, 6
_MOST = 1e30


def trips(loop: For) -> int | None:
    if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
        return max(loop.stop.value - loop.start.value, 0)
    return None


def _cost_of(value: ir.Expr, finds_gathers: bool) -> int:
    """Its loads and calls."""
    cost, parts = 0, [value]
    for part in parts:
        if isinstance(part, ir.Binary):
            parts += part.a, part.b
        elif isinstance(part, ir.Load):
            cost += _GATHER if finds_gathers and not all(map(fits_layout, part.indices)) else 1
        elif type(part) not in (ir.Var, IntImm, ir.FloatImm):
            if isinstance(part, ir.Call):
                cost += _LIBRARY_CALL if part.intrinsic.is_inexact else _EXACT_CALL
            parts += [part.then, part.otherwise] if isinstance(part, ir.IfThenElse) else held(part, Role.OPERAND)
    return cost


class CostTable:
    """Of the statements in `body`. Each is counted once, however many loops round it are asked about."""

    def __init__(self, body: Stmt, finds_gathers: bool = False) -> None:
        """Finding gathers takes a look at the indices, which are most of a tree."""
        self._body, self._finds_gathers = body, finds_gathers
        self._counts: dict[Stmt, float] = {}

    def __getitem__(self, stmt: Stmt) -> float:
        count = self._counts.get(stmt)
        if count is None:
            count = self._counts[stmt] = min(self._count(stmt), _MOST)
        return count

    def may_reach(self, stmt: Stmt, operations: int) -> bool:
        loops = (each for each in statements(stmt) if isinstance(each, For))
        return self[stmt] >= operations or any(self.most_trips(each) is None for each in loops)

    def most_trips(self, loop: For) -> int | None:
        """None for a loop of variable length that may be long."""
        count = trips(loop)
        return self._short_loops.get(loop) if count is None else count

    @cached_property
    def _short_loops(self) -> dict[For, int]:
        """Such as a ragged tile, or a window of adaptive pooling."""
        from bufir.analysis.integers.facts import Facts

        facts, short = Facts(), {}
        for stmt in statements(self._body):
            if isinstance(stmt, ir.Bind):
                facts.bind(stmt.var, stmt.value)
            elif isinstance(stmt, For):
                if (most := facts.bounds(facts.linear(stmt.stop) - facts.linear(stmt.start)).high) < UNKNOWN_TRIPS:
                    short[stmt] = max(most, 1)
                facts.bind_loop(stmt.var, stmt.start, stmt.stop)
        return short

    def _count(self, stmt: Stmt) -> float:
        if isinstance(stmt, ir.Seq):
            return self[stmt.stmts[0]] if len(stmt.stmts) == 1 else sum([self[each] for each in stmt.stmts])
        if isinstance(stmt, (For, ir.While)):
            count = self.most_trips(stmt) if isinstance(stmt, For) else None
            return (UNKNOWN_TRIPS if count is None else count) * self[stmt.body]
        if isinstance(stmt, ir.If):
            return max(self[stmt.then], self[stmt.otherwise])
        if isinstance(stmt, ir.Block):
            return self[stmt.body]
        if isinstance(stmt, (ir.Store, ir.Bind)):
            return (1 + _cost_of(stmt.value, self._finds_gathers)) * stmt.value.dtype.lanes
        return sum([self[body] for body in ir.bodies(stmt)])
