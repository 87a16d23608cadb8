"""Judging cases: from a program to a verdict, on worker processes."""

from importlib import import_module
from typing import TYPE_CHECKING

from irtrial.runner.options import Options
from irtrial.runner.result import Failure, Kind, Result, Run, Status

if TYPE_CHECKING:
    from irtrial.runner.dispatch import judge, run_cases, stream_cases
    from irtrial.runner.implementation import IMPLEMENTATIONS, Implementation, check_options
    from irtrial.runner.render import render_failure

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

_LAZY = {
    "dispatch": ("judge", "run_cases", "stream_cases"),
    "implementation": ("IMPLEMENTATIONS", "Implementation", "check_options"),
    "render": ("render_failure",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
