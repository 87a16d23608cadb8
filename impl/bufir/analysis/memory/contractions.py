"""Nests like a matrix product's, in which each result is reduced apart from all others."""

from __future__ import annotations

from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.nests import (
    accumulations,
    certain_loads,
    is_rectangular,
    is_same_element,
    loads,
    nested,
    perfect_nest,
    sole_store,
)
from bufir.ir import Expr, For, Stmt, Store, structural_equal, substitute
from bufir.ir.build import is_const
from bufir.ir.walk import subexpressions, variables

MAX_TRIPS = 1 << 30


class Contraction(NamedTuple):
    """For each point of `spatial`, in any order: set an element to `init`, then `update` it at each of `steps`.

    All loops start at 0, and `steps` have constant, positive extents. Neither `init` nor `update` reads
    the memory of the results, but for the element being updated.
    """

    spatial: list[For]
    steps: list[For]
    init: Expr | None
    update: Store
    epilogue: Stmt = ir.EMPTY
    """What the outer loops go on to do after each reduction. It can wait until all are done."""


def as_contraction(loop: For, dependences: Dependences) -> Contraction | None:
    outer, starts = perfect_nest(loop), []
    nest, shared = outer, len(outer)
    first: Store | None = None
    rest: list[Stmt] = []
    match outer[-1].body.stmts:
        case [For() as inner, *rest] if accumulations(perfect_nest(inner)[-1]):
            nest = outer + perfect_nest(inner)
        case [For() as ahead, For() as inner, *rest]:
            nest, starts = outer + perfect_nest(inner), perfect_nest(ahead)
            first = sole_store(starts[-1])
        case [Store(predicate=None) as store, For() as inner, *rest]:
            nest, first = outer + perfect_nest(inner), store
        case _:
            rest = []
    update = sole_store(nest[-1])
    if update is None or (first is None and starts) or not all(map(_is_simple, nest)):
        return None
    place = variables(*update.indices)
    spatial = [each for each in nest if each.var in place]
    steps, init = nest[len(spatial) :], None
    if not steps or spatial != nest[: len(spatial)] or not all(map(trips, steps)):
        return None
    if first is not None:
        init = _first_value(first, starts, spatial[shared:], update)
        if init is None or shared + len(starts) != len(spatial):
            return None
    if rest and shared > len(spatial):
        return None
    epilogue = ir.instantiate(nested(outer, ir.Seq(tuple(rest))), {}) if rest else ir.EMPTY
    found = Contraction(spatial, steps, init, update, epilogue)
    is_free = is_rectangular(nest, dependences.footprints) and all(map(dependences.is_independent, spatial))
    return found if is_free and _reads_only_its_own(found, dependences) else None


def _is_simple(loop: For) -> bool:
    is_wide = loop.var.dtype in (ir.INT32, ir.INT64) and not loop.var.dtype.wraps
    return is_wide and is_const(loop.start, 0) and trips(loop) != 0 and (trips(loop) or 0) <= MAX_TRIPS


def _first_value(first: Store, starts: list[For], twins: list[For], update: Store) -> Expr | None:
    """What `first` stores, in terms of `twins`, if it and its loops `starts` set just the elements of `update`."""
    pairs = list(zip(starts, twins, strict=False))
    if len(starts) != len(twins) or not all(_is_simple(a) and structural_equal(a.stop, b.stop) for a, b in pairs):
        return None
    renamed = {a.var: b.var for a, b in pairs}
    moved = first.relocated(first.buffer, tuple([substitute(each, renamed) for each in first.indices]), None)
    is_scalar = all(each.dtype.lanes == 1 for each in subexpressions(first))
    return substitute(first.value, renamed) if is_scalar and is_same_element(moved, update) else None


def _reads_only_its_own(found: Contraction, dependences: Dependences) -> bool:
    update, aliases = found.update, dependences.footprints.aliases
    others = [each for each in loads(update.value) if not is_same_element(each, update)]
    others += loads(found.init) if found.init else []
    # An element that is read only under a condition may be uninitialised.
    is_read = any(is_same_element(each, update) for each in certain_loads(update.value))
    return is_read and not any(aliases.may_alias(each.buffer.data, update.buffer.data) for each in others)
