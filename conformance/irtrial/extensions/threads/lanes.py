"""Settling for all sizes at once that a kernel drops every value which is none, as TVM's shuffle trees do.

Which lanes have a value seldom depends on more than the thread indices, so it can be worked out for one block.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from bufir import ir
from bufir.extensions.threads.nodes import WARP_SIZE, ActiveMask, ShuffleMode, WarpShuffle
from bufir.ir.walk import statements
from irtrial.extensions.threads.grid import Grid
from irtrial.extensions.threads.steps import Require
from irtrial.oracle.rewrites.uses import Name, own_names

Flags = dict[WarpShuffle, tuple[ir.Expr, ir.Var]]
"""For each shuffle, whether its value is real, and the variable that is to say so of its result."""
Known = dict[ir.Var, Any]
"""For variables and for `local` scalars, what each thread holds. A flag is true only where it is sure to be."""

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.FloorDiv: operator.floordiv,
    ir.FloorMod: operator.mod,
    ir.BitAnd: operator.and_,
    ir.And: operator.and_,
    ir.Or: operator.or_,
    **{kind: getattr(operator, kind.__name__.lower()) for kind in (ir.EQ, ir.NE, ir.LT, ir.LE, ir.GT, ir.GE)},
}


def always_dropped(
    body: ir.Seq, grid: Grid, shuffles: Flags, flags: set[ir.Var], scalars: dict[ir.Buffer, ir.Var]
) -> bool:
    """Whether every `Require` of `body` holds. `scalars` gives the root of each name for a `local` scalar."""
    extents = [each.value for tag in grid.threads if isinstance(each := grid.extents[tag], ir.IntImm)]
    has_jumps = any(isinstance(each, ir.Break | ir.Continue) for each in statements(body))
    if len(extents) < len(grid.threads) or not 0 < math.prod(extents) <= 1 << 16 or has_jumps:
        return False
    known = {grid.indices[tag]: each.ravel() for tag, each in zip(grid.threads, np.indices(extents), strict=True)}
    lanes = _Lanes(math.prod(extents), shuffles, flags, scalars, set(known))
    with np.errstate(all="ignore"):
        lanes.run(body, known, np.ones(lanes.count, bool), is_certain=True)
    return lanes.holds


class _Lanes:
    def __init__(
        self, count: int, shuffles: Flags, flags: set[ir.Var], scalars: dict[ir.Buffer, ir.Var], varying: set[Name]
    ) -> None:
        self.count, self.shuffles, self.flags, self.scalars, self.varying = count, shuffles, flags, scalars, varying
        self.threads, self.holds = np.arange(count), True

    def value(self, expr: ir.Expr, known: Known) -> Any:
        """None if it is not known."""
        found = None
        match expr:
            case ir.IntImm(number):
                found = np.full(self.count, number, bool if expr.dtype.is_bool else object)
            case ir.Var():
                found = known.get(expr)
            case ir.Load(buffer) if buffer in self.scalars:
                found = known.get(self.scalars[buffer])
            case ir.Cast(value) if value.dtype.is_integer and expr.dtype.is_integer:
                found = self.value(value, known)
            case ir.Binary(a, b) if type(expr) in _OPERATORS:
                left, right = self.value(a, known), self.value(b, known)
                divides = isinstance(expr, ir.FloorDiv | ir.FloorMod)
                if left is not None and right is not None and (not divides or right.all()):
                    found = _OPERATORS[type(expr)](left, right)
        if found is None or expr.dtype.lanes > 1 or expr.dtype.is_bool:
            return found if expr.dtype.lanes == 1 else None
        return found if expr.dtype.min_int <= found.min() and found.max() <= expr.dtype.max_int else None

    def flag(self, expr: ir.Expr, known: Known) -> Any:
        found = self.value(expr, known)
        return np.zeros(self.count, bool) if found is None else found

    def run(self, body: ir.Seq, known: Known, active: Any, is_certain: bool) -> None:
        """`is_certain` says that if any thread gets here, exactly those that are `active` do."""
        for stmt in body.stmts:
            is_uniform = self.varying.isdisjoint(own_names(stmt))
            defined = ir.definitions(stmt)
            if not is_uniform or not isinstance(stmt, ir.Bind | ir.For | ir.DeclBuffer):
                self.varying.update(defined)
            match stmt:
                case ir.Bind(var, value):
                    known[var] = self.value(value, known)
                case ir.Store(buffer, _, value, predicate) if buffer in self.scalars:
                    new, old = self.value(value, known), known.get(root := self.scalars[buffer])
                    is_whole = new is not None and not predicate and (old is not None or active.all())
                    known[root] = np.where(active, new, new if old is None else old) if is_whole else None
                case Require(condition):
                    self.holds &= bool(self.flag(condition, known)[active].all())
                case ActiveMask(result):
                    bits = np.where(active, 1 << self.threads % WARP_SIZE, 0)
                    masks = np.add.reduceat(bits, self.threads[::WARP_SIZE])[self.threads // WARP_SIZE]
                    known[result] = masks.astype(object) if is_certain else None
                case WarpShuffle():
                    known[self.shuffles[stmt][1]] = self.shuffled(stmt, known, active & is_certain)
                case ir.If(condition, then, otherwise) if (taken := self.value(condition, known)) is not None:
                    self.run(then, known, active & taken, is_certain)
                    self.run(otherwise, known, active & ~taken, is_certain)
                case ir.Attr():
                    self.run(stmt.body, known, active, is_certain)
                case _:
                    # Anything else may write the scalars that it names.
                    named = set() if isinstance(stmt, ir.DeclBuffer) else own_names(stmt)
                    for buffer, root in self.scalars.items():
                        if (
                            buffer.data in named and not ir.bodies(stmt) and not isinstance(stmt, ir.Store)
                        ) or root in defined:
                            known[root] = None
                    for inner in ir.bodies(stmt):
                        self.run_any_number_of_times(inner, known, active, is_certain and is_uniform)

    def run_any_number_of_times(self, body: ir.Seq, known: Known, active: Any, is_certain: bool) -> None:
        is_settled = False
        while not is_settled:
            after, is_settled = dict(known), True
            self.run(body, after, active, is_certain)
            for var, before in known.items():
                if before is not None and not np.array_equal(before, after[var]):
                    known[var] = before & after[var] if var in self.flags and after[var] is not None else None
                    is_settled &= np.array_equal(before, known[var])

    def shuffled(self, node: WarpShuffle, known: Known, active: Any) -> Any:
        """Where the result is sure to be real."""
        mask, by, lane = self.value(node.mask, known), self.value(node.lane, known), self.threads % WARP_SIZE
        if mask is None or by is None:
            return None
        by, first = (by % WARP_SIZE).astype(int), lane - lane % node.width
        if node.mode is ShuffleMode.UP:
            source = np.where(lane - by >= first, lane - by, lane)
        else:
            source = {ShuffleMode.INDEX: first + by % node.width, ShuffleMode.DOWN: lane + by}.get(node.mode, lane ^ by)
            source = np.where(source < first + node.width, source, lane)
        real = np.append(self.flag(self.shuffles[node][0], known) & active, np.zeros(WARP_SIZE, bool))
        return real[self.threads - lane + source] & (mask.astype(np.int64) >> source & 1).astype(bool)
