"""The usability study: what passes cost to write against each encoding, and which slips each lets through."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from irtrial.study.chart import render_chart
    from irtrial.study.figures import figure
    from irtrial.study.reading.folders import load_study
    from irtrial.study.report import run_study
    from irtrial.study.tables import render_text

__all__ = ["figure", "load_study", "render_chart", "render_text", "run_study"]

if not TYPE_CHECKING:
    # Imported on first use, since every solution imports the toolkit through this package.
    __getattr__ = lazy_exports(
        __name__,
        {
            "report": ("run_study",),
            "figures": ("figure",),
            "reading.folders": ("load_study",),
            "chart": ("render_chart",),
            "tables": ("render_text",),
        },
    )
