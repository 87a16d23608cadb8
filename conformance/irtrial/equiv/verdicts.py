"""What a comparison is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irtrial.cases import Case


class Verdict(StrEnum):
    """From the best to the worst."""

    PROVED = "proved"
    AGREE = "agree"
    ROUNDING = "rounding"
    UNDECIDED = "undecided"
    DIFFERENT = "different"


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """Of none, nothing is known."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.UNDECIDED)


@dataclass(frozen=True)
class Options:
    allow_rounding: bool = False
    rtol: float = 0.0
    atol: float = 0.0
    inputs: int = 500
    """How many to try, where there is no proof."""
    seconds: float = 10.0
    """No more of those are started after about this long, as counted in the oracle's steps."""
    seed: int = 0
    overlap: bool = False
    max_steps: int | None = None

    def accepts(self, verdict: Verdict) -> bool:
        is_allowed = self.allow_rounding or bool(self.rtol or self.atol)
        return verdict in (Verdict.PROVED, Verdict.AGREE) or (verdict is Verdict.ROUNDING and is_allowed)


@dataclass(frozen=True)
class Comparison:
    """Of one kernel."""

    name: str
    verdict: Verdict
    reason: str
    notes: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    """The start of an input that shows the difference, as lines of a case file."""
    witness: Case | None = field(default=None, repr=False)
    """AFTER on that input, as a case that expects what BEFORE does. None if the input is too large to write."""

    def __str__(self) -> str:
        notes = [f"  note: {note}" for note in self.notes]
        return "\n".join([f"{self.name}: {self.verdict}: {self.reason}", *notes, *self.inputs])

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "verdict": str(self.verdict), "reason": self.reason, "notes": list(self.notes)}
