"""Sections of statements of any kind, in a setting that suits some passes."""

from bufir import ir
from bufir.ir import BOOL, LoopKind
from irtrial.fuzz.generator.constructs import blocks, buffers, calls, conditions, expressions, identities
from irtrial.fuzz.generator.constructs.results import closed, observe
from irtrial.fuzz.generator.constructs.statements import branch, let, loop, overwrite, reload, result, scope, store
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.known_buffers import Array
from irtrial.fuzz.generator.state.terms import Term, apply, cast, constant


def lanes_loop(b: Builder, budget: int) -> None:
    """A loop that asks to be vectorized, over rows that its statements share."""
    dice, dtype = b.dice, b.style.index_type
    count, first = dice.one_of(2, 3, 4, 4, 5, 8, 17), dice.one_of(0, 0, 0, 1)
    element = b.style.dtype()
    for _ in range(dice.randint(1, 3)):
        b.arrays.append(b.entry.buffer(element, (constant(count + 4),), b.style.storage(element, punned=0.1)))
    if dice.chance(0.3):
        buffers.alias(b)
    var, term = b.variable("i", Term(constant(0, dtype).expr, first, first + count - 1))
    inner = b.looping(term)
    inner.is_plain = True
    kind = LoopKind.VECTORIZED if dice.chance(0.85) else LoopKind.PARALLEL
    body = _decisions(inner, 2) if dice.chance(0.25) else scope(inner, min(budget, 4))
    b.emit(ir.For(var, constant(first, dtype).expr, constant(first + count, dtype).expr, body, kind))
    if count <= 4:
        b.emit(_guarded_condition(count))
    b.invite(*["vectorize"] * 12)


def _guarded_condition(count: int) -> ir.For:
    """A vectorized loop whose inner condition is undefined in the lane that the outer one keeps out."""
    lane, zero = ir.Var("lane", dtype=ir.INT32), ir.IntImm(0)
    inner = ir.If(ir.GT(ir.FloorDiv(ir.IntImm(2), lane), ir.IntImm(1)), ir.EMPTY)
    body = ir.Seq((ir.If(ir.NE(lane, zero), ir.Seq((inner,))),))
    return ir.For(lane, zero, ir.IntImm(count), body, LoopKind.VECTORIZED)


def memory_traffic(b: Builder, budget: int) -> None:
    """Stores and loads that keep coming back to a few places, under several names."""
    dice, dtype = b.dice, b.style.dtype()
    storage, dims = b.style.storage(dtype, punned=0.4), (constant(dice.randint(2, 6)),)
    array: Array = b.entry.buffer(dtype, dims, storage, plain=True)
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


def _decisions(b: Builder, depth: int) -> ir.Seq:
    """Branches within branches."""
    if depth and b.dice.chance(0.4 + 0.3 * depth):
        condition, then, otherwise = conditions.fork(b)
        b.emit(ir.If(condition, _decisions(then, depth - 1), _decisions(otherwise, depth - 1)))
    else:
        observe(b, expressions.value(b, b.style.dtype(), 0))
    return b.body
