"""What the monitors of promises share."""

from collections.abc import Callable, Sequence
from typing import Any

from bufir import codes, ir
from bufir.codes import ErrorCode
from bufir.errors import Span
from irtrial.oracle.machine import Machine
from irtrial.oracle.monitor import Monitor
from irtrial.oracle.promises.plan import Plan

CONFLICTS = (codes.DATA_RACE, codes.SPATIAL_AXIS_CONFLICT)
LineOf = Callable[[Span], int]


class Watcher(Monitor):
    """`line_of` gives the line of a span in the user's file."""

    takes_arrays = True

    def __init__(self, plan: Plan, line_of: LineOf | None = None) -> None:
        self.plan, self._line_of = plan, line_of
        self.allocations = 0
        self._births: dict[int, int] = {}

    def abandon(self, m: Machine, node: ir.Stmt) -> None:
        self.leave(m, node)

    def allocate(self, m: Machine, buffer: ir.Buffer) -> None:
        self.allocations += 1
        self._births[id(m.window(buffer).pointer.storage)] = self.allocations

    def is_newer(self, storage: object, allocations: int) -> bool:
        """Whether `storage` was allocated after there had been this many allocations."""
        return self._births.get(id(storage), 0) > allocations

    def allocations_before(self, block: ir.Block) -> int:
        """For a block that has just been entered, and has made its own."""
        return self.allocations - len(block.allocs)

    def on_line(self, node: ir.Node) -> str:
        if node.span is None:
            return ""
        return f" on line {self._line_of(node.span) if self._line_of else node.span.line}"


class ConflictWatcher(Watcher):
    """Of the loops and blocks whose iterations or instances may meet."""

    def __init__(self, plan: Plan, line_of: LineOf | None = None) -> None:
        super().__init__(plan, line_of)
        self.repeated: dict[ir.Stmt, list[ir.Stmt]] = {}
        for block, loop in plan.spatial.items():
            self.repeated.setdefault(loop, []).append(block)

    def watches(self, node: ir.Load | ir.Store | ir.For | ir.Block) -> bool:
        if isinstance(node, ir.For | ir.Block):
            return node in self.plan.races or node in self.plan.spatial or node in self.repeated
        return self.plan.may_break(node, *CONFLICTS)


def batched_loops(m: Machine) -> Sequence[Any]:
    """The axes of the loops of which the machine is running many iterations at once."""
    return getattr(m, "axes", ())


def one_by_one(axes: Sequence[Any]) -> None:
    """Have the machine try again, with these loops one iteration at a time."""
    if axes:
        from irtrial.oracle.arrays.machine import Replan

        raise Replan(axes)


def storages(m: Machine, roots: set[ir.Var]) -> list[object]:
    return [m.variables[root].storage for root in roots if root in m.variables]


def hint(remedy: str, code: ErrorCode) -> str:
    return f"{remedy}; a case that breaks this promise on purpose says `allow: [{code}]`"
