"""Temporaries of several sizes and types whose lifetimes are apart, touch, or overlap through another name."""

from bufir import ir
from irtrial.fuzz.generator import buffers, calls, statements, tiling
from irtrial.fuzz.generator.builder import Builder
from irtrial.fuzz.generator.memory import Array
from irtrial.fuzz.generator.results import drain
from irtrial.fuzz.generator.terms import constant


def lifetimes(b: Builder, budget: int) -> None:
    dice, style = b.dice, b.style
    arrays = []
    for _ in range(dice.one_of(2, 2, 3)):
        dtype = style.dtype()
        dims = (b.extent(dice.one_of(2, 3, 3, 4, 6), style.index_type),)
        arrays.append(buffers.temporary(b, dtype, dims, style.storage(dtype)))
    body, is_block = b.inner(), dice.chance(0.2)
    for each in () if is_block else arrays:
        body.emit(ir.AllocBuffer(each.buffer))
    late: list[Array] = []
    for array in arrays:
        buffers.fill(body, array)
        for each in late:
            _use(body, each)
        late = []
        last = _other_name(body, array) if dice.chance(0.3) else array
        if array is not arrays[-1] and dice.chance(0.35):
            late.append(last)
        else:
            _use(body, last)
    allocs = tuple(each.buffer for each in arrays)
    b.emit(ir.Block(style.name("b"), body.body, allocs=allocs) if is_block else body.body)
    b.invite(*["reuse-storage"] * 30, "remove-dead-stores")


def _other_name(b: Builder, array: Array) -> Array:
    return buffers.declared(b, array, array.dtype, array.dims, constant(0))


def _use(b: Builder, array: Array) -> None:
    """Read it, and now and then change it first, in a callee or from one iteration to the next."""
    user = b.inner()
    user.arrays.append(array)
    if b.dice.chance(0.15):
        calls.call(user, 1)
    elif b.dice.chance(0.15):
        loop = tiling.counting(b, constant(2, b.style.index_type))
        statements.store(inner := tiling.inside(user, [loop]))
        user.emit(tiling.wrapped(user, [loop], inner.body))
    drain(user, array)
    b.emit(user.body)
