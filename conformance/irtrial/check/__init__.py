"""Checking a kernel: every store runs, it is safe at every size, and what is left to the caller is listed."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.check.narrowing import Narrowing as Narrowing
from irtrial.check.shown import Condition as Condition
from irtrial.check.shown import Shown as Shown

if TYPE_CHECKING:
    from irtrial.check.examination import covering_inputs as covering_inputs
    from irtrial.check.examination import examine as examine
    from irtrial.check.findings import Finding as Finding
    from irtrial.check.trials import Trial as Trial
    from irtrial.check.trials import try_in_oracle as try_in_oracle
else:
    __all__, __getattr__ = lazy_exports(__name__)
