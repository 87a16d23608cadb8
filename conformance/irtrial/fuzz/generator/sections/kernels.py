"""Tensor kernels: maps, stencils and reductions in stages, with the dependences that loop passes must respect."""

import math
from dataclasses import replace

from bufir import ir
from bufir.ir import AxisKind, DType, build
from irtrial.fuzz.generator.constructs import buffers, conditions, expressions, places
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import ENCODING, Builder, Producer
from irtrial.fuzz.generator.state.known_buffers import Array, Place, Storage, widest
from irtrial.fuzz.generator.state.terms import Grade, Term, apply, clamp, combine, constant, fit, plus

_MAX_POINTS = 600
_MAX_ADDEND = 10_000
"""With `_MAX_POINTS`, it keeps a sum of signed integers from overflowing."""
_REDUCTION_PASSES = ("sink-reductions", "jam-loops", "promote-accumulators", "interchange")


def kernel(b: Builder, budget: int) -> None:
    """Stages over one shape, each of which reads the temporaries before it."""
    dice, dtype = b.dice, b.style.dtype()
    rank = dice.weighted({1: 3, 2: 6, 3: 1})
    sizes = [dice.weighted({0: 0.2, 1: 0.5, 2: 2, 3: 2, 4: 3, 5: 2, 6: 1, 8: 2, 9: 1}) for _ in range(rank)]
    sizes[0] = min(sizes[0], 3) if rank == 3 else sizes[0]
    extents = [b.extent(size, b.style.index_type) for size in sizes]
    count = min(dice.weighted({1: 6, 2: 3, 3: 1, 4: 1}), budget)
    temporaries = [buffers.temporary(b, dtype, tuple(extents), _storage(b, dtype)) for _ in range(count - 1)]
    inner, is_root = b.inner(), dice.chance(0.4)
    for each in () if is_root else temporaries:
        inner.emit(ir.AllocBuffer(each.buffer))
    for number, output in enumerate([*temporaries, None]):
        earlier = [each for place, each in enumerate(temporaries[:number]) if place == number - 1 or dice.chance(0.25)]
        _Stage(inner, dtype, extents, earlier).build(output)
    allocs = tuple(each.buffer for each in temporaries)
    b.emit(ir.Block(b.style.name("root"), inner.body, allocs=allocs) if is_root and allocs else inner.body)
    b.invite(*["fuse-loops", "inline-producers"] * 2 * (count - 1), "specialise-disjoint")
    b.invite(*["reuse-storage"] * 10 * (count > 2), *["tile-transposes"] * (rank > 1))


def contraction(b: Builder, budget: int) -> None:
    """A matrix product with a transposed operand, just large enough to be worth packing, or just not."""
    rows, columns = (b.dice.weighted({7: 1, 8: 10, 9: 4}) for _ in range(2))
    product(b, rows, columns, b.dice.randint(2, 4))
    b.insist("pack-operands")
    b.invite(*["pack-operands"] * 9)


def image(b: Builder, budget: int) -> None:
    """A few channels reduced into an image with short rows."""
    sizes = b.dice.one_of(3, 9, 17), b.dice.randint(2, 7)
    _Channels(
        b, b.style.dtype(), [constant(each, b.style.index_type) for each in sizes], [], b.dice.randint(1, 3)
    ).fill()
    b.insist(b.dice.one_of("fold-reductions", "merge-axes"))
    b.invite(*["fold-reductions", "merge-axes", "tile-transposes", "join-split-loops"] * 3)


def columns(b: Builder, budget: int) -> None:
    """Rows that each take the same costly value for a column, unless that lies in what they write."""
    rows, dtype = b.dice.one_of(0, 7, 8, 8, 8, 9), b.style.index_type
    _Columns(b, b.style.dtype(), [b.extent(rows, dtype), constant(b.dice.one_of(4, 5, 6), dtype)], []).fill()
    b.insist("tabulate-rows")
    b.invite(*["tabulate-rows"] * 6)


def product(b: Builder, rows: int, columns: int, steps: int) -> None:
    extents = [constant(each, b.style.index_type) for each in (rows, columns)]
    _Stage(b, b.style.dtype(), extents, [], steps).build(None)


def _storage(b: Builder, dtype: DType) -> Storage:
    return widest(dtype, Grade.ROUGH if dtype.is_float and b.dice.chance(0.3) else Grade.NUMBER)


class _Stage:
    """One nest that writes each element of one buffer."""

    def __init__(self, b: Builder, dtype: DType, extents: list[Term], earlier: list[Array], steps: int = 0) -> None:
        """With `steps`, it is a matrix product."""
        self.b, self.dice, self.signature, self.dtype = b, b.dice, b.entry, dtype
        self.extents, self.earlier, self.is_product = extents, earlier, steps > 0
        self.reduced = [constant(steps, b.style.index_type)] if steps else self._reduced_extents()
        self.twin: Array | None = None
        """The output's memory, under its own name or another, if the stage reads other elements than it writes."""
        self.margin = 0

    def _reduced_extents(self) -> list[Term]:
        dice, dtype = self.dice, self.b.style.index_type
        extents: list[Term] = []
        for _ in range(dice.weighted({0: 2 + 3 * bool(self.earlier), 1: 3, 2: 0.7})):
            room = _MAX_POINTS // math.prod(each.high + 1 for each in (*self.extents, *extents))
            extents.append(self.b.extent(min(dice.one_of(0, 1, 2, 3, 3, 4, 4, 5, 8, 30, 30), max(room, 1)), dtype))
        return extents

    def build(self, temporary: Array | None) -> None:
        b, dice = self.b, self.dice
        output = temporary or self._parameter()
        init = dice.weighted({"inside": 5, "ahead": 2, "none": 2 * (temporary is None)}) if self.reduced else "none"
        if self.is_product and init == "inside" and dice.chance(0.7):
            init = "ahead"
        if temporary and not all(each.low for each in self.reduced):
            init = "ahead"  # an empty reduction never runs its init
        if init == "ahead":
            start = self._start()
            buffers.for_each(b, output.dims, lambda inner, indices: places.store(inner, Place(output, indices), start))
        nest = tiling.nest_over(b, [*self.extents, *self.reduced], in_order=self.is_product)
        inner = tiling.inside(b, nest.loops)
        inner.is_dead |= not all(each.low for each in (*self.extents, *self.reduced))
        inner.is_exact, inner.is_plain = output.storage.grade is not Grade.ROUGH, True
        guard = build.all_of(nest.guards) if nest.guards else None
        if dice.chance(0.15 if self.is_product else 0.45):
            body = self._as_block(inner, output, nest.points, guard, init == "inside")
            b.notes.producers.append(Producer(body.name, output, temporary is not None))
            b.emit(tiling.wrapped(b, nest.loops, body))
        else:
            self._as_statements(inner, output, nest.points, init == "inside", may_vary=temporary is None)
            b.emit(tiling.wrapped(b, nest.loops, ir.If(guard, inner.body) if guard else inner.body))
        b.invite(*_REDUCTION_PASSES * 2 * bool(self.reduced), *["interchange"] * 3 * (len(nest.loops) > 1))

    def _parameter(self) -> Array:
        b, dice, dtype = self.b, self.dice, self.dtype
        storage = _storage(b, dtype)
        has_twin = dice.chance(0.35 if self.is_product else 0.2 if self.reduced else 0.55)
        if not (has_twin and all(each.low for each in self.extents)):
            return self.signature.buffer(dtype, tuple(self.extents), storage, tame=True)
        self.margin = dice.one_of(0, 2, 2)
        dims = tuple(_longer(each, self.margin) for each in self.extents)
        if dice.chance(0.6):
            self.twin = self.signature.buffer(dtype, dims, storage, tame=True)
            return self.twin
        owner = self.signature.buffer(dtype, (_longer(dims[0], 1), *dims[1:]), storage, plain=True, tame=True)
        offset = dice.one_of(0, 1, 1, math.prod(owner.extents[1:]))
        if self.signature.can_overlap(owner):
            other = self.signature.overlapping(owner, dtype, dims, offset * dtype.size)
        else:
            other = buffers.declared(b, owner, dtype, dims, constant(offset))
        self.twin, output = dice.shuffled((owner, other))
        return output

    def _as_block(
        self, inner: Builder, output: Array, points: list[Term], guard: ir.Expr | None, has_init: bool
    ) -> ir.Block:
        axes, bound = [], []
        for number, (point, extent) in enumerate(zip(points, (*self.extents, *self.reduced), strict=True)):
            reduces = number >= len(self.extents)
            first = self.dice.one_of(0, 0, 0, 0, 2) if reduces else 0
            var, term = inner.variable("v", plus(point, first))
            domain = ir.Range(constant(first, point.dtype).expr, _longer(extent, first).expr)
            axes.append(ir.Axis(var, AxisKind.REDUCE if reduces else AxisKind.SPATIAL, domain, plus(point, first).expr))
            bound.append(plus(term, -first))
        place = self._place(output, bound)
        init = inner.inner()
        if has_init:
            places.store(init, place, self._start())
        self._update(inner, place, bound)
        self.b.invite("lower-blocks", *["lower-init"] * has_init)
        return ir.Block(inner.style.name("b"), inner.body, tuple(axes), guard, init=init.body)

    def _as_statements(self, inner: Builder, output: Array, points: list[Term], has_init: bool, may_vary: bool) -> None:
        if self.dice.chance(0.15):
            points = [inner.let(point) for point in points]
        place = self._place(output, points)
        if has_init:
            # Where the output starts out initialised, this can be the wrong iteration, or more than one.
            is_astray = may_vary and self.dice.chance(0.25)
            steps = points[len(self.extents) :]
            tested = self.dice.sample(points, 1) if is_astray else steps
            first = [apply(ir.EQ, each, self.dice.randint(0, 1) if is_astray else 0).expr for each in tested]
            places.store(init := inner.inner(), place, self._start())
            inner.emit(ir.If(build.all_of(first), init.body))
        if may_vary and self.dice.chance(0.12):
            condition, then, _ = conditions.fork(inner)
            self._update(then, place, points)
            inner.emit(ir.If(condition, then.body))
        else:
            self._update(inner, place, points)
        if may_vary and self.dice.chance(0.06):
            self._ballast(inner, place)

    def _ballast(self, inner: Builder, place: Place) -> None:
        """Work that never runs, but makes the nest look heavy enough for threads."""
        loop = tiling.counting(inner, constant(1 << 18, inner.style.index_type))
        work = ENCODING.store(place.array.buffer, place.indices, build.const(1, self.dtype))
        inner.emit(ir.If(conditions.never(inner), ir.as_seq(tiling.wrapped(inner, [loop], work))))

    def _place(self, output: Array, points: list[Term]) -> Place:
        shifted = [plus(each, self.margin // 2) for each in points[: len(self.extents)]]
        return Place(output, tuple(each.expr for each in shifted))

    def _start(self) -> Term:
        if self.dtype.is_float:
            return Term(build.const(self.dice.one_of(0.0, 0.0, -0.0, 1.0, 0.3), self.dtype))
        return constant(self.dice.one_of(0, 0, 1), self.dtype)

    def _update(self, b: Builder, place: Place, points: list[Term]) -> None:
        dice, dtype = self.dice, self.dtype
        operands = self._operands(b, points)
        value = operands[0]
        for operand in operands[1:]:
            is_product = not dtype.is_bool and self.reduced and dice.chance(0.7)
            kind = ir.Mul if is_product else expressions.operator_for(b, dtype)
            value = combine(dice, kind, value, operand)
        if dice.chance(0.25):
            b.terms += operands
            value = combine(dice, expressions.operator_for(b, dtype), value, expressions.value(b, dtype, 1))
        place.array.storage.grade = max(place.array.storage.grade, value.grade)
        places.store(b, place, self._accumulated(place, value) if self.reduced else value)

    def _accumulated(self, place: Place, value: Term) -> Term:
        dice, dtype, total = self.dice, self.dtype, places.load(place)
        if dtype.is_bool:
            return apply(dice.one_of(ir.BitXor, ir.Or), total, value)
        kind = dice.weighted({ir.Add: 10, ir.Max: 1, ir.Min: 1, ir.Sub: 1})
        if dtype.is_float or dtype.wraps:
            # Scaling the total makes the order of the steps matter.
            return apply(kind, apply(ir.Mul, total, 3) if dice.chance(0.15) else total, value)
        value = fit(dice, value, -_MAX_ADDEND, _MAX_ADDEND)
        return total._replace(expr=kind(total.expr, value.expr))

    def _operands(self, b: Builder, points: list[Term]) -> list[Term]:
        spatial, steps = points[: len(self.extents)], points[len(self.extents) :]
        axes = list(zip(points, (*self.extents, *self.reduced), strict=True))
        operands = [self._near(b, each, spatial) for each in self.earlier]
        if self.twin and self.margin:
            indices = tuple(plus(each, self.dice.randint(0, self.margin)).expr for each in spatial)
            operands.append(places.load(Place(self.twin, indices)))
        elif self.twin:
            operands.append(self._near(b, self.twin, spatial))
        fits = self.twin and all(each.high < most for each, most in zip(points[1:], self.twin.extents, strict=False))
        if self.is_product and self.twin and fits and self.dice.chance(0.7):
            # A product in place.
            return [self._input([axes[0], axes[2]]), places.load(Place(self.twin, (points[1].expr, points[2].expr)))]
        if self.is_product:
            return [self._input([axes[0], axes[2]]), self._input([axes[1], axes[2]]), *operands]
        for _ in range(self.dice.randint(0 if operands and not steps else 1, 2 - bool(operands))):
            chosen = [each for each in axes if self.dice.chance(0.75)]
            if steps and len(chosen) > 1 and self.dice.chance(0.25):  # a sliding window
                (first, _), (last, _) = chosen[0], chosen.pop()
                chosen[0] = apply(ir.Add, first, last), constant(first.high + last.high + 1)
            operands.append(self._input(self.dice.shuffled(chosen) if self.dice.chance(0.4) else chosen))
        return operands

    def _input(self, axes: list[tuple[Term, Term]]) -> Term:
        storage = _storage(self.b, self.dtype)
        storage.grade = min(storage.grade, Grade.NUMBER)
        if self.dtype.is_integer and not self.dtype.wraps:
            storage = replace(storage, low=-99, high=99)
        array = self.signature.buffer(self.dtype, tuple(extent for _, extent in axes), storage)
        return places.load(Place(array, tuple(point.expr for point, _ in axes)))

    def _near(self, b: Builder, array: Array, points: list[Term]) -> Term:
        """The element of `array` at `points`, or one that another iteration is in charge of."""
        dice, indices = self.dice, [*points]
        if dice.chance(0.55):
            return places.load(Place(array, tuple(each.expr for each in indices)))
        axis = dice.randrange(len(points))
        point, last = points[axis], max(self.extents[axis].low - 1, 0)
        moved = plus(point, dice.one_of(-1, 1))
        is_padded = dice.chance(0.3)
        variants = [clamp(moved, 0, last), apply(ir.FloorMod, moved, last + 1), constant(dice.one_of(0, last))]
        variants.append(apply(ir.Sub, constant(last, point.dtype), point))
        indices[axis] = moved if is_padded else dice.choice(variants)
        if len(points) == 2 and array.extents[0] == array.extents[1] and not is_padded and dice.chance(0.5):
            indices.reverse()
        load = places.load(Place(array, tuple(each.expr for each in indices)))
        if not is_padded:
            return load
        b.invite("partition-loops", "partition-loops")
        inside = apply(ir.GE, moved, 0) if moved.low < 0 else apply(ir.LT, moved, self.extents[axis])
        return load._replace(expr=ir.IfThenElse(inside.expr, load.expr, build.const(0, self.dtype)))


class _Channels(_Stage):
    """Each row is set, and then reduced."""

    def fill(self) -> None:
        b, output = self.b, self._parameter()
        with tiling.repeated(b, self.extents[0]) as (row, y):
            with tiling.repeated(row, self.extents[1]) as (pixel, x):
                places.store(pixel, self._place(output, [y, x]), self._start())
            with (
                tiling.repeated(row, self.extents[1]) as (pixel, x),
                tiling.repeated(pixel, *self.reduced) as (step, k),
            ):
                step.is_exact, step.is_plain = output.storage.grade is not Grade.ROUGH, True
                self._update(step, self._place(output, [y, x]), [y, x, k])

    def _operands(self, b: Builder, points: list[Term]) -> list[Term]:
        row, column, channel = zip(points, (*self.extents, *self.reduced), strict=True)
        weight = self._input(self.dice.one_of([channel], [channel], [channel, column], [row]))
        reads_itself = self.twin and not self.margin and self.dice.chance(0.5)
        others = [self._near(b, self.twin, points[:2])] if self.twin and reads_itself else []
        return [self._input([channel, row, column]), weight, *others]


class _Columns(_Stage):
    """One operand goes down a column of a matrix as the stage goes along a row."""

    def _reduced_extents(self) -> list[Term]:
        return []

    def fill(self) -> None:
        output = self._parameter()
        with tiling.repeated(self.b, self.extents[0]) as (row, y), tiling.repeated(row, self.extents[1]) as (step, x):
            step.is_dead |= not self.extents[0].low
            step.is_exact, step.is_plain = output.storage.grade is not Grade.ROUGH, True
            self._update(step, self._place(output, [y, x]), [y, x])

    def _operands(self, b: Builder, points: list[Term]) -> list[Term]:
        row, column = zip(points, self.extents, strict=True)
        fixed = constant(self.dice.randint(0, 2), points[1].dtype)
        if self.twin and self.dice.chance(0.5):
            shared = places.load(Place(self.twin, (points[1].expr, fixed.expr)))
        else:
            shared = self._input([column, (fixed, constant(3, fixed.dtype))])
        return self.dice.shuffled([self._input([row, column]), shared])


def _longer(extent: Term, amount: int) -> Term:
    return Term(build.add(extent.expr, build.const(amount, extent.dtype)), extent.low + amount, extent.high + amount)
