"""Move each temporary into the innermost loop that can own it, and shrink it to what is used [pass-compact-buffers]."""

from collections.abc import Container, Iterator
from dataclasses import replace
from math import prod
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.linear import Linear
from bufir.analysis.integers.spelling import express
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.temporaries import Temporaries, Temporary, Use
from bufir.analysis.size import depth
from bufir.ir import Buffer, Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Var, updated
from bufir.ir.walk import statements
from bufir.limits import MAX_DEPTH
from bufir.passes.manager import function_pass
from bufir.passes.promises import confined_allocs, whole_region, without_races_on

SMALL = 4096
"""Elements in a buffer that costs next to nothing to allocate in every iteration."""
UNKNOWN_EXTENT = 1 << 16
"""What an extent that is known only at run time is taken to be, when sizes are compared."""


class Window(NamedTuple):
    """The part of one axis that is used, and the index into it of each use."""

    extent: Expr
    indices: list[Expr | None]
    """None where the index stays as it is."""


class Plan(NamedTuple):
    home: For | None
    """None if the allocation stays where it is."""
    windows: list[Window]

    @property
    def elements(self) -> int:
        return prod([each.extent.value if isinstance(each.extent, IntImm) else UNKNOWN_EXTENT for each in self.windows])


def compacted(function: Function, only: Container[Var] | None = None) -> Function:
    """With `only`, just the buffers with these handles."""
    stmts = statements(function.body)
    if not any(isinstance(each, ir.AllocBuffer) or (isinstance(each, ir.Block) and each.allocs) for each in stmts):
        return function
    planner = _Planner(function)
    plans = {
        buffer: planner.plan(each)
        for buffer, each in planner.temporaries.found.items()
        if each.uses and (only is None or buffer.data in only)
    }
    changes = {
        buffer: plan
        for buffer, plan in plans.items()
        if plan.home or tuple([window.extent for window in plan.windows]) != buffer.shape
    }
    if not changes:
        return function
    moved = {buffer.data for buffer, plan in changes.items() if plan.home}
    confined = {handle: loops for handle, loops in confined_allocs(function).items() if handle in moved}
    return without_races_on(_Rewriter(changes).visit_function(function), confined)


compact_buffers = function_pass(compacted)


class _Planner:
    def __init__(self, function: Function) -> None:
        self.temporaries = Temporaries(function)
        self.facts = self.temporaries.facts
        self.dependences = Dependences(function)

    def plan(self, temporary: Temporary) -> Plan:
        self.facts.restore(temporary.uses[0].path[temporary.depth - 1].place)
        best = Plan(None, self.windows(temporary, temporary.depth))
        loops = list(_loops_around_all_uses(temporary))
        # What one iteration fills before reading depends on no earlier iteration, of any loop around it.
        filled = max([level for level, _ in loops if self.temporaries.is_filled_first(temporary, level)], default=0)
        for level, loop in loops:
            if level > filled and not self.dependences.is_independent(loop, only=temporary.buffer.data):
                break
            plan = Plan(loop, self.windows(temporary, level))
            frees_threads = loop.kind is LoopKind.PARALLEL and level <= filled
            if frees_threads or plan.elements <= max(SMALL, best.elements // 2):
                best = plan
        return best

    def windows(self, temporary: Temporary, level: int) -> list[Window]:
        whole: list[Expr | None] = [None] * len(temporary.uses)
        return [
            self.window(temporary.uses, axis, level) or Window(extent, whole)
            for axis, extent in enumerate(temporary.buffer.shape)
        ]

    def window(self, uses: list[Use], axis: int, level: int) -> Window | None:
        """The uses must differ only by bounded amounts from one origin, which is fixed through the body at `level`."""
        origins, offsets = zip(*[self.temporaries.parts(use.indices[axis], level) for use in uses], strict=True)
        if len(set(origins)) > 1:
            origins, offsets = (Linear.of(0),), tuple([use.indices[axis] for use in uses])
        ends: list[int] = []
        for use, offset in zip(uses, offsets, strict=True):
            with self.facts.at(use.place):
                ends += self.facts.bounds(offset)
        low, high, old = min(ends), max(ends), uses[0].access.buffer.shape[axis]
        if not origins[0].terms:
            low = max(low, 0)
        if not 0 < high - low + 1 < (old.value if isinstance(old, IntImm) else min(SMALL, old.dtype.max_int)):
            return None
        extent = IntImm(high - low + 1, dtype=old.dtype)
        if not origins[0].terms and low == 0:
            return Window(extent, [None] * len(uses))
        indices = [self.index(use, axis, origins[0] + low) for use in uses]
        return None if None in indices else Window(extent, indices)

    def index(self, use: Use, axis: int, origin: Linear) -> Expr | None:
        """The index of `use` on this axis, counted from `origin`."""
        old = use.access.indices[axis]
        with self.facts.at(use.place):
            base = self.facts.linear(old.base) if isinstance(old, ir.Ramp) else use.indices[axis]
            new = express(base - origin, old.dtype.scalar, self.facts)
        if new is None or use.level + 2 + depth(new) > MAX_DEPTH:
            return None
        return replace(old, base=new) if isinstance(old, ir.Ramp) else new if old.dtype.lanes == 1 else None


def _loops_around_all_uses(temporary: Temporary) -> Iterator[tuple[int, For]]:
    """From the allocation inwards, each with the number of bodies around its statements."""
    # The uses are in the order of the walk, so what holds the first and the last holds them all.
    first, last = temporary.uses[0].path, temporary.uses[-1].path
    for level in range(temporary.depth, min(len(first), len(last))):
        owner = first[level].owner
        if first[level] is not last[level] or not isinstance(owner, (For, ir.If, ir.Block, ir.Attr)):
            return
        if isinstance(owner, For):
            if owner.kind is LoopKind.VECTORIZED:
                return
            yield level + 1, owner


class _Rewriter(ir.AccessMutator):
    def __init__(self, plans: dict[Buffer, Plan]) -> None:
        super().__init__()
        self.plans = plans
        self.guests: dict[For | None, list[Buffer]] = {}
        self.indices = {}
        for buffer, plan in plans.items():
            self.buffers[buffer] = replace(buffer, shape=tuple([window.extent for window in plan.windows]))
            self.guests.setdefault(plan.home, []).append(buffer)
            self.indices[self.buffers[buffer]] = [iter(window.indices) for window in plan.windows]
        self.absent = {self.buffers[buffer] for buffer, plan in plans.items() if plan.home}
        """The buffers whose new home the walk is not in."""

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        return self.buffers.get(buffer, buffer)

    def visit_for(self, node: For) -> Stmt:
        guests = [self.buffers[buffer] for buffer in self.guests.get(node, ())]
        self.absent.difference_update(guests)
        loop = super().visit_for(node)
        self.absent.update(guests)
        assert isinstance(loop, For)
        allocs = [ir.AllocBuffer(buffer, span=buffer.span) for buffer in guests]
        return replace(loop, body=Seq((*allocs, loop.body))) if allocs else loop

    def visit_stmt(self, node: Stmt) -> Stmt:
        new = super().visit_stmt(node)
        if isinstance(new, ir.AllocBuffer) and new.buffer in self.absent:
            return ir.EMPTY
        if isinstance(new, ir.Block):
            allocs = tuple([buffer for buffer in new.allocs if buffer not in self.absent])
            return updated(new, allocs=allocs, reads=self.declared(new.reads), writes=self.declared(new.writes))
        return new

    def visit_access(self, node: ir.Access) -> ir.Access:
        node = node.mutate_children(self)
        if node.buffer not in self.indices:
            return node
        pairs = zip(self.indices[node.buffer], node.indices, strict=True)
        return node.relocated(node.buffer, tuple([next(new) or old for new, old in pairs]), node.predicate)

    def declared(self, regions: tuple[ir.Region, ...]) -> tuple[ir.Region, ...]:
        """A block that can still see a compacted buffer declares all of it."""
        kept = [region for region in regions if region.buffer not in self.indices]
        whole = dict.fromkeys([each.buffer for each in regions if each.buffer in self.indices])
        return (*kept, *[whole_region(buffer) for buffer in whole if buffer not in self.absent]) if whole else regions
