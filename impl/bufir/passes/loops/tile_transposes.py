"""Reshape a nest that reads along one axis and writes along another, so both fill vectors [pass-tile-transposes]."""

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    MAX_ZIPPED,
    NEAR,
    NestMutator,
    certain_loads,
    flat_step,
    has_flat_rows,
    has_nested_loops,
    is_rectangular,
    is_zippable,
    loads,
    nested,
    perfect_nest,
    sole_store,
    stride,
)
from bufir.ir import Expr, For, Function, LoopKind, Seq, Stmt, Store, instantiate
from bufir.ir.build import add, const, is_const
from bufir.ir.walk import subexpressions, variables
from bufir.passes.loops.tiling import fresh_nest, in_groups, new_loop, serial
from bufir.passes.manager import function_pass

MIN_SIDE = 8
TILE_BYTES = 64
MAX_ROWS = 32


@function_pass
def tile_transposes(function: Function) -> Function:
    """Only independent loops change places. The code generator does the transposing."""
    return _Tiler(function).visit_function(function) if has_nested_loops(function.body) else function


class _Tiler(NestMutator):
    def rewritten(self, loop: For) -> Stmt | None:
        nest = perfect_nest(loop)
        store = sole_store(nest[-1])
        if store is None or len(nest) < 2:
            return None
        counted = [each for each in nest if is_const(each.start, 0) and not each.var.dtype.wraps]
        across = next((each for each in counted if stride(store, each.var) == 1 and trips(each)), None)
        if across is None:
            return None
        others = [each for each in nest if each is not across]
        if (trips(across) or 0) <= NEAR or _are_rows_in_order(store, others[-1], across):
            return self.short_rows(nest, across, store)
        along = next((each for each in reversed(others) if _reads_along(store, each, across)), None)
        if along is None or not self.is_free(nest):
            return None

        def tile(first: Expr, count: int) -> Stmt:
            rows = new_loop(f"{across.var.name}_lane", count, first.dtype, LoopKind.VECTORIZED)
            return fresh_nest([serial(along), rows], store, {across.var: add(first, rows.var)})

        width = min(TILE_BYTES // store.value.dtype.size, MAX_ROWS)
        return nested([serial(each) for each in others if each is not along], in_groups(across, width, tile))

    def short_rows(self, nest: list[For], across: For, store: Store) -> Stmt | None:
        *others, rows = [serial(each) for each in nest if each is not across]
        if (trips(rows) or MIN_SIDE) < MIN_SIDE:
            return None
        accesses = [store, *[each for each in loads(store.value) if rows.var in variables(each)]]
        alternates = (trips(across) or 0) < NEAR and _is_tested(across, store)
        is_flat = not alternates and all(has_flat_rows(each, rows, across) for each in accesses)
        if is_flat and len(accesses) > sum(across.var in variables(each) for each in loads(store.value)):
            return None  # `join-split-loops` makes one loop of the two
        if across is nest[-1] and _is_gathered_vector(store, rows, across):
            return None
        if across is not nest[-1] and not self.is_free(nest):
            return None
        return nested([*others, rows], _written_out(across, store))

    def is_free(self, nest: list[For]) -> bool:
        return is_rectangular(nest, self.dependences.footprints) and all(map(self.dependences.is_independent, nest))


def _reads_along(store: Store, along: For, across: For) -> bool:
    is_long = min(trips(along) or MIN_SIDE, trips(across) or 0) >= MIN_SIDE
    loads = certain_loads(store.value)
    return is_long and any(stride(each, along.var) == 1 and stride(each, across.var) > NEAR for each in loads)


def _are_rows_in_order(store: Store, rows: For, across: For) -> bool:
    """Whether rows that fill no vector follow each other in memory, as do those that they read."""
    count = trips(across) or 0
    if count > MAX_ZIPPED or count * store.value.dtype.size >= TILE_BYTES or not has_flat_rows(store, rows, across):
        return False
    if _is_tested(rows, store) or store.buffer.scope == "local":  # a row of a local buffer is one register
        return False
    moving = [each for each in loads(store.value) if rows.var in variables(each)]
    is_near = all(abs(flat_step(each, across.var)) <= NEAR for each in moving) or count < MIN_SIDE
    return is_near and all(is_zippable(flat_step(each, rows.var), count) for each in moving)


def _is_tested(loop: For, store: Store) -> bool:
    return loop.var in variables(*[each.condition for each in subexpressions(store) if isinstance(each, ir.IfThenElse)])


def _is_gathered_vector(store: Store, rows: For, across: For) -> bool:
    """Whether a row is a vector as it stands, and comes from anywhere, as in a lookup."""
    steps = [(abs(flat_step(each, rows.var)), flat_step(each, across.var)) for each in loads(store.value)]
    return trips(across) == NEAR and any(far > 2 * NEAR and near == 1 for far, near in steps)


def _written_out(loop: For, store: Store) -> Seq:
    return Seq(tuple([instantiate(store, {loop.var: const(each, loop.var.dtype)}) for each in range(trips(loop) or 0)]))
