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
    has_nested_loops,
    is_same_element,
    loads,
    perfect_nest,
    sole_store,
)
from bufir.analysis.size import size
from bufir.ir import Expr, For, Function, Stmt, Store, instantiate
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
            case [For() as first, For() as row] if 1 < (trips(row) or 0) <= MAX_ROW:
                init, (_, *steps) = _init_of(first, row), perfect_nest(row)
                update = sole_store(steps[-1]) if steps else None
            case _:
                return None
        if not (init and update and is_same_element(init, update) and _pays(rows, row, steps, update)):
            return None
        aliases = self.dependences.footprints.aliases
        related = [each for each in loads(update.value) if aliases.may_alias(each.buffer.data, update.buffer.data)]
        if len(related) != 1 or not is_same_element(related[0], update) or not self.dependences.is_independent(row):
            return None
        store = self.encoding.store(update.buffer, update.indices, _folded(init, steps, update), span=update.span)
        return replace(rows, body=ir.as_seq(replace(row, body=ir.as_seq(store))))


def _init_of(first: For, row: For) -> Store | None:
    """The store of a constant that is all of `first`, in terms of `row`."""
    store = sole_store(first)
    if store is None or not isinstance(store.value, (ir.IntImm, ir.FloatImm)) or first.var.dtype is not row.var.dtype:
        return None
    if trips(first) != trips(row) or not (is_const(first.start, 0) and is_const(row.start, 0)):
        return None
    (init,) = instantiate(store, {first.var: row.var}).stmts
    assert isinstance(init, Store)
    return init


def _pays(rows: For, row: For, steps: list[For], update: Store) -> bool:
    """Whether it is short, and what the next row reads and writes lies close by."""
    count, length = prod([trips(each) or 0 for each in steps]), trips(row) or 0
    if not 0 < count <= SHORT_REDUCTION or not all(is_const(each.start, 0) for each in steps):
        return False
    if variables(*update.indices) & {each.var for each in steps} or holds(update, ir.IfThenElse, ir.Let):
        return False
    is_flat = (flat_step(update, rows.var), flat_step(update, row.var)) == (length, 1)
    is_near = all(abs(flat_step(each, rows.var)) <= 2 * length for each in loads(update.value))
    return is_flat and is_near and count * length * size(update.value, MAX_SIZE) <= MAX_SIZE


def _folded(init: Store, steps: list[For], update: Store) -> Expr:
    total = init.value
    for point in product(*[range(trips(each) or 0) for each in steps]):
        values = {each.var: const(at, each.var.dtype) for each, at in zip(steps, point, strict=True)}
        step = ir.substitute(update.value, values)
        swaps: dict[Expr, Expr] = {each: total for each in loads(step) if each.buffer is update.buffer}
        total = Replacer(swaps.get).visit_expr(step)
    return total
