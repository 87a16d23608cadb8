"""Definitions of buffers: allocations, aliases, views and overlapping parameters."""

import math
from collections.abc import Callable
from dataclasses import replace

from bufir import ir
from bufir.ir import DType, build
from irtrial.fuzz.generator.constructs import draft, places
from irtrial.fuzz.generator.state.builder import Builder, Producer
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.known_buffers import Array, Place, Storage, bytes_of, shape_of
from irtrial.fuzz.generator.state.signature import gapped_strides
from irtrial.fuzz.generator.state.terms import Term, apply, cast, constant, plus
from irtrial.seams import FUZZ_ALIASES


def temporary(b: Builder, dtype: DType, dims: tuple[Term, ...], storage: Storage) -> Array:
    """Not yet allocated, nor filled."""
    scope = b.dice.weighted({"global": 6, "local": 3, "shared": 1} if dims else {"global": 1, "local": 5})
    buffer = build.new_buffer(b.style.name("X"), dtype, shape_of(dims), scope)
    return Array(buffer, dims, storage, bytes_of(dtype, dims))


def any_temporary(b: Builder) -> Array:
    dice, style = b.dice, b.style
    if dice.chance(0.12):
        bytes_type = dice.one_of(ir.UINT8, ir.INT8)
        return temporary(b, bytes_type, (constant(dice.one_of(16, 24, 32)),), style.storage(bytes_type, punned=1))
    dtype = style.dtype().with_lanes(b.lanes() if dice.chance(0.3) else 1)
    rank = dice.weighted({0: 3, 1: 5, 2: 2 * (b.repeats < 10), 3: 0.3 * (b.repeats < 3)})
    dims = [b.extent(dice.randint(1, 8 // rank + 1), style.index_type) for _ in range(rank)]
    if dims and b.loops and dice.chance(0.1):
        dims[0] = plus(places.index(b, 4, pure=True), 1)
    array = temporary(b, dtype, tuple(dims), style.storage(dtype))
    if rank and dice.chance(0.12):
        strides = gapped_strides(style, tuple(dim.high for dim in dims))
        offset = ir.IntImm(dice.one_of(0, 0, 3))
        return array._replace(
            buffer=replace(array.buffer, strides=tuple(map(ir.IntImm, strides)), elem_offset=offset), room=0
        )
    if rank > 1 and dice.chance(0.2):
        return array._replace(buffer=replace(array.buffer, axis_separators=(dice.randint(0, rank),)))
    return array


def for_each(b: Builder, dims: tuple[Term, ...], visit: Callable[[Builder, tuple[ir.Expr, ...]], None]) -> None:
    """Loops over a shape."""

    def nest(outer: Builder, indices: tuple[ir.Expr, ...]) -> None:
        if len(indices) == len(dims):
            visit(outer, indices)
            return
        dim = dims[len(indices)]
        var, term = b.variable("e", dim._replace(low=0, high=max(dim.high - 1, 0)))
        nest(inner := outer.looping(term), (*indices, var))
        kind = b.dice.weighted({ir.LoopKind.SERIAL: 10, ir.LoopKind.VECTORIZED: 1, ir.LoopKind.UNROLLED: 1})
        outer.emit(ir.For(var, build.const(0, dim.dtype), dim.expr, inner.body, kind))

    nest(b, ())


def fill(b: Builder, array: Array) -> None:
    for_each(b, array.dims, lambda inner, indices: places.write(inner, Place(array, indices)))


def introduce(b: Builder, array: Array) -> None:
    """Fill a new allocation, and bring it into scope."""
    fill(b, array)
    b.arrays.append(array)
    b.unobserved.append(array)


def as_producer(b: Builder, array: Array, first: int) -> None:
    """Put the statements from `first` on, which fill a temporary, in a block that schedule steps can name."""
    b.notes.producers.append(Producer(name := b.style.name("b"), array, is_temporary=True))
    b.stmts[first:] = [ir.Block(name, ir.Seq(tuple(b.stmts[first:])))]


def allocation(b: Builder) -> None:
    array = any_temporary(b)
    b.emit(ir.AllocBuffer(array.buffer))
    first = len(b.stmts)
    introduce(b, array)
    can_schedule = b.signature and not b.loops and array.dims and array.is_plain and not array.buffer.axis_separators
    if can_schedule and b.dice.chance(0.6):  # steps then meet whatever else is done with the buffer
        as_producer(b, array, first)
    b.invite("forward-stores", "remove-dead-stores", "reuse-storage", "compact-buffers")


def _other_type(b: Builder, owner: Array) -> DType:
    """A type that `owner`'s memory can be seen as."""
    dtype = owner.dtype.scalar
    if owner.storage.is_punned and b.dice.chance(0.8):
        dtype = b.dice.choice([each for each in usual_types() if each.size <= min(owner.alignment, owner.room)])
    vector = dtype.with_lanes(b.lanes() if b.dice.chance(0.4) else 1)
    return vector if vector.size <= owner.room else dtype


def _dims_within(b: Builder, count: int) -> tuple[Term, ...]:
    """A shape of at most `count` elements, and not far from that."""
    rows = b.dice.randint(1, min(count, 3))
    shape = b.dice.weighted({(count,): 5, (max(count - 2, 1),): 2, (rows, count // rows): 3, (): 0.5})
    return tuple(b.extent(each, b.style.index_type) for each in shape)


def part_of(b: Builder, owner: Array, *, pure: bool) -> tuple[DType, Term, tuple[Term, ...]]:
    """The type, the offset in elements and the shape for an alias."""
    owner.storage.is_aliased = True
    dtype = _other_type(b, owner)
    total = owner.room // dtype.size
    offset = places.index(b, b.dice.randint(1, min(total, 4)), pure=pure)
    return dtype, offset, _dims_within(b, min(total - offset.high, 40))


def shifted(b: Builder, owner: Array, shift: Term) -> ir.Var:
    """A handle `shift` bytes on from that of `owner`."""
    handle = ir.Var(b.style.name("h"), dtype=ir.HANDLE)
    b.emit(ir.Bind(handle, ir.Call("handle_add_byte_offset", (owner.buffer.data, shift.expr), dtype=ir.HANDLE)))
    return handle


def declared(b: Builder, owner: Array, dtype: DType, dims: tuple[Term, ...], offset: Term) -> Array:
    """An alias that starts `offset` elements into the memory of `owner`."""
    owner.storage.is_aliased = True
    buffer = ir.Buffer(b.style.name("D"), owner.buffer.data, dtype, shape_of(dims), scope=owner.buffer.scope)
    array = Array(buffer, dims, owner.storage, owner.room, owner.alignment)
    if b.dice.chance(0.3):
        shift = apply(ir.Mul, cast(offset, b.style.index_type), dtype.size)
        buffer = replace(buffer, data=shifted(b, owner, shift))
        array = array._replace(room=owner.room - shift.high, alignment=math.gcd(owner.alignment, dtype.size))
    elif offset.high:
        buffer = replace(buffer, elem_offset=offset.expr)
    b.emit(ir.DeclBuffer(buffer))
    return array._replace(buffer=buffer)


def alias(b: Builder) -> None:
    """Another name for some memory that is in scope."""
    dice = b.dice
    owners = [each for each in b.usable() if each.room >= each.dtype.size]
    if not owners:
        allocation(b)
        return
    owner = dice.recent(owners)
    b.invite("forward-stores", "remove-dead-stores", "cse")
    if owner.is_plain and bytes_of(owner.dtype, owner.dims):
        for make in dice.shuffled(draft.makers(FUZZ_ALIASES)):
            if dice.chance(0.7) and draft.add_statement(b, make, 1, owner.buffer):
                return
    dtype, offset, dims = part_of(b, owner, pure=True)
    if b.signature and b.signature.can_overlap(owner) and dice.chance(0.7):
        array = b.signature.overlapping(owner, dtype, dims, offset.high * dtype.size)
    else:
        array = declared(b, owner, dtype, dims, offset)
        if len(dims) == 2 and dice.chance(0.3):
            array = array._replace(buffer=replace(array.buffer, strides=(ir.IntImm(1), dims[0].expr)))
            b.stmts[-1] = ir.DeclBuffer(array.buffer)
    b.arrays.append(array)


def window(b: Builder, source: Array) -> tuple[ir.MatchBuffer, Array]:
    """A `match_buffer` on a part of `source`."""
    dice, dtype = b.dice, b.style.index_type
    source.storage.is_aliased = True
    dropped = dice.randint(0, len(source.dims)) if dice.chance(0.3) else 0
    ranges, dims, binds = [], [], []
    for axis, extent in enumerate(source.extents):
        size = 1 if axis < dropped else dice.randint(1, extent)
        start = cast(places.index(b, extent - size + 1), dtype)
        is_point = size == 1 and dice.chance(0.7)
        ranges.append(ir.Range(start.expr, None if is_point else plus(start.copy(), size).expr))
        if axis >= dropped:
            dims.append(constant(size, dtype))
            if dice.chance(0.2):
                var, dims[-1] = b.variable("m", dims[-1])
                binds.append(var)
    buffer = build.new_buffer(b.style.name("M"), source.dtype, shape_of(tuple(dims)), source.buffer.scope)
    if dice.chance(0.3):
        *strides, offset = [ir.Var(b.style.name("m"), dtype=dtype) for _ in range(len(dims) + 1)]
        buffer = replace(buffer, strides=tuple(strides), elem_offset=offset)
        binds += [*strides, offset]
    match = ir.MatchBuffer(buffer, ir.Region(source.buffer, tuple(ranges)), tuple(binds))
    return match, Array(buffer, tuple(dims), source.storage)
