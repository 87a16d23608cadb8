"""The names that a claim may use: cases, tests, encodings, targets and alternatives."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bufir.encodings import ENCODINGS
from bufir.errors import IRError, suggestion
from bufir.target import DEFAULT_TARGET, Target
from irtrial.cases import Case
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import Field
from irtrial.evidence.folder import Folder
from irtrial.evidence.proposal import Alternative, Proposal
from irtrial.evidence.selection import SELECTORS, matching, one_or_more


class CitedTest(NamedTuple):
    file: Path
    node: str
    """What follows `::`, or nothing for the whole file."""
    field: Field


@dataclass(frozen=True)
class Scope:
    """Claims are read while the names that the proposal's code defines are in force."""

    proposal: Proposal
    own: Sequence[Case]
    suite: Sequence[Case]
    own_encodings: tuple[str, ...] = ()

    @property
    def folder(self) -> Folder:
        return self.proposal.folder

    @property
    def cases(self) -> list[Case]:
        return [*self.own, *self.suite]

    def select(self, fields: Mapping[str, Field]) -> tuple[Case, ...]:
        """The cases that any selector matches. One that matches nothing is an error, even beside one that does."""
        chosen = self._matching(fields)
        if "except" in fields:
            chosen -= self._matching(fields["except"].mapping(optional=SELECTORS))
            if not chosen:
                raise fields["except"].error("`except` leaves no case")
        return tuple(case for case in self.cases if case.id in chosen)

    def _matching(self, fields: Mapping[str, Field]) -> set[str]:
        labels: dict[str, tuple[str, Callable[[Case], Iterable[str]]]] = {
            "cases": ("has the id", lambda case: [case.id]),
            "clauses": ("cites the clause", lambda case: case.clauses),
            "tags": ("has the tag", lambda case: case.tags),
            "files": ("is in the proposal's file", self._own_file),
        }
        chosen: set[str] = set()
        for key in [key for key in SELECTORS if key in fields]:
            relation, labels_of = labels[key]
            known: dict[str, list[str]] = {}
            for case in self.cases:
                for label in labels_of(case):
                    known.setdefault(label, []).append(case.id)
            for item in one_or_more(fields[key]):
                if not (found := matching(item.text(), known)):
                    raise item.error(f"no case {relation} {quoted(item.text())}", suggestion(item.text()[:80], known))
                chosen.update(*(known[label] for label in found))
        return chosen

    def _own_file(self, case: Case) -> list[str]:
        path = Path(case.path)
        return [path.relative_to(self.folder.path).as_posix()] if path.is_relative_to(self.folder.path) else []

    def tests(self, field: Field) -> tuple[CitedTest, ...]:
        names = []
        for item in one_or_more(field):
            file, _, node = item.text().partition("::")
            if not file.endswith(".py"):
                raise item.error(f"{quoted(file)} is not a Python file", "write tests/test_x.py or tests/test_x.py::f")
            names.append(CitedTest(self.folder.file(item, file), node, item))
        return tuple(names)

    def encodings(self, field: Field | None) -> tuple[str, ...]:
        if field is None:
            return tuple(dict.fromkeys(("explicit", "unified", *self.own_encodings)))
        return tuple(dict.fromkeys(each.choice(ENCODINGS.names(), "encoding") for each in one_or_more(field)))

    def targets(self, field: Field | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_target, one_or_more(field)))) if field else (DEFAULT_TARGET,)

    def optional_alternative(self, fields: Mapping[str, Field]) -> Alternative | None:
        return self.alternative(fields["alternative"]) if "alternative" in fields else None

    def alternative(self, field: Field) -> Alternative:
        if not (choices := self.proposal.choices):
            raise field.error(f"unknown alternative {quoted(field.text())}", "list it under `alternatives` at the top")
        return choices[field.choice(choices, "alternative")]


def _target(field: Field) -> str:
    try:
        return Target(field.text()).text
    except IRError as error:
        raise field.error(error.message, error.hint) from None
