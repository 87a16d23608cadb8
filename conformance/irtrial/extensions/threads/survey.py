"""The accesses of a kernel, with their indices as sums."""

from bufir import ir
from bufir.extensions.threads.nodes import ThreadLoop
from irtrial.extensions.threads.grid import Grid
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites.indices import Counter, Indices, Touch
from irtrial.oracle.rewrites.uses import own_accesses

BLOCK_DEPTH, THREAD_DEPTH = 1, 2


class KernelIndices(Indices):
    def __init__(self, body: ir.Seq, grid: Grid) -> None:
        self.grid = grid
        depths = dict.fromkeys(grid.blocks, BLOCK_DEPTH) | dict.fromkeys(grid.threads, THREAD_DEPTH)
        counters = [Counter(grid.indices[tag], grid.extents[tag], depth) for tag, depth in depths.items()]
        super().__init__(body, grid.function, counters)

    def enter(self, stmt: ir.Stmt) -> None:
        if isinstance(stmt, ThreadLoop):
            self.count_to(stmt.var, stmt.extent)


class Survey(KernelIndices):
    """With the memory that each access reaches."""

    def __init__(self, body: ir.Seq, scopes: dict[ir.Var, str], grid: Grid, rules: Rules) -> None:
        super().__init__(body, grid)
        self.scopes, self.rules = scopes, rules

    def memory(self, root: ir.Var) -> str | None:
        """Which of `MEMORIES` it is, if threads have it in common."""
        scope = self.scopes.get(root, "global").removesuffix(".dyn")
        return scope if scope in ("global", "shared", "warp") else None

    def common(self, stmt: ir.Stmt) -> list[tuple[ir.Var, str, Touch]]:
        """The root and the kind of memory of each access that `stmt` itself makes to what threads have in common."""
        roots = [(self.rules.root(each.buffer), self.touches[each]) for each in own_accesses(stmt)]
        return [(root, kind, touch) for root, touch in roots if (kind := self.memory(root))]
