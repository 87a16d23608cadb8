"""Runs evidence, each piece once however many claims and RFCs cite it."""

import re
import tempfile
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from bufir.target import Target
from irtrial.cases import Case, Expect, dumps
from irtrial.evidence.designs.design import TODAY, Design, isolated
from irtrial.evidence.designs.exercise import Uses, uses_of
from irtrial.evidence.designs.manifest import Manifest, manifest_of
from irtrial.evidence.findings import NotShown
from irtrial.evidence.folder import Folder
from irtrial.evidence.proposal import Alternative, Proposal
from irtrial.evidence.testing import Tested, run_tests
from irtrial.runner import Options, Result, Status, run_cases
from irtrial.runner.reports.result_files import ResultFile
from irtrial.runner.workers.pool import usable_cores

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
    values: dict[Hashable, Any] = field(default_factory=dict)

    def allows(self, folder: Folder) -> bool:
        return self.allow_code or folder.is_shipped

    def remember(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        if key not in self.values:
            self.values[key] = work()
        value: _Value = self.values[key]
        return value

    def manifest(self, design: Design) -> Manifest:
        return self.remember((design, "manifest"), lambda: manifest_of(design))

    def workers_for(self, cases: Sequence[object]) -> int:
        return max(min(self.workers or usable_cores(), -(-len(cases) // _CASES_PER_WORKER)), 1)

    def for_cases(
        self, key: Hashable, cases: Sequence[Case], work: Callable[[list[Case]], Sequence[_Value]]
    ) -> list[_Value]:
        """`work` gets only the cases that it has not yet had under this key."""
        known: dict[Hashable, _Value] = self.values.setdefault(key, {})
        if new := {_identity(case): case for case in cases if _identity(case) not in known}:
            known.update(zip(new, work(list(new.values())), strict=True))
        return [known[_identity(case)] for case in cases]

    def results(self, design: Design, cases: Sequence[Case], options: Options) -> list[Result]:
        def run(new: list[Case]) -> list[Result]:
            return isolated(design, lambda: run_cases(new, options, workers=self.workers_for(new)))

        return self.for_cases((design, options), cases, run)

    def uses(self, design: Design, cases: Sequence[Case], options: Options) -> list[Uses]:
        """How each case exercises what `design` itself changes."""
        if self.manifest(design).is_opaque:
            before, after = (self.results(each, cases, options) for each in (design.base or TODAY, design))
            differs = [(old.status, old.runs) != (new.status, new.runs) for old, new in zip(before, after, strict=True)]
            return [frozenset(["gave other C, outputs or verdicts under it"] * each) for each in differs]

        def run(new: list[Case]) -> list[Uses]:
            return uses_of(design, new, options.encodings, options.targets, self.workers_for(new))

        return self.for_cases((design, options, "uses"), cases, run)


def _identity(case: Case) -> Hashable:
    return case.path, case.id, case.program, case.passes, repr(case.expect)


@dataclass
class Experiments:
    session: Session
    proposal: Proposal
    study_corpus: Sequence[Case] = ()
    elsewhere: dict[str, ResultFile] = field(default_factory=dict)
    """Result files of other machines, by name."""
    study_result: dict[str, Any] | None = None
    """Set once a claim has used it."""

    @property
    def folder(self) -> Folder:
        return self.proposal.folder

    def design(self, alternative: Alternative | None = None, targets: Iterable[str] = ()) -> Design:
        """The code that a run needs, if it is allowed."""
        design = self.proposal.design(alternative)
        for layer in reversed(design.layers):
            self.require_code(f"`{layer.name}`")
        for flag in [flag for target in targets for flag in Target(target).flags]:
            if not _HARMLESS_OPTION.fullmatch(flag):
                self.require_code(f"a compiler with `{flag}`")
        return design

    def cases(self, design: Design, cases: Sequence[Case], options: Options) -> dict[str, list[Result]]:
        """The results on each target."""
        # Targets run together share the parser and the oracle, but only a pass says how each of them went.
        together = self.session.results(design, cases, options)
        failed = [case for case, result in zip(cases, together, strict=True) if result.status is not Status.PASSED]
        by_target = {}
        for target in options.targets:
            alone = iter(self.session.results(design, failed, replace(options, targets=(target,))))
            by_target[target] = [
                replace(result, runs=tuple(run for run in result.runs if run.target == target))
                if result.status is Status.PASSED
                else next(alone)
                for result in together
            ]
        return by_target

    def tests(self, file: Path, alternative: Alternative | None) -> list[Tested]:
        self.require_code("the proposal's tests")
        design = self.design(alternative)
        return self.once(design, ("tests", file), lambda: run_tests(file, self.folder.path, design))

    def study(self) -> dict[str, Any]:
        from irtrial.study import load_study, run_study

        own = [self.folder.study] if self.folder.study else []
        if own:
            self.require_code("the proposal's `study/` folder")
        programs = [replace(case, passes=(), schedule=(), expect=Expect()) for case in self.study_corpus]
        design = self.design() if own else TODAY
        corpus = dumps(programs) if programs else ""

        def run() -> dict[str, Any]:
            with tempfile.TemporaryDirectory(prefix="irtrial-") as scratch, design.activated(for_study=True):
                (file := Path(scratch, "corpus.yaml")).write_text(corpus, encoding="utf-8")
                return run_study(load_study(own), [file] if corpus else [], self.session.workers)

        self.study_result = self.once(TODAY, ("study", design, *own, corpus), run)
        return self.study_result

    def once(self, design: Design, key: Hashable, work: Callable[[], _Value]) -> _Value:
        """What `work` returns in a process of its own."""
        return self.session.remember((design, key), lambda: isolated(design, work))

    def require_code(self, what: str) -> None:
        if not self.session.allows(self.folder):
            raise CodeWithheld(what)
