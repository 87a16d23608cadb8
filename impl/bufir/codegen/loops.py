"""Which loops get threads or vector instructions. A loop's kind only asks; the dependence analysis decides."""

from __future__ import annotations

from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from bufir import ir
from bufir.analysis.cost import UNKNOWN_TRIPS, CostTable, trips
from bufir.codegen.carried_groups import CarriedGroups
from bufir.codegen.halves import computes_with_halves
from bufir.codegen.threads import MIN_WORK
from bufir.ir import FLOAT64, Expr, FloatImm, For, IntImm, LoopKind, Stmt, Var
from bufir.ir.walk import statements
from bufir.target import Target

if TYPE_CHECKING:
    from bufir.analysis.memory.dependence import Dependences

_REORDERED = (LoopKind.PARALLEL, LoopKind.VECTORIZED)
_MAX_UNROLLED = 32
_MAX_UNROLLED_SIZE = 256
"""Statements. Unrolled loops within each other multiply, and the C compiler's time grows faster still."""
SIMD = "omp simd"


class Plan(NamedTuple):
    pragma: str = ""
    work: Expr | None = None
    """Set if the loop is shared among threads: roughly how many operations it does, as a float64."""
    has_half_strips: bool = False


class LoopPlanner:
    """`-O0` and `-O1` ignore loop kinds, `-O2` follows them, and `-O3` also gives threads to large serial loops."""

    def __init__(self, function: ir.Function, target: Target) -> None:
        self.function = function
        self.target = target
        self.work = CostTable()
        self.carried_groups = CarriedGroups(function)
        self.is_heavy = cache(self.work.may_be_heavy)
        self._unrolled: dict[For, tuple[int, int]] = {}

    @cached_property
    def dependences(self) -> Dependences:
        from bufir.analysis.memory.dependence import Dependences

        return Dependences(self.function)

    def plan(self, loop: For, outermost: For, may_thread: bool) -> Plan:
        level = self.target.level
        if level < 2 or (level == 2 and (loop.kind is LoopKind.SERIAL or not self.is_heavy(outermost))):
            return Plan()
        halves = level == 3 and computes_with_halves(loop) and self.is_heavy(outermost) and self.can_reorder(loop)
        if may_thread and self.wants_threads(loop) and self.can_reorder(loop) and not self.sets_outer_scalar(loop):
            pragma = self.pragma(loop) if loop.kind is LoopKind.VECTORIZED else ""
            return Plan(pragma, self.work_at_run_time(loop), halves)
        return Plan(self.pragma(loop), None, halves)

    def pragma(self, loop: For) -> str:
        if loop.kind is LoopKind.VECTORIZED and self.can_vectorize(loop):
            return SIMD
        count = self.unrolled(loop)[0] if loop.kind is LoopKind.UNROLLED else 1
        return f"GCC unroll {count}" if count > 1 else ""

    def unrolled(self, loop: For) -> tuple[int, int]:
        """How many copies of its body `loop` becomes, and how many statements. Inner loops have the first claim."""
        if loop not in self._unrolled:
            count, size = trips(loop) or 0, self.unrolled_size(loop.body)
            fits = loop.kind is LoopKind.UNROLLED and 1 < count <= _MAX_UNROLLED and count * size <= _MAX_UNROLLED_SIZE
            self._unrolled[loop] = (count, count * size) if fits else (1, size)
        return self._unrolled[loop]

    def unrolled_size(self, stmt: Stmt) -> int:
        if isinstance(stmt, ir.Seq):
            return sum([self.unrolled_size(each) for each in stmt.stmts])
        if isinstance(stmt, ir.If):
            return self.unrolled_size(stmt.then) + self.unrolled_size(stmt.otherwise)
        if isinstance(stmt, (ir.While, ir.Attr)):
            return self.unrolled_size(stmt.body)
        return self.unrolled(stmt)[1] if isinstance(stmt, For) else 1

    def may_reorder_loops(self) -> bool:
        """Whether any loop is worth the proofs at this level."""
        level, body = self.target.level, self.function.body
        loops = (each for each in statements(body) if isinstance(each, For))
        return (
            level >= 2
            and any((level == 3 or each.kind in _REORDERED) for each in loops)
            and self.work.may_be_heavy(body)
        )

    def wants_threads(self, loop: For) -> bool:
        if self.target.threads == 1 or loop.var.dtype is ir.UINT64 or self.work[loop] < MIN_WORK * bool(trips(loop)):
            return False
        return trips(loop) not in (0, 1) and (loop.kind is LoopKind.PARALLEL or self.target.level == 3)

    def must_stay_scalar(self, loop: For, outermost: For) -> bool:
        """A light nest is not worth the proof that the loop carries nothing."""
        roots = self.carried_groups.at_risk(loop) if self.target.level >= 2 else []
        return any(not (self.is_heavy(outermost) and self.dependences.is_independent(loop, root)) for root in roots)

    def can_reorder(self, loop: For) -> bool:
        # Which assertion fails first depends on the order, and a later iteration may be undefined if it is reached.
        is_total = not any(isinstance(each, (ir.Assert, ir.Invoke)) for each in statements(loop.body))
        return is_total and self.dependences.is_independent(loop)

    def sets_outer_scalar(self, loop: For) -> bool:
        """Threads get scalars by value. A loop can be independent and still set one, in a single iteration."""
        own = {each.buffer.data for each in statements(loop) if isinstance(each, ir.AllocBuffer)}
        written = self.dependences.footprints.aliases.roots(self.dependences.effects[loop].writes)
        return not self.scalars.isdisjoint(written - own)

    @cached_property
    def scalars(self) -> set[Var]:
        allocated = [each.buffer for each in statements(self.function.body) if isinstance(each, ir.AllocBuffer)]
        return {buffer.data for buffer in allocated if not buffer.shape}

    def can_vectorize(self, loop: For) -> bool:
        return all(map(_is_scalar_step, statements(loop.body))) and self.can_reorder(loop)

    def work_at_run_time(self, loop: For) -> Expr:
        """The estimate of `work`, but with the true extent of each loop whose bounds are known outside `loop`."""
        inner = {each.var for each in statements(loop) if isinstance(each, (For, ir.Bind))}
        total: Expr = FloatImm(self.work[loop], dtype=FLOAT64)
        each: For | None = loop
        while each is not None:
            if trips(each) is None and (extent := _extent(each, inner)) is not None:
                total = ir.Mul(total, ir.Div(extent, FloatImm(UNKNOWN_TRIPS, dtype=FLOAT64)))
            each = max(
                [s for s in _outer_statements(each.body) if isinstance(s, For)], key=self.work.__getitem__, default=None
            )
        return total


def vector_pieces(loop: For) -> list[range]:
    """A short loop cut at falling powers of two. The C compiler would finish it one element at a time."""
    from bufir.analysis.memory.nests import widest_stride

    count = trips(loop) or 0
    if not isinstance(loop.start, IntImm) or not 0 < count < 128 or widest_stride(loop.body, loop.var) > 1:
        return []
    cuts = sorted({0, count, *[count // width * width for width in (16, 8, 4)]})
    return [range(loop.start.value + a, loop.start.value + b) for a, b in pairwise(cuts)]


def _is_scalar_step(stmt: Stmt) -> bool:
    """Whether `stmt` needs no loop, array or `return` in C, which have no place in a vector loop."""
    if isinstance(stmt, (ir.Store, ir.Bind)):
        return stmt.value.dtype.lanes == 1
    if isinstance(stmt, ir.AllocBuffer):
        return not stmt.buffer.shape and stmt.buffer.dtype.lanes == 1
    return not isinstance(stmt, (For, ir.While))


def _outer_statements(body: ir.Seq) -> list[Stmt]:
    return [
        inner for stmt in body.stmts for inner in (_outer_statements(stmt.then) if isinstance(stmt, ir.If) else [stmt])
    ]


def _extent(loop: For, unknown: set[Var]) -> Expr | None:
    start, stop = _estimate(loop.start, unknown), _estimate(loop.stop, unknown)
    return None if start is None or stop is None else ir.Sub(stop, start)


def _estimate(bound: Expr, unknown: set[Var]) -> Expr | None:
    """`bound` in float arithmetic, which is never undefined."""
    if isinstance(bound, IntImm):
        return FloatImm(bound.value, dtype=FLOAT64)
    if isinstance(bound, Var):
        return None if bound in unknown else ir.Cast(bound, dtype=FLOAT64)
    if isinstance(bound, ir.Cast):
        return _estimate(bound.value, unknown)
    if isinstance(bound, (ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max, ir.FloorDiv)):
        a, b = _estimate(bound.a, unknown), _estimate(bound.b, unknown)
        return None if a is None or b is None else (ir.Div if isinstance(bound, ir.FloorDiv) else type(bound))(a, b)
    return None
