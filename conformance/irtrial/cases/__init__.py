"""Cases: reading them from files, giving their programs arguments, and checking what they expect."""

from importlib import import_module
from typing import TYPE_CHECKING

from irtrial.cases.errors import CaseError, Place
from irtrial.cases.model import UNCHANGED, Case, Expect, Query, Tolerance

if TYPE_CHECKING:
    from irtrial.cases.analysis import analysis_mismatch
    from irtrial.cases.binding import Binding, bind
    from irtrial.cases.expectations import c_mismatch, ir_mismatch
    from irtrial.cases.sources import case_files, load, load_file, loads
    from irtrial.cases.writer import dumps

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

# Imported on first use, so that listing cases does not pay for NumPy or the compiler.
_MODULE_OF = {
    "analysis_mismatch": "analysis",
    **dict.fromkeys(("Binding", "bind"), "binding"),
    **dict.fromkeys(("c_mismatch", "ir_mismatch"), "expectations"),
    **dict.fromkeys(("case_files", "load", "load_file", "loads"), "sources"),
    "dumps": "writer",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
