"""Cases: reading them from files, giving their programs arguments, and checking what they expect."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.cases.errors import CaseError, Place
from irtrial.cases.model import UNCHANGED, Case, Expect, Query, Tolerance

if TYPE_CHECKING:
    from irtrial.cases.analysis import analysis_mismatch
    from irtrial.cases.expectations import c_mismatch, ir_mismatch
    from irtrial.cases.inputs.binding import Binding, bind
    from irtrial.cases.sources import case_files, load, load_file, loads
    from irtrial.cases.yaml.writer import dumps

__all__ = [
    "UNCHANGED",
    "Binding",
    "Case",
    "CaseError",
    "Expect",
    "Place",
    "Query",
    "Tolerance",
    "analysis_mismatch",
    "bind",
    "c_mismatch",
    "case_files",
    "dumps",
    "ir_mismatch",
    "load",
    "load_file",
    "loads",
]

if not TYPE_CHECKING:
    # Imported on first use, so that listing cases does not pay for NumPy or the compiler.
    __getattr__ = lazy_exports(
        __name__,
        {
            "analysis": ("analysis_mismatch",),
            "inputs.binding": ("Binding", "bind"),
            "expectations": ("c_mismatch", "ir_mismatch"),
            "sources": ("case_files", "load", "load_file", "loads"),
            "yaml.writer": ("dumps",),
        },
    )
