"""Running a proposal's code in a process of its own, so that no patch outlives the evidence that asked for it."""

import importlib
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bufir.encodings import ENCODINGS
from bufir.errors import IRError
from bufir.passes import PASSES
from irtrial.cases import CaseError
from irtrial.errors import SetupError
from irtrial.evidence.findings import NotShown
from irtrial.evidence.folder import Folder
from irtrial.runner.workers.pool import Lost, checkpoint, map_jobs

LOAD_SECONDS = 60.0

_Value = TypeVar("_Value")


class Setup(NamedTuple):
    """The code to install. Runs with equal setups are shared, among RFCs too."""

    plug_ins: Folder | None = None
    """The folder whose passes and encodings are registered."""
    alternative: Path | None = None


def isolated(setup: Setup, work: Callable[[], _Value]) -> _Value:
    """What `work` returns in a fresh fork."""

    def job(_: None) -> _Value | Exception:
        try:
            checkpoint("loading", LOAD_SECONDS)
            _install(setup)
            checkpoint("running")
            return work()
        except (NotShown, CaseError, IRError, SetupError) as error:
            return error

    ((_, value),) = map_jobs(job, [None], workers=1)
    if isinstance(value, Lost):
        raise NotShown("The run did not finish.", f"while {value.label}: {value.reason}\n{value.output}".strip())
    if isinstance(value, Exception):
        raise value
    return value


def _install(setup: Setup) -> None:
    sys.dont_write_bytecode = True  # the folder is the user's, or read-only
    if folder := setup.plug_ins:
        for name, path in folder.encodings.items():
            ENCODINGS.register(name, _defined_in(path, "ENCODING"))
        for name, path in folder.passes.items():
            PASSES.register(name, _defined_in(path, path.stem.replace("-", "_")))
    if setup.alternative:
        from pytest import MonkeyPatch

        install = _defined_in(setup.alternative, "install")
        try:
            install(MonkeyPatch())
        except Exception as error:
            raise _broken(setup.alternative, error) from None


def _defined_in(path: Path, name: str) -> Any:
    """Imported under its own name, so that an alternative or a test can import the same module."""
    sys.path.insert(0, os.path.abspath(path.parent))
    try:
        module = importlib.import_module(path.stem)
        if Path(getattr(module, "__file__", None) or "").resolve() != path.resolve():
            raise ImportError(f"another module is named `{path.stem}`; rename the file")
        return getattr(module, name)
    except Exception as error:
        raise _broken(path, error) from None


def _broken(path: Path, error: Exception) -> NotShown:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == os.path.abspath(path)]
    detail = "".join([*traceback.format_list(frames), *traceback.format_exception_only(error)])
    return NotShown(f"`{path.parent.name}/{path.name}` does not load.", detail.rstrip())
