"""How many iterations of each loop in a nest go into one batch. It is a guess, and decides only the speed."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from bufir import ir
from bufir.errors import IRError
from bufir.ir import walk
from irtrial.oracle.arrays.scratch import Scratch, scratch_in
from irtrial.oracle.limits import IN_ORDER, LANES_PER_STEP, lane_cost
from irtrial.oracle.lookup import expansion_in
from irtrial.oracle.machine import Machine
from irtrial.oracle.rewrites.nodes import Portion

LANES = 1 << 17
"""In one batch: enough to hide the interpreter, and few enough to stay in the processor's cache."""
_STATEMENTS, _MOST_LANES = 6, 4
"""A nest takes that many lanes for each so many statements, up to so many times."""
MAX_RANK = 32
_TILE = 256
"""A transposition is quick only if a batch is about square."""
_SHORT = 32
_FOLD_WIDTH = 1 << 13
"""The elements that each step of a fold should work on."""
_UNKNOWN_EXTENT = 32
_SPARSEST_SCRATCH = 16
"""Elements for each store to it in an iteration."""


class Loop(NamedTuple):
    var: ir.Var
    extent: int


class Path(NamedTuple):
    """A store, and the loops around it."""

    store: ir.Store
    loops: tuple[Loop, ...]
    reductions: frozenset[ir.Var]
    """Those that do not move it."""
    is_certain: bool
    """Whether it runs in every iteration of those loops, whose extents are known, unless something ends them."""

    @property
    def iterations(self) -> int:
        return math.prod([loop.extent for loop in self.loops])

    @property
    def elements(self) -> int:
        """How many it stores in all, with each lane of a vector for one."""
        return self.iterations * self.store.value.dtype.lanes

    @property
    def least_steps(self) -> float:
        """What its accesses take in batches. An update reads its element for nothing, and a lazy load may not run."""
        parts = walk.subexpressions(self.store.value)
        lazy = {each for part in parts if isinstance(part, ir.IfThenElse) for each in walk.subexpressions(part)}
        loads = [each for each in parts if isinstance(each, ir.Load) and each not in lazy]
        others = [(each, each.dtype.lanes) for each in loads if each.buffer is not self.store.buffer]
        accesses: list[tuple[ir.Access, int]] = [(self.store, self.store.value.dtype.lanes), *others]
        return self.iterations * sum([lane_cost(each.buffer) * lanes for each, lanes in accesses]) / LANES_PER_STEP


def _priority(path: Path) -> int:
    """A fold is the slowest with few lanes, so it chooses its batches before a store that runs about as often."""
    return -path.elements * (4 if path.reductions else 1)


class Plan:
    """For the loop `top`, which `m` is about to run."""

    def __init__(self, top: Loop, body: ir.Stmt, m: Machine, lanes: int = LANES) -> None:
        self._m, self._top, self._body = m, top, body
        self.scratch: list[Scratch] = []
        self.is_used = False
        self._tried: set[ir.Buffer] = set()
        self._survey()
        loops = [each for each in (m.node, *walk.statements(body)) if isinstance(each, ir.For)]
        self.serial = {loop.var for loop in loops if IN_ORDER in loop.annotations}
        # More statements take the interpreter longer, and more lanes hide that.
        self.lanes = lanes * min(max(len(walk.statements(body)) // _STATEMENTS, 1), _MOST_LANES)
        self.sizes: Mapping[ir.Var, int] = {}
        self.rank = 0
        self.axes: dict[ir.Var, range] = {}
        """For each loop that is batched, the axes of the arrays that it may take."""
        self.lanes_per_batch = 1.0
        """On average, over all the stores that the nest runs."""
        self.revise(())

    def _survey(self) -> None:
        self._sources: dict[ir.Var | ir.Buffer, set[ir.Var]] = {self._top.var: {self._top.var}}
        self._sources |= {each.buffer: set(each.loops) for each in self.scratch}
        self._idle: list[tuple[Loop, ...]] = []
        """The nests that store nothing."""
        self.paths = sorted(self._paths(self._body, (self._top,)), key=_priority)
        self.reductions = {var for path in self.paths for var in path.reductions}

    def take_for_scratch(self, buffer: ir.Buffer, size: int) -> bool:
        """Whether, from now on, each lane has a copy of this buffer of `size` elements. It is tried only once."""
        if buffer in self._tried or buffer in self._sources:
            return False
        self._tried.add(buffer)
        scratch, monitor = scratch_in(self._top.var, self._body, buffer), self._m.monitor
        paths = [path for path in self.paths if path.store.buffer is buffer]
        stores = sum(
            [math.prod([loop.extent for loop in path.loops if loop.var not in scratch.loops]) for path in paths]
        )
        if size > _SPARSEST_SCRATCH * stores or not all(scratch.loops <= path.reductions for path in paths):
            return False
        if monitor and any(map(monitor.watches, scratch.accesses)):  # it would not see the iterations meet
            return False
        self.scratch.append(scratch)
        self._survey()
        return True

    def give_up_scratch(self) -> None:
        self.scratch = []
        self._survey()

    def revise(self, serial: Collection[ir.Var]) -> None:
        """Run these loops, too, one iteration at a time."""
        self.serial.update(serial)
        sizes = dict.fromkeys(self.serial, 1)
        for path in self.paths:
            sizes |= self._share_out(path.loops, path.reductions, sizes)
        for loops in self._idle:
            sizes |= self._share_out(loops, frozenset(), sizes)
        nests = [*[path.loops for path in self.paths], *self._idle]
        self.sizes, self.rank, self.axes = sizes, 0, {}
        # Each step of a fold is then contiguous, and NumPy's innermost loop is a long one.
        batched = {var for var, size in sizes.items() if size > 1}
        short = {var for var in batched - self.reductions if sizes[var] < _SHORT}
        for group in (batched & self.reductions, short, batched - self.reductions - short):
            deepest = max([sum([loop.var in group for loop in loops]) for loops in nests], default=0)
            self.axes |= dict.fromkeys(group, range(self.rank, self.rank + deepest))
            if group is short and self.paths:
                in_order = self._by_operands(self.paths[0], short)
                self.axes |= {
                    var: range(at, at + 1) for at, var in enumerate(in_order, self.rank + deepest - len(in_order))
                }
            self.rank += deepest
        batches = [math.prod([-(-loop.extent // sizes[loop.var]) for loop in path.loops]) for path in self.paths]
        self.lanes_per_batch = sum([path.iterations for path in self.paths]) / max(sum(batches), 1)
        if self.rank > MAX_RANK:
            self.revise(batched & self.reductions or short)

    def _by_operands(self, path: Path, among: set[ir.Var]) -> list[ir.Var]:
        """Axes that move the same loads lie side by side, where NumPy takes them for one. The longest come last."""
        loads = [each for each in walk.subexpressions(path.store.value) if isinstance(each, ir.Load)]
        moved_by = [self._sources_of(*each.indices) | self._sources.get(each.buffer, set()) for each in loads]
        groups = defaultdict[tuple[bool, ...], list[ir.Var]](list)
        for var in [loop.var for loop in path.loops if loop.var in among]:
            groups[tuple([var in each for each in moved_by])].append(var)
        by_length = sorted(groups.values(), key=lambda group: math.prod([self.sizes[var] for var in group]))
        return [var for group in by_length for var in group]

    def _share_out(
        self, loops: tuple[Loop, ...], reductions: frozenset[ir.Var], settled: Mapping[ir.Var, int]
    ) -> dict[ir.Var, int]:
        sizes = {loop.var: settled.get(loop.var, 1) for loop in loops}
        inner_first = [loop for loop in reversed(loops) if loop.var not in settled]

        def grow(loop: Loop, lanes: int, most: int = self.lanes) -> None:
            room = sizes[loop.var] * min(lanes, self.lanes) // math.prod(sizes.values())
            sizes[loop.var] = max(min(loop.extent, most, room), sizes[loop.var])

        spatial = [loop for loop in inner_first if loop.var not in self.reductions]
        folded = [loop for loop in inner_first if loop.var in self.reductions]
        for most in (_TILE, self.lanes):
            for loop in spatial:
                grow(loop, _FOLD_WIDTH if folded else self.lanes, most)
        for loop in reversed(loops):
            if loop in folded:
                grow(loop, self.lanes)
            if loop.var in reductions and sizes[loop.var] < loop.extent:
                break  # the steps of a fold go in order, so a loop further out has to wait for this one
        for loop in spatial:
            grow(loop, self.lanes)
        return sizes

    def _paths(self, body: ir.Stmt, loops: tuple[Loop, ...], is_certain: bool = True) -> Iterator[Path]:
        for stmt in ir.as_seq(body).stmts:
            if isinstance(expansion := expansion_in(self._m.rule_for(stmt)), ir.Stmt):
                yield from self._paths(expansion, loops, is_certain)
                continue
            inner, is_entered = loops, isinstance(stmt, ir.Attr) or (isinstance(stmt, ir.Block) and not stmt.where)
            if isinstance(stmt, Portion):
                if stmt.pool:  # it moves with what it names, and not with every loop
                    moved_by = self._sources_of(*stmt.copy, *stmt.origin) | self._sources.get(stmt.pool, set())
                    self._sources[stmt.buffer.data] = self._sources[stmt.buffer] = moved_by
                continue
            self._sources |= {each: {loop.var for loop in loops} for each in ir.definitions(stmt)}
            match stmt:
                case ir.Store():
                    moved_by = self._sources_of(*stmt.indices) | self._sources.get(stmt.buffer, set())
                    yield Path(
                        stmt, loops, frozenset(loop.var for loop in loops if loop.var not in moved_by), is_certain
                    )
                case ir.For():
                    self._sources[stmt.var] = {stmt.var}
                    extent = self._extent(stmt)
                    inner, is_entered = (*loops, Loop(stmt.var, extent or _UNKNOWN_EXTENT)), bool(extent)
                    if not walk.holds(stmt.body, ir.Store, ir.For, ir.While, ir.Invoke):
                        self._idle.append(inner)
                case ir.Bind():
                    self._sources[stmt.var] = self._sources_of(stmt.value)
                case ir.Block():
                    self._sources |= {axis.var: self._sources_of(axis.value) for axis in stmt.axes}
                    self._sources |= {buffer: {loop.var for loop in loops} for buffer in stmt.allocs}
                    for match in stmt.matches:
                        starts = self._sources_of(*[axis.start for axis in match.source.ranges])
                        self._sources[match.buffer] = starts | self._sources.get(match.source.buffer, set())
                case ir.DeclBuffer():
                    self._sources[stmt.buffer] = self._sources_of(stmt.buffer.data, *stmt.buffer.layout)
                case ir.AllocBuffer():
                    self._sources[stmt.buffer.data] = self._sources[stmt.buffer] = {loop.var for loop in loops}
            for each in ir.bodies(stmt):
                # An init runs once, and sets what the block's own store goes on with.
                if not (isinstance(stmt, ir.Block) and each is stmt.init):
                    yield from self._paths(each, inner, is_certain and is_entered)

    def _sources_of(self, *exprs: ir.Expr) -> set[ir.Var]:
        """The loops that these depend on."""
        return {loop for var in walk.variables(*exprs) for loop in self._sources.get(var, ())}

    def _extent(self, loop: ir.For) -> int:
        """0 if it is not known. A bound is worked out only if it is fixed in the nest, and reads no memory."""
        for part in (*walk.subexpressions(loop.start), *walk.subexpressions(loop.stop)):
            is_known = part in self._m.variables and part not in self._sources
            if not (is_known or isinstance(part, ir.IntImm | ir.Binary | ir.Cast | ir.Conditional)):
                return 0
        try:
            return max(int(self._m.value(loop.stop) - self._m.value(loop.start)), 0)
        except IRError:
            return 0
