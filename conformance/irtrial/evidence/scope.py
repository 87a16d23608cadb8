"""The names that a claim may use: cases, tests, encodings, targets and alternatives."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from bufir.encodings import ENCODINGS
from bufir.errors import IRError, suggestion
from bufir.passes import PASSES
from bufir.target import DEFAULT_TARGET, Target
from irtrial.cases import Case
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import Field
from irtrial.evidence.findings import listed
from irtrial.evidence.folder import Folder

SELECTORS = ("cases", "clauses", "tags", "files")
SELECTION = (*SELECTORS, "except")


class Alternative(NamedTuple):
    """A design that the proposal rejects: another encoding, or a file that patches the compiler."""

    name: str
    summary: str
    encoding: str = ""
    file: Path | None = None


class CitedTest(NamedTuple):
    file: Path
    node: str
    """What follows `::`, or nothing for the whole file."""
    field: Field


@dataclass(frozen=True)
class Scope:
    folder: Folder
    cases: Sequence[Case]
    alternatives: Mapping[str, Alternative]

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

    @property
    def passes(self) -> list[str]:
        return [*self.folder.passes, *PASSES.names()]

    def encoding(self, field: Field) -> str:
        if field.text() in self.folder.encodings or field.text() in ENCODINGS:
            return field.text()
        return field.choice([*self.folder.encodings, *ENCODINGS.names()], "encoding")

    def encodings(self, field: Field | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.encoding, one_or_more(field)))) if field else ("explicit", "unified")

    def targets(self, field: Field | None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_target, one_or_more(field)))) if field else (DEFAULT_TARGET,)

    def alternative(self, field: Field) -> Alternative:
        if not self.alternatives:
            raise field.error(f"unknown alternative {quoted(field.text())}", "list it under `alternatives` at the top")
        return self.alternatives[field.choice(self.alternatives, "alternative")]


def _target(field: Field) -> str:
    try:
        return Target(field.text()).text
    except IRError as error:
        raise field.error(error.message, error.hint) from None


def one_or_more(field: Field) -> list[Field]:
    return field.items() if field.is_list else [field]


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Only `*` is special, since ids may hold brackets and question marks."""
    literal = re.sub(r"[\[?]", r"[\g<0>]", pattern)
    return [name for name in names if fnmatchcase(name, literal)]


def describe_selection(fields: Mapping[str, Field]) -> str:
    """Such as "the cases that cite `view`, or in `rfc.md`"."""
    words = {"cases": "named", "clauses": "that cite", "tags": "tagged", "files": "in"}

    def described(part: Mapping[str, Field]) -> str:
        texts = {key: [item.text() for item in one_or_more(part[key])] for key in SELECTORS if key in part}
        return ", or ".join(f"{words[key]} {listed(names, 'or')}" for key, names in texts.items())

    chosen = described(fields)
    text = "all cases" if chosen == "named `*`" else f"the cases {chosen}"
    return f"{text}, except those {described(fields['except'].entries())}," if "except" in fields else text
