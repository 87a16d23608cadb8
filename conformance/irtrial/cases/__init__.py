"""Cases: reading them from files, giving their programs arguments, and checking what they expect."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.cases.errors import CaseError as CaseError
from irtrial.cases.errors import Place as Place
from irtrial.cases.model import UNCHANGED as UNCHANGED
from irtrial.cases.model import Case as Case
from irtrial.cases.model import Expect as Expect
from irtrial.cases.model import Query as Query
from irtrial.cases.model import Tolerance as Tolerance

if TYPE_CHECKING:
    from irtrial.cases.analysis import analysis_mismatch as analysis_mismatch
    from irtrial.cases.expectations import c_mismatch as c_mismatch
    from irtrial.cases.expectations import ir_mismatch as ir_mismatch
    from irtrial.cases.inputs.arguments import Binding as Binding
    from irtrial.cases.inputs.binding import bind as bind
    from irtrial.cases.sources import case_files as case_files
    from irtrial.cases.sources import load as load
    from irtrial.cases.sources import load_file as load_file
    from irtrial.cases.sources import loads as loads
    from irtrial.cases.yaml.writer import dumps as dumps
else:
    # Imported on first use, so that listing cases does not pay for NumPy or the compiler.
    __all__, __getattr__ = lazy_exports(__name__)
