"""Keeping gcc from vectorizing across a dependence.

gcc 12 can move a group of neighbouring loads ahead of an earlier iteration's stores, as in
`for i, j in T.grid(4, 2): A[i + 1, j + 1] = A[i, j]`. It takes a loop that, once short inner loops are unrolled, reads
and writes one piece of memory at different indices. Such a loop is kept scalar.
"""

from collections import defaultdict

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.aliases import Aliases
from bufir.codegen.masked_groups import MOST_UNROLLED
from bufir.ir.walk import accesses, statements


class CarriedGroups:
    def __init__(self, function: ir.Function) -> None:
        self.aliases = Aliases(function)

    def at_risk(self, loop: ir.For) -> list[ir.Var]:
        """The memory that `loop` reads and writes at different indices, if gcc may see it as an innermost loop."""
        if trips(loop) in (0, 1) or any(map(_stays_a_loop, statements(loop.body))):
            return []
        by_root: dict[ir.Var, list[ir.Load | ir.Store]] = defaultdict(list)
        for access in accesses(loop.body):
            by_root[self.aliases.root(access.buffer.data)].append(access)
        return [root for root, group in by_root.items() if _is_shifted(group)]


def _stays_a_loop(stmt: ir.Stmt) -> bool:
    return isinstance(stmt, ir.For) and (trips(stmt) or 0) > MOST_UNROLLED and stmt.kind is ir.LoopKind.SERIAL


def _is_shifted(group: list[ir.Load | ir.Store]) -> bool:
    if len({isinstance(access, ir.Store) for access in group}) < 2:
        return False
    first, *rest = group
    return any(
        each.buffer is not first.buffer or not all(map(ir.structural_equal, each.indices, first.indices))
        for each in rest
    )
