"""Checking what a program promises: TVM trusts it, so a program that breaks a promise is wrong [promises]."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from irtrial.oracle.monitor import Monitor
from irtrial.oracle.promises.conflicts import ConflictMonitor
from irtrial.oracle.promises.declarations import DeclarationMonitor
from irtrial.oracle.promises.plan import Plan, plan_of
from irtrial.oracle.promises.watcher import LineOf

__all__ = ["ConflictMonitor", "DeclarationMonitor", "LineOf", "Plan", "monitored", "plan_of"]

_Result = TypeVar("_Result")


def monitored(run: Callable[[list[Monitor]], _Result], plan: Plan, line_of: LineOf | None, screened: bool) -> _Result:
    """Do `run` with monitors for what `plan` leaves open. If `screened`, it may be given up and done again."""

    def declarations() -> list[Monitor]:
        return [DeclarationMonitor(plan, line_of)] if plan.domains or plan.regions else []

    if not (plan.races or plan.spatial):
        return run(declarations())
    if screened:
        from irtrial.oracle.promises.screen import ConflictScreen, Suspicion

        with suppress(Suspicion):
            return run([*declarations(), ConflictScreen(plan)])
    return run([*declarations(), ConflictMonitor(plan, line_of)])
