"""Identities on one expression whose operands are already simple. Each gives the same value, bit for bit."""

import math

from bufir import ir
from bufir.analysis.integers.facts import NEGATED, Facts, is_integral
from bufir.analysis.integers.folding import fold
from bufir.analysis.integers.linear import Interval, Linear
from bufir.analysis.integers.speculation import cannot_fail
from bufir.analysis.integers.spelling import express, spelt_size
from bufir.analysis.size import depth, size
from bufir.ir import Broadcast, Expr, FloatImm, IntImm, Ramp
from bufir.ir.build import broadcast, const
from bufir.ir.walk import subexpressions

MAX_RESPELT_SIZE = 64


def simplified(expr: Expr, facts: Facts) -> Expr:
    """`expr`, or something smaller with its value that is defined wherever it is."""
    if isinstance(expr, (IntImm, FloatImm, ir.Load)) or is_constant(expr):
        return expr
    if (new := _by_shape(fold(expr), facts)) is not expr or not is_integral(expr):
        return new
    form = facts.linear(expr)
    values = facts.rough(form)
    if values.is_point and values.within(Interval.of(expr.dtype)):
        return const(values.low, expr.dtype)
    if not expr.dtype.is_integer or not isinstance(expr, (ir.Binary, ir.Cast)):
        return expr
    by_form = _kept_operand(expr, form, facts) or _respelt(expr, form, facts)
    return by_form or _floored_remainder(expr) or _merged_constants(expr) or expr


def is_constant(expr: Expr | None, value: int | None = None) -> bool:
    """Whether `expr` is an integer or bool constant, the same in all lanes; `value`, if that is given."""
    lane = expr.value if isinstance(expr, Broadcast) else expr
    return isinstance(lane, IntImm) and value in (None, lane.value)


def _by_shape(expr: Expr, facts: Facts) -> Expr:
    if type(expr) is ir.Var or (isinstance(expr, ir.Binary) and expr.dtype.is_integer and expr.dtype.lanes == 1):
        return expr  # most are these, and the `match` is slow
    match expr:
        case ir.Conditional(condition, then, otherwise) if is_constant(condition):
            return then if is_constant(condition, 1) else otherwise
        case ir.Logical(a, b):
            neutral = int(isinstance(expr, ir.And))
            return b if is_constant(a, neutral) else a if is_constant(b, neutral) else expr
        case ir.Not(ir.Not(value)):
            return value
        case ir.Not(ir.Compare(a, b) as compare) if is_integral(a):
            return NEGATED[type(compare)](a, b, span=expr.span)
        case ir.Conversion(value, dtype) if value.dtype is dtype:
            return value
        case ir.Cast(ir.Cast(value, through), dtype) if _holds_all_of(through, value.dtype):
            return value if value.dtype is dtype else ir.Cast(value, dtype=dtype, span=expr.span)
        case ir.Mul(kept, FloatImm(1.0)) | ir.Mul(FloatImm(1.0), kept) | ir.Div(kept, FloatImm(1.0)):
            return kept
        case ir.Add(kept, FloatImm(0.0) as zero) | ir.Sub(kept, FloatImm(0.0) as zero):
            # Adding 0.0 turns -0.0 into 0.0. Adding -0.0, or taking 0.0 away, changes nothing.
            return kept if (math.copysign(1, zero.value) < 0) == isinstance(expr, ir.Add) else expr
        case ir.Binary(Broadcast(a, lanes), Broadcast(b)):
            lane = type(expr)(a, b, span=expr.span)
            return expr if fold(lane) is lane else broadcast(fold(lane), lanes)
        case ir.Add(Ramp() as ramp, Broadcast(shift)) | ir.Sub(Ramp() as ramp, Broadcast(shift)):
            return _shifted(expr, ramp, type(expr)(ramp.base, shift), facts)
        case ir.Add(Broadcast(shift), Ramp() as ramp):
            return _shifted(expr, ramp, ir.Add(shift, ramp.base), facts)
    return expr


def _holds_all_of(wide: ir.DType, narrow: ir.DType) -> bool:
    return wide.is_integer and not narrow.is_float and Interval.of(narrow).within(Interval.of(wide))


def _shifted(expr: Expr, ramp: Ramp, base: Expr, facts: Facts) -> Expr:
    # In a lazy arm lane 0 may be switched off, so its sum is not known to have been computed.
    if size(expr, MAX_RESPELT_SIZE) > MAX_RESPELT_SIZE or not cannot_fail(base, facts):
        return expr
    return Ramp(simplified(base, facts), ramp.stride, ramp.lanes, span=expr.span)


def _kept_operand(expr: Expr, form: Linear, facts: Facts) -> Expr | None:
    """The operand that the result equals, as in `x * 1`, or in `x % 4` and `min(x, 4)` for a small `x`."""
    if isinstance(expr, ir.Binary):
        a, b = facts.linear(expr.a), facts.linear(expr.b)
        is_exact = not (form.is_opaque or expr.dtype.wraps)
        result = form if is_exact else facts.apply(type(expr), a, b, expr.dtype)
        return expr.a if result == a else expr.b if result == b else None
    return None


def _respelt(expr: Expr, form: Linear, facts: Facts) -> Expr | None:
    """The plain spelling of the form of `expr`, if that is smaller and overflows nowhere new."""
    if form.is_opaque or expr.dtype.lanes > 1:
        return None
    old_size = size(expr, MAX_RESPELT_SIZE)
    if not spelt_size(form) < old_size <= MAX_RESPELT_SIZE:
        return None
    steps = subexpressions(expr)
    if any(isinstance(step, (ir.Conditional, ir.Logical)) for step in steps):
        steps = [expr]  # some of the others may not be evaluated
    new = express(form, expr.dtype, facts, {facts.linear(step) for step in steps if step.dtype is expr.dtype})
    return new if new is not None and size(new) < old_size and depth(new) <= depth(expr) else None


def _floored_remainder(expr: Expr) -> Expr | None:
    """`x % n` for C's way to write it, with two truncated remainders."""
    match expr:
        case ir.Mod(ir.Add(ir.Mod(x, IntImm(a)), IntImm(b)), IntImm(c)) if 0 < a == b == c <= expr.dtype.max_int // 2:
            return ir.FloorMod(x, expr.b, span=expr.span)
    return None


def _merged_constants(expr: Expr) -> Expr | None:
    """`x + 3` for `x + 1 + 2`, whatever `x` is. The one step left gives the result, so it cannot overflow."""
    match expr:
        case ir.Mul(ir.Mul(x, IntImm(a)), IntImm(b)) if expr.dtype.min_int <= a * b <= expr.dtype.max_int:
            return ir.Mul(x, const(a * b, expr.dtype), span=expr.span)
        case ir.Add(inner, IntImm(b)) | ir.Sub(inner, IntImm(b)) if isinstance(inner, (ir.Add, ir.Sub)):
            if not isinstance(inner.b, IntImm):
                return None
            total = (inner.b.value if isinstance(inner, ir.Add) else -inner.b.value) + (
                b if isinstance(expr, ir.Add) else -b
            )
            if total == 0:
                return inner.a
            if abs(total) <= expr.dtype.max_int:
                return (ir.Add if total > 0 else ir.Sub)(inner.a, const(abs(total), expr.dtype), span=expr.span)
    return None
