"""Reading a study: the shipped folder, and the folders that a user lays over it."""

import keyword
from collections.abc import Collection, Iterable
from pathlib import Path

from irtrial import shipped
from irtrial.cases import CaseError, Place
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field, read_text, read_yaml
from irtrial.study.code import load_module
from irtrial.study.model import EXPLICIT, KINDS, WRITERS, Arm, Author, Study, Task
from irtrial.study.reading.arms import load_arms
from irtrial.study.reading.changes import load_changes
from irtrial.study.reading.records import by_name, known, read_record, subfolders
from irtrial.study.reading.task_cases import read_cases
from irtrial.study.tickets.folders import load_trial

SUBMISSION = ".py.txt"
"""Submissions are data, which formatters and linters must leave alone."""

_PARTS = ("arms", "tasks", "slips", "trial", "tickets", "changes")
_ORDER = (
    *("explicit", "interface", "interface+bound"),
    *("explicit+blind", "unified"),
    *("explicit+util", "interface+util", "unified+direction"),
)
"""No shared hook, a blind one, and one that sees direction. Other arms follow by name."""


def load_study(folders: Iterable[str | Path] = ()) -> Study:
    """The shipped study and what `folders` add to it. This runs their arms, drivers and kinds of slip.

    A folder with a `study.yaml` is a study of its own, and takes only the shipped kinds of slip.
    """
    given = list({root.resolve(): root for root in map(Path, folders)}.values())
    for root in given:
        if not any((root / part).is_dir() for part in _PARTS):
            raise CaseError(f"{root} is not a study folder", hint=f"it holds none of {'/, '.join(_PARTS)}/")
    given = [root for root in given if root.resolve() != shipped.STUDY.resolve()]
    own = [root / "study.yaml" for root in given if (root / "study.yaml").exists()]
    if len(own) > 1:
        raise CaseError(f"{own[0].parent} is a study of its own too", Place(str(own[1])), "run them one at a time")
    settings = read_record(own[0], ("baseline",), ("weights",)) if own else {}
    roots = given if own else [shipped.STUDY, *given]

    arms = load_arms(by_name("arm", subfolders(roots, "arms")))
    arms = {name: arms[name] for name in (*_ORDER, *arms) if name in arms}
    tasks = _tasks(subfolders(roots, "tasks"), arms, _given_kinds(settings) if own else KINDS)
    if not tasks:
        raise CaseError("the study has no task", Place(str(own[0])), "add a folder under `tasks/`")
    census = None if own else read_yaml(shipped.STUDY / "census.yaml").data()
    counts = census["counts"]["without_base_traversals"] if census else _given_counts(settings, tasks.values())
    kinds = KINDS if census else counts
    slips = by_name("kind of slip", [p for root in (shipped.STUDY, *given) for p in sorted(root.glob("slips/*.py"))])
    return Study(
        arms=arms,
        tasks=tasks,
        baseline=settings["baseline"].choice(arms, "arm") if own else EXPLICIT,
        weights={kind: counts[kind] / sum(counts[each] for each in kinds) for kind in kinds},
        slip_kinds={name: load_module(path, f"irtrial_slip_{name}", ("slips",)) for name, path in slips.items()},
        authors=tuple(_author(each, arms, tasks) for arm in subfolders(roots, "trial") for each in subfolders([arm])),
        instructions=read_text(shipped.STUDY / "trial" / "instructions.md"),
        census=census,
        trial=None if own else load_trial(roots, arms),
        changes=load_changes(roots, arms, tasks),
    )


def _given_kinds(settings: dict[str, Field]) -> Collection[str] | None:
    return settings["weights"].entries() if "weights" in settings else None


def _given_counts(settings: dict[str, Field], tasks: Iterable[Task]) -> dict[str, float]:
    """With no weights, every task counts the same."""
    kinds = [task.kind for task in tasks]
    if "weights" not in settings:
        return {kind: kinds.count(kind) for kind in kinds}
    for kind, weight in settings["weights"].entries().items():
        if weight.number() <= 0 or kind not in kinds:
            raise weight.error("a weight must be above 0, and be that of a kind which some task has")
    return {kind: weight.number() for kind, weight in settings["weights"].entries().items()}


# Tasks


def _tasks(folders: list[Path], arms: dict[str, Arm], kinds: Collection[str] | None) -> dict[str, Task]:
    own = by_name("task", [folder for folder in folders if (folder / "task.yaml").exists()])
    tasks = {
        task.id: task for task in sorted([_task(each, kinds) for each in own.values()], key=lambda task: task.number)
    }
    for folder in folders:
        if folder.name not in tasks:
            hint = f"give it a `task.yaml`, or {alternatives(folder.name, tasks)}"
            raise CaseError(f"there is no task {quoted(folder.name)}", Place(str(folder)), hint)
        task = tasks[folder.name]
        for arm, path in by_name(
            "solution", [*task.solutions.values(), *sorted(folder.glob("solutions/*.py"))]
        ).items():
            task.solutions[known("arm", arm, arms, path)] = path
        if (listed := folder / "equivalent.yaml").exists():
            for arm, reasons in read_record(listed, (), task.solutions).items():
                if arm != "format":
                    task.equivalent.setdefault(arm, {}).update({k: v.text() for k, v in reasons.entries().items()})
    for task in tasks.values():
        if not task.solutions:
            raise CaseError("the task has no solution", Place(str(own[task.id])), "add `solutions/ARM.py`")
    return tasks


def _task(folder: Path, kinds: Collection[str] | None) -> Task:
    if not folder.name.isidentifier() or keyword.iskeyword(folder.name):
        raise CaseError("a task's folder is named after its function, and this is no name", Place(str(folder)))
    fields = read_record(folder / "task.yaml", ("kind", "returns"), ("number", "stands_for"))
    rewrites = fields["returns"].choice(("program", "answer"), "result") == "program"
    driver = load_module(folder / "driver.py", f"irtrial_driver_{folder.name}", ("arguments",))
    return Task(
        id=folder.name,
        function=folder.name,
        number=fields["number"].integer() if "number" in fields else 1 << 30,
        kind=fields["kind"].choice(kinds, "kind") if kinds else fields["kind"].text(),
        rewrites=rewrites,
        stands_for=fields["stands_for"].text() if "stands_for" in fields else "",
        statement=read_text(folder / "statement.md"),
        driver=driver,
        cases=read_cases(read_record(folder / "cases.yaml", ("cases",))["cases"], rewrites, driver),
    )


# The trial


def _author(folder: Path, arms: dict[str, Arm], tasks: dict[str, Task]) -> Author:
    fields = read_record(folder / "author.yaml", ("written_by", "blind"), ("tasks", "note"))
    assigned = [each.choice(tasks, "task") for each in fields["tasks"].items()] if "tasks" in fields else []
    # A later attempt is TASK.2.py.txt, and so on.
    files = {path.name.removesuffix(SUBMISSION): path for path in folder.glob(f"*{SUBMISSION}")}
    for name, path in files.items():
        known("task", name.partition(".")[0], tasks, path)
    return Author(
        id=f"{folder.parent.name}/{folder.name}",
        arm=known("arm", folder.parent.name, arms, folder.parent),
        written_by=fields["written_by"].choice(WRITERS, "writer"),
        blind=fields["blind"].boolean(),
        first_attempts={task: files.get(task) for task in tasks if task in files or task in assigned},
    )
