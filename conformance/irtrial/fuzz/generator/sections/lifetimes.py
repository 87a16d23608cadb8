"""Temporaries of several sizes and types whose lifetimes are apart, touch, or overlap through another name."""

from dataclasses import replace

from bufir import ir
from irtrial.fuzz.generator.constructs import buffers, calls, statements
from irtrial.fuzz.generator.constructs.results import drain
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.known_buffers import Array
from irtrial.fuzz.generator.state.terms import constant


def lifetimes(b: Builder, budget: int) -> None:
    dice, style = b.dice, b.style
    arrays: list[Array] = []
    for _ in range(dice.one_of(2, 2, 3)):
        dtype = style.dtype()
        dims = (b.extent(dice.one_of(2, 3, 3, 4, 6), style.index_type),)
        array = buffers.temporary(b, dtype, dims, style.storage(dtype))
        if arrays and dice.chance(0.7):  # only memory of one scope is shared
            array = array._replace(buffer=replace(array.buffer, scope=arrays[0].buffer.scope))
        arrays.append(array)
    repeats = [tiling.counting(b, constant(2, style.index_type))] if dice.chance(0.4) else []
    outer, b = b, tiling.inside(b, repeats)
    body, is_block = b.inner(), dice.chance(0.4)
    for each in () if is_block else arrays:
        body.emit(ir.AllocBuffer(each.buffer))
    late: list[Array] = []
    init = b.inner()
    for array in arrays:
        first = len(body.stmts)
        # With no reduce axis, an init always runs.
        buffers.fill(init if is_block and array is arrays[0] and dice.chance(0.6) else body, array)
        if body.stmts[first:] and dice.chance(0.6):
            buffers.as_producer(body, array, first)
        for each in late:
            _use(body, each)
        late = []
        last = buffers.declared(body, array, array.dtype, array.dims, constant(0)) if dice.chance(0.4) else array
        if array is not arrays[-1] and dice.chance(0.35):
            late.append(last)
        else:
            _use(body, last)
    allocs = tuple(each.buffer for each in arrays)
    b.emit(ir.Block(style.name("b"), body.body, allocs=allocs, init=init.body) if is_block else body.body)
    outer.emit(tiling.wrapped(outer, repeats, b.body))
    b.invite(*["hoist-stages"] * 30 * len(repeats))
    b.insist("reuse-storage")
    b.invite(*["reuse-storage"] * 30, "remove-dead-stores")


def _use(b: Builder, array: Array) -> None:
    """Read it, and now and then change it first, in a callee or from one iteration to the next."""
    user = b.inner()
    user.arrays.append(array)
    if b.dice.chance(0.15):
        calls.call(user, 1)
    elif b.dice.chance(0.15):
        with tiling.repeated(user, constant(2, b.style.index_type)) as (inner, _):
            statements.store(inner)
    drain(user, array)
    b.emit(user.body)
