"""Judging cases: from a program to a verdict, on worker processes."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.runner.options import Options
from irtrial.runner.result import Failure, Kind, Result, Run, Status

if TYPE_CHECKING:
    from irtrial.runner.implementation import IMPLEMENTATIONS, Implementation, check_options
    from irtrial.runner.reports.render import render_failure
    from irtrial.runner.workers.dispatch import judge, run_cases, stream_cases

__all__ = [
    "IMPLEMENTATIONS",
    "Failure",
    "Implementation",
    "Kind",
    "Options",
    "Result",
    "Run",
    "Status",
    "check_options",
    "judge",
    "render_failure",
    "run_cases",
    "stream_cases",
]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__,
        {
            "workers.dispatch": ("judge", "run_cases", "stream_cases"),
            "implementation": ("IMPLEMENTATIONS", "Implementation", "check_options"),
            "reports.render": ("render_failure",),
        },
    )
