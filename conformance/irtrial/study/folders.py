"""Reading a study: the shipped folder, and the folders that a user lays over it."""

import ast
import importlib
import keyword
from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from bufir.encodings import ENCODINGS
from irtrial import shipped
from irtrial.cases import Case, CaseError, Expect, Place
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.model import Origin
from irtrial.cases.yaml.document import Field, read_text, read_yaml
from irtrial.study.code import load_module
from irtrial.study.measures import definition_tokens
from irtrial.study.model import DIRECTION, KINDS, PROBES, Arm, Author, Hook, Study, Task, TaskCase
from irtrial.study.programs import canonical

FORMAT = 1
SUBMISSION = ".py.txt"
"""Submissions are data, which formatters and linters must leave alone."""

WRITERS = ("model", "person")
_PARTS = ("arms", "tasks", "slips", "trial")


def load_study(folders: Iterable[str | Path] = ()) -> Study:
    """The shipped study and what `folders` add to it. This runs their arms, drivers and kinds of slip."""
    roots = list({root.resolve(): root for root in (shipped.STUDY, *map(Path, folders))}.values())
    for root in roots:
        if not any((root / part).is_dir() for part in _PARTS):
            raise CaseError(f"{root} is not a study folder", hint=f"it holds none of {'/, '.join(_PARTS)}/")
    arms = _arms(_by_name("arm", _subfolders(roots, "arms")))
    tasks = _tasks(_subfolders(roots, "tasks"), arms)
    slips = _by_name("kind of slip", [path for root in roots for path in sorted(root.glob("slips/*.py"))])
    authors = [_author(folder, arms, tasks) for arm in _subfolders(roots, "trial") for folder in _subfolders([arm])]
    return Study(
        arms=arms,
        tasks=tasks,
        slip_kinds={name: load_module(path, f"irtrial_slip_{name}", ("slips",)) for name, path in slips.items()},
        authors=tuple(authors),
        census=read_yaml(shipped.STUDY / "census.yaml").data(),
        instructions=read_text(shipped.STUDY / "trial" / "instructions.md"),
    )


def read_record(path: Path, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Field]:
    fields = read_yaml(path).mapping(required, ("format", *optional))
    if "format" in fields and fields["format"].integer() != FORMAT:
        raise fields["format"].error(f"this release reads only format {FORMAT}", "upgrade irtrial")
    return fields


def _subfolders(roots: list[Path], part: str = ".") -> list[Path]:
    found = [path for root in roots for path in sorted((root / part).glob("*/"))]
    return [path for path in found if path.is_dir() and not path.name.startswith((".", "__"))]


def _by_name(noun: str, paths: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        name = path.name.removesuffix(".py")
        if found.setdefault(name, path) != path:
            raise CaseError(f"the {noun} {quoted(name)} is already in {found[name]}", Place(str(path)), "rename it")
    return found


def _known(noun: str, name: str, known: Collection[str], path: Path) -> str:
    if name not in known:
        raise CaseError(f"there is no {noun} {quoted(name)}", Place(str(path)), alternatives(name, known))
    return name


# Arms


def _arms(folders: dict[str, Path]) -> dict[str, Arm]:
    optional = ("extends", "encoding", "load", "store", "access", "location_field", "allows", "fixed_cost")
    records = {name: read_record(folder / "arm.yaml", ("module",), optional) for name, folder in folders.items()}
    bases = {name: [r["extends"].choice(folders, "arm")] if "extends" in r else [] for name, r in records.items()}
    try:
        order = list(TopologicalSorter(bases).static_order())
    except CycleError as error:
        raise records[error.args[1][0]]["extends"].error("the arm extends itself") from None
    arms: dict[str, Arm] = {}
    for name in order:
        module = records[name]["module"]
        if not module.text().startswith("arm_") or module.text() in [arm.module.__name__ for arm in arms.values()]:
            raise module.error("`module` must start with `arm_`, and be the module of no other arm")
        arms[name] = _arm(folders[name], records[name], arms[bases[name][0]] if bases[name] else None)
    # The arms that the claims compare come first.
    return {name: arms[name] for name in dict.fromkeys(["explicit", "explicit+util", "unified", *folders])}


def _arm(folder: Path, fields: dict[str, Field], base: Arm | None) -> Arm:
    if base is None and (missing := [key for key in ("encoding", "load", "store") if key not in fields]):
        raise CaseError(f"the arm has no `{missing[0]}`", Place(str(folder / "arm.yaml")), "give it, or give `extends`")
    name = fields["module"].text()
    module = load_module(folder / f"{name}.py", name, ("Visitor", "Mutator", "__all__"))

    def hook(key: str) -> Hook | None:
        if key not in fields:
            return getattr(base, key) if base else None
        parts = fields[key].mapping(("hook", "node"))
        return Hook(parts["hook"].choice(dir(module.Visitor), "hook"), parts["node"].choice(module.__all__, "node"))

    load, store = hook("load"), hook("store")
    encoding = (
        fields["encoding"].choice(ENCODINGS.names(), "encoding") if "encoding" in fields else base and base.encoding
    )
    assert load and store and encoding
    costs = fields["fixed_cost"].entries() if "fixed_cost" in fields else {}
    return Arm(
        name=folder.name,
        folder=folder,
        module=module,
        encoding=encoding,
        load=load,
        store=store,
        access=hook("access"),
        location_field=fields["location_field"].text()
        if "location_field" in fields
        else getattr(base, "location_field", None),
        allows=(base.allows if base else ()) + (fields["allows"].texts() if "allows" in fields else ()),
        fixed_tokens=(base.fixed_tokens if base else 0) + sum(_cost(*each) for each in costs.items()),
        extends=base,
        guide="\n".join([read_text(shipped.STUDY / "arms" / "common.md"), read_text(folder / "guide.md")]),
    )


def _cost(module: str, names: Field) -> int:
    try:
        tree = ast.parse(read_text(importlib.import_module(module).__file__ or ""))
        return sum(definition_tokens(tree, name) for name in names.texts())
    except (ImportError, LookupError) as error:
        raise names.error(str(error)) from None


# Tasks


def _tasks(folders: list[Path], arms: dict[str, Arm]) -> dict[str, Task]:
    own = _by_name("task", [folder for folder in folders if (folder / "task.yaml").exists()])
    tasks = {task.id: task for task in sorted(map(_task, own.values()), key=lambda task: task.number)}
    for folder in folders:
        if folder.name not in tasks:
            hint = f"give it a `task.yaml`, or {alternatives(folder.name, tasks)}"
            raise CaseError(f"there is no task {quoted(folder.name)}", Place(str(folder)), hint)
        task = tasks[folder.name]
        for arm, path in _by_name(
            "solution", [*task.solutions.values(), *sorted(folder.glob("solutions/*.py"))]
        ).items():
            task.solutions[_known("arm", arm, arms, path)] = path
        if (listed := folder / "equivalent.yaml").exists():
            for arm, reasons in read_record(listed, (), task.solutions).items():
                if arm != "format":
                    task.equivalent.setdefault(arm, {}).update({k: v.text() for k, v in reasons.entries().items()})
    for task in tasks.values():
        if not task.solutions:
            raise CaseError("the task has no solution", Place(str(own[task.id])), "add `solutions/ARM.py`")
    return tasks


def _task(folder: Path) -> Task:
    if not folder.name.isidentifier() or keyword.iskeyword(folder.name):
        raise CaseError("a task's folder is named after its function, and this is no name", Place(str(folder)))
    fields = read_record(folder / "task.yaml", ("kind", "returns"), ("number", "stands_for"))
    rewrites = fields["returns"].choice(("program", "answer"), "result") == "program"
    driver = load_module(folder / "driver.py", f"irtrial_driver_{folder.name}", ("arguments",))
    cases: dict[str, TaskCase] = {}
    items = read_record(folder / "cases.yaml", ("cases",))["cases"].items()
    for item in items:
        case = _case(item, rewrites, observes=hasattr(driver, "observe"))
        if cases.setdefault(case.id, case) is not case:
            raise item.error(f"two cases have the id {quoted(case.id)}")
    for item, case in zip(items, cases.values(), strict=True):
        for control in item.entries()["controls"].items() if case.controls else ():
            control.choice([each.id for each in cases.values() if each.probe != DIRECTION], "control")
    return Task(
        id=folder.name,
        number=fields["number"].integer() if "number" in fields else 1 << 30,
        kind=fields["kind"].choice(KINDS, "kind"),
        rewrites=rewrites,
        stands_for=fields["stands_for"].text() if "stands_for" in fields else "",
        statement=read_text(folder / "statement.md"),
        driver=driver,
        cases=tuple(cases.values()),
    )


def _case(item: Field, rewrites: bool, observes: bool) -> TaskCase:
    item.name = "a case"
    optional = ("description", "probe", "controls", "arguments", *(["inputs"] if rewrites else []))
    fields = item.mapping(("id", "program", "expect"), optional)
    answers = ["answer"] if observes or not rewrites else []
    expect = fields["expect"].mapping(answers, ["outputs"] if rewrites else [])
    probe = fields["probe"].choice(PROBES, "probe") if "probe" in fields else PROBES[0]
    if (probe == DIRECTION) != ("controls" in fields):
        raise item.error("a case has `controls` if, and only if, its `probe` is `direction`")

    def data(parent: dict[str, Field], key: str) -> dict[str, object]:
        return {name: each.data() for name, each in parent[key].entries().items()} if key in parent else {}

    start = fields["program"].text_start()
    origin = Origin(
        fields["id"].place, {"program": (start or fields["program"].place)[1:]}, frozenset(["program"] if start else [])
    )
    case = Case(
        id=fields["id"].text(),
        program=fields["program"].text(),
        inputs=data(fields, "inputs"),
        expect=Expect(outputs=data(expect, "outputs")),
        origin=origin,
    )
    return TaskCase(
        case=case,
        probe=probe,
        controls=fields["controls"].texts() if "controls" in fields else (),
        arguments=data(fields, "arguments"),
        answer=canonical(None if expect["answer"].is_null else expect["answer"].data()) if answers else None,
    )


# The trial


def _author(folder: Path, arms: dict[str, Arm], tasks: dict[str, Task]) -> Author:
    fields = read_record(folder / "author.yaml", ("written_by", "blind"), ("tasks", "note"))
    assigned = [each.choice(tasks, "task") for each in fields["tasks"].items()] if "tasks" in fields else []
    # A later attempt is TASK.2.py.txt, and so on.
    files = {path.name.removesuffix(SUBMISSION): path for path in folder.glob(f"*{SUBMISSION}")}
    for name, path in files.items():
        _known("task", name.partition(".")[0], tasks, path)
    return Author(
        id=f"{folder.parent.name}/{folder.name}",
        arm=_known("arm", folder.parent.name, arms, folder.parent),
        written_by=fields["written_by"].choice(WRITERS, "writer"),
        blind=fields["blind"].boolean(),
        first_attempts={task: files.get(task) for task in tasks if task in files or task in assigned},
    )
