"""Reading the changes to the IR whose cost is measured."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from irtrial.cases import CaseError, Place
from irtrial.study.edits import Edit, read_edits
from irtrial.study.model import Arm, Change, Task
from irtrial.study.reading.records import by_name, known, read_record, subfolders
from irtrial.study.reading.task_cases import read_cases


def load_changes(roots: Sequence[Path], arms: Mapping[str, Arm], tasks: Mapping[str, Task]) -> dict[str, Change]:
    """A folder without `change.yaml` adds its edits to the change of that name."""
    folders = subfolders(roots, "changes")
    own = by_name("change", [folder for folder in folders if (folder / "change.yaml").exists()])
    records = {n: read_record(f / "change.yaml", ("summary",), ("variant_of", "optimisations")) for n, f in own.items()}
    for folder in folders:
        known("change", folder.name, own, folder)
    originals = [name for name, record in records.items() if "variant_of" not in record]
    changes: dict[str, Change] = {}
    for name in dict.fromkeys([*originals, *own]):
        fields, folder = records[name], own[name]
        if "variant_of" in fields:
            original = changes[fields["variant_of"].choice(originals, "change")]
            change = replace(original, name=name, summary=fields["summary"].text(), variant_of=original.name)
        else:
            change = Change(name, fields["summary"].text())
        if (folder / "change.py").exists():
            change = replace(change, files=(*change.files, folder / "change.py"))
        if not change.files:
            raise CaseError("the change has no `change.py`", Place(str(folder)))
        if "optimisations" in fields:
            names = [each.choice(tasks, "task") for each in fields["optimisations"].items()]
            change = replace(change, optimisations=frozenset(names))
        if (folder / "cases.yaml").exists():
            listed = read_record(folder / "cases.yaml", (), tasks)
            cases = {n: read_cases(listed[n], task.rewrites, task.driver) for n, task in tasks.items() if n in listed}
            change = replace(change, cases=cases)
        for path in [each / "edits.yaml" for each in folders if each.name == name and (each / "edits.yaml").exists()]:
            change = _with_edits(change, path, arms, tasks)
        changes[name] = change
    return dict(sorted(changes.items()))


def _with_edits(change: Change, path: Path, arms: Mapping[str, Arm], tasks: Mapping[str, Task]) -> Change:
    """An arm's edits to the IR take the place of earlier ones. Repairs are made after earlier ones."""
    fields = read_record(path, (), ("ir", "repairs"))
    ir_edits = {arm: read_edits(each) for arm, each in fields["ir"].mapping((), arms).items()} if "ir" in fields else {}
    repairs: dict[tuple[str, str], tuple[Edit, ...]] = dict(change.repairs)
    for item in fields["repairs"].items() if "repairs" in fields else ():
        parts = item.mapping(("task", "arms", "edits"))
        task = tasks[parts["task"].choice(tasks, "task")]
        for each in parts["arms"].items():
            key = task.id, each.choice(task.solutions, "arm with a solution of its own")
            repairs[key] = repairs.get(key, ()) + read_edits(parts["edits"])
    return replace(change, ir_edits={**change.ir_edits, **ir_edits}, repairs=repairs)
