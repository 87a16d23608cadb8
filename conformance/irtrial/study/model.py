"""What a study is made of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from irtrial.cases import Case

Json: TypeAlias = dict[str, Any]

EXPLICIT, UTIL, UNIFIED = "explicit", "explicit+util", "unified"
BLIND = "both-same"
KINDS = (BLIND, "both-differ", "load-only", "store-only")
DIRECTION = "direction"
PROBES = ("basic", DIRECTION, "nesting", "predicate", "edge")


class Hook(NamedTuple):
    name: str
    node: str
    """The name of the type that it is called with."""


@dataclass(frozen=True)
class Arm:
    """One way to write passes: an encoding, and the hooks that an author has."""

    name: str
    folder: Path
    module: ModuleType
    encoding: str
    load: Hook
    store: Hook
    access: Hook | None
    """The hook that sees loads and stores alike."""
    location_field: str | None
    """The field in which a load or a store holds its location, if that is a node of its own."""
    allows: tuple[str, ...]
    """Reserved names that this arm's solutions may use."""
    fixed_tokens: int
    extends: "Arm | None"
    guide: str

    @property
    def hooks(self) -> tuple[Hook, ...]:
        return (self.load, self.store, self.access) if self.access else (self.load, self.store)


@dataclass(frozen=True)
class TaskCase:
    case: Case
    """Its inputs and outputs are those of the rewritten program."""
    probe: str
    controls: tuple[str, ...]
    arguments: Mapping[str, Any]
    answer: str | None
    """As canonical JSON, in which `true` is not `1`."""

    @property
    def id(self) -> str:
        return self.case.id


@dataclass(frozen=True)
class Task:
    id: str
    number: int
    kind: str
    rewrites: bool
    stands_for: str
    statement: str
    driver: ModuleType
    cases: tuple[TaskCase, ...]
    solutions: dict[str, Path] = field(default_factory=dict)
    equivalent: dict[str, dict[str, str]] = field(default_factory=dict)
    """By arm and mutant, why that mutant behaves as the solution does."""


class Author(NamedTuple):
    id: str
    arm: str
    written_by: str
    blind: bool
    first_attempts: dict[str, Path | None]
    """By task; None where the author was set the task and handed in nothing."""


@dataclass(frozen=True)
class Study:
    arms: dict[str, Arm]
    tasks: dict[str, Task]
    slip_kinds: dict[str, ModuleType]
    authors: tuple[Author, ...]
    census: Json
    instructions: str

    def only(self, ids: Collection[str]) -> "Study":
        """The study of just these tasks."""
        tasks = {name: task for name, task in self.tasks.items() if name in ids}
        authors = [
            author._replace(first_attempts={task: path for task, path in author.first_attempts.items() if task in ids})
            for author in self.authors
        ]
        return replace(self, tasks=tasks, authors=tuple(author for author in authors if author.first_attempts))

    def packet(self, arm: str) -> str:
        """All that an author in a blind trial gets to see."""
        statements = [task.statement for task in self.tasks.values()]
        return "\n".join([self.instructions, self.arms[arm].guide, "# Tasks\n", *statements])


class Solution(NamedTuple):
    """Code to judge: a reference solution, a mutant of one, or someone's attempt."""

    task: str
    arm: str
    source: str
