"""Single operators on rows of edge values. Deep expressions rarely bring an operator its edges, or show its result."""

from bufir import ir
from bufir.ir import DType
from irtrial.fuzz.generator.constructs import buffers, conditions, expressions, intrinsics, places
from irtrial.fuzz.generator.constructs.results import observe
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.known_buffers import Place, widest
from irtrial.fuzz.generator.state.terms import (
    DIVISIONS,
    SHIFTS,
    Grade,
    Term,
    anything,
    apply,
    combine,
    constant,
    spread,
)

_ROWS = 12
_FLOAT_OPERATORS = (ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Min, ir.Max)
_INTEGER_OPERATORS = (*_FLOAT_OPERATORS, *DIVISIONS, *DIVISIONS, *SHIFTS, *SHIFTS, ir.BitAnd, ir.BitOr, ir.BitXor)
_BOOL_OPERATORS = (ir.And, ir.Or, ir.BitAnd, ir.BitOr, ir.BitXor, ir.Min, ir.Max)


def _castable() -> list[DType]:
    return [each for each in ir.scalar_types() if not each.is_opaque]


def table(b: Builder, budget: int) -> None:
    dice = b.dice
    dtype = dice.choice([each for each in ir.scalar_types() for _ in range(1 + each.is_float)])
    lanes = dice.one_of(1, 1, 1, 2, 4)
    with tiling.repeated(b, b.extent(_ROWS // lanes, b.style.index_type)) as (inner, step):
        index = step if lanes == 1 else places.ramp(apply(ir.Mul, step, lanes), constant(1, step.dtype), lanes)
        usual, b.style.edges = b.style.edges, 0.5
        rows = [b.entry.buffer(dtype, (constant(_ROWS),), widest(dtype, Grade.BITS)) for _ in range(2)]
        x, y = (places.load(Place(row, (index.expr,))) for row in rows)
        for _ in range(budget):
            # With constants for operands, it is the compiler's folding that is tried.
            operands = [expressions.literal(b, x.dtype) if dice.chance(0.2) else each for each in (x, y)]
            observe(inner, _operation(inner, *operands))
        b.style.edges = usual
    b.invite("simplify")


def conversions(b: Builder, budget: int) -> None:
    """Edge values of an integer type and of a float type, cast to many others, at once or by way of a third."""
    for is_float in (False, True):
        _convert(b, b.dice.choice([each for each in _castable() if each.is_float == is_float]), budget + 2)
    b.invite("simplify")


def _convert(b: Builder, source: DType, count: int) -> None:
    dice, dims = b.dice, (constant(24),)
    usual, b.style.edges = b.style.edges, 0.8
    array = b.entry.buffer(source, dims, b.style.storage(source, punned=1), plain=True)
    b.style.edges = usual
    kin = [each for each in _castable() if each.is_float == source.is_float]

    def convert(inner: Builder, indices: tuple[ir.Expr, ...]) -> None:
        for target in dice.sample(_castable(), min(count, len(_castable()))):
            value = places.load(Place(array, indices))
            value = expressions.converted(inner, value, dice.choice(kin)) if dice.chance(0.35) else value
            observe(inner, expressions.converted(inner, value, target))

    buffers.for_each(b, dims, convert)


def constants(b: Builder, budget: int) -> None:
    """Arithmetic on literals alone, in each integer type. They fit a type half as wide, and the result may not."""
    dice = b.dice
    for dtype in [each for each in _castable() if each.is_integer]:
        low, high = dtype.min_int >> dtype.bits // 2, dtype.max_int >> dtype.bits // 2
        total, *others = [constant(dice.integer(low, high, 0.9), dtype) for _ in range(3)]
        for other in others:
            kinds: list[type[ir.Binary]] = [ir.Mul, ir.Mul, dice.choice(DIVISIONS), expressions.operator_for(b, dtype)]
            total = combine(dice, dice.choice(kinds), total, other)
        observe(b, total)
    if dice.chance(0.35):  # otherwise they are left to the C compiler
        b.insist("simplify")


def _operation(b: Builder, x: Term, y: Term) -> Term:
    dice, dtype = b.dice, x.dtype
    if dtype.is_opaque:
        return _call(b, x, y) if intrinsics.taking(dtype) else x
    match dice.weighted(
        {"binary": 5, "compare": 1.5, "cast": 2, "call": 9 if dtype.is_float else 1.5 * dtype.is_integer}
    ):
        case "compare":
            return apply(dice.choice(conditions.COMPARISONS), x, y)
        case "cast":
            return expressions.converted(b, x, dice.choice(_castable()).with_lanes(dtype.lanes))
        case "call":
            return _call(b, x, y)
    kind = dice.choice(_FLOAT_OPERATORS if dtype.is_float else _BOOL_OPERATORS if dtype.is_bool else _INTEGER_OPERATORS)
    if kind in DIVISIONS and dtype.is_integer and dice.chance(0.6):
        # All that is defined: only int32 and int64 cannot negate their least value.
        if not dtype.wraps and kind in (ir.Div, ir.FloorDiv):
            x = apply(ir.Max, x, -dtype.max_int)
        return anything(kind(x.expr, ir.Select(apply(ir.EQ, y, 0).expr, constant(1, dtype).expr, y.expr)))
    result = combine(dice, kind, x, y)
    # A narrow result that was not wrapped to its type shows only once it is widened.
    return expressions.converted(b, result, ir.FLOAT64.with_lanes(dtype.lanes)) if dice.chance(0.25) else result


def _call(b: Builder, x: Term, y: Term) -> Term:
    dtype = x.dtype
    intrinsic = b.dice.choice(intrinsics.taking(dtype))
    # The third makes `fma` give the rounding error of the product.
    third = apply(ir.Mul, apply(ir.Mul, x, y), -1) if dtype.is_float and intrinsic.arity > 2 else x
    operands = [x, y, third, *[y] * intrinsic.arity][: intrinsic.arity]
    if intrinsic.last and (last := intrinsic.last[0]).is_integer:
        value = min(max(b.dice.one_of(-140, -20, -3, 2, 17, 130), last.min_int), last.max_int)
        operands[-1] = spread(b.hidden(value, last), dtype.lanes)
    elif intrinsic.last:
        operands[-1] = expressions.literal(b, intrinsic.operand_types(dtype)[-1])
    return intrinsics.called(b, intrinsic, operands)
