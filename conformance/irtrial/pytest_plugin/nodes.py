"""Case files and cases, as pytest sees them."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from bufir.errors import IRError
from irtrial.cases import Case, CaseError, load_file
from irtrial.pytest_plugin.verdicts import Verdicts
from irtrial.runner import Status

_VERDICTS = pytest.StashKey[Verdicts]()
_MARKS = pytest.StashKey[dict[str, str]]()
_ACTIVE_MARKS = (
    "skip",
    "skipif",
    "xfail",
    "parametrize",
    "usefixtures",
    "filterwarnings",
    "timeout",
    "flaky",
    "forked",
)


class CaseFile(pytest.File):
    def collect(self) -> Iterator["CaseItem"]:
        here = self.config.invocation_params.dir
        is_near = self.path.is_relative_to(here) and here == Path.cwd()
        try:
            cases = load_file(self.path.relative_to(here) if is_near else self.path)
        except CaseError as error:
            raise self.CollectError(str(error)) from None
        for case in cases:
            name = re.sub("::+", ":", case.kernel or case.id)  # pytest splits a node id at `::`
            item = CaseItem.from_parent(self, name=name, case=case)
            item.add_marker("irtrial")
            for tag in case.tags:
                item.add_marker(_mark_for(tag, self.config))
            yield item


def _mark_for(tag: str, config: pytest.Config) -> str:
    """Registers the mark. One that would do something, as `skip` does, gets a prefix: a tag only selects."""
    marks = config.stash.setdefault(_MARKS, {})
    if tag not in marks:
        name = re.sub(r"[^\w./+-]", "_", tag)
        takes_arguments = any(line.startswith(f"{name}(") for line in config.getini("markers"))
        marks[tag] = f"tag_{name}" if name in _ACTIVE_MARKS or takes_arguments or name[0] == "_" else name
        config.addinivalue_line("markers", f"{marks[tag]}: a tag of irtrial cases")
    return marks[tag]


class CaseItem(pytest.Item):
    def __init__(self, *, case: Case, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.case = case

    def runtest(self) -> None:
        if _VERDICTS not in self.config.stash:
            due = [item for item in self.session.items if isinstance(item, CaseItem)]
            cases = [item.case for item in due if not item.get_closest_marker("skip")]
            self.config.stash[_VERDICTS] = Verdicts(cases, self.config)
        try:
            result = self.config.stash[_VERDICTS].take(self.case)
        except IRError as error:  # such as no C compiler, or an unknown encoding
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if result.shown and result.shown.is_check:
            self.user_properties.append(("irtrial", "; ".join(result.shown.sentences())))
        if result.status is Status.SKIPPED:
            pytest.skip(result.message)
        if result.status is not Status.PASSED:
            from irtrial.runner import render_failure

            pytest.fail(render_failure(self.case, result, self._rerun_command()), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.case.place.line - 1, f"case {self.name}"

    def _rerun_command(self) -> str:
        words = ["pytest", f"{self.case.path}::{self.name}"]
        for name, value in vars(self.config.option).items():
            if name.startswith("irtrial_") and value:
                flag = f"--{name.replace('_', '-')}"
                values = value if isinstance(value, list) else [value]
                words += [flag if each is True else f"{flag}={each}" for each in values]
        compiler = os.environ.get("CC")
        return (f"CC={shlex.quote(compiler)} " if compiler else "") + shlex.join(words)
