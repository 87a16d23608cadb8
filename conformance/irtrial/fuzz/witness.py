"""Deciding, as cheaply as the failure allows, whether a smaller case still fails in the same way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from bufir import ir
from irtrial.cases import Case, dumps, loads
from irtrial.fuzz.reducer import Candidate
from irtrial.fuzz.symptoms import symptom_of
from irtrial.oracle import MAX_STEPS
from irtrial.runner import IMPLEMENTATIONS, Failure, Implementation, Kind, Options, Result, judge, run_cases
from irtrial.runner.implementation import open_implementation

_LEAST_TIMEOUT = 2.0
_STEP_LIMITS = (200_000, 5_000_000)
_PASSES_ONLY = "passes-only"


class _PassesOnly(Implementation):
    """With no target, the runner stops once the oracle has run what a case's passes made."""

    uses_passes = True
    targets = ()

    def describe(self) -> dict[str, str]:
        return {"compiler": "none"}

    def translate(self, case: Case, module: ir.Module, target: str, enter: Callable[[str], None]) -> NoReturn:
        raise NotImplementedError

    def compile(self, translations: Sequence[Any], target: str) -> NoReturn:
        raise NotImplementedError


def passes_only() -> str:
    """The name of that implementation, in this process and its forks."""
    IMPLEMENTATIONS.register(_PASSES_ONLY, _PassesOnly)
    return _PASSES_ONLY


class Witness:
    """It runs in a worker. A candidate that is undefined has another symptom, so none is ever accepted."""

    def __init__(self, case: Case, failure: Failure, options: Options) -> None:
        self.case, self.failure, self.symptom = case, failure, symptom_of(failure)
        self.options = replace(options, cache=False, blame=True)
        self._quick = self.options
        self._is_isolated = True

    @property
    def batch(self) -> int:
        """How many candidates are worth trying at once."""
        return 4 if self._is_isolated and self.failure.kind is not Kind.TIMEOUT else 1

    def first_candidate(self) -> Candidate | None:
        """Settle on the cheapest way of judging under which the case still fails, if there is one."""
        failure, case = self.failure, self.case
        if failure.target and failure.stage not in case.passes:
            with open_implementation(self.options) as impl:
                lowering = tuple(impl.lowering(failure.target))
            # Among the case's own, a pass of the lowering is verified whatever the options and the target.
            case = replace(case, passes=case.passes + lowering) if failure.stage in lowering else case
        start = Candidate.of(case.parse(), case, failure.stage)
        narrow = replace(self.options, targets=(failure.target,) if failure.target else self.options.targets)
        if failure.encoding and failure.kind is not Kind.ENCODINGS_DIFFER:
            narrow = replace(narrow, encodings=(failure.encoding,))
        ways = [replace(narrow, impl=passes_only())] * (failure.stage in (*case.passes, "schedule"))
        # An edit can make a loop endless, so the oracle gets few more steps than the case needs.
        limits = [each for each in _STEP_LIMITS if each < (self.options.max_steps or MAX_STEPS)]
        ways = [replace(way, max_steps=limit) for way in (*ways, narrow) for limit in (*limits, way.max_steps)]
        for options in (*ways, self.options):
            quick = replace(options, timeout=min(options.timeout, _LEAST_TIMEOUT))
            (result,) = run_cases([start.case], quick if failure.kind is Kind.TIMEOUT else options, workers=1)
            if self._is_alike(result, may_hang=True):
                self._quick = replace(options, timeout=min(options.timeout, _LEAST_TIMEOUT + 10 * result.seconds))
                self._is_isolated = options.impl != _PASSES_ONLY or failure.kind in (Kind.CRASH, Kind.TIMEOUT)
                return start
        return None

    def fail_alike(self, candidates: Sequence[Candidate]) -> list[bool]:
        cases = [each.case for each in candidates]
        results = run_cases(cases, self._quick, workers=1) if self._is_isolated else judge(cases, self._quick)
        return [self._is_alike(each, may_hang=self.failure.kind is Kind.TIMEOUT) for each in results]

    def confirm(self, case: Case) -> Failure | None:
        """How `case` fails once it has been through a file."""
        (result,) = run_cases(loads(dumps([case])), self.options, workers=1)
        return result.failure if self._is_alike(result, may_hang=True) else None

    def _is_alike(self, result: Result, may_hang: bool) -> bool:
        failure = result.failure
        if failure is None or (failure.kind is Kind.TIMEOUT and not may_hang):
            return False
        return symptom_of(failure) == self.symptom
