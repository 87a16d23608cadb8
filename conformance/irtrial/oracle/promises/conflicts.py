"""Holding the iterations of a loop, and the instances of a block, apart [loop-races, spatial-axes]."""

from dataclasses import dataclass, field
from typing import Any

from bufir import codes, ir
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value
from irtrial.oracle.machine import Machine
from irtrial.oracle.promises.access_log import Access, AccessLog
from irtrial.oracle.promises.plan import Plan
from irtrial.oracle.promises.rules import racers, spatial_axes
from irtrial.oracle.promises.watcher import (
    CONFLICTS,
    ConflictWatcher,
    LineOf,
    batched_loops,
    hint,
    one_by_one,
    storages,
)

_RACE_HINT = hint("make the loop serial, or give each iteration its own memory", codes.DATA_RACE)
_BLOCKS_HINT = hint("nothing orders the blocks of a kernel, so give each its own memory", codes.DATA_RACE)
_SPATIAL_HINT = hint("an axis whose values share an element is `reduce` or `opaque`", codes.SPATIAL_AXIS_CONFLICT)


@dataclass(eq=False, repr=False, slots=True)
class _Run:
    """One run of a loop, or of the loops that repeat a block."""

    node: Any
    log: AccessLog = field(default_factory=AccessLog)
    copied: list[object] = field(default_factory=list)
    actor: Any = None
    allocations: int = 0


class ConflictMonitor(ConflictWatcher):
    """Exact. It has the loops that it watches run one iteration at a time."""

    def __init__(self, plan: Plan, line_of: LineOf | None = None) -> None:
        super().__init__(plan, line_of)
        self._runs: dict[ir.Stmt, _Run] = {}
        self._loops: list[_Run] = []
        self._blocks: list[_Run] = []

    def start_loop(self, m: Machine, node: ir.Stmt, start: Value, stop: Value) -> None:
        if node in self.plan.races:
            self._runs[node] = _Run(node, copied=storages(m, self.plan.races[node]))
        for block in self.repeated.get(node, ()):
            self._runs[block] = _Run(block)

    def enter(self, m: Machine, node: ir.Stmt) -> None:
        if (run := self._runs.get(node)) is None:
            return
        one_by_one(batched_loops(m))
        if isinstance(node, ir.Block):
            run.actor = tuple([m.variables[axis.var] for axis in spatial_axes(node)])
            run.allocations = self.allocations_before(node)
            self._blocks.append(run)
        else:
            run.actor, run.allocations = m.variables[run.node.var], self.allocations
            self._loops.append(run)

    def leave(self, m: Machine, node: ir.Stmt) -> None:
        if node in self._runs:
            (self._blocks if isinstance(node, ir.Block) else self._loops).pop()

    def load(self, m: Machine, place: Place, value: Value) -> None:
        if self._loops and self.plan.may_break(m.node, codes.DATA_RACE):
            one_by_one(batched_loops(m))
            self._check_loops(m, place, None, is_store=False)

    def store(self, m: Machine, place: Place, value: Value) -> None:
        if not (self._loops or self._blocks) or not self.plan.may_break(m.node, *CONFLICTS):
            return
        one_by_one(batched_loops(m))
        self._check_loops(m, place, value, is_store=True)
        for run in self._blocks:
            if not self.is_newer(place.storage, run.allocations):
                # With the instance for a value, no two instances store the same.
                access = Access(run.actor, m.node, place, True, run.actor)
                if earlier := run.log.add(access):
                    self._report_instances(m, run.node, earlier, access)

    def _check_loops(self, m: Machine, place: Place, value: Value, *, is_store: bool) -> None:
        for run in self._loops:
            if not self.is_newer(place.storage, run.allocations):
                access = Access(run.actor, m.node, place, is_store, value)
                if earlier := (run.log.add_to_copy if place.storage in run.copied else run.log.add)(access):
                    self._report_race(m, run.node, earlier, access)

    def _report_race(self, m: Machine, loop: ir.For, *accesses: Access) -> None:
        earlier, later = [f"{loop.var.name} = {each.actor} {self._does(each)}" for each in accesses]
        message = "{} race: {}, and {}"
        advice = _BLOCKS_HINT if "thread" in dict(loop.annotations) else _RACE_HINT
        m.require(False, codes.DATA_RACE, message, racers(loop), earlier, later, hint=advice)

    def _report_instances(self, m: Machine, block: ir.Block, one: Access, other: Access) -> None:
        values = zip(spatial_axes(block), one.actor, other.actor, strict=True)  # type: ignore[call-overload]
        name, first, second = next((axis.var.name, a, b) for axis, a, b in values if a != b)
        earlier, later = f"{name} = {first} {self._does(one)}", f"{name} = {second} {self._does(other)}"
        message = "`{}` is a spatial axis of block `{}`, but {}, and {}"
        m.require(False, codes.SPATIAL_AXIS_CONFLICT, message, name, block.name, earlier, later, hint=_SPATIAL_HINT)

    def _does(self, access: Access) -> str:
        return f"{'writes' if access.is_store else 'reads'} {access.place}{self.on_line(access.node)}"
