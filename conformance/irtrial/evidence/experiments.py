"""Runs evidence, each piece once however many claims and RFCs cite it."""

import re
import tempfile
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from bufir.encodings import ENCODINGS
from bufir.passes import PASSES
from bufir.target import Target
from irtrial.cases import Case, Expect, dumps
from irtrial.evidence.findings import NotShown
from irtrial.evidence.folder import Folder
from irtrial.evidence.isolation import Setup, isolated
from irtrial.evidence.scope import Alternative
from irtrial.runner import Options, Result, Status, run_cases
from irtrial.runner.reports.result_files import ResultFile
from irtrial.runner.workers.pool import usable_cores

if TYPE_CHECKING:
    from irtrial.evidence.testing import Tested

_CASES_PER_WORKER = 20
_HARMLESS_OPTION = re.compile(r"-O.|-g|-march=[\w.-]+|-fsanitize=.*")
"""A claims file may come from a stranger, so it has no more say than this over the compiler."""

_Value = TypeVar("_Value")


class CodeWithheld(NotShown):
    def __init__(self, what: str) -> None:
        super().__init__(f"It needs {what}, which runs only with `--allow-code`.")


@dataclass
class Session:
    """What the RFCs of one command share."""

    allow_code: bool = False
    workers: int | None = None
    results: dict[Hashable, dict[tuple[str, str], Result]] = field(default_factory=dict)
    values: dict[Hashable, Any] = field(default_factory=dict)


@dataclass
class Experiments:
    session: Session
    folder: Folder
    study_corpus: Sequence[Case] = ()
    elsewhere: dict[str, ResultFile] = field(default_factory=dict)
    """Result files of other machines, by name."""
    study_result: dict[str, Any] | None = None
    """Set once a claim has used it."""

    def cases(
        self, cases: Sequence[Case], encodings: tuple[str, ...], targets: tuple[str, ...], other: Alternative | None
    ) -> dict[str, list[Result]]:
        """The results on each target."""
        encodings = (other.encoding,) if other and other.encoding else encodings
        setup = self.setup([name for case in cases for name in case.passes], encodings, targets, other)
        known = {each: self.session.results.setdefault((setup, encodings, each), {}) for each in targets}
        # Targets run together share the parser and the oracle, but only a pass says how each of them went.
        for together in dict.fromkeys([targets, *[(each,) for each in targets]]):
            new = [case for case in cases if all((case.path, case.id) not in known[each] for each in together)]
            for case, result in zip(new, self._run(setup, new, Options(encodings, together)), strict=True):
                for each in together if len(together) == 1 or result.status is Status.PASSED else ():
                    runs = tuple(run for run in result.runs if run.target == each)
                    known[each][case.path, case.id] = replace(result, runs=runs)
        return {each: [known[each][case.path, case.id] for case in cases] for each in targets}

    def _run(self, setup: Setup, cases: Sequence[Case], options: Options) -> list[Result]:
        workers = min(self.session.workers or usable_cores(), -(-len(cases) // _CASES_PER_WORKER))
        return isolated(setup, lambda: run_cases(cases, options, workers=workers)) if cases else []

    def tests(self, file: Path, alternative: Alternative | None) -> list["Tested"]:
        from irtrial.evidence.testing import run_tests

        self._require_code("the proposal's tests")
        setup = Setup(self.folder, alternative.file if alternative else None)
        return self.once(setup, ("tests", file), lambda: run_tests(file, self.folder.path))

    def study(self) -> dict[str, Any]:
        from irtrial.study import load_study, run_study

        own = [self.folder.study] if self.folder.study else []
        if own:
            self._require_code("the proposal's `study/` folder")
        setup = Setup(self.folder) if own else self.setup((), ())
        programs = [replace(case, passes=(), schedule=(), expect=Expect()) for case in self.study_corpus]
        corpus = dumps(programs) if programs else ""

        def run() -> dict[str, Any]:
            with tempfile.TemporaryDirectory(prefix="irtrial-") as scratch:
                (file := Path(scratch, "corpus.yaml")).write_text(corpus, encoding="utf-8")
                return run_study(load_study(own), [file] if corpus else [], self.session.workers)

        self.study_result = self.once(setup, ("study", corpus), run)
        return self.study_result

    def once(self, setup: Setup, key: Hashable, work: Callable[[], _Value]) -> _Value:
        if (setup, key) not in self.session.values:
            self.session.values[setup, key] = isolated(setup, work)
        value: _Value = self.session.values[setup, key]
        return value

    def setup(
        self,
        passes: Iterable[str],
        encodings: Iterable[str],
        targets: Iterable[str] = (),
        alternative: Alternative | None = None,
    ) -> Setup:
        """The code that a run needs, if it is allowed."""
        folder, file = self.folder, alternative.file if alternative else None
        # One that stands in for a built-in one may be used without being named.
        needed = [folder.passes.get(name) for name in (*passes, *PASSES.built_in)]
        needed += [folder.encodings.get(name) for name in (*encodings, *ENCODINGS.built_in)]
        code = next(filter(None, [file, *needed]), None)
        parsed = [Target(text) for text in targets]
        if code:
            self._require_code(f"`{code.parent.name}/{code.name}`")
            if any(target.sanitizers for target in parsed):  # their new interpreter would lack the patches
                raise NotShown("A proposal's own code cannot run on a target with a sanitizer.")
        for flag in [flag for target in parsed for flag in target.flags]:
            if not _HARMLESS_OPTION.fullmatch(flag):
                self._require_code(f"a compiler with `{flag}`")
        return Setup(folder, file) if code else Setup()

    def _require_code(self, what: str) -> None:
        if not (self.session.allow_code or self.folder.is_shipped):
            raise CodeWithheld(what)
