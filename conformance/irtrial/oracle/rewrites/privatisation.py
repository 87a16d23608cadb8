"""Giving each iteration of a loop its own tile of a buffer that is used only in that loop, as TVM's lowering does.

Iterations that shared a tile can then be batched. A tile starts unwritten, so one that needs what an earlier iteration
left stops the run. A run that ends normally has therefore given what the program as written would.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from bufir import codes, ir
from bufir.ir.build import is_const
from irtrial.oracle.limits import IN_ORDER, likely_iterations
from irtrial.oracle.promises import Plan
from irtrial.oracle.rewrites import StatementMutator
from irtrial.oracle.rewrites.indices import Indices
from irtrial.oracle.rewrites.nodes import Portion, Scratch
from irtrial.oracle.rewrites.tiles import Tile, aliased, tile_of
from irtrial.oracle.rewrites.uses import own_accesses
from irtrial.seams import OUTCOMES

Access = ir.Load | ir.Store
Loops = tuple[ir.For, ...]
_SPARSEST = 16
"""Elements of a tile for each iteration of the loops that fill it."""


def privatised(function: ir.Function, plan: Plan, is_watched: Callable[[Access], bool]) -> ir.Function:
    """A buffer is left alone if a check other than `plan`'s watches it."""
    if codes.UNINITIALISED_READ in OUTCOMES:
        return function
    uses = _Uses(function.body)
    others = aliased(function.body) if uses.allocated else set()
    tiles = defaultdict[ir.For, dict[ir.Buffer, Tile]](dict)
    for buffer, accesses in uses.accesses.items():
        loops = uses.around[buffer]
        if buffer not in uses.allocated or buffer.data in others or not loops or any(map(is_watched, accesses)):
            continue
        if any(loops[-1] in each for each in uses.allocated[buffer]) or not _is_exempt(buffer, accesses, uses, plan):
            continue
        indices = Indices(ir.Seq((*uses.constants(), loops[-1].body)), function)
        # The batches can copy a buffer that is filled whole, and do so only where it pays, but not in these cases.
        is_needed = any(uses.allocated[buffer]) or any(loop in plan.races for loop in loops)
        if tile := _tile_in(loops[-1], buffer, indices, is_needed or IN_ORDER in loops[-1].annotations):
            tiles[loops[-1]][buffer] = tile
    return replace(function, body=_Privatiser(tiles).visit_seq(function.body)) if tiles else function


class _Uses:
    def __init__(self, body: ir.Seq) -> None:
        self.accesses = defaultdict[ir.Buffer, list[Access]](list)
        self.around: dict[ir.Buffer, Loops] = {}
        """The loops that hold all the accesses of a buffer."""
        self.allocated = defaultdict[ir.Buffer, list[Loops]](list)
        """The loops around each of its definitions."""
        self._values = defaultdict[ir.Var, list[ir.Expr | None]](list)
        self._walk(body, ())

    def constants(self) -> list[ir.Bind]:
        """The variables that only ever hold one number, as the counter of a loop that goes round once does."""
        return [
            ir.Bind(var, first)
            for var, (first, *others) in self._values.items()
            if isinstance(first, ir.IntImm) and all(each and is_const(each, first.value) for each in others)
        ]

    def _walk(self, body: ir.Seq, loops: Loops) -> None:
        for stmt in body.stmts:
            for access in own_accesses(stmt):
                self.accesses[access.buffer].append(access)
                before = self.around.get(access.buffer, loops)
                self.around[access.buffer] = tuple([loop for loop in loops if loop in before])
            if type(stmt) is ir.AllocBuffer or (isinstance(stmt, Portion) and stmt.pool):
                self.allocated[stmt.buffer].append(loops)
            for buffer in stmt.allocs if isinstance(stmt, ir.Block) else ():
                self.allocated[buffer].append(loops)
            repeats = isinstance(stmt, ir.For) and not (is_const(stmt.start, 0) and is_const(stmt.stop, 1))
            value = stmt.start if isinstance(stmt, ir.For) and not repeats else None
            for var in [each for each in ir.definitions(stmt) if isinstance(each, ir.Var)]:
                self._values[var].append(stmt.value if isinstance(stmt, ir.Bind) else value)
            for inner in ir.bodies(stmt):
                self._walk(inner, (*loops, stmt) if repeats and isinstance(stmt, ir.For) else loops)


def _is_exempt(buffer: ir.Buffer, accesses: list[Access], uses: _Uses, plan: Plan) -> bool:
    """Whether no promise that is still in doubt would go unchecked."""
    doubts = {code for access in accesses for code in plan.doubts.get(access, ())}
    racing = [loop for loop in uses.around[buffer] if loop in plan.races and doubts]
    return doubts <= {codes.DATA_RACE} and all(
        buffer.data in plan.races[loop] or all(loop in each for each in uses.allocated[buffer]) for loop in racing
    )


def _tile_in(loop: ir.For, buffer: ir.Buffer, indices: Indices, even_whole: bool) -> Tile | None:
    tile = tile_of(buffer, indices, 0)
    if tile is None or not (tile.is_part or even_whole):
        return None
    is_dense = isinstance(tile.size, ir.IntImm) and tile.size.value <= _SPARSEST * max(likely_iterations(loop.body), 1)
    return tile if is_dense else None


class _Privatiser(StatementMutator):
    def __init__(self, tiles: dict[ir.For, dict[ir.Buffer, Tile]]) -> None:
        super().__init__()
        self.tiles = tiles

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        new = super().visit_stmt(node)
        if not (isinstance(node, ir.For) and isinstance(new, ir.For) and node in self.tiles):
            return new
        own = [tile.allocation(buffer, buffer.scope, Scratch) for buffer, tile in self.tiles[node].items()]
        notes = tuple([each for each in new.annotations if each != IN_ORDER])
        return replace(new, body=ir.Seq((*own, new.body)), annotations=notes)
