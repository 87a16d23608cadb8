"""Statements of every kind, in any nesting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from bufir import ir
from bufir.extension import on_change
from bufir.ir import BOOL, LoopKind
from irtrial.fuzz.generator.constructs import blocks, buffers, calls, conditions, draft, expressions, places
from irtrial.fuzz.generator.constructs.results import closed, observe
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.known_buffers import Place, Storage
from irtrial.fuzz.generator.state.terms import Term, apply, combine, constant, fit, plus
from irtrial.seams import FUZZ_STATEMENTS

_MAX_REPEATS = 24
"""A scope that runs more often gets no loop."""
_KINDS = {LoopKind.SERIAL: 6, LoopKind.UNROLLED: 3, LoopKind.PARALLEL: 1, LoopKind.VECTORIZED: 1}
_ANNOTATIONS: tuple[ir.Annotations, ...] = ((("hint", 3),), (("note", 'a "*/" \\ text'), ("sizes", (1, 2))))


@dataclass(frozen=True)
class Rule:
    """How a built-in statement is made, and where it may stand."""

    emit: Callable[..., None]
    weight: float
    nests: bool = False
    """Whether it has a body, for which `emit` takes a budget."""
    repeats: bool = False
    is_plain: bool = True
    """Whether it leaves a loop fit to be vectorized."""

    def __call__(self, g: "draft.Draft") -> ir.Stmt:
        self.emit(g.builder, *[g.budget] * self.nests)
        return ir.EMPTY


@cache
def _choices(*, nests: bool, can_repeat: bool, is_plain: bool) -> dict[Callable[..., ir.Stmt | None], float]:
    weights = {}
    for make in draft.makers(FUZZ_STATEMENTS):
        # An extension's statement is taken for the most that it could be.
        rule = make if isinstance(make, Rule) else Rule(make, 1.5, nests=True, repeats=True, is_plain=False)
        if rule.nests == nests and (can_repeat or not rule.repeats) and (rule.is_plain or not is_plain):
            weights[make] = rule.weight
    return weights


on_change(_choices.cache_clear)


def several(b: Builder, budget: int) -> None:
    """About `budget` statements, counting those nested."""
    while budget > 0:
        share = b.dice.randint(1, budget - 1) if budget > 1 and b.dice.chance(0.4) else 0
        is_plain = b.is_plain and b.dice.chance(0.95)
        choices = _choices(nests=share > 0, can_repeat=b.repeats <= _MAX_REPEATS, is_plain=is_plain)
        if draft.add_statement(b, b.style.pick(choices), share):
            budget -= share + 1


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


def _remasked(b: Builder, place: Place) -> Place:
    """The same place, or some of its lanes."""
    if b.dice.chance(0.5):
        return place
    mask = expressions.value(b, BOOL.with_lanes(place.dtype.lanes), 1).expr
    return place._replace(predicate=ir.And(place.predicate, mask) if place.predicate else mask)


def store(b: Builder) -> None:
    arrays = [each for each in b.usable() if each.storage.is_writable and (each.dtype.lanes == 1 or not b.is_plain)]
    if not arrays:
        result(b)
        return
    place = places.place_in(b, b.dice.recent(arrays))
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
    if not (b.can_break or b.can_return):
        store(b)
        return
    condition, then, otherwise = conditions.fork(b)
    if b.dice.chance(0.4):
        store(then)
    if b.can_break and (not b.can_return or b.dice.chance(0.85)):
        then.emit(b.dice.one_of(ir.Break, ir.Continue)())
    else:
        then.emit(ir.Return(expressions.exact(then, b.returns, 1).expr if b.returns else None))
        b.notes.returns_early = True
    b.emit(ir.If(condition, then.body))
    b.terms, b.is_dead = otherwise.terms, otherwise.is_dead


def _inert(b: Builder) -> None:
    b.emit(ir.Barrier("shared") if b.dice.chance(0.4) else ir.Evaluate(_any_value(b).expr))
    b.invite("remove-no-op")


# Statements with a body


def branch(b: Builder, budget: int) -> None:
    condition, then, otherwise = conditions.fork(b)
    rest = b.dice.randint(1, budget) if b.dice.chance(0.45) else 0
    b.emit(ir.If(condition, scope(then, max(budget - rest, 1)), scope(otherwise, rest)))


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


def _call(b: Builder, budget: int) -> None:
    if b.signature or b.dice.chance(0.3):
        calls.call(b, budget)
    else:
        branch(b, budget)


# Modules of this folder import each other, so their functions are looked up late.
for _node, _rule in (
    (ir.Store, Rule(store, 8)),
    (ir.Store, Rule(result, 4)),
    (ir.Store, Rule(reload, 2)),
    (ir.Store, Rule(overwrite, 0.7, is_plain=False)),
    (ir.Bind, Rule(let, 3)),
    (ir.AllocBuffer, Rule(lambda b: buffers.allocation(b), 1.5)),
    (ir.DeclBuffer, Rule(lambda b: buffers.alias(b), 2.5, is_plain=False)),
    (ir.Break, Rule(jump, 1.2, is_plain=False)),
    (ir.Assert, Rule(_assertion, 0.4, is_plain=False)),
    (ir.Evaluate, Rule(_inert, 0.4, is_plain=False)),
    (ir.If, Rule(branch, 4, nests=True)),
    (ir.Block, Rule(lambda b, budget: blocks.block(b, budget), 1.5, nests=True)),
    (ir.Attr, Rule(_attribute, 0.2, nests=True)),
    (ir.For, Rule(loop, 5, nests=True, repeats=True)),
    (ir.While, Rule(_while, 1, nests=True, repeats=True, is_plain=False)),
    (ir.Invoke, Rule(_call, 1, nests=True, repeats=True, is_plain=False)),
):
    FUZZ_STATEMENTS.define(_node, _rule)
