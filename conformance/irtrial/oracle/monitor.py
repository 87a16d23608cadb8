"""Watching a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufir import ir
    from irtrial.oracle.buffers import Place
    from irtrial.oracle.domain import Value
    from irtrial.oracle.machine import Machine


class Monitor:
    """Is told what a machine does. Each hook may look at the machine, and may stop the run with `m.require`.

    `m.node` is the node at work. A run with no monitor pays nothing for these.
    """

    takes_arrays = False
    """Whether the hooks can be given many iterations at once, which makes large kernels a hundred times as quick.

    Such hooks treat values as a rule does. They may be called for iterations that are then undone and run again, and a
    fold reports its element once, and not at each step.
    """

    def watches(self, node: ir.Load | ir.Store | ir.For | ir.Block) -> bool:
        """False lets the machine leave out the hooks of this node, which is much quicker. It may still call them."""
        return True

    def allocate(self, m: Machine, buffer: ir.Buffer) -> None:
        """`m.window(buffer)` is on new storage."""

    def load(self, m: Machine, place: Place, value: Value) -> None:
        """One lane has been read."""

    def store(self, m: Machine, place: Place, value: Value) -> None:
        """One lane is about to be written."""

    def start_loop(self, m: Machine, node: ir.Stmt, start: Value, stop: Value) -> None:
        """A counted loop has evaluated its bounds."""

    def enter(self, m: Machine, node: ir.Stmt) -> None:
        """An iteration of a counted loop begins, or a block that has bound its axes, allocated and matched."""

    def leave(self, m: Machine, node: ir.Stmt) -> None:
        """That iteration or block has ended, perhaps by a jump, but not by a fault."""

    def abandon(self, m: Machine, node: ir.Stmt) -> None:
        """That iteration or block has ended by a fault, or because its batch is to be undone."""


class Monitors(Monitor):
    """Several as one."""

    def __init__(self, parts: Sequence[Monitor]) -> None:
        self._parts = parts
        self.takes_arrays = all(part.takes_arrays for part in parts)
        for hook in ("allocate", "load", "store", "start_loop", "enter", "leave", "abandon"):
            setattr(self, hook, partial(_tell_each, [getattr(part, hook) for part in parts]))

    def watches(self, node: ir.Load | ir.Store | ir.For | ir.Block) -> bool:
        return any(part.watches(node) for part in self._parts)


def _tell_each(hooks: Sequence[Callable[..., None]], *event: object) -> None:
    for hook in hooks:
        hook(*event)


def combined(monitors: Sequence[Monitor]) -> Monitor | None:
    return Monitors(monitors) if len(monitors) > 1 else next(iter(monitors), None)
