"""Running a proposal's pytest tests."""

import contextlib
import inspect
import io
import os
import sys
import textwrap
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

import pytest

from irtrial.evidence.designs.design import Design, Patches
from irtrial.evidence.designs.exercise import Spy, Uses
from irtrial.evidence.findings import NotShown
from irtrial.evidence.outcomes import SLIPS, Outcome
from irtrial.runner import Status
from irtrial.runner.workers.pool import checkpoint

TEST_SECONDS = 120.0


class Tested(NamedTuple):
    node: str
    outcome: Outcome
    source: str
    uses: Uses | None
    """How it exercised the design, unless that is a patch, which cannot be watched."""


def run_tests(file: Path, root: Path, design: Design) -> list[Tested]:
    """Changes this process for good. No setting or plug-in of the machine has a say in the outcome."""
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    spy = None if any(isinstance(layer.load(), Patches) for layer in design.own) else Spy(design)
    file, root = file.resolve(), root.resolve()
    os.chdir(root)
    sys.path.append(str(root))
    sys.dont_write_bytecode = True
    recorder, output = _Recorder(spy), io.StringIO()
    checkpoint("collecting tests", TEST_SECONDS)
    options = ["-q", "-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "--tb=short", "--color=no"]
    options += ["--import-mode=importlib", "--capture=sys", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
    watching = spy.activated() if spy else contextlib.nullcontext()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output), watching:
        status = pytest.main([*options, str(file)], plugins=[recorder])
    finished = (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED)
    if status not in finished or recorder.unfinished:
        raise NotShown(f"pytest could not run the tests of `{file.name}`.", output.getvalue().strip())
    return list(recorder.tested.values())


class _Recorder:
    def __init__(self, spy: Spy | None) -> None:
        self.spy = spy
        self.tested: dict[str, Tested] = {}
        self.unfinished: set[str] = set()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.skipped:
            self.unfinished.add(report.nodeid)

    def pytest_runtest_logstart(self) -> None:
        if self.spy:
            self.spy.uses = set()

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.unfinished.add(item.nodeid)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        checkpoint(f"running {item.name}", TEST_SECONDS)
        if report.when == "call" or not report.passed:
            self.unfinished.discard(item.nodeid)
            node = item.nodeid.partition("::")[2]
            uses = frozenset(self.spy.uses) if self.spy else None
            self.tested[node] = Tested(node, _outcome(report, call.excinfo), _source(item), uses)
        return report


def _outcome(report: pytest.TestReport, raised: pytest.ExceptionInfo[BaseException] | None) -> Outcome:
    """A fault outside the test's own body is an error."""
    if report.failed and report.when == "call" and raised and raised.typename not in SLIPS:
        return Outcome(Status.FAILED, (raised.typename,), raised.exconly(), report.longreprtext)
    return Outcome(Status.ERROR if report.failed else Status(report.outcome), detail=report.longreprtext)


def _source(item: pytest.Item) -> str:
    with contextlib.suppress(OSError, TypeError, AttributeError):
        return textwrap.dedent(inspect.getsource(item.function))  # type: ignore[attr-defined]
    return ""
