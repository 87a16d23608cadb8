"""Which loops get threads or vector instructions. A loop's kind only asks; the dependence analysis decides."""

from __future__ import annotations

from typing import NamedTuple

from bufir import ir
from bufir.target import Target


class Plan(NamedTuple):
    pragma: str = ""
    work: ir.Expr | None = None
    """Set if the loop is shared among threads: roughly how many operations it does, as a float64."""


class LoopPlanner:
    def __init__(self, function: ir.Function, target: Target) -> None:
        self.function = function
        self.target = target

    def plan(self, loop: ir.For, may_thread: bool) -> Plan:
        return Plan()
