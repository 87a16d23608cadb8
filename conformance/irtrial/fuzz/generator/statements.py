"""Statements of every kind, in any nesting."""

from collections.abc import Callable

from bufir import ir
from bufir.ir import BOOL, LoopKind
from irtrial.fuzz.generator import blocks, buffers, calls, conditions, expressions, identities, places
from irtrial.fuzz.generator.builder import ENCODING, Builder
from irtrial.fuzz.generator.known_buffers import Array, Place, Storage
from irtrial.fuzz.generator.results import closed, observe
from irtrial.fuzz.generator.terms import Term, apply, cast, combine, constant, fit, plus

_MAX_REPEATS = 24
"""A scope that runs more often gets no loop."""
_KINDS = {LoopKind.SERIAL: 6, LoopKind.UNROLLED: 3, LoopKind.PARALLEL: 1, LoopKind.VECTORIZED: 1}
_ANNOTATIONS: tuple[ir.Annotations, ...] = ((("hint", 3),), (("note", 'a "*/" \\ text'), ("sizes", (1, 2))))


def several(b: Builder, budget: int) -> None:
    """About `budget` statements, counting those nested."""
    while budget > 0:
        if budget > 1 and b.dice.chance(0.4):
            share = b.dice.randint(1, budget - 1)
            weights = {branch: 4, blocks.block: 1.5, _attribute: 0.2}
            if b.repeats <= _MAX_REPEATS:
                weights[loop] = 5
            if b.repeats <= _MAX_REPEATS and not b.is_plain:
                weights |= {_while: 1, calls.call: 1 if b.signature else 0.3}
            b.style.pick(weights)(b, share)
            budget -= share
        else:
            b.style.pick(_PLAIN if b.is_plain and b.dice.chance(0.95) else _SIMPLE)(b)
        budget -= 1


def scope(b: Builder, budget: int) -> ir.Seq:
    several(b, budget)
    return closed(b)


def _depth(b: Builder) -> int:
    return b.dice.one_of(0, 1, 1, 2, 2, 3)


def _any_value(b: Builder) -> Term:
    dtype = b.style.dtype() if b.dice.chance(0.8) else b.dice.one_of(BOOL, b.style.index_type)
    return expressions.value(b, dtype.with_lanes(b.lanes()), _depth(b))


# Statements without a body


def result(b: Builder) -> None:
    observe(b, _any_value(b))


def _written_place(b: Builder) -> Place | None:
    arrays = [each for each in b.usable() if each.storage.is_writable and (each.dtype.lanes == 1 or not b.is_plain)]
    if not arrays:
        return None
    array = b.dice.recent(arrays)
    return places.place_in(b, array, array.dtype.lanes * (b.lanes() if array.dims and array.dtype.lanes < 4 else 1))


def _remasked(b: Builder, place: Place) -> Place:
    """The same place, or some of its lanes."""
    if b.dice.chance(0.5):
        return place
    mask = expressions.value(b, BOOL.with_lanes(place.dtype.lanes), 1).expr
    return place._replace(predicate=ir.And(place.predicate, mask) if place.predicate else mask)


def store(b: Builder) -> None:
    place = _written_place(b)
    if place is None:
        result(b)
        return
    roll = b.dice.random()
    if roll < (0.05 if place.predicate is None else 0.15):
        value = places.load(_remasked(b, places.again(place)))
        b.insist("remove-no-op")
    else:
        value = places.value_for(b, place.array, place.dtype, _depth(b))
    if roll > (0.4 if b.loops else 0.7):
        value = combine(b.dice, expressions.operator_for(b, place.dtype), places.load(places.again(place)), value)
    if place.predicate is not None and place.dtype is place.array.dtype.scalar and b.dice.chance(0.5):
        places.store(inner := b.inner(), place._replace(predicate=None), value)
        b.emit(ir.If(place.predicate, inner.body))
    else:
        places.store(b, place, value)
    b.invite("forward-stores", "remove-dead-stores")


def reload(b: Builder) -> None:
    """Show what is now in a place that was touched before."""
    if b.places:
        observe(b, places.load(places.again(b.dice.recent(b.places))))
    else:
        store(b)


def overwrite(b: Builder) -> None:
    """Loops that write all of a buffer, or all but a little."""
    arrays = [each for each in b.usable() if each.storage.is_writable and each.dims]
    if not arrays or b.repeats > _MAX_REPEATS:
        store(b)
        return
    array = b.dice.recent(arrays)
    if b.dice.chance(0.4):
        array = array._replace(dims=(*array.dims[:-1], constant(array.extents[-1] - 1)))
    buffers.fill(b, array)
    b.invite("remove-dead-stores")


def let(b: Builder) -> None:
    term = b.let(_any_value(b))
    if b.dice.chance(0.7):
        b.unobserved.append(term)
    b.invite("inline-lets", "hoist-invariants")


def _assertion(b: Builder) -> None:
    message = b.dice.one_of("holds", 'a "quoted" %s \\n', "naïve ??/")
    b.emit(ir.Assert(ir.Not(conditions.never(b)), message))
    b.invite("remove-no-op")


def jump(b: Builder) -> None:
    condition, then, otherwise = conditions.fork(b)
    if b.dice.chance(0.4):
        store(then)
    if b.loops and b.dice.chance(0.85):
        then.emit(b.dice.one_of(ir.Break, ir.Continue)())
    else:
        then.emit(ir.Return(expressions.exact(then, b.returns, 1).expr if b.returns else None))
        b.notes.returns_early = True
    b.emit(ir.If(condition, then.body))
    b.terms, b.is_dead = otherwise.terms, otherwise.is_dead


def _inert(b: Builder) -> None:
    b.emit(ir.Barrier("shared") if b.dice.chance(0.4) else ir.Evaluate(_any_value(b).expr))
    b.invite("remove-no-op")


_PLAIN: dict[Callable[[Builder], None], float] = {store: 8, result: 4, reload: 2, let: 3, buffers.allocation: 1.5}
_SIMPLE = _PLAIN | {buffers.alias: 2.5, overwrite: 0.7, jump: 1.2, _assertion: 0.4, _inert: 0.4}


# Statements with a body


def branch(b: Builder, budget: int) -> None:
    condition, then, otherwise = conditions.fork(b)
    rest = b.dice.randint(1, budget) if b.dice.chance(0.45) else 0
    b.emit(ir.If(condition, scope(then, max(budget - rest, 1)), scope(otherwise, rest)))


def _decisions(b: Builder, depth: int) -> ir.Seq:
    """Branches within branches."""
    if depth and b.dice.chance(0.4 + 0.3 * depth):
        condition, then, otherwise = conditions.fork(b)
        b.emit(ir.If(condition, _decisions(then, depth - 1), _decisions(otherwise, depth - 1)))
    else:
        observe(b, expressions.value(b, b.style.dtype(), 0))
    return b.body


def _attribute(b: Builder, budget: int) -> None:
    b.emit(ir.Attr(b.dice.choice(_ANNOTATIONS), scope(b.inner(), budget)))


def _bounds(b: Builder) -> tuple[Term, Term]:
    dice, dtype = b.dice, b.style.integer_type()
    count = dice.weighted({0: 1.2, 1: 1, 2: 2, 3: 3, 4: 3, 5: 2, 8: 1 * (b.repeats < 5)})
    match dice.weighted({"zero": 12, "offset": 3, "edge": 0.7, "sliding": 1.5, "triangle": 1.5, "loaded": 1}):
        case "offset":
            first = dice.randint(max(-5, dtype.min_int), 5)
            last = max(first + (count or -2), dtype.min_int)
            return (b.hidden if dice.chance(0.2) else constant)(first, dtype), constant(last, dtype)
        case "edge":
            first = dice.one_of(dtype.min_int, dtype.max_int - count)
            return constant(first, dtype), constant(first + count, dtype)
        case "sliding":
            start = fit(dice, places.affine(b, dtype), 0, 4)
            return start, plus(start, min(count, 4))
        case "triangle":
            pair = constant(dice.one_of(0, 0, 4), dtype), fit(dice, places.affine(b, dtype), 0, 5)
            return (pair[1], pair[0]) if pair[0].low else pair
        case "loaded":
            return constant(0, dtype), fit(dice, expressions.value(b, dtype, 0), 0, 5)
    return constant(0, dtype), b.extent(count, dtype) if count else b.hidden(0, dtype)


def loop(b: Builder, budget: int) -> None:
    start, stop = _bounds(b)
    var, term = b.variable("i", start._replace(high=max(stop.high - 1, start.low)))
    kind = b.style.pick(_KINDS)
    inner = b.looping(term, dead=stop.high <= start.low)
    annotations = b.dice.choice(_ANNOTATIONS) if b.dice.chance(0.03) else ()
    b.emit(ir.For(var, start.expr, stop.expr, scope(inner, budget), kind, annotations))
    b.invite("hoist-invariants", *["unroll"] * 3 * (kind is LoopKind.UNROLLED))


def _while(b: Builder, budget: int) -> None:
    """It counts its iterations first, so that a `continue` cannot keep it from ending."""
    count, dtype = b.dice.randint(0, 5), b.style.integer_type()
    counter = buffers.temporary(b, dtype, (), Storage(0, count, is_writable=False))
    now = places.load(Place(counter, ()))
    b.emit(ir.AllocBuffer(counter.buffer))
    b.emit(ENCODING.store(counter.buffer, (), constant(0, dtype).expr))
    b.arrays.append(counter)
    condition = apply(ir.LT, now, b.extent(count, dtype))
    if b.dice.chance(0.3):
        condition = apply(ir.And, condition, expressions.value(b.inner(), BOOL, 1))
    var, term = b.variable("w", now._replace(high=max(count - 1, 0)))
    inner = b.looping(term, dead=count == 0)
    inner.emit(ir.Bind(var, now.expr))
    inner.emit(ENCODING.store(counter.buffer, (), plus(term, 1).expr))
    b.emit(ir.While(condition.expr, scope(inner, budget)))
    b.invite("hoist-invariants")


# Whole sections of an entry


def lanes_loop(b: Builder, budget: int) -> None:
    """A loop that asks to be vectorized, over rows that its statements share."""
    assert b.signature is not None
    dice, dtype = b.dice, b.style.index_type
    count, first = dice.one_of(2, 3, 4, 4, 5, 8, 17), dice.one_of(0, 0, 0, 1)
    element = b.style.dtype()
    for _ in range(dice.randint(1, 3)):
        b.arrays.append(b.signature.buffer(element, (constant(count + 4),), b.style.storage(element, punned=0.1)))
    if dice.chance(0.3):
        buffers.alias(b)
    var, term = b.variable("i", Term(constant(0, dtype).expr, first, first + count - 1))
    inner = b.looping(term)
    inner.is_plain = True
    kind = LoopKind.VECTORIZED if dice.chance(0.85) else LoopKind.PARALLEL
    body = _decisions(inner, 2) if dice.chance(0.25) else scope(inner, min(budget, 4))
    b.emit(ir.For(var, constant(first, dtype).expr, constant(first + count, dtype).expr, body, kind))
    b.invite(*["vectorize"] * 12)


def memory_traffic(b: Builder, budget: int) -> None:
    """Stores and loads that keep coming back to a few places, under several names."""
    assert b.signature is not None
    dice, dtype = b.dice, b.style.dtype()
    storage, dims = b.style.storage(dtype, punned=0.4), (constant(dice.randint(2, 6)),)
    array: Array = b.signature.buffer(dtype, dims, storage, plain=True)
    if dice.chance(0.4):
        buffers.allocation(b)
    else:
        b.arrays.append(array)
    for _ in range(dice.one_of(0, 1, 1, 2)):
        buffers.alias(b)
    for _ in range(budget):
        if dice.chance(0.2):
            dice.one_of(branch, branch, loop, loop, calls.call, blocks.block)(b, dice.randint(1, 2))
        else:
            dice.weighted({store: 6, reload: 4, let: 1.5, overwrite: 0.7})(b)
    b.invite("cse", "inline-lets")


def arithmetic(b: Builder, budget: int) -> None:
    """Formulas, on the variables of a small nest."""
    if len(b.loops) == 2 or (b.loops and b.dice.chance(0.5)):
        for _ in range(min(budget, 3)):
            dtype = b.style.dtype() if b.dice.chance(0.6) else b.dice.one_of(BOOL, *[b.style.index_type] * 3)
            produce = identities.tempting if not dtype.is_bool and b.dice.chance(0.35) else expressions.value
            observe(b, produce(b, dtype.with_lanes(b.lanes()), b.dice.randint(1, 3)))
        b.invite("simplify", "simplify", "simplify")
        return
    dtype = b.style.index_type
    first, count = b.dice.one_of(0, 0, 0, 1, -3), b.dice.one_of(2, 3, 4, 4, 5, 8, 9)
    var, term = b.variable("i", Term(constant(0, dtype).expr, first, first + count - 1))
    arithmetic(inner := b.looping(term), budget)
    b.emit(ir.For(var, constant(first, dtype).expr, constant(first + count, dtype).expr, inner.body))
    if b.dice.chance(0.4):  # the formulas divide the variable by numbers that need not divide its extent
        b.insist("split-fused-loops")


def failing_assertion(b: Builder) -> None:
    """The end of a run. Nothing that follows the assertion may be moved ahead of it."""
    dtype = b.style.index_type
    var, term = b.variable("i", Term(constant(0, dtype).expr, 0, 2))
    inner = b.looping(term)
    is_late = b.dice.chance(0.5)
    holds = apply(ir.LT, cast(term, dtype), 2).expr if is_late else conditions.never(inner)
    inner.emit(ir.Assert(holds, "fails"))
    inner.is_dead = not is_late
    for _ in range(b.dice.randint(0, 2)):
        b.dice.one_of(result, store, let)(inner)  # no jump, which could leave before the assertion fails
    b.emit(ir.For(var, constant(0, dtype).expr, constant(3, dtype).expr, closed(inner)))
    b.notes.fails = True
    b.invite("remove-no-op", "simplify")
