"""What a study is made of."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeAlias

from bufir.extension import Extension
from irtrial.cases import Case
from irtrial.study.edits import Edit

Json: TypeAlias = dict[str, Any]

EXPLICIT, UTIL, UNIFIED = "explicit", "explicit+util", "unified"
BLIND = "both-same"
KINDS = (BLIND, "both-differ", "load-only", "store-only")
DIRECTION = "direction"
PROBES = ("basic", DIRECTION, "nesting", "predicate", "edge")
WRITERS = ("model", "person")


class Hook(NamedTuple):
    name: str
    node: str
    """The name of the type that it is called with."""


@dataclass(frozen=True)
class Arm:
    """One way to write passes: the nodes and the hooks that an author has."""

    name: str
    folder: Path
    module: ModuleType
    summary: str
    encoding: str
    load: Hook | None
    store: Hook | None
    access: Hook | None
    """The hook that sees loads and stores alike."""
    other_hooks: tuple[Hook, ...]
    location_field: str | None
    """The field in which a load or a store holds its location, if that is a node of its own."""
    direction_flag: str | None
    """The attribute of a visitor that tells the access hook that it is in a store."""
    allows: tuple[str, ...]
    """Reserved names that this arm's solutions may use."""
    fixed_tokens: int
    extends: "Arm | None"
    guide: str

    @property
    def hooks(self) -> tuple[Hook, ...]:
        return tuple(hook for hook in (self.load, self.store, self.access, *self.other_hooks) if hook)

    def own(self, name: str) -> Any:
        """What the arm's module, or that of an arm which it extends, defines under this name."""
        return getattr(self.module, name, None) or (self.extends and self.extends.own(name))

    @property
    def representation(self) -> tuple[object, ...]:
        """Equal for arms whose solutions are given the same trees."""
        return self.encoding, self.own("EXTENSION"), self.own("represent"), self.own("expand")

    def in_force(self) -> AbstractContextManager[None]:
        extension: Extension | None = self.own("EXTENSION")
        return extension.activated() if extension else nullcontext()


@dataclass(frozen=True)
class TaskCase:
    case: Case
    """Its inputs and outputs are those of the rewritten program."""
    probe: str = PROBES[0]
    controls: tuple[str, ...] = ()
    arguments: Mapping[str, Any] = field(default_factory=dict)
    answer: str | None = None
    """As canonical JSON, in which `true` is not `1`."""
    same_outputs: bool = False
    """The rewritten program must compute what the program did, by the oracle."""
    at_most: Mapping[str, int] = field(default_factory=dict)
    """Limits on the driver's `figures` of the rewritten program."""

    @property
    def id(self) -> str:
        return self.case.id


@dataclass(frozen=True)
class Task:
    id: str
    function: str
    """What a solution defines."""
    kind: str
    rewrites: bool
    statement: str
    driver: ModuleType
    cases: tuple[TaskCase, ...]
    number: int = 1 << 30
    stands_for: str = ""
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


class Ticket(NamedTuple):
    """A change to make to an existing pass. The texts are in the names of the arm `Trial.spelling`."""

    task: Task
    round: str
    source: str
    solution: str
    slip: str
    """The solution, made to overlook direction."""


class Round(NamedTuple):
    id: str
    calibration: bool
    summary: str


class Attempt(NamedTuple):
    ticket: str
    arm: str
    author: str
    written_by: str
    edits: tuple[Edit, ...]
    seconds: float | None


@dataclass(frozen=True)
class Trial:
    """Maintenance tickets, and the first attempts at them."""

    spelling: str
    compared: tuple[str, str]
    instructions: str
    rounds: dict[str, Round]
    tickets: dict[str, Ticket]
    attempts: tuple[Attempt, ...]


@dataclass(frozen=True)
class Change:
    """A change to the IR, to be made under passes that were written without it."""

    name: str
    summary: str
    variant_of: str | None = None
    files: tuple[Path, ...] = ()
    """Its code. A later file's names take the place of an earlier one's."""
    ir_edits: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    """To the module of each arm that takes part."""
    repairs: Mapping[tuple[str, str], tuple[Edit, ...]] = field(default_factory=dict)
    """To a reference solution, by task and arm."""
    cases: Mapping[str, tuple[TaskCase, ...]] | None = None
    """By task, or None if the tasks' own cases serve."""
    optimisations: frozenset[str] = frozenset()
    """The tasks in which a pass that does less is still right."""


@dataclass(frozen=True)
class Study:
    arms: dict[str, Arm]
    tasks: dict[str, Task]
    baseline: str
    """The arm that savings are counted against."""
    weights: dict[str, float]
    """The share of real passes that each kind of task stands for."""
    slip_kinds: dict[str, ModuleType]
    authors: tuple[Author, ...]
    instructions: str
    census: Json | None = None
    """None in a study that stands alone, which has neither the shipped arms nor their claims."""
    trial: Trial | None = None
    changes: dict[str, Change] = field(default_factory=dict)

    def only(self, ids: Collection[str]) -> "Study":
        """The study of just these tasks and tickets."""
        tasks = {name: task for name, task in self.tasks.items() if name in ids}
        authors = [
            author._replace(first_attempts={task: path for task, path in author.first_attempts.items() if task in ids})
            for author in self.authors
        ]
        trial = self.trial and replace(
            self.trial,
            tickets={name: ticket for name, ticket in self.trial.tickets.items() if name in ids},
            attempts=tuple(attempt for attempt in self.trial.attempts if attempt.ticket in ids),
        )
        return replace(self, tasks=tasks, trial=trial, authors=tuple(each for each in authors if each.first_attempts))

    def packet(self, arm: str) -> str:
        """All that an author in a blind trial gets to see."""
        statements = [task.statement for task in self.tasks.values()]
        return "\n".join([self.instructions, self.arms[arm].guide, "# Tasks\n", *statements])

    def solver(self, arm: str, task: str) -> str | None:
        """The arm whose solution stands for that of `arm`: itself, or one that it extends and that has its nodes."""
        own, base = self.arms[arm], self.arms[arm].extends
        if arm in self.tasks[task].solutions:
            return arm
        return self.solver(base.name, task) if base and base.representation == own.representation else None


class Solution(NamedTuple):
    """Code to judge: a reference solution, a mutant of one, or someone's attempt."""

    task: str
    arm: str
    source: str
