"""Judging cases: from a program to a verdict, on worker processes."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.runner.options import Options as Options
from irtrial.runner.result import Failure as Failure
from irtrial.runner.result import Kind as Kind
from irtrial.runner.result import Result as Result
from irtrial.runner.result import Run as Run
from irtrial.runner.result import Status as Status

if TYPE_CHECKING:
    from irtrial.runner.implementation import IMPLEMENTATIONS as IMPLEMENTATIONS
    from irtrial.runner.implementation import Implementation as Implementation
    from irtrial.runner.implementation import check_options as check_options
    from irtrial.runner.reports.render import render_failure as render_failure
    from irtrial.runner.workers.dispatch import judge as judge
    from irtrial.runner.workers.dispatch import run_cases as run_cases
    from irtrial.runner.workers.dispatch import stream_cases as stream_cases
else:
    __all__, __getattr__ = lazy_exports(__name__)
