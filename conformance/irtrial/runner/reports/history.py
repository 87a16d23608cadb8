"""Which cases did not pass when they were last run from this folder. It selects cases, and decides no verdict."""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from irtrial.files import write_json
from irtrial.runner.result import Result


def last_failed() -> set[str]:
    try:
        return set(json.loads(_file().read_bytes())["failed"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def remember(results: Sequence[Result]) -> None:
    """Cases that were not run keep their standing."""
    before = last_failed()
    failed = before - {result.id for result in results} | {result.id for result in results if not result.ok}
    if failed != before:
        with contextlib.suppress(OSError):  # a full or read-only cache must not cost the verdict
            write_json(_file(), {"format": 1, "failed": sorted(failed)})


def _file() -> Path:
    from bufir.runtime import Cache

    return Path(Cache.default().folder, "last-failed", f"{hashlib.sha256(os.getcwdb()).hexdigest()[:32]}.json")
