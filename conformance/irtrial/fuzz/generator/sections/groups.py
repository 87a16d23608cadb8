"""Loops over rows of a few interleaved members, which are what a vectorizer takes apart and puts together again.

Nothing in them is clamped or masked to keep it defined, since that would hide the idiom. The inputs are small instead.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

from bufir import ir
from bufir.ir import DType, build
from irtrial.fuzz.generator.constructs import conditions, expressions, places
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.known_buffers import Array, Place, widest
from irtrial.fuzz.generator.state.terms import Term, apply, cast, constant, plus

_MOST_INPUT = 99
_WIDTHS = (2, 2, 2, 3, 4, 4)

_Order = Callable[[Term], Term]
"""Which member a step takes."""


class _Rows:
    """A loop over the rows of any number of inputs."""

    def __init__(self, b: Builder, width: int, counts: tuple[int, ...] = (2, 4, 8, 8, 16, 16, 19, 32)) -> None:
        self.b, self.width = b, width
        self.count = b.dice.choice(counts)
        self.loop = tiling.counting(b, b.extent(self.count, b.style.index_type))
        self.inner = tiling.inside(b, [self.loop])
        self.row = self.loop.term
        is_flat = b.dice.chance(0.25)
        self._dims = (constant(self.count * width),) if is_flat else (constant(self.count), constant(width))

    def input(self, dtype: DType, *, dims: tuple[Term, ...] = (), tame: bool = True) -> Array:
        storage = widest(dtype)
        if tame:
            storage.low, storage.high = max(storage.low, -_MOST_INPUT), min(storage.high, _MOST_INPUT)
        return self.b.entry.buffer(dtype, dims or self._dims, storage, plain=True, tame=tame)

    def output(self, dtype: DType) -> ir.Buffer:
        return self.b.entry.result(dtype, self._dims)

    def indices(self, member: Term) -> tuple[ir.Expr, ...]:
        if len(self._dims) == 2:
            return self.row.expr, member.expr
        return (build.add(build.mul(self.row.expr, build.const(self.width, self.row.dtype)), member.expr),)

    def load(self, array: Array, member: Term) -> Term:
        return places.load(Place(array, self.indices(member)))

    def number(self, member: int) -> Term:
        return constant(member, self.row.dtype)

    def each_member(self, visit: Callable[[Builder, Term], None]) -> None:
        """In a loop of its own, or written out."""
        if self.b.dice.chance(0.5):
            for member in range(self.width):
                visit(self.inner, self.number(member))
            return
        with tiling.repeated(self.inner, self.number(self.width)) as (inner, step):
            visit(inner, step)

    def order(self, **weights: float) -> _Order:
        dice, last = self.b.dice, self.number(self.width - 1)
        amount, fixed = dice.randint(1, self.width - 1), self.number(dice.randrange(self.width))
        orders: dict[str, _Order] = {
            "same": lambda member: member,
            "reversed": lambda member: apply(ir.Sub, last, member),
            "rotated": lambda member: self._rotated(member, amount),
            "paired": lambda member: apply(ir.FloorDiv, member, 2),
            "fixed": lambda _: fixed,
        }
        order = orders[dice.weighted(weights)]
        return lambda member: self.number(moved.low) if (moved := order(member)).low == moved.high else moved

    def _rotated(self, member: Term, amount: int) -> Term:
        if member.low == member.high:
            return self.number((member.low + amount) % self.width)
        return apply(ir.FloorMod, plus(member, amount), self.width)

    def finish(self) -> None:
        self.b.emit(tiling.wrapped(self.b, [self.loop], self.inner.body))
        self.b.invite("unroll", "promote-accumulators", "simplify")


def _number_type(b: Builder, floats: float) -> DType:
    if b.dice.chance(floats):
        return b.dice.one_of(ir.FLOAT32, ir.FLOAT32, ir.FLOAT64)
    return dtype if not (dtype := b.style.dtype()).is_bool else ir.INT32


@contextmanager
def _scalar(b: Builder, dtype: DType) -> Iterator[tuple[ir.Buffer, tuple[ir.Expr, ...]]]:
    """An element of an output, or a local that ends up in one."""
    result, first = b.entry.result(dtype, (constant(1),)), (ir.IntImm(0),)
    if b.dice.chance(0.4):
        yield result, first
        return
    b.emit(ir.AllocBuffer(local := build.new_buffer(b.style.name("X"), dtype, (), "local")))
    b.emit(ENCODING.store(local, (), build.const(b.dice.randint(0, 5), dtype)))
    yield local, ()
    b.emit(ENCODING.store(result, first, ENCODING.load(local, ())))


def _reduction(b: Builder) -> None:
    """All members go into one total, or each into its own, in any order."""
    dice, dtype = b.dice, _number_type(b, 0.6)
    rows = _Rows(b, dice.choice(_WIDTHS))
    source = dtype if dice.chance(0.8) or not dtype.is_integer else dice.one_of(ir.INT8, ir.UINT8, ir.INT16)
    factors = [
        (rows.input(source), rows.order(same=2, reversed=3, rotated=2, paired=0.5, fixed=0.5))
        for _ in range(dice.one_of(1, 1, 1, 2))
    ]
    kinds: dict[type[ir.Binary], float] = {ir.Add: 8, ir.Sub: 1, ir.Min: 1, ir.Max: 1}
    kind = dice.weighted(kinds | {ir.Mul: dtype.is_float or dtype.wraps, ir.BitXor: dtype.is_integer})

    def add(inner: Builder, member: Term, total: ir.Buffer, indices: tuple[ir.Expr, ...]) -> None:
        loads = [cast(rows.load(array, order(member)), dtype).expr for array, order in factors]
        inner.emit(ENCODING.store(total, indices, kind(ENCODING.load(total, indices), reduce(ir.Mul, loads))))

    if dice.chance(0.25):
        totals = b.entry.result(dtype, (constant(rows.width),))
        rows.each_member(lambda inner, member: add(inner, member, totals, (member.expr,)))
        rows.finish()
        return
    with _scalar(b, dtype) as (total, indices):
        rows.each_member(lambda inner, member: add(inner, member, total, indices))
        rows.finish()


def _selection(b: Builder) -> None:
    """A scalar is updated where a condition holds, as in finding a last match, a count or an extreme."""
    dice = b.dice
    dtype = ir.INT32 if dice.chance(0.7) else _number_type(b, 0.3)
    rows = _Rows(b, dice.one_of(2, 2, 2, 3, 4), counts=(4, 8, 16, 16, 19, 32))
    tested = rows.input(dtype if dice.chance(0.8) else _number_type(b, 0.5))
    weights = {"constant": 4.0, "row": 4.0, "count": 0.7, "member": 0.7}
    with _scalar(b, dtype) as (kept, indices):
        for member in dice.sample(range(rows.width), dice.one_of(1, 2, 2, rows.width, rows.width, rows.width)):
            now, load = ENCODING.load(kept, indices), rows.load(tested, rows.number(member))
            is_running = load.dtype is dtype and dice.chance(0.15)
            limit = now if is_running else build.const(dice.one_of(0, 0, 3, 12), load.dtype)
            condition = dice.choice(conditions.COMPARISONS[:4])(load.expr, limit)
            values = {
                "constant": build.const(dice.randint(0, 3), dtype),
                "row": cast(rows.row, dtype).expr,
                "count": ir.Add(now, build.const(1, dtype)),
                "member": expressions.converted(b, load, dtype).expr,
            }
            value = values[kind := dice.weighted(weights)]
            weights[kind] /= 8  # updates of different kinds are the harder to merge
            if dice.chance(0.3):
                rows.inner.emit(ir.If(condition, ir.as_seq(ENCODING.store(kept, indices, value))))
            else:
                chosen = dice.one_of(ir.Select, ir.Select, ir.IfThenElse)(condition, value, now)
                rows.inner.emit(ENCODING.store(kept, indices, chosen))
        rows.finish()


def _overlap(b: Builder) -> None:
    """Each row is stored over a part of the one before, so the later store must win."""
    dice, dtype = b.dice, _number_type(b, 0.3)
    rows = _Rows(b, dice.one_of(2, 3, 3, 4, 5))
    step = dice.one_of(1, 1, 1, dice.randint(1, rows.width))
    result = b.entry.result(dtype, (constant(rows.count * step + rows.width),))
    order, adds = rows.order(same=4, reversed=1, rotated=1), dice.chance(0.2)
    is_per_row = dice.chance(0.6)
    source = rows.input(dtype, dims=(constant(rows.count),) if is_per_row else ())

    def write(inner: Builder, member: Term) -> None:
        index = (build.add(build.mul(rows.row.expr, rows.number(step).expr), order(member).expr),)
        load = places.load(Place(source, (rows.row.expr,))) if is_per_row else rows.load(source, member)
        value = ir.Add(load.expr, cast(member, dtype).expr)
        inner.emit(ENCODING.store(result, index, ir.Add(ENCODING.load(result, index), value) if adds else value))

    rows.each_member(write)
    rows.finish()


def _round_trip(b: Builder) -> None:
    """Each member goes through other types and back, which must lose what they cannot hold."""
    dice = b.dice
    dtype = dice.one_of(ir.FLOAT64, ir.FLOAT64, ir.FLOAT32, ir.INT64, ir.UINT32, b.style.dtype())
    rows = _Rows(b, dice.one_of(1, 1, 2), counts=(1, 2, 2, 2, 3, 4, 4, 8, 17))
    others = [each for each in usual_types() if each is not dtype]
    halves = [each for each in others if each.is_float == dtype.is_float and each.size * 2 == dtype.size]
    way = [dice.choice(halves if halves and dice.chance(0.65) else others) for _ in range(dice.one_of(1, 1, 1, 1, 2))]
    source, result = rows.input(dtype, tame=False), rows.output(dtype)

    def write(inner: Builder, member: Term) -> None:
        value = rows.load(source, member)
        for each in (*way, dtype):
            value = expressions.converted(inner, value, each)
        inner.emit(ENCODING.store(result, rows.indices(member), value.expr))

    rows.each_member(write)
    rows.finish()


def _products(b: Builder) -> None:
    """Each member is a signed sum of products of members, as for complex numbers, rotations and butterflies."""
    dice, dtype = b.dice, _number_type(b, 0.85)
    rows = _Rows(b, dice.one_of(2, 2, 2, 4))
    left, result = rows.input(dtype), rows.output(dtype)
    right = rows.input(dtype) if dice.chance(0.85) else left
    firsts = [rows.order(same=1, reversed=1, paired=1, fixed=4) for _ in range(2)]
    seconds = dice.shuffled([rows.order(same=1), rows.order(reversed=3, rotated=1)])
    signs, adds = dice.shuffled((ir.Add, ir.Sub)) if dice.chance(0.8) else [ir.Add] * 2, dice.chance(0.2)
    for number in range(rows.width):
        member = rows.number(number)
        pair = [
            ir.Mul(rows.load(left, first(member)).expr, rows.load(right, second(member)).expr)
            for first, second in zip(firsts, seconds, strict=True)
        ]
        value, indices = signs[number % 2](*pair), rows.indices(member)
        rows.inner.emit(
            ENCODING.store(result, indices, ir.Add(ENCODING.load(result, indices), value) if adds else value)
        )
    rows.finish()


FAMILIES = {_reduction: 4, _selection: 5, _overlap: 4, _round_trip: 4, _products: 2}


def idioms(b: Builder, budget: int) -> None:
    """A few loops of one family: each is short, and few of them are just what the vectorizer takes."""
    family = b.dice.weighted(FAMILIES)
    for _ in range(min(b.dice.randint(2, 3), budget)):
        family(b)
