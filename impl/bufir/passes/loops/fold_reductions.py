"""Make each short reduction in a short row one store of one expression [pass-fold-reductions].

Such rows fill no vector. As plain stores, `tile-transposes` can write them out, and several rows then share a vector.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from math import prod

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    SHORT_REDUCTION,
    NestMutator,
    flat_step,
    has_flat_rows,
    has_nested_loops,
    init_of,
    is_same_element,
    is_zippable,
    loads,
    perfect_nest,
    sole_store,
)
from bufir.analysis.size import size
from bufir.ir import Expr, For, Function, Stmt, Store
from bufir.ir.build import const, is_const
from bufir.ir.substitute import Replacer
from bufir.ir.walk import holds, variables
from bufir.passes.manager import function_pass

MAX_ROW = 7
MAX_SIZE = 2048
"""Nodes in all the steps of a row."""


@function_pass
def fold_reductions(function: Function) -> Function:
    """No step reads what another writes, except for its own total, so all may be evaluated ahead of the one store."""
    return _Folder(function).visit_function(function) if has_nested_loops(function.body) else function


class _Folder(NestMutator):
    def rewritten(self, rows: For) -> Stmt | None:
        match rows.body.stmts:
            case [For() as first, For() as row] if 1 < (trips(row) or 0) <= MAX_ROW and is_const(row.start, 0):
                _, *steps = perfect_nest(row)
                update = sole_store(steps[-1]) if steps else None
            case _:
                return None
        if not (update and (init := init_of(first, row, update)) and _pays(rows, row, steps, update)):
            return None
        related = self.overlapping_loads(update)
        if len(related) != 1 or not is_same_element(related[0], update) or not self.dependences.is_independent(row):
            return None
        store = self.encoding.store(update.buffer, update.indices, _folded(init, steps, update), span=update.span)
        return replace(rows, body=ir.as_seq(replace(row, body=ir.as_seq(store))))


def _pays(rows: For, row: For, steps: list[For], update: Store) -> bool:
    """Whether it is short, and what the next row reads and writes lies close by."""
    count, length = prod([trips(each) or 0 for each in steps]), trips(row) or 0
    if not 0 < count <= SHORT_REDUCTION or not all(is_const(each.start, 0) for each in steps):
        return False
    if variables(*update.indices) & {each.var for each in steps} or holds(update, ir.IfThenElse, ir.Let):
        return False
    is_near = all(is_zippable(flat_step(each, rows.var), length) for each in loads(update.value))
    return has_flat_rows(update, rows, row) and is_near and count * length * size(update.value, MAX_SIZE) <= MAX_SIZE


def _folded(init: Store, steps: list[For], update: Store) -> Expr:
    total = init.value
    for point in product(*[range(trips(each) or 0) for each in steps]):
        values = {each.var: const(at, each.var.dtype) for each, at in zip(steps, point, strict=True)}
        step = ir.substitute(update.value, values)
        swaps: dict[Expr, Expr] = {each: total for each in loads(step) if each.buffer is update.buffer}
        total = Replacer(swaps.get).visit_expr(step)
    return total
