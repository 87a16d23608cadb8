"""The pytest plug-in. Every pytest run loads this module, so the rest is imported only for a case file."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

_TVMSCRIPT = re.compile(rb"\.(prim_func|ir_module)\b|\bT\.(Buffer|handle)\b")
_CASE_KEYS = [re.compile(rb"\b%s[\"']?[ \t]*:" % key) for key in (b"cases", b"program")]
_KERNEL = re.compile(rb"^\s*@[\w.]*(prim_?func|ir_?module)", re.MULTILINE | re.IGNORECASE)
_SNIFFED_BYTES = 1 << 22


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("irtrial", "irtrial cases").addoption
    add("--irtrial-encoding", action="append", metavar="NAME", help="may be repeated (default: explicit, unified)")
    add("--irtrial-target", action="append", metavar="TEXT", help='may be repeated (default: "c -O2")')
    add("--irtrial-impl", metavar="NAME", help="the compiler to judge (default: bufir)")
    add("--irtrial-extension", action="append", default=[], metavar="PATH", help="a file or folder that changes the IR")
    add("--irtrial-jobs", type=int, metavar="N", help="worker processes (default: the usable cores)")
    add("--irtrial-timeout", type=float, metavar="SECONDS", help="for any one stage of a case (default: 60)")
    add("--irtrial-max-steps", type=int, metavar="N", help="the oracle's step limit for a case")
    add("--irtrial-size", action="append", default=[], metavar="NAME=N", help="check at this size only")
    add("--irtrial-assume", action="append", default=[], metavar="CONDITION", help="check only where it holds")
    add("--irtrial-no-cache", action="store_true", help="neither read nor keep compiled objects")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "irtrial: a case from an irtrial case file")
    for path in config.getoption("irtrial_extension"):
        from bufir import IRError, load_extension

        try:
            load_extension(path).activate()
        except IRError as error:
            raise pytest.UsageError(str(error)) from None


def pytest_terminal_summary(terminalreporter: "TerminalReporter") -> None:
    """What each check that passed has shown."""
    reports = [each for each in terminalreporter.stats.get("passed", ()) if "irtrial" in dict(each.user_properties)]
    if reports and terminalreporter.verbosity >= 0:
        terminalreporter.section("irtrial checks")
    for report in reports if terminalreporter.verbosity >= 0 else ():
        terminalreporter.line(f"{report.nodeid}: {dict(report.user_properties)['irtrial']}")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Claim a YAML file by its words and not by loading it, so that a malformed case file is an error."""
    if file_path.suffix.lower() not in (".yaml", ".yml"):
        return None
    content = _start_of(file_path)
    keys = [key.search(content) for key in _CASE_KEYS]
    if (any(keys) and _TVMSCRIPT.search(content)) or (all(keys) and parent.session.isinitpath(file_path)):
        return _case_file(file_path, parent)
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A file of kernels and no tests, named on the command line, is read as cases and never imported."""
    if not parent.session.isinitpath(module_path):
        return None
    content = _start_of(module_path)
    if not _KERNEL.search(content):
        return None
    from irtrial.pytest_plugin.kernel_files import has_tests

    return None if has_tests(module_path, parent.config) else _case_file(module_path, parent)


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_SNIFFED_BYTES).replace(b"\0", b"")  # UTF-16 pads with zero bytes
    except OSError:
        return b""


def _case_file(path: Path, parent: pytest.Collector) -> pytest.Collector:
    from bufir.collector import collector_paused

    with collector_paused():
        from irtrial.pytest_plugin.nodes import CaseFile

    return CaseFile.from_parent(parent, path=path)
