"""Reading the arms of a study."""

import ast
import importlib
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from bufir.encodings import ENCODINGS
from irtrial import shipped
from irtrial.cases.yaml.document import Field, read_text
from irtrial.study.code import load_module
from irtrial.study.measures import definition_tokens
from irtrial.study.model import EXPLICIT, Arm, Hook
from irtrial.study.reading.records import read_record

_HOOKS = ("load", "store", "access")
_TEXTS = ("location_field", "direction_flag")
_KEYS = ("summary", "extends", "encoding", *_HOOKS, "hooks", *_TEXTS, "allows", "fixed_cost")


def load_arms(folders: dict[str, Path]) -> dict[str, Arm]:
    records = {name: read_record(folder / "arm.yaml", ("module",), _KEYS) for name, folder in folders.items()}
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
    return {name: arms[name] for name in folders}


def _arm(folder: Path, fields: dict[str, Field], base: Arm | None) -> Arm:
    name = fields["module"].text()
    module = load_module(folder / f"{name}.py", name, ("Visitor", "Mutator", "__all__"))

    def hook(field: Field) -> Hook:
        parts = field.mapping(("hook", "node"))
        return Hook(parts["hook"].choice(dir(module.Visitor), "hook"), parts["node"].choice(module.__all__, "node"))

    given: dict[str, Any] = {key: hook(fields[key]) for key in _HOOKS if key in fields}
    given |= {key: fields[key].text() for key in _TEXTS if key in fields}
    inherited: dict[str, Any] = {key: getattr(base, key, None) for key in (*_HOOKS, *_TEXTS)} | given
    if bool(inherited["load"]) != bool(inherited["store"]):
        raise fields["module"].error("an arm has both `load` and `store`, or neither", "list other hooks in `hooks`")
    costs = fields["fixed_cost"].entries() if "fixed_cost" in fields else {}
    encoding = base.encoding if base else EXPLICIT
    return Arm(
        name=folder.name,
        folder=folder,
        module=module,
        summary=fields["summary"].text() if "summary" in fields else "",
        encoding=fields["encoding"].choice(ENCODINGS.names(), "encoding") if "encoding" in fields else encoding,
        other_hooks=(base.other_hooks if base else ())
        + tuple(map(hook, fields["hooks"].items() if "hooks" in fields else ())),
        allows=(base.allows if base else ()) + (fields["allows"].texts() if "allows" in fields else ()),
        fixed_tokens=(base.fixed_tokens if base else 0) + sum(_cost(*each) for each in costs.items()),
        extends=base,
        guide="\n".join([read_text(shipped.STUDY / "arms" / "common.md"), read_text(folder / "guide.md")]),
        **inherited,
    )


def _cost(module: str, names: Field) -> int:
    try:
        tree = ast.parse(read_text(importlib.import_module(module).__file__ or ""))
        return sum(definition_tokens(tree, name) for name in names.texts())
    except (ImportError, LookupError) as error:
        raise names.error(str(error)) from None
