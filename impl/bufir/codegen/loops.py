"""Which loops get threads or vector instructions. A loop's kind only asks; the dependence analysis decides."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bufir import ir
from bufir.analysis.cost import HEAVY, UNKNOWN_TRIPS, CostTable, trips
from bufir.analysis.size import size
from bufir.codegen.threads import MIN_WORK
from bufir.ir import FLOAT64, Expr, FloatImm, For, IntImm, LoopKind, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.layout import physical_shape
from bufir.ir.walk import statements, variables
from bufir.target import Target

if TYPE_CHECKING:
    from bufir.analysis.memory.dependence import Dependences
    from bufir.codegen.vectors.strips import Strip

_REORDERED = (LoopKind.PARALLEL, LoopKind.VECTORIZED)
_MAX_UNROLLED = 32
_MAX_UNROLLED_SIZE = 256
"""Statements. Unrolled loops within each other multiply, and the C compiler's time grows faster still."""
_MAX_STRIP_SIZE = 2048
"""Nodes in a loop that becomes vector code."""
_MAX_VERSIONS, _MAX_RAGGED = 4, 2
"""Together they bound the copies of a statement, at 16."""
_FEW = 8
_HANDED_ON = 4096
"""Elements of a flat temporary, below which moving it costs little."""
_WORTH_MOVING = 8 * MIN_WORK
_WORTH_SHARING_AGAIN, _WORTH_MOVING_AGAIN = 4 * MIN_WORK, 25 * MIN_WORK
_LONG = 8
"""Trips of an inner loop that is better made into vectors than the loop round it."""


class Plan(NamedTuple):
    pragma: str = ""
    work: Expr | None = None
    """Set if the loop is shared among threads: roughly how many operations it does, as a float64."""
    strip: Strip | None = None
    """Of the loop itself, or else of the loop that is its body, which then reads columns."""


_AS_WRITTEN = Plan()


class LoopPlanner:
    """`-O0` and `-O1` ignore loop kinds, `-O2` follows them, and `-O3` also gives threads to large serial loops.

    Serial loops get vectors at `-O3`, and at `-O2` in nests that are known to be long.
    """

    def __init__(self, function: ir.Function, target: Target, is_entry: bool = True) -> None:
        self.function = function
        self.target = target
        self.is_entry = is_entry
        self.work = CostTable(function.body, finds_gathers=target.level == 3)
        self._is_heavy: dict[For, bool] = {}
        self._strips: dict[tuple[For, For], Strip | None] = {}
        self._column_strips: dict[For, Strip | None] = {}
        self._unrolled: dict[For, tuple[int, int]] = {}

    @cached_property
    def dependences(self) -> Dependences:
        from bufir.analysis.memory.dependence import Dependences

        return Dependences(self.function)

    def plan(self, loop: For, outermost: For, may_thread: bool, may_strip: bool) -> Plan:
        if not self.optimises(outermost):
            return _AS_WRITTEN
        strip = self.strip(loop, outermost) if may_strip else None
        if may_thread and self.wants_threads(loop) and self.can_reorder(loop) and not self.sets_outer_scalar(loop):
            return Plan("", self.work_at_run_time(loop), strip)
        strip = strip or (self.column_strip(loop) if may_strip and self.wants_vectors(loop, outermost) else None)
        count = self.unrolled(loop)[0] if loop.kind is LoopKind.UNROLLED else self.copies_that_fix_bounds(loop)
        return Plan(f"GCC unroll {count}" if count > 1 and not strip else "", None, strip)

    def optimises(self, outermost: For | None) -> bool:
        if self.target.level != 2 or outermost is None:
            return self.target.level == 3
        if outermost not in self._is_heavy:
            self._is_heavy[outermost] = self.work.may_reach(outermost, HEAVY)
        return self._is_heavy[outermost]

    def wants_vectors(self, loop: For, outermost: For) -> bool:
        count = trips(loop)
        fewest = 3 if self.target.level == 3 and self.target.has_avx512 else 4
        if count is not None and count < (16 if loop.kind is LoopKind.UNROLLED else fewest):
            return False
        is_long = count is not None and self.work[outermost] >= HEAVY
        return self.target.level == 3 or loop.kind is LoopKind.VECTORIZED or is_long

    def strip(self, loop: For, outermost: For) -> Strip | None:
        if (loop, outermost) not in self._strips:
            self._strips[loop, outermost] = self._strip(loop, outermost)
        return self._strips[loop, outermost]

    def column_strip(self, loop: For) -> Strip | None:
        if loop not in self._column_strips:
            self._column_strips[loop] = self._column_strip(loop)
        return self._column_strips[loop]

    def _strip(self, loop: For, outermost: For) -> Strip | None:
        if not self.wants_vectors(loop, outermost) or size(loop, _MAX_STRIP_SIZE) > _MAX_STRIP_SIZE:
            return None
        from bufir.codegen.vectors.strips import Strip

        inner = [each for each in statements(loop.body) if isinstance(each, For)]
        rivals = [each for each in reversed(inner) if self.strip(each, outermost)]
        if any((trips(each) or _LONG) >= _LONG for each in rivals):
            return None
        # Gathering lanes one by one is the last resort.
        may_gather = not rivals and not any(map(self.column_strip, inner))
        strip = Strip(loop, self)
        return strip if strip.is_possible() and (may_gather or not strip.variation.loss) else None

    def _column_strip(self, loop: For) -> Strip | None:
        match loop.body.stmts:
            case [For() as rows] if size(rows, _MAX_STRIP_SIZE) <= _MAX_STRIP_SIZE:
                from bufir.codegen.vectors.columns import column_strip

                return column_strip(loop, rows, self)
        return None

    def elements(self, buffer: ir.Buffer) -> Expr | None:
        """How many elements certainly lie behind a flat buffer. A call of the entry checks those of its parameters."""
        owner = self.owners.get(buffer.data)
        if owner is None or owner.dtype is not buffer.dtype or owner.strides or owner.axis_separators:
            return None
        return physical_shape(owner, ir.INT64)[0] if is_const(owner.elem_offset, 0) else None

    @cached_property
    def owners(self) -> dict[Var, ir.Buffer]:
        allocated = [each.buffer for each in statements(self.function.body) if isinstance(each, ir.AllocBuffer)]
        return {each.data: each for each in (*allocated, *(self.function.buffer_params if self.is_entry else ()))}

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
        if isinstance(stmt, For):  # copies of a loop of unknown length gain nothing
            return _MAX_UNROLLED_SIZE if trips(stmt) is None else self.unrolled(stmt)[1]
        return 1

    def copies_that_fix_bounds(self, loop: For) -> int:
        """All the trips of a very short loop that decides how long the loops within it are, or else 1."""
        count = trips(loop) or 0
        if self.target.level < 3 or not 1 < count <= _MAX_VERSIONS or size(loop, _MAX_STRIP_SIZE) > _MAX_STRIP_SIZE:
            return 1
        inner = [each for each in statements(loop.body) if isinstance(each, For)]
        ragged = [each for each in inner if trips(each) is None]
        decided = [each for each in ragged if variables(each.start, each.stop) == {loop.var}]
        return count if decided and len(ragged) <= _MAX_RAGGED else 1

    def may_reorder_loops(self) -> bool:
        """At `-O3`, whether any loop is worth the proofs. Below it, whether any gets threads or vectors."""
        level, body = self.target.level, self.function.body
        loops = [each for each in statements(body) if isinstance(each, For)]
        asks = any(level == 3 or each.kind in _REORDERED for each in loops)
        if level < 2 or not asks or not self.work.may_reach(body, HEAVY):
            return False
        if level == 3:
            return True
        outermost: dict[For, For] = {}
        for nest in loops:
            if nest not in outermost:
                outermost |= {each: nest for each in statements(nest) if isinstance(each, For)}
        plans = (self.plan(loop, nest, may_thread=True, may_strip=True) for loop, nest in outermost.items())
        return any(plan.strip or plan.work for plan in plans)

    def wants_threads(self, loop: For) -> bool:
        is_short = self.work[loop] < MIN_WORK and self.work.most_trips(loop) is not None
        if self.target.threads == 1 or loop.var.dtype is ir.UINT64 or is_short:
            return False
        if self.target.level < 3:
            return trips(loop) not in (0, 1) and loop.kind is LoopKind.PARALLEL
        return trips(loop) not in (0, 1) and not self.has_short_stages and not self.is_better_shared_within(loop)

    @cached_property
    def has_short_stages(self) -> bool:
        """Whether loops hand on a temporary, and do too little to pay for moving parts of it between cores."""
        body = self.function.body
        shapes = [each.buffer.shape for each in body.stmts if isinstance(each, ir.AllocBuffer)]
        has_temporary = any(isinstance(each, IntImm) and each.value >= _HANDED_ON for shape in shapes for each in shape)
        return has_temporary and not self.work.may_reach(body, _WORTH_MOVING)

    def is_better_shared_within(self, loop: For) -> bool:
        """Whether `loop` has too few iterations to keep threads busy, and nearly all its work is in a longer one."""
        if (trips(loop) or _FEW) >= _FEW:
            return False
        inner = [each for each in loop.body.stmts if isinstance(each, For) and (trips(each) or 0) >= 2 * _FEW]
        packs = any(isinstance(each, ir.AllocBuffer) and each.buffer.scope != "local" for each in loop.body.stmts)
        least = max(0.95 * self.work[loop.body], _WORTH_MOVING_AGAIN if packs else _WORTH_SHARING_AGAIN)
        return any(self.work[each] >= least and self.can_reorder(each) for each in inner)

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
        return {data for data, buffer in self.owners.items() if not buffer.shape and buffer not in self.function.params}

    def work_at_run_time(self, loop: For) -> Expr:
        """The estimate of `work`, but with the true extent of each loop whose bounds are known outside `loop`."""
        inner = {each.var for each in statements(loop) if isinstance(each, (For, ir.Bind))}
        total: Expr = FloatImm(self.work[loop], dtype=FLOAT64)
        each: For | None = loop
        while each is not None:
            if trips(each) is None and (extent := _extent(each, inner)) is not None:
                counted = FloatImm(self.work.most_trips(each) or UNKNOWN_TRIPS, dtype=FLOAT64)
                total = ir.Mul(total, ir.Div(extent, counted))
            each = max(
                [s for s in _outer_statements(each.body) if isinstance(s, For)], key=self.work.__getitem__, default=None
            )
        return total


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
