"""Keeping a solution to its own arm, and away from the layer that is neutral between encodings."""

import ast

from bufir import ir
from irtrial.study import toolkit
from irtrial.study.model import Arm

STANDARD = (
    "__future__",
    "collections",
    "contextlib",
    "dataclasses",
    "enum",
    "functools",
    "itertools",
    "math",
    "operator",
    "typing",
)
NEUTRAL_CLASSES = ("Access", "AccessMutator", "Encoding", "Load", "Mutator", "Store", "Visitor")
NEUTRAL_METHODS = ("relocated", "visit_load", "visit_store")
RESERVED = (*NEUTRAL_METHODS, "encoding", "visit_buffer_use", "define_buffer")
SOLUTION_FILE = "<solution>"


class Refused(Exception):
    """A solution uses what its arm does not have."""


def check_source(tree: ast.Module, arm: Arm) -> None:
    importable = {
        "bufir.ir": set(vars(ir)["__all__"]) - set(NEUTRAL_CLASSES),
        toolkit.__name__: set(toolkit.__all__),
        arm.module.__name__: set(arm.module.__all__),
    }
    reserved = set(RESERVED) - {*arm.allows, *[hook.name for hook in arm.hooks]}
    in_classes = {stmt for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for stmt in node.body}
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                banned = [f"import {each.name}" for each in names if each.name.partition(".")[0] not in STANDARD]
            case ast.ImportFrom(module, names) if (module or "").partition(".")[0] not in STANDARD:
                allowed = importable.get(module or "", ())
                banned = [f"from {module or '.'} import {each.name}" for each in names if each.name not in allowed]
            case ast.Attribute(attr=name) | ast.FunctionDef(name=name):
                banned = [name] if name in reserved else []
            case ast.Assign(targets) if node in in_classes:
                banned = [each.id for each in targets if isinstance(each, ast.Name) and each.id in reserved]
            case _:
                continue
        if banned:
            raise Refused(f"line {node.lineno}: the arm `{arm.name}` does not have `{banned[0]}`")
