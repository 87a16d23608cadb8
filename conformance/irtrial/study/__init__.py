"""The usability study: what passes cost to write against each encoding, and which slips each lets through."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from irtrial.study.chart import render_chart as render_chart
    from irtrial.study.figures import figure as figure
    from irtrial.study.reading.folders import load_study as load_study
    from irtrial.study.report import run_study as run_study
    from irtrial.study.tables import render_text as render_text
else:
    # Imported on first use, since every solution imports the toolkit through this package.
    __all__, __getattr__ = lazy_exports(__name__)
