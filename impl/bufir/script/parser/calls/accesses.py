"""Loads, stores, regions and addresses, in all their spellings."""

from collections import Counter
from collections.abc import Hashable

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import HANDLE, INT64, Buffer, Expr
from bufir.ir.build import add, cast, is_const, mul
from bufir.ir.layout import element_strides, offset_of
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.context import Context
from bufir.script.parser.promotion import adapt, as_expr, convert, literal
from bufir.script.parser.values import Slice, Value, as_buffer, as_dtype, as_int, as_items, expected, unsupported


def load(context: Context, buffer: Buffer, index: Value, span: Span, predicate: Value = None) -> Expr:
    context.has_loaded = True
    indices = _indices(buffer, index, span)
    return context.encoding.load(buffer, indices, _mask(predicate), span=span)


def store(context: Context, buffer: Buffer, index: Value, value: Value, span: Span, predicate: Value = None) -> None:
    indices = _indices(buffer, index, span)
    dtype, typed = ir.access_type(buffer, indices), value
    if not isinstance(value, Expr):
        value = convert(value, dtype.scalar)
    elif value.dtype.lanes == dtype.lanes and value.dtype is not HANDLE:
        value = convert(value, dtype)
    mask = _mask(predicate)
    context.statements.append(context.encoding.store(buffer, indices, value, mask, span=span))
    context.record(context.statements[-1], "=", (typed,))


def _mask(predicate: Value) -> Expr | None:
    return None if predicate is None else as_expr(predicate)


def _indices(buffer: Buffer, index: Value, span: Span) -> tuple[Expr, ...]:
    items = _per_axis(buffer, index)
    return tuple(
        [
            _ramp(each, extent, span) if type(each) is Slice else as_expr(each)
            for each, extent in zip(items, buffer.shape, strict=True)
        ]
    )


def _per_axis(buffer: Buffer, index: Value) -> tuple[Value, ...]:
    items = index if type(index) is tuple else (index,)
    if len(items) != len(buffer.shape):
        raise IRError(codes.RANK_MISMATCH, f"`{buffer.name}` has {len(buffer.shape)} axes, but {len(items)} indices")
    return items


def _ends(part: Slice, extent: Expr) -> tuple[Value, Value]:
    return 0 if part.start is None else part.start, extent if part.stop is None else part.stop


def _ramp(part: Slice, extent: Expr, span: Span) -> Expr:
    start, stop = adapt(*_ends(part, extent))
    step = 1 if part.step is None else as_int(part.step)
    length = constant_difference(stop, start)
    if length is None or step == 0:
        raise unsupported("a slice with no constant number of lanes", "write `T.Ramp(base, stride, lanes)`")
    lanes = -(-length // step)
    return start if lanes == 1 else ir.Ramp(start, literal(step, start.dtype), lanes, span=span)


def constant_difference(a: Expr, b: Expr) -> int | None:
    terms: Counter[Hashable] = Counter()
    pending = [(a, 1), (b, -1)]
    while pending:
        expr, scale = pending.pop()
        match expr:
            case ir.IntImm(value):
                terms[None] += scale * value
            case ir.Add(left, right) | ir.Sub(left, right):
                pending += [(left, scale), (right, scale if isinstance(expr, ir.Add) else -scale)]
            case ir.Mul(other, ir.IntImm(factor)) | ir.Mul(ir.IntImm(factor), other):
                pending.append((other, scale * factor))
            case ir.Cast(inner) if inner.dtype is ir.INT32 and expr.dtype is INT64:
                pending.append((inner, scale))
            case _:
                terms[ir.structural_key(expr)] += scale
    constant = terms.pop(None, 0)
    return None if any(terms.values()) else constant


def region(buffer: Buffer, index: Value, span: Span) -> ir.Region:
    """The part of `buffer` that a subscript names, or all of it if `index` is None."""
    items = (Slice(None, None, None),) * len(buffer.shape) if index is None else _per_axis(buffer, index)
    ranges = [_region_range(each, extent) for each, extent in zip(items, buffer.shape, strict=True)]
    return ir.Region(buffer, tuple(ranges), span=span)


def _region_range(index: Value, extent: Expr) -> ir.Range:
    if type(index) is ir.Ramp and is_const(index.stride, 1):
        return ir.Range(index.base, add(ir.substitute(index.base, {}), literal(index.lanes, index.base.dtype)))
    if type(index) is not Slice:
        return ir.Range(as_expr(index))
    if index.step is not None and as_int(index.step) != 1:
        raise unsupported("a region with a step")
    return span_between(*_ends(index, extent))


def span_between(start: Value, stop: Value) -> ir.Range:
    """A range in which a bare literal has the type of the other end."""
    if isinstance(start, Expr) and isinstance(stop, Expr):
        return ir.Range(start, stop)
    return ir.Range(*adapt(start, stop))


def address(context: Context, buffer: Buffer, offset: Expr, span: Span) -> Expr:
    """A handle to the element `offset` past the first one of `buffer`."""
    require_own_layout(context, buffer)
    elements = add(cast(offset, INT64), cast(buffer.elem_offset, INT64))
    return shifted(buffer.data, mul(elements, ir.IntImm(buffer.dtype.size, dtype=INT64)), span)


def shifted(handle: Expr, byte_offset: Expr, span: Span) -> Expr:
    if is_const(byte_offset, 0):
        return handle
    return ir.Call("handle_add_byte_offset", (handle, byte_offset), dtype=HANDLE, span=span)


def require_own_layout(context: Context, buffer: Buffer) -> None:
    if buffer in context.windows and not isinstance(buffer.elem_offset, ir.Var):
        raise unsupported(f"the address of the match target `{buffer.name}`", "give it `offset_factor=1`")


def _as_load(value: Value) -> ir.Load:
    if not isinstance(value, ir.Load):
        raise expected("an element of a buffer, such as `A[i]`", value)
    return value


def address_of(call: Arguments) -> Value:
    (target,) = call.without_dtype().take("obj")
    zero = ir.IntImm(0, dtype=INT64)
    if isinstance(target, Buffer):
        return address(call.context, target, zero, call.span)
    element = _as_load(target)
    buffer = element.buffer
    if buffer in call.context.windows and len(buffer.shape) > 1 and not buffer.strides:
        raise unsupported(f"an address in the match target `{buffer.name}`", "give it variables for strides")
    indices = [index.base if isinstance(index, ir.Ramp) else index for index in element.indices]
    return address(call.context, buffer, offset_of(indices, element_strides(buffer, INT64), zero), call.span)


def access_ptr(buffer: Buffer, call: Arguments) -> Value:
    offset = call.take("access_mask ptr_type? content_lanes? offset? extent?")[3]
    return address(call.context, buffer, as_expr(offset or 0), call.span)


def tvm_access_ptr(call: Arguments) -> Value:
    dtype, data, offset, _, _ = call.without_dtype().take("ptype data offset extent rw_mask")
    size = literal(as_dtype(dtype).size, INT64)
    return shifted(as_expr(data), mul(convert(offset, INT64), size), call.span)


def location(call: Arguments) -> Value:
    """`T.access(A[i])`: the encoding's node for a bare location."""
    element = _as_load(call.take("element")[0])
    encoding = call.context.encoding
    if encoding.location is None:
        raise IRError(codes.NOT_AN_EXPRESSION, f"the encoding {encoding} has no node for a bare location")
    return encoding.location(element.buffer, element.indices, element.predicate, span=call.span)


def _vector_index(buffer: Buffer, begin: Value, lanes: int, span: Span) -> Value:
    indices = as_items(begin)
    if lanes % buffer.dtype.lanes:
        raise IRError(codes.TYPE_MISMATCH, f"{lanes} lanes are no whole number of {buffer.dtype}")
    if lanes == buffer.dtype.lanes or not indices:
        return indices
    base = as_expr(indices[-1])
    if base.dtype.lanes > 1:
        return indices
    return (*indices[:-1], ir.Ramp(base, literal(1, base.dtype), lanes // buffer.dtype.lanes, span=span))


def _typed(loaded: Expr, dtype: Value) -> Expr:
    if dtype is not None and loaded.dtype is not as_dtype(dtype):
        raise IRError(codes.TYPE_MISMATCH, f"this load gives {loaded.dtype}, not {as_dtype(dtype)}")
    return loaded


def vload(buffer: Buffer, call: Arguments) -> Value:
    begin, dtype, predicate = call.take("begin dtype? predicate?")
    index = _vector_index(buffer, begin, as_dtype(dtype or buffer.dtype).lanes, call.span)
    return _typed(load(call.context, buffer, index, call.span, predicate), dtype)


def vstore(buffer: Buffer, call: Arguments) -> None:
    begin, value, predicate = call.take("begin value predicate?")
    index = _vector_index(buffer, begin, as_expr(value).dtype.lanes, call.span)
    store(call.context, buffer, index, value, call.span, predicate)


def masked_load(call: Arguments) -> Value:
    dtype, buffer, *indices, mask = call.take_all(3)
    return _typed(load(call.context, as_buffer(buffer), tuple(indices), call.span, mask), dtype)


def masked_store(call: Arguments) -> None:
    buffer, value, *indices, mask = call.take_all(3)
    store(call.context, as_buffer(buffer), tuple(indices), value, call.span, mask)


def buffer_load(call: Arguments) -> Value:
    buffer, indices, predicate = call.take("buffer indices predicate?")
    return load(call.context, as_buffer(buffer), indices, call.span, predicate)


def buffer_store(call: Arguments) -> None:
    buffer, value, indices, predicate = call.take("buffer value indices predicate?")
    store(call.context, as_buffer(buffer), indices, value, call.span, predicate)
