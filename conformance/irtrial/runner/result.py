"""Verdicts, as plain data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bufir.errors import Span
from irtrial.cases import Place
from irtrial.check.shown import Shown


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    UNSUPPORTED = "unsupported"
    XFAILED = "xfailed"
    SKIPPED = "skipped"

    @property
    def ok(self) -> bool:
        """Whether a run may hold this status and still succeed."""
        return self in (Status.PASSED, Status.XFAILED, Status.SKIPPED)


class Kind(StrEnum):
    """Why a case did not pass."""

    MALFORMED = "malformed-case"
    REFUSED = "refused"
    UNDEFINED = "undefined"
    WRONG_OUTPUT = "wrong-output"
    WRONG_EXPECTATION = "wrong-expectation"
    ENCODINGS_DIFFER = "encodings-differ"
    STRAY_WRITE = "stray-write"
    MISSING_ERROR = "missing-error"
    WRONG_IR = "wrong-ir"
    WRONG_C = "wrong-c"
    WRONG_ANALYSIS = "wrong-analysis"
    BROKEN_PASS = "broken-pass"
    COMPILE_FAILED = "compile-failed"
    CRASH = "crash"
    TIMEOUT = "timeout"
    UNSUPPORTED = "unsupported"
    NOT_APPLICABLE = "not-applicable"
    INTERNAL_ERROR = "internal-error"
    UNEXPECTED_PASS = "unexpected-pass"

    @property
    def status(self) -> Status:
        if self in (Kind.MALFORMED, Kind.REFUSED, Kind.UNDEFINED, Kind.INTERNAL_ERROR):
            return Status.ERROR
        return {Kind.UNSUPPORTED: Status.UNSUPPORTED, Kind.NOT_APPLICABLE: Status.SKIPPED}.get(self, Status.FAILED)


class Listing(NamedTuple):
    """A text that is shown with a failure: IR, C, a diff or a report."""

    title: str
    text: str


@dataclass(frozen=True)
class Failure:
    kind: Kind
    code: str
    """The code of the error behind it, if there is one, or else the kind."""
    message: str
    stage: str
    """To blame: parse, schedule, expect, oracle, a pass, codegen, compile, run, or `c` if no pass is."""
    encoding: str = ""
    target: str = ""
    span: Span | None = None
    place: Place | None = None
    """Where the fault is, if it is in the case file but not in the program."""
    hint: str = ""
    notes: tuple[str, ...] = ()
    listings: tuple[Listing, ...] = ()
    input: int = 0
    """Which of a check's inputs it came of."""
    witness: str = ""
    """A case file that shows it, if the options ask for one."""


class Run(NamedTuple):
    """One encoding on one target. A hash is missing if the case did not get that far."""

    encoding: str
    target: str
    c_sha256: str | None = None
    output_sha256: str | None = None


class Rewrites(NamedTuple):
    changed: frozenset[str]
    """The passes that gave another object than they were given, in the lowering too."""
    reads_back: bool
    """Whether what the case's own passes made reads back from its text."""
    reads_as_printed: bool = False
    """Whether the case's text was seen to give the module that it was printed from."""


@dataclass(frozen=True)
class Result:
    id: str
    status: Status
    failure: Failure | None = None
    runs: tuple[Run, ...] = ()
    seconds: float = 0.0
    shown: Shown | None = None
    """What a pass rests on."""
    rewrites: Rewrites | None = None

    @property
    def ok(self) -> bool:
        return self.status.ok

    @property
    def message(self) -> str:
        if self.failure is None:
            return ""
        return "; ".join([f"{self.failure.code}: {self.failure.message}", *self.failure.notes])


def tally(results: Sequence[Result]) -> dict[str, int]:
    counts = Counter(result.status for result in results)
    return {status.value: counts[status] for status in Status}
