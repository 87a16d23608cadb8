"""The usability study: what passes cost to write against each encoding, and which slips each lets through."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from irtrial.study.chart import render_chart
    from irtrial.study.folders import load_study
    from irtrial.study.report import figure, run_study
    from irtrial.study.tables import render_text

__all__ = ["figure", "load_study", "render_chart", "render_text", "run_study"]

# Imported on first use, since every solution imports the toolkit through this package.
_MODULE_OF = {
    "figure": "report",
    "load_study": "folders",
    "render_chart": "chart",
    "render_text": "tables",
    "run_study": "report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
