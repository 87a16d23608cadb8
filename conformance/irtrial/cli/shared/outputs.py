"""The one guard on output options: a file is replaced only by a later output of the kind that it holds.

Each kind is the `type` of its options, so a path is refused at once, and not after a long run.
"""

import argparse
import hashlib
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PosixPath

from irtrial.cli.shared.common import UsageError
from irtrial.files import OWN_STREAMS, require_writable

_SEAL = " Written by `irtrial {}`, which replaces this file until it is edited: "


class _OutputPath(PosixPath):
    """Tells outputs from a command's other paths."""


@dataclass(eq=False, repr=False)
class Output:
    name: str
    is_earlier: Callable[[str], object]
    """Whether a file with this text is one."""

    def __call__(self, text: str | Path) -> Path:
        if text in OWN_STREAMS:
            return Path(text)
        path = _OutputPath(text)
        if path.is_dir():
            raise UsageError(f"`{path}` is a folder")
        folder(path.parent)
        if path.is_file() and path.stat().st_size and not self.is_earlier(path.read_text("utf-8", "replace")):
            raise UsageError(f"will not write over `{path}`, which is not {self.name}; name another file, or remove it")
        require_writable(path)
        return path


def folder(text: str | Path) -> Path:
    """A folder to write in, which need not exist yet."""
    path = Path(text)
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not nearest.is_dir():
        raise UsageError(f"`{nearest}` is not a folder")
    return path


def require_distinct(args: argparse.Namespace) -> None:
    """Refuses a file that two options would write."""
    paths = [each for each in vars(args).values() if isinstance(each, _OutputPath)]
    real = [os.path.realpath(each) for each in paths if each.is_file() or not each.exists()]
    if twice := next((each for each in real if real.count(each) > 1), None):
        raise UsageError(f"will not write two outputs to `{twice}`")


def sealed(text: str, comment: str, command: str = "opt") -> str:
    """A program that we printed looks like one of the user's, so it ends in a comment with its digest."""
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    return f"{text}{comment}{_SEAL.format(command)}{digest}\n"


def _is_sealed(text: str, command: str = "opt") -> bool:
    seal = _SEAL.format(command)
    return any(text == sealed(text.rpartition(comment + seal)[0], comment, command) for comment in ("#", "//"))


def _json_with(*keys: str, **values: str) -> Callable[[str], bool]:
    def is_earlier(text: str) -> bool:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            return False
        return isinstance(data, dict) and data.keys() >= set(keys) and data.items() >= values.items()

    return is_earlier


def _matching(pattern: str) -> Callable[[str], object]:
    return lambda text: re.match(pattern, text, re.DOTALL)


NEW_FILE = Output("empty", lambda text: False)
PROGRAM = Output("an unedited output of `irtrial opt`", _is_sealed)
WITNESSES = Output("an unedited file of witnesses", lambda text: _is_sealed(text, "run"))
RESULTS = Output("a result file of `irtrial run`", _json_with("format", "environment", "summary", "cases"))
JUNIT = Output("a JUnit report of `irtrial run`", _matching(r'<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="irtrial'))
CAMPAIGN = Output("the result of a campaign", _json_with("format", "environment", "seed", "failures"))
COMPARISON = Output("a result of `irtrial equiv`", _json_with("format", command="equiv"))
SCHEMA = Output("the schema of case files", _json_with("$schema", title="irtrial cases"))
CLAUSES = Output("an output of `irtrial spec`", _json_with("format", "clauses", "faults"))
STUDY = Output("the result of a study", _json_with("format", "arms", "tasks"))
SCORES = Output("an output of `irtrial study try`", _json_with("format", "author", "attempts"))
CHART = Output("a chart of the study", _matching(r'<svg [^>]*class="study-chart"'))
REPORT_JSON = Output("the report of an RFC", _json_with("format", "name", "summary", "claims"))
REPORT_MARKDOWN = Output("the report of an RFC", _matching(r"## .*\n`{3,}sh\n[^\n]*irtrial rfc report [^\n]*\n`+\n\Z"))
REPORT_PAGE = Output(
    "a page of `irtrial rfc report`",
    _matching(r"""<!doctype html>.{,200}content="default-src 'none';.{,400}<link rel="icon" href="data:,">"""),
)
