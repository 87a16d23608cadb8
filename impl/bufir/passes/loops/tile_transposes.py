"""Reshape a nest that reads along one axis and writes along another, so both fill vectors [pass-tile-transposes]."""

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    NEAR,
    NestMutator,
    certain_loads,
    has_nested_loops,
    is_rectangular,
    loads,
    nested,
    perfect_nest,
    sole_store,
    stride,
)
from bufir.ir import Expr, For, Function, LoopKind, Seq, Stmt, Store, instantiate
from bufir.ir.build import add, const, is_const
from bufir.ir.walk import variables
from bufir.passes.loops.tiling import VECTOR_BYTES, fresh_nest, in_groups, new_loop, serial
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
        if (trips(across) or 0) <= NEAR:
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
        is_flat = all(_is_flat(each, rows, across) for each in accesses)
        if is_flat and len(accesses) > sum(across.var in variables(each) for each in loads(store.value)):
            return None  # `join-split-loops` makes one loop of the two
        if across is not nest[-1] and not self.is_free(nest):
            return None
        if not is_flat or not is_const(rows.start, 0) or not trips(rows) or rows.var.dtype is not across.var.dtype:
            return nested([*others, rows], _written_out(across, store))

        def run(first: Expr, count: int) -> Stmt:
            """What does not move with the rows is then the same few vectors in each run."""
            flat = new_loop(f"{across.var.name}_lane", count * (trips(across) or 0), first.dtype, LoopKind.SERIAL)
            row, column = ir.FloorDiv(flat.var, across.stop), ir.FloorMod(flat.var, across.stop)
            return fresh_nest([flat], store, {rows.var: add(first, row), across.var: column})

        return nested(others, in_groups(rows, VECTOR_BYTES // store.value.dtype.size, run))

    def is_free(self, nest: list[For]) -> bool:
        return is_rectangular(nest, self.dependences.footprints) and all(map(self.dependences.is_independent, nest))


def _reads_along(store: Store, along: For, across: For) -> bool:
    is_long = min(trips(along) or MIN_SIDE, trips(across) or 0) >= MIN_SIDE
    loads = certain_loads(store.value)
    return is_long and any(stride(each, along.var) == 1 and stride(each, across.var) > NEAR for each in loads)


def _is_flat(access: ir.Access, rows: For, across: For) -> bool:
    """Whether each row of `across` follows the last in memory."""
    is_whole = bool(access.indices) and is_const(access.buffer.shape[-1], trips(across) or 0)
    return is_whole and access.indices[-2:] == (rows.var, across.var) and rows.var.dtype.bits >= 32


def _written_out(loop: For, store: Store) -> Seq:
    return Seq(tuple([instantiate(store, {loop.var: const(each, loop.var.dtype)}) for each in range(trips(loop) or 0)]))
