"""Checking what a program promises: TVM trusts it, so a program that breaks a promise is wrong [promises]."""

from irtrial.oracle.monitor import Monitor
from irtrial.oracle.promises.conflicts import ConflictMonitor
from irtrial.oracle.promises.declarations import DeclarationMonitor
from irtrial.oracle.promises.plan import Plan
from irtrial.oracle.promises.watcher import LineOf

__all__ = ["ConflictMonitor", "DeclarationMonitor", "LineOf", "Plan", "monitors_for"]


def monitors_for(plan: Plan, line_of: LineOf | None = None) -> list[Monitor]:
    """Those that the scalar machine needs for what `plan` leaves open."""
    needed = ((DeclarationMonitor, plan.domains or plan.regions), (ConflictMonitor, plan.races or plan.spatial))
    return [monitor(plan, line_of) for monitor, doubts in needed if doubts]
