"""Verdicts, and what each rests on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from irtrial.cases import Case


class Verdict(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    NOT_SHOWN = "not shown"


def combined(verdicts: Iterable[Verdict]) -> Verdict:
    """Support takes at least one verdict, and all of them."""
    found = set(verdicts)
    if Verdict.REFUTED in found:
        return Verdict.REFUTED
    return Verdict.SUPPORTED if found == {Verdict.SUPPORTED} else Verdict.NOT_SHOWN


class NotShown(Exception):
    """The evidence could not be had. `detail` may vary by machine, and `reason` may not."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


class Row(NamedTuple):
    """One case or test, and whether it did what the claim needs."""

    id: str
    verdict: Verdict
    outcome: str
    detail: str = ""
    """The failure as `irtrial run` or pytest shows it. It may vary by machine."""
    case: Case | None = None
    source: str = ""
    """A test's code."""


class Cell(NamedTuple):
    """A place in the encoding-by-target matrix."""

    encoding: str
    target: str
    alternative: str = ""


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    summary: str
    """It goes into evidence.md, so it is the same on every machine."""
    detail: str = ""
    rows: tuple[Row, ...] = ()
    cells: Mapping[Cell, Mapping[str, bool]] = field(default_factory=dict)
    """Whether each case passed, by id."""
    rejects: str = ""
    """The alternative to which the rows are counter-examples."""
    test: str = ""
    """In place of the evidence's own wording, where only the run can tell what was tested."""
    exercised: int | None = None
    """How many of its programs exercised the change. None where there is no change, or no program."""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    *others, last = [f"`{name}`" for name in names]
    return f"{', '.join(others)} {conjunction} {last}" if others else last
