"""Compute the elements of a temporary where they are read, if that is no more work [pass-inline-producers]."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from math import prod
from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.memory.nests import is_plain, is_same_element, loads, perfect_nest, sole_store
from bufir.analysis.size import depth, size
from bufir.ir import Expr, For, Function, Load, Seq, Stmt, Store, Var, substitute
from bufir.ir.build import cast, is_const
from bufir.ir.layout import fits_layout
from bufir.ir.substitute import Replacer
from bufir.ir.walk import variables
from bufir.limits import MAX_DEPTH
from bufir.passes.manager import function_pass

MAX_SIZE = 256
"""Nodes in a value that is moved, counted once for each place that it goes to."""
MIN_PADDED_ROW = 8
MAX_ATTEMPTS = 64
"""In one function. Each looks through all of it."""


class _Use(NamedTuple):
    load: Load
    statement: Stmt
    loops: tuple[For, ...]


@function_pass
def inline_producers(function: Function) -> Function:
    """A defined load reads what the one store wrote, and the memory which that was computed from has not changed."""
    temporaries = [each for each in function.body.stmts if isinstance(each, ir.AllocBuffer) and each.buffer.shape]
    if not temporaries:
        return function
    aliases, effects, stmts = Aliases(function), EffectTable(), list(function.body.stmts)
    touched = cache(lambda stmt: (aliases.roots(effects[stmt].writes), aliases.roots(effects[stmt].reads)))
    for buffer in [each.buffer for each in temporaries[:MAX_ATTEMPTS]]:
        writers, readers = ([each for each in stmts if buffer.data in touched(each)[side]] for side in (0, 1))
        stmts = _without(buffer, stmts, writers, readers, aliases, effects) or stmts
    return function if len(stmts) == len(function.body.stmts) else replace(function, body=Seq(tuple(stmts)))


def _without(
    buffer: ir.Buffer,
    stmts: list[Stmt],
    writers: list[Stmt],
    readers: list[Stmt],
    aliases: Aliases,
    effects: EffectTable,
) -> list[Stmt] | None:
    """`stmts` less the nest that fills `buffer`. Its allocation stays, for whatever only names it."""
    if len(writers) != 1 or not readers or aliases.is_aliased(buffer.data) or buffer.strides:
        return None
    if not all(isinstance(each, For) and is_plain(each) for each in (*writers, *readers)):
        return None
    producer = writers[0]
    assert isinstance(producer, For)
    nest, start = perfect_nest(producer), stmts.index(producer)
    store = sole_store(nest[-1])
    if store is None or stmts.index(readers[0]) <= start or not _is_elementwise(store, nest):
        return None
    meanwhile = stmts[start : stmts.index(readers[-1]) + 1]
    written = {data for each in meanwhile for data in effects[each].writes}
    if any(aliases.may_alias(load.buffer.data, data) for load in loads(store.value) for data in written):
        return None
    uses = [use for each in readers for use in _uses(each, ()) if use.load.buffer is buffer]
    if not uses or not all(_is_simple(each.load) for each in uses) or not _pays(store, nest, uses):
        return None
    inliner = Replacer(partial(_produced, store))
    new = {each: inliner.visit_stmt(each) for each in readers}
    if not all(isinstance(each, For) and is_plain(each) and depth(each) < MAX_DEPTH - 1 for each in new.values()):
        return None
    return [new.get(each, each) for each in stmts if each is not producer]


def _is_elementwise(store: Store, nest: list[For]) -> bool:
    """Whether each loop's variable is the whole index on one axis, so that an element tells its iteration."""
    moving = [each for each in store.indices if not is_const(each, 0)]
    return len(moving) == len(nest) and set(moving) == {each.var for each in nest}


def _is_simple(load: Load) -> bool:
    return load.predicate is None and load.dtype.lanes == 1 and all(map(fits_layout, load.indices))


def _uses(stmt: Stmt, loops: tuple[For, ...]) -> Iterator[_Use]:
    """Every load of a plain nest, with the loops round it."""
    if isinstance(stmt, Seq):
        for each in stmt.stmts:
            yield from _uses(each, loops)
    elif isinstance(stmt, For):
        yield from [_Use(load, stmt, loops) for bound in (stmt.start, stmt.stop) for load in loads(bound)]
        yield from _uses(stmt.body, (*loops, stmt))
    elif isinstance(stmt, ir.If):
        yield from [_Use(load, stmt, loops) for load in loads(stmt.condition)]
        yield from _uses(Seq((stmt.then, stmt.otherwise)), loops)
    else:
        yield from [_Use(load, stmt, loops) for load in loads(stmt)]


def _pays(store: Store, nest: list[For], uses: list[_Use]) -> bool:
    value, (load, statement, loops) = store.value, uses[0]
    if size(value, MAX_SIZE) * len(uses) > MAX_SIZE or not all(isinstance(each.statement, Store) for each in uses):
        return False
    if isinstance(value, Load) and value.indices == store.indices:
        return True
    if len(uses) == 1 and _pads_rows(store) and _keeps_rows(uses[0]):
        return True
    # The C compiler computes equal values in one statement once.
    if not all(each.statement is statement and is_same_element(each.load, load) for each in uses):
        return False
    counts = [[trips(each) for each in group] for group in (loops, nest)]
    if None in (*counts[0], *counts[1]):
        return all(each.var in load.indices for each in loops)
    reads, writes = (prod([each or 0 for each in group]) for group in counts)
    return reads <= writes and {each.var for each in loops} <= variables(load)


def _pads_rows(store: Store) -> bool:
    """Whether each row is a copy or all one constant. `partition-loops` then takes the test out of the readers."""
    match store.value:
        case ir.IfThenElse(test, Load(indices=[*_, last]), ir.IntImm() | ir.FloatImm()) if fits_layout(test):
            is_long = not isinstance(row := store.buffer.shape[-1], ir.IntImm) or row.value >= MIN_PADDED_ROW
            return is_long and last is store.indices[-1] and last not in variables(test)
    return False


def _keeps_rows(use: _Use) -> bool:
    """Whether the reader goes along rows as it writes them, and is no contraction, which wants a plain operand."""
    assert isinstance(use.statement, Store)
    place = use.statement.indices
    return place[-1:] == use.load.indices[-1:] and variables(*place) <= variables(*use.load.indices)


def _produced(store: Store, load: Expr) -> Expr | None:
    if not isinstance(load, Load) or load.buffer is not store.buffer:
        return None
    pairs = zip(store.indices, load.indices, strict=True)
    return substitute(store.value, {var: cast(at, var.dtype) for var, at in pairs if isinstance(var, Var)})
