"""Building nests that go over a loop in groups of iterations."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import nested
from bufir.ir import Expr, For, LoopKind, Seq, Stmt, Var, instantiate
from bufir.ir.build import const, mul

VECTOR_BYTES = 32
"""Passes do not know the target. What suits AVX2 also does well with half or twice its width."""


def in_groups(loop: For, size: int, body: Callable[[Expr, int], Stmt]) -> Stmt:
    """`body` for each group of iterations of a loop from 0, given the first and their number.

    The last group may be smaller. If the extent is no constant, what is left over goes one at a time.
    """
    dtype, count = loop.var.dtype, trips(loop)
    step = const(size, dtype)
    whole = ir.FloorDiv(loop.stop, step) if count is None else const(count // size, dtype)
    group = Var(f"{loop.var.name}_tile", dtype=dtype)
    done, pieces = mul(whole, step), []
    if count is None or count >= size:
        pieces.append(nested([replace(serial(loop), var=group, stop=whole)], body(mul(group, step), size)))
    if count is None:
        pieces.append(nested([replace(serial(loop), start=done)], body(loop.var, 1)))
    elif count % size:
        # A loop, so that what the group defines stays out of the enclosing scope.
        pieces.append(nested([new_loop(group.name, 1, dtype, LoopKind.SERIAL)], body(done, count % size)))
    return Seq(tuple([instantiate(each, {}) for each in pieces]))


def fresh_nest(loops: Sequence[For], body: Stmt, values: dict[Var, Expr]) -> Stmt:
    """A nest with variables of its own. The `values` for those of `body` may be in terms of `loops`."""
    return instantiate(nested(loops, instantiate(body, values)), {})


def new_loop(name: str, count: int, dtype: ir.DType, kind: LoopKind) -> For:
    return For(Var(name, dtype=dtype), const(0, dtype), const(count, dtype), Seq(), kind)


def serial(loop: For) -> For:
    """Without a promise that may not hold in its new place."""
    return loop if loop.kind is LoopKind.UNROLLED else replace(loop, kind=LoopKind.SERIAL)
