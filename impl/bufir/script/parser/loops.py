"""The headers of `for` loops. The IR counts up by one, so a step becomes a count and a let."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import INT32, INT64, UINT64, Expr, LoopKind, Var
from bufir.ir.build import add, cast, mul, sub
from bufir.script.parser.added_fields import added_fields
from bufir.script.parser.annotations import annotations
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.context import Context
from bufir.script.parser.expressions import arguments, evaluate
from bufir.script.parser.promotion import adapt, as_expr, common_type, convert, holds, literal, type_of
from bufir.script.parser.values import Symbol, Value, as_dtype, describe, unsupported

_KINDS = {"range": LoopKind.SERIAL} | {f"T.{kind.value}": kind for kind in LoopKind}
_OPENERS = {*_KINDS, "T.grid"}


@dataclass(slots=True, eq=False, repr=False)
class Header:
    """One loop, less its body."""

    var: Var
    start: Expr
    stop: Expr
    kind: LoopKind = LoopKind.SERIAL
    annotations: ir.Annotations = ()
    stepped: ir.Bind | None = None
    """Gives the program's loop variable its value, if `var` only counts the rounds."""


def headers(context: Context, node: ast.For) -> tuple[list[Header], Callable[[ir.For], ir.For]]:
    """One for each name of the loop, outermost first, and what adds an extension's fields. The names are defined."""
    callee = evaluate(context, node.iter.func) if isinstance(node.iter, ast.Call) else None
    if not isinstance(node.iter, ast.Call) or not isinstance(callee, Symbol) or callee.path not in _OPENERS:
        what = describe(callee) if callee else "anything but a range"
        raise unsupported(f"a loop over {what}", "use `range`, `T.grid`, `T.parallel`, `T.vectorized` or `T.unroll`")
    is_unpacked = isinstance(node.target, (ast.Tuple, ast.List))
    targets = node.target.elts if isinstance(node.target, (ast.Tuple, ast.List)) else [node.target]
    call = arguments(context, callee.path, node.iter)
    extend = added_fields(call, ir.For)
    if call.path != "T.grid":
        if len(targets) != 1 or isinstance(targets[0], ast.Starred):
            raise IRError(codes.RANK_MISMATCH, f"this loop has {len(targets)} names for 1 range")
        names: list[str | list[str]] = [_name(targets[0])]
        loops = [_loop(call, _name(targets[0]))]
    else:
        stated, extents = call.keywords.pop("dtype", None), call.take_all(1)
        if len(extents) == 1 and type(extents[0]) is tuple and len(extents[0]) == len(targets) > 1:
            extents = list(extents[0])
        names = _names(targets, len(extents), gathers=not is_unpacked and len(extents) > 1)
        flat = [each for name in names for each in ([name] if isinstance(name, str) else name)]
        loops = [_grid_loop(call, name, extent, stated) for name, extent in zip(flat, extents, strict=True)]
    counters = iter([loop.stepped.var if loop.stepped else loop.var for loop in loops])
    for target, name in zip(targets, names, strict=True):
        context.scope.define(
            _name(target), next(counters) if isinstance(name, str) else (*islice(counters, len(name)),)
        )
    return loops, extend


def _name(target: ast.expr) -> str:
    target = target.value if isinstance(target, ast.Starred) else target
    if not isinstance(target, ast.Name):
        raise unsupported("a loop target that is not a name")
    return target.id


def _names(targets: list[ast.expr], count: int, gathers: bool) -> list[str | list[str]]:
    """The counter of each target. One with a star, or that `gathers` all, has a list of them."""
    starred = [target for target in targets if gathers or isinstance(target, ast.Starred)]
    spare = count - len(targets) + len(starred)
    if len(starred) > 1 or spare < 0 or (spare and not starred):
        raise IRError(codes.RANK_MISMATCH, f"this loop has {len(targets)} names for {count} ranges")
    return [
        [f"{_name(each)}_{index}" for index in range(spare)] if each in starred else _name(each) for each in targets
    ]


def _bounds(start: Value, stop: Value, stated: Value) -> tuple[Expr, Expr]:
    """TVM counts in the wider type of the two, unsigned if either is. A bare literal is an int32."""
    dtype = common_type(type_of(start), type_of(stop))
    if stated is not None:
        dtype = as_dtype(stated)
    elif dtype.kind == "int" and "uint" in (type_of(start).kind, type_of(stop).kind):
        constants = [each.value if isinstance(each, ir.IntImm) else each for each in (start, stop)]
        if not any(isinstance(each, int) and each < 0 for each in constants):
            dtype = ir.dtype(f"u{dtype}")
    return convert(start, dtype), convert(stop, dtype)


def _grid_loop(call: Arguments, name: str, extent: Value, stated: Value) -> Header:
    if type(extent) is int and stated is None and holds(INT32, extent):
        return _counting(call, name, literal(0, INT32), literal(extent, INT32))
    if type(extent) is not tuple:
        return _counting(call, name, *_bounds(*adapt(0, extent), stated))
    if len(extent) != 2:
        raise call.misused("takes extents, or pairs of a start and an extent")
    start, count = _bounds(extent[0], extent[1], stated)
    return _counting(call, name, start, add(call.context.copy(start), count))


def _counting(call: Arguments, name: str, start: Expr, stop: Expr) -> Header:
    var = Var(name, dtype=stop.dtype, span=call.span)
    call.context.ranges[var] = ir.Range(start, stop)
    return Header(var, start, stop)


def _loop(call: Arguments, name: str) -> Header:
    first, second, step, notes, unroll, stated = call.take("start stop? step? annotations? unroll? dtype?")
    if second is None:  # `T.serial(n)` starts at a zero of the type of `n`, and `range(n)` at a bare one
        first, second = (0, first) if call.path == "range" else adapt(0, first)
    start, stop = _bounds(first, second, stated)
    if step is None or step == 1 or (isinstance(step, ir.IntImm) and step.value == 1):
        header = _counting(call, name, start, stop)
    else:
        header = _stepping(call, name, start, stop, step)
    if stated is None:
        bounds = (first, second) if step is None else (first, second, step)
        call.context.record(header.stepped.var if header.stepped else header.var, "for", bounds)
    header.kind, header.annotations = _KINDS[call.path], annotations(call.context, notes)
    if unroll is True:
        header.kind = LoopKind.UNROLLED
    return header


def _stepping(call: Arguments, name: str, start: Expr, stop: Expr, step: Value) -> Header:
    """As Python's `range`, with a step of either sign."""
    context, span = call.context, call.span
    dtype = start.dtype
    stride = as_expr(step)
    if not dtype.is_integer or not stride.dtype.is_integer or dtype.lanes != 1:
        raise IRError(codes.TYPE_MISMATCH, "the bounds and step of a loop must be scalar integers")
    if isinstance(stride, ir.IntImm) and stride.value == 0:
        raise IRError(codes.DIVISION_BY_ZERO, "the step of a loop cannot be zero")
    counted = _constant_rounds(start, stop, stride, dtype)
    if counted is None:
        first, last, by = [
            each if isinstance(each, (Var, ir.IntImm)) else context.bind(f"{name}_{role}", each, span)
            for role, each in (("start", start), ("stop", stop), ("step", stride))
        ]
        rounds = _signed_rounds if _counts_in_int64(first, by) else _unsigned_rounds
        counted = rounds(first, last, by, span), first, by
    count, base, stride = counted
    header = _counting(call, f"{name}_round", literal(0, count.dtype), count)
    var = Var(name, dtype=dtype, span=span)
    value = add(mul(header.var, _wrapped(stride, count.dtype)), _wrapped(base, count.dtype))
    header.stepped = ir.Bind(var, convert(value, dtype), span=span)
    context.ranges[var] = ir.Range(start, stop)
    return header


def _constant_rounds(start: Expr, stop: Expr, step: Expr, dtype: ir.DType) -> tuple[Expr, Expr, Expr] | None:
    """The count, the start and the step, if all are constants."""
    if not (isinstance(start, ir.IntImm) and isinstance(stop, ir.IntImm) and isinstance(step, ir.IntImm)):
        return None
    rounds = max(0, -((start.value - stop.value) // step.value))
    needed = (rounds, start.value, step.value, (rounds - 1) * step.value)
    counter = next((each for each in (dtype, INT64) if all(holds(each, value) for value in needed)), UINT64)
    return literal(rounds, counter), start, step


def _counts_in_int64(start: Expr, step: Expr) -> bool:
    """Whether no distance can overflow int64, in which the analyses follow a loop and in uint64 do not."""
    if start.dtype.bits < 64:
        return step.dtype.bits < 64 or (isinstance(step, ir.IntImm) and abs(step.value) < 1 << 62)
    if start.dtype is UINT64 or not (isinstance(start, ir.IntImm) and isinstance(step, ir.IntImm)):
        return False
    return start.value >= 0 and 0 < step.value <= INT64.max_int


def _signed_rounds(start: Expr, stop: Expr, step: Expr, span: Span | None) -> Expr:
    base, end, stride = [cast(each, INT64) for each in (start, stop, step)]
    if start.dtype is INT64:
        distance = sub(sub(ir.Max(end, base), base), literal(1, INT64))
        return add(ir.FloorDiv(distance, stride, span=span), literal(1, INT64))
    if isinstance(stride, ir.IntImm) and stride.value > 0:
        return ir.FloorDiv(add(sub(end, base), literal(stride.value - 1, INT64)), stride, span=span)
    return ir.Sub(literal(0, INT64), ir.FloorDiv(sub(base, end), stride, span=span), span=span)


def _unsigned_rounds(start: Expr, stop: Expr, step: Expr, span: Span | None) -> Expr:
    """uint64 holds the distance between any two bounds of one type."""
    zero, one = literal(0, UINT64), literal(1, UINT64)

    def towards(low: Expr, high: Expr, size: Expr) -> Expr:
        distance = ir.Sub(ir.Sub(_wrapped(high, UINT64), _wrapped(low, UINT64)), one)
        return ir.Select(ir.LT(low, high), ir.Add(ir.FloorDiv(distance, size, span=span), one), zero)

    up = towards(start, stop, _wrapped(step, UINT64))
    if isinstance(step, ir.IntImm):
        return up if step.value > 0 else towards(stop, start, literal(-step.value, UINT64))
    down = towards(stop, start, ir.Sub(zero, _wrapped(step, UINT64)))
    return up if step.dtype.is_modular else ir.Select(ir.LT(step, literal(0, step.dtype)), down, up)


def _wrapped(value: Expr, dtype: ir.DType) -> Expr:
    if dtype is UINT64 and isinstance(value, ir.IntImm):
        return literal(value.value % (1 << 64), UINT64)
    return cast(value, dtype)
