"""The integer analysis, against evaluating random expressions at every point of small loop nests."""

import operator
import random
from fractions import Fraction

import pytest

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.folding import fold
from bufir.analysis.integers.speculation import can_speculate
from bufir.analysis.integers.spelling import express
from bufir.ir import INT8, INT32, INT64, UINT8, UINT32, IntImm, Var
from bufir.passes.scalar.simplify import Simplifier


class Undefined(Exception):
    pass


OPERATORS = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.FloorDiv: operator.floordiv,
    ir.FloorMod: operator.mod,
    ir.Div: lambda a, b: int(Fraction(a, b)),
    ir.Mod: lambda a, b: a - b * int(Fraction(a, b)),
    ir.Min: min,
    ir.Max: max,
    ir.BitAnd: operator.and_,
    ir.BitXor: operator.xor,
    ir.ShiftLeft: operator.lshift,
    ir.ShiftRight: operator.rshift,
}
COMPARISONS = {
    ir.LT: operator.lt,
    ir.LE: operator.le,
    ir.GT: operator.gt,
    ir.GE: operator.ge,
    ir.EQ: operator.eq,
    ir.NE: operator.ne,
}
COMMON = [ir.Add, ir.Add, ir.Sub, ir.Mul, ir.Mul, ir.FloorDiv, ir.FloorMod] * 3 + [ir.Min, ir.Max, *OPERATORS]


def evaluate(expr, point):
    dtype = expr.dtype
    match expr:
        case Var():
            return point[expr]
        case IntImm(value):
            assert dtype.min_int <= value <= dtype.max_int
            return value
        case ir.Not(value):
            return not evaluate(value, point)
        case ir.And(a, b):
            return evaluate(a, point) and evaluate(b, point)
        case ir.Or(a, b):
            return evaluate(a, point) or evaluate(b, point)
        case ir.IfThenElse(condition, then, otherwise):
            return evaluate(then if evaluate(condition, point) else otherwise, point)
        case ir.Compare(a, b):
            return COMPARISONS[type(expr)](evaluate(a, point), evaluate(b, point))
        case ir.Cast(value):
            exact = evaluate(value, point)
        case ir.Binary():
            a, b = evaluate(expr.a, point), evaluate(expr.b, point)
            if isinstance(expr, (ir.ShiftLeft, ir.ShiftRight)) and not 0 <= b < dtype.bits:
                raise Undefined
            try:
                exact = OPERATORS[type(expr)](a, b)
            except ZeroDivisionError:
                raise Undefined from None
    bits = exact & (1 << dtype.bits) - 1
    wrapped = bits - (1 << dtype.bits) if bits > dtype.max_int else bits
    if wrapped != exact and not dtype.wraps and not isinstance(expr, (ir.Cast, ir.ShiftLeft)):
        raise Undefined
    return wrapped


def value_or_none(expr, point):
    try:
        return evaluate(expr, point)
    except Undefined:
        return None


class World:
    """A parameter, two loops, a let and a branch, as facts and as the list of all points that they allow."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dtype = dtype = self.random.choice([INT32] * 5 + [INT64, INT8, UINT8, UINT32])
        n = Var("n", dtype=dtype)
        self.variables, self.facts = [n], Facts()
        samples = [dtype.min_int, -7, -1, 0, 1, 2, 5, 9, dtype.max_int - 1, dtype.max_int]
        self.points = [{n: value} for value in samples if value >= dtype.min_int]
        for name in "ij":
            self.loop(Var(name, dtype=dtype))
        let, value = Var("x", dtype=dtype), self.integer(2)
        self.facts.bind(let, value)
        self.points = [p | {let: held} for p in self.points if (held := value_or_none(value, p)) is not None]
        self.variables.append(let)
        for _ in range(self.random.randrange(3)):
            condition, holds = self.condition(1), self.random.random() < 0.7
            self.facts.assume(condition, holds)
            self.points = [p for p in self.points if value_or_none(condition, p) == holds]
        self.points = self.random.sample(self.points, min(len(self.points), 50))

    def loop(self, var):
        start = self.integer(1) if self.random.random() < 0.3 else IntImm(0, dtype=self.dtype)
        stop = self.integer(1) if self.random.random() < 0.4 else IntImm(self.random.randint(1, 12), dtype=self.dtype)
        self.facts.bind_loop(var, start, stop)
        points = []
        for point in self.points:
            ends = value_or_none(start, point), value_or_none(stop, point)
            if None not in ends:
                values = range(*ends)
                points += [point | {var: value} for value in {*values[:6], *values[-6:]}]
        self.points = points
        self.variables.append(var)

    def constant(self):
        dtype = self.dtype
        value = self.random.choice([0, 1, 1, 2, 2, 3, 4, 4, 6, 7, 8, 12, 16, -1, -2, -4, dtype.max_int // 2])
        return IntImm(value if value >= dtype.min_int else -value, dtype=dtype)

    def integer(self, depth):
        roll = self.random.random()
        if depth == 0 or roll < 0.1:
            return self.random.choice(self.variables)
        if roll < 0.14:
            return ir.IfThenElse(self.condition(depth - 1), self.integer(depth - 1), self.integer(depth - 1))
        if roll < 0.18:
            through = ir.Cast(self.integer(depth - 1), dtype=self.random.choice([INT8, UINT8, INT64]))
            return ir.Cast(through, dtype=self.dtype)
        op = self.random.choice(COMMON)
        is_constant = self.random.random() < (0.4 if op in (ir.Add, ir.Sub, ir.Min, ir.Max) else 0.8)
        return op(self.integer(depth - 1), self.constant() if is_constant else self.integer(depth - 1))

    def condition(self, depth):
        roll = self.random.random()
        if roll < 0.2:
            return self.random.choice([ir.And, ir.Or])(self.condition(depth), self.condition(depth))
        if roll < 0.3:
            return ir.Not(self.condition(depth))
        other = self.constant() if self.random.random() < 0.5 else self.integer(depth)
        return self.random.choice(list(COMPARISONS))(self.integer(depth), other)


def check_world(seed):
    world = World(seed)
    facts = world.facts
    for expr in [world.integer(depth) for depth in (1, 2, 2, 3, 3, 4)] + [
        world.condition(depth) for depth in (0, 1, 2)
    ]:
        form, (low, high), is_safe = facts.linear(expr), facts.bounds(expr), can_speculate(expr, facts)
        simpler = Simplifier(facts).visit_expr(expr)
        spelt = express(form, expr.dtype, facts) if expr.dtype.is_integer else None
        for point in world.points:
            value, context = value_or_none(expr, point), (seed, expr, point)
            if value is None:
                assert not is_safe, context
                assert spelt is None or value_or_none(spelt, point) is not None, context
                continue
            assert low <= value <= high, context
            assert value % form.divisor == 0 if form.divisor else value == 0, context
            assert value_or_none(simpler, point) == value, (*context, simpler)
            assert spelt is None or value_or_none(spelt, point) == value, (*context, spelt)


@pytest.mark.parametrize("first", range(0, 600, 200))
def test_every_answer_holds_at_every_point(first):
    for seed in range(first, first + 200):
        check_world(seed)


@pytest.mark.parametrize("dtype", [INT8, UINT8, INT32, UINT32, INT64], ids=str)
def test_folding_gives_the_value_or_leaves_what_is_undefined(dtype):
    edges = [dtype.min_int, -7, -1, 0, 1, 3, dtype.bits - 1, dtype.bits, dtype.max_int]
    constants = [IntImm(value, dtype=dtype) for value in edges if value >= dtype.min_int]
    for expr in [op(a, b) for op in (*OPERATORS, *COMPARISONS) for a in constants for b in constants]:
        value = value_or_none(expr, {})
        assert fold(expr) is expr if value is None else fold(expr).value == value, expr


def int32(value):
    return value if isinstance(value, ir.Expr) else IntImm(value)


def build(op):
    return lambda a, b: op(int32(a), int32(b))


add, sub, mul, div, mod, less = map(build, (ir.Add, ir.Sub, ir.Mul, ir.FloorDiv, ir.FloorMod, ir.LT))
i, j, m, n = (Var(name, dtype=INT32) for name in "ijmn")


def nest(*stops):
    facts = Facts()
    for size in (m, n):
        facts.assume(less(-1, size))
    for var, stop in zip((i, j), stops, strict=False):
        facts.bind_loop(var, IntImm(0), int32(stop))
    return facts


@pytest.mark.parametrize(
    ("stops", "claim"),
    [
        ((n,), less(i, n)),
        ((m, n), less(add(mul(i, n), j), mul(m, n))),
        ((div(n, 4), 4), less(add(mul(i, 4), j), n)),
        ((div(add(n, 3), 4),), less(mul(i, 4), n)),
        ((ir.Min(m, n),), ir.And(less(i, m), less(i, n))),
        ((8, i), less(j, 7)),
        ((n,), less(mod(m, n), n)),
        ((n, 4), ir.NE(add(mul(i, 2), 1), mul(j, 4))),
        ((1568,), ir.EQ(add(mul(add(mul(div(i, 56), 28), div(mod(i, 56), 2)), 2), mod(i, 2)), i)),
        ((m,), ir.EQ(add(mul(div(i, n), n), mod(i, n)), i)),
        ((n, 4), ir.EQ(div(add(mul(i, 4), j), 16), div(i, 4))),
    ],
)
def test_what_index_arithmetic_needs_is_proved(stops, claim):
    assert nest(*stops).proves(claim)


def test_an_assumption_ends_with_its_scope_and_returns_with_its_checkpoint():
    facts, index = nest(4, 16), add(mul(i, 16), j)
    with facts.assuming(less(index, 56)):
        guarded = facts.checkpoint()
    with facts.assuming(less(i, 1)):
        with facts.at(guarded):
            assert facts.bounds(add(mul(index, 4), 8)) == (8, 228)
        assert facts.bounds(index) == (0, 15)
    assert facts.bounds(index) == (0, 63)
