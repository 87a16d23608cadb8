"""Generated programs: campaigns over them, and reducing what fails."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from irtrial.fuzz.campaign import run_campaign as run_campaign
    from irtrial.fuzz.faults import Fault as Fault
    from irtrial.fuzz.faults import find_faults as find_faults
    from irtrial.fuzz.faults import reduce_case as reduce_case
    from irtrial.fuzz.generator import Draft as Draft
    from irtrial.fuzz.generator import generate as generate
    from irtrial.fuzz.jobs import Job as Job
    from irtrial.fuzz.jobs import Plan as Plan
    from irtrial.fuzz.jobs import run_job as run_job
    from irtrial.fuzz.tally import Finding as Finding
    from irtrial.fuzz.tally import Tally as Tally
else:
    __all__, __getattr__ = lazy_exports(__name__)
