"""The functions of `T` that build vectors and take them apart."""

from bufir import ir
from bufir.ir import INT64
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.promotion import as_expr, binary, convert, literal, type_of
from bufir.script.parser.values import Value, as_dtype, as_int, as_items


def _count(lanes: Value) -> int:
    """It may be worked out from constants, as `4 * T.vscale()` is."""
    if isinstance(lanes, ir.Expr):
        from bufir.analysis.integers.folding import Folder

        lanes = Folder().visit_expr(lanes)
    return as_int(lanes)


def ramp(call: Arguments) -> Value:
    base, stride, lanes = call.take("base stride lanes")
    first = as_expr(base)
    return ir.Ramp(first, convert(stride, first.dtype), _count(lanes), span=call.span)


def broadcast(call: Arguments) -> Value:
    value, lanes = call.take("value lanes")
    return ir.Broadcast(as_expr(value), _count(lanes), span=call.span)


def shuffle(call: Arguments) -> Value:
    vectors, picks = call.take("vectors indices")
    if not as_items(vectors):
        raise call.misused("needs a vector")
    return ir.Shuffle(tuple(map(as_expr, as_items(vectors))), tuple(map(as_int, as_items(picks))), span=call.span)


def vector_part(call: Arguments) -> Value:
    dtype, *vectors = call.with_dtype_first().take("dtype vec1 vec2" if call.name == "vectorcombine" else "dtype vec")
    lanes = as_dtype(dtype).lanes
    first = type_of(vectors[0]).lanes // 2 if call.name == "vectorhigh" else 0
    return ir.Shuffle(tuple(map(as_expr, vectors)), tuple(range(first, first + lanes)), span=call.span)


def active_lanes(call: Arguments) -> Value:
    dtype, base, limit = call.with_dtype_first().take("dtype base limit")
    lanes = ir.Ramp(convert(base, INT64), literal(1, INT64), as_dtype(dtype).lanes, span=call.span)
    return binary(ir.LT, lanes, convert(limit, INT64), call.span)
