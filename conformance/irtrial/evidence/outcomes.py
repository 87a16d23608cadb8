"""What one run of a case or a test says about a design."""

from typing import NamedTuple

from bufir import codes
from irtrial.cases import Case, CaseError
from irtrial.evidence.findings import Verdict
from irtrial.runner import Failure, Kind, Result, Status, render_failure

_NO_REASON = (Kind.MALFORMED, Kind.UNSUPPORTED, Kind.NOT_APPLICABLE, Kind.INTERNAL_ERROR, Kind.UNEXPECTED_PASS)
KINDS = [kind.value for kind in Kind if kind not in _NO_REASON]
_REFUSALS = (codes.UNSUPPORTED_CONSTRUCT, codes.UNSUPPORTED_DTYPE, codes.LIMIT_EXCEEDED)
SLIPS = ("ImportError", "ModuleNotFoundError", "NameError", "SyntaxError")
"""These show that an alternative is badly written, and nothing about its design."""


class Outcome(NamedTuple):
    """One run of one case or test."""

    status: Status
    reasons: tuple[str, ...] = ()
    """The names under which a claim may expect this failure, the most exact first. None if it tells nothing."""
    message: str = ""
    detail: str = ""
    where: str = ""
    stage: str = ""
    is_new: bool = False
    """The design is what keeps it from passing."""

    @property
    def words(self) -> str:
        if self.status is Status.PASSED:
            return f"passes{self.where}"
        if self.reasons:
            return f"fails with `{self.reasons[0]}`{self.where}"
        if self.is_new:
            return f"no longer passes{self.where}"
        what = {Status.UNSUPPORTED: "is unsupported", Status.SKIPPED: "is skipped", Status.XFAILED: "is excused"}
        return what.get(self.status, "ends in an error") + self.where

    @property
    def verdict(self) -> Verdict:
        """Of the claim that it passes."""
        if self.status is Status.PASSED:
            return Verdict.SUPPORTED
        return Verdict.REFUTED if self.status is Status.FAILED or self.is_new else Verdict.NOT_SHOWN


def case_outcome(case: Case, result: Result, where: str = "") -> Outcome:
    failure = result.failure
    if failure is None:
        return Outcome(result.status, where=where)
    if failure.kind is Kind.MALFORMED:
        raise CaseError(failure.message, failure.place or case.place, failure.hint)
    reasons = (failure.code, failure.kind.value) if _tells_of_the_design(failure) else ()
    status = Status.ERROR if result.status is Status.FAILED and not reasons else result.status
    return Outcome(status, reasons, result.message, render_failure(case, result), where, failure.stage)


def is_broken_by(before: Result, after: Result) -> bool:
    """Whether a change is what keeps a case from passing. Running out of time or steps shows nothing."""
    if after.failure is None or after.ok or is_cut_short(after.failure):
        return False
    if before.failure is None:
        return True
    return after.failure.kind is Kind.UNDEFINED and before.failure.code != after.failure.code


def is_cut_short(failure: Failure) -> bool:
    if failure.code == codes.LIMIT_EXCEEDED:  # past a limit of the compiler, a program is refused on any machine
        return failure.stage in ("oracle", "inputs")
    return failure.code == Kind.TIMEOUT and not _is_the_kernels(failure)


def _is_the_kernels(failure: Failure) -> bool:
    """By its message, since the stage is by now the one that is to blame."""
    return failure.message.startswith("the kernel ")


def _tells_of_the_design(failure: Failure) -> bool:
    """A Python exception or a lost worker does not, unless it is the kernel that crashed or hung."""
    if failure.kind in (Kind.CRASH, Kind.TIMEOUT):
        return _is_the_kernels(failure)
    if failure.kind is Kind.UNSUPPORTED:
        return failure.code in _REFUSALS and not is_cut_short(failure)
    return failure.kind not in _NO_REASON and all(each.title != "innermost calls" for each in failure.listings)
