"""Calls of intrinsics, made from their records."""

import math

from bufir import ir
from bufir.ir import DType, Intrinsic
from bufir.ir.intrinsics import monotonic
from irtrial.fuzz.generator.constructs import expressions
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.terms import Grade, Term, anything, clamp, fit, spread


def taking(dtype: DType) -> list[Intrinsic]:
    """Those of which a defined call can be made on `dtype`."""
    taken = [each for _, each in ir.INTRINSICS.items() if dtype.kind in each.kinds]
    return [each for each in taken if dtype.is_float or each.defined_on(dtype.scalar)]


def giving(b: Builder, dtype: DType, depth: int) -> Term:
    sources = [each for each in usual_types() if each.is_float] if dtype.is_bool else usual_types()
    source = b.dice.choice(sources).with_lanes(dtype.lanes)
    options = [(each, dtype) for each in taking(dtype) if not each.result]
    options += [(each, source) for each in taking(source) if each.result is dtype.scalar]
    constants = [each for _, each in ir.INTRINSICS.items() if not each.arity and each.result is dtype.scalar]
    options += [(each, dtype) for each in constants if each.defined_on(dtype.scalar)]
    is_decisive = b.is_exact or not dtype.is_float
    intrinsic, source = b.dice.choice([each for each in options if not (is_decisive and each[0].is_inexact)])
    if not intrinsic.arity:
        return spread(anything(ir.Call(intrinsic.name, (), dtype=dtype.scalar)), dtype.lanes)
    # The error of a rough operand is bounded only through a function that does not turn.
    takes_rough = dtype.is_float and intrinsic.turns is monotonic and intrinsic.defined_on(source.scalar)
    generate = expressions.value if takes_rough else expressions.exact
    operands = [generate(b, each, depth - place) for place, each in enumerate(intrinsic.operand_types(source))]
    if source.is_float and -math.inf < intrinsic.domain[0] < intrinsic.domain[1] == math.inf and b.dice.chance(0.7):
        operands[0] = operands[0]._replace(expr=ir.Call("abs", (operands[0].expr,), dtype=source))
    if intrinsic.last:
        operands[-1] = fit(b.dice, operands[-1], -20, b.dice.one_of(20, 200))
    return called(b, intrinsic, operands)


def called(b: Builder, intrinsic: Intrinsic, operands: list[Term]) -> Term:
    """The call, on operands that are narrowed as far as it takes to be defined."""
    dtype = operands[0].dtype
    safe = intrinsic.defined_on(dtype.scalar)
    if safe is None:  # it may look at the bits of a NaN
        operands = [expressions.settled(b, each) for each in operands]
    elif dtype.is_integer:
        low, high = int(max(safe[0], dtype.min_int)), int(min(safe[1], dtype.max_int))
        operands = [clamp(operands[0], low, high), *operands[1:]]
    result = intrinsic.result_type([each.dtype for each in operands])
    assert result is not None
    call = ir.Call(intrinsic.name, tuple(each.expr for each in operands), dtype=result)
    if not result.is_float:
        return anything(call)
    return Term(call, grade=max(Grade.ROUGH if intrinsic.is_inexact else Grade.NUMBER, *[x.grade for x in operands]))
