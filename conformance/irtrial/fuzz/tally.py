"""What a job found. Tallies add up to the same whatever their order."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from irtrial.cases import Case
from irtrial.fuzz.reach import Reach, Trait
from irtrial.fuzz.symptoms import Symptom, symptom_of
from irtrial.runner import Failure, Kind

_KEPT = 100
"""Findings of one symptom, so that memory stays flat when most programs fail."""


class Finding(NamedTuple):
    index: int  # type: ignore[assignment]
    case: Case
    failure: Failure
    traits: frozenset[Trait] = frozenset()

    @property
    def cost(self) -> tuple[bool, int, int]:
        """Of reducing it. Each step from a hang waits out the time limit."""
        return self.failure.kind is Kind.TIMEOUT, len(self.case.program), self.index


@dataclass
class Tally:
    programs: int = 0
    texts: set[bytes] = field(default_factory=set)
    """A digest of each program."""
    symptoms: Counter[Symptom] = field(default_factory=Counter)
    unsupported: Counter[str] = field(default_factory=Counter)
    """By reason, the programs that could not be judged."""
    first_failure: int | None = None
    reach: Reach = field(default_factory=Reach)
    interrupted: bool = False
    abandoned: bool = False
    """Whether programs were left out because a stage kept hanging."""
    _kept: dict[Symptom, list[Finding]] = field(default_factory=dict)

    @property
    def distinct(self) -> int:
        return len(self.texts)

    @property
    def failed(self) -> int:
        return self.symptoms.total()

    @property
    def findings(self) -> list[Finding]:
        return sorted((each for kept in self._kept.values() for each in kept), key=lambda each: each.index)

    def record(self, finding: Finding) -> None:
        symptom = symptom_of(finding.failure)
        self.add(Tally(symptoms=Counter([symptom]), first_failure=finding.index, _kept={symptom: [finding]}))

    def add(self, other: "Tally") -> None:
        self.programs += other.programs
        self.texts |= other.texts
        self.symptoms += other.symptoms
        self.unsupported += other.unsupported
        self.first_failure = min((n for n in (self.first_failure, other.first_failure) if n is not None), default=None)
        self.reach.add(other.reach)
        self.interrupted |= other.interrupted
        self.abandoned |= other.abandoned
        for symptom, findings in other._kept.items():
            self._kept[symptom] = sorted([*self._kept.get(symptom, ()), *findings], key=lambda each: each.cost)[:_KEPT]

    def summary(self) -> dict[str, Any]:
        """`failed` includes `undefined`: such a program is a fault of the generator."""
        return {
            "programs": self.programs,
            "distinct": self.distinct,
            "failed": self.failed,
            "undefined": sum(count for symptom, count in self.symptoms.items() if symptom.kind is Kind.UNDEFINED),
            "unsupported": self.unsupported.total(),
            "first_failure": self.first_failure,
        }
