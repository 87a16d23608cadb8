"""Checking a kernel: every store runs, it is safe at every size, and what is left to the caller is listed."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.check.narrowing import Narrowing
from irtrial.check.shown import Condition, Shown

if TYPE_CHECKING:
    from irtrial.check.examination import covering_inputs, examine
    from irtrial.check.findings import Finding
    from irtrial.check.trials import Trial, try_in_oracle

__all__ = ["Condition", "Finding", "Narrowing", "Shown", "Trial", "covering_inputs", "examine", "try_in_oracle"]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        __name__,
        {
            "examination": ("covering_inputs", "examine"),
            "findings": ("Finding",),
            "trials": ("Trial", "try_in_oracle"),
        },
    )
