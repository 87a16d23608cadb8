"""Loop nests over a set of axes, as a scheduler leaves them: split, fused, reordered and marked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bufir import ir
from bufir.ir import LoopKind, build
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.terms import Term, apply, constant, plus

_OUTER = {LoopKind.SERIAL: 12, LoopKind.PARALLEL: 2, LoopKind.UNROLLED: 1}
_INNER = {LoopKind.SERIAL: 6, LoopKind.VECTORIZED: 2, LoopKind.UNROLLED: 1}


class Loop(NamedTuple):
    var: ir.Var
    term: Term
    stop: Term


class Nest(NamedTuple):
    loops: list[Loop]
    points: list[Term]
    """For each axis, from 0 to below its extent wherever the guards hold."""
    guards: list[ir.Expr]


def counting(b: Builder, stop: Term) -> Loop:
    return Loop(*b.variable("i", stop._replace(low=0, high=max(stop.high - 1, 0))), stop)


def nest_over(b: Builder, extents: list[Term], *, in_order: bool) -> Nest:
    """If `in_order`, the loops keep the order of the axes, and are seldom split or fused."""
    dice, nest = b.dice, Nest([], [], [])
    pending = [*extents]
    while pending:
        extent = pending.pop(0)
        how = b.style.pick({"plain": 10, "split": 2, "fused": 1.5 * bool(pending and pending[0].low and extent.low)})
        how = "plain" if in_order and dice.chance(0.8) else how
        if how == "fused":
            width = pending.pop(0)
            nest.loops.append(fused := counting(b, _product(extent, width)))
            nest.points.extend([apply(ir.FloorDiv, fused.term, width), apply(ir.FloorMod, fused.term, width)])
            b.invite(*["split-fused-loops"] * 3, "simplify")
        elif how == "split":
            _split(b, extent, nest)
        else:
            nest.loops.append(counting(b, extent))
            nest.points.append(nest.loops[-1].term)
    if not in_order and dice.chance(0.5):
        dice.shuffle(nest.loops)
    return nest


def _product(a: Term, b: Term) -> Term:
    return Term(build.mul(a.expr, b.expr), a.low * b.low, a.high * b.high)


def _split(b: Builder, extent: Term, nest: Nest) -> None:
    width, is_fixed = b.dice.one_of(2, 2, 3, 4), isinstance(extent.expr, ir.IntImm)
    tiles = apply(ir.FloorDiv, plus(extent, width - 1), width)
    outer = counting(b, constant(tiles.low, extent.dtype) if is_fixed else tiles)
    inner = counting(b, constant(width, extent.dtype))
    point = apply(ir.Add, apply(ir.Mul, outer.term, width), inner.term)
    if extent.low % width or not is_fixed:
        nest.guards.append(ir.LT(point.expr, extent.expr))
        b.invite("partition-loops", "partition-loops")
    nest.loops.extend([outer, inner])
    nest.points.append(point._replace(high=max(extent.high - 1, 0)))
    b.invite(*["join-split-loops"] * 3)


def inside(b: Builder, loops: list[Loop]) -> Builder:
    inner = b.inner()
    for loop in loops:
        inner = inner.looping(loop.term, dead=not loop.stop.high)
    return inner


def wrapped(b: Builder, loops: list[Loop], body: ir.Stmt, *, any_kind: bool = False) -> ir.Stmt:
    """If `any_kind`, a marked loop is as likely as a serial one."""
    for loop in reversed(loops):
        kind = (
            b.dice.choice([*_INNER | _OUTER]) if any_kind else b.dice.weighted(_INNER if loop is loops[-1] else _OUTER)
        )
        b.invite(*{LoopKind.VECTORIZED: ["vectorize"] * 3, LoopKind.UNROLLED: ["unroll"] * 2}.get(kind, []))
        body = ir.For(loop.var, build.const(0, loop.var.dtype), loop.stop.expr, ir.as_seq(body), kind)
    return body


@contextmanager
def repeated(b: Builder, stop: Term) -> Iterator[tuple[Builder, Term]]:
    """Gives the scope and the variable of a loop from 0, and then emits it."""
    loop = counting(b, stop)
    yield (inner := inside(b, [loop])), loop.term
    b.emit(wrapped(b, [loop], inner.body))
