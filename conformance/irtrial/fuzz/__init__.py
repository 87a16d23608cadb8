"""Generated programs: campaigns over them, and reducing what fails."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from irtrial.fuzz.campaign import run_campaign
    from irtrial.fuzz.faults import Fault, find_faults, reduce_case
    from irtrial.fuzz.generator import Draft, generate
    from irtrial.fuzz.jobs import Job, Plan, run_job
    from irtrial.fuzz.tally import Finding, Tally

__all__ = [
    "Draft",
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

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__,
        {
            "campaign": ("run_campaign",),
            "faults": ("Fault", "find_faults", "reduce_case"),
            "generator": ("Draft", "generate"),
            "jobs": ("Job", "Plan", "run_job"),
            "tally": ("Finding", "Tally"),
        },
    )
