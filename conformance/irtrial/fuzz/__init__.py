"""Generated programs: campaigns over them, and reducing what fails."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irtrial.fuzz.campaign import run_campaign
    from irtrial.fuzz.faults import Fault, find_faults, reduce_case
    from irtrial.fuzz.generator import generate
    from irtrial.fuzz.jobs import Job, Plan, run_job
    from irtrial.fuzz.tally import Finding, Tally

__all__ = [
    "Fault",
    "Finding",
    "Job",
    "Plan",
    "Tally",
    "find_faults",
    "generate",
    "reduce_case",
    "run_campaign",
    "run_job",
]

_LAZY = {
    "campaign": ("run_campaign",),
    "faults": ("Fault", "find_faults", "reduce_case"),
    "generator": ("generate",),
    "jobs": ("Job", "Plan", "run_job"),
    "tally": ("Finding", "Tally"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _LAZY.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
