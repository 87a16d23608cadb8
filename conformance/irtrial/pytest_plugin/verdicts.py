"""pytest asks for one case at a time. They are judged many at a time, to keep compilation batched."""

import fcntl
import hashlib
import os
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path

import pytest

from irtrial.cases import Case
from irtrial.check.narrowing import Narrowing, assumption, size
from irtrial.runner import Options, Result, run_cases
from irtrial.runner.workers.pool import usable_cores

_CASES_A_WORKER = 300
"""In one group. A larger group wastes less at its end, and a smaller one lets `-x` stop sooner."""


class Verdicts:
    def __init__(self, cases: Sequence[Case], config: pytest.Config) -> None:
        self.cases = cases
        self.config = config
        try:
            self.options = _options(config)
        except ValueError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        self.workers = max(1, config.getoption("irtrial_jobs") or usable_cores())
        self.shared = _shared_folder(config)
        self.unjudged = {id(case): index for index, case in enumerate(cases)}
        self.ready: dict[int, Result] = {}

    def take(self, case: Case) -> Result:
        """A case that is asked for again, as by a plug-in that retries, is judged again."""
        if id(case) in self.unjudged:
            size = _CASES_A_WORKER * self.workers
            start = self.unjudged[id(case)] // size * size
            group = self.cases[start : start + size]
            results = self._judge_once(group, self.shared) if self.shared else self._judge(group)
            for each, result in zip(group, results, strict=True):
                self.unjudged.pop(id(each), None)
                self.ready[id(each)] = result
        return self.ready.pop(id(case), None) or self._judge([case])[0]

    def _judge(self, group: Sequence[Case]) -> list[Result]:
        return run_cases(group, self.options, workers=self.workers)

    def _judge_once(self, group: Sequence[Case], folder: Path) -> list[Result]:
        """xdist deals out items in small runs. The first process to need a group judges it for all, on every core."""
        identity = (sys.executable, os.environ.get("CC"), self.options, [(case.path, case.id) for case in group])
        stored = folder / hashlib.sha256(ascii(identity).encode()).hexdigest()
        if not stored.exists():
            with (folder / "lock").open("w") as lock:
                fcntl.lockf(lock, fcntl.LOCK_EX)  # unlike flock's, this lock is not inherited by the runner's workers
                if not stored.exists():
                    draft = stored.with_suffix(".draft")
                    draft.write_bytes(pickle.dumps(self._judge(group)))
                    draft.replace(stored)
        results: list[Result] = pickle.loads(stored.read_bytes())
        return results


def _shared_folder(config: pytest.Config) -> Path | None:
    """A folder of this one run, beside the temporary folders of xdist's workers."""
    worker, base = getattr(config, "workerinput", None), config.getoption("basetemp", None)
    if worker is None or not base:
        return None
    folder = Path(base).parent / f"irtrial-{worker['testrunuid']}"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def _options(config: pytest.Config) -> Options:
    default, given = Options(), config.option
    encodings = " ".join(given.irtrial_encoding or default.encodings).replace(",", " ").split()
    return Options(
        encodings=tuple(dict.fromkeys(encodings)),
        targets=tuple(given.irtrial_target or default.targets),
        impl=given.irtrial_impl or default.impl,
        cache=not given.irtrial_no_cache,
        timeout=given.irtrial_timeout or default.timeout,
        max_steps=given.irtrial_max_steps,
        narrowing=Narrowing(tuple(map(size, given.irtrial_size)), tuple(map(assumption, given.irtrial_assume))),
    )
