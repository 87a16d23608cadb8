"""Keeping a solution to its own arm, and away from the layer that is neutral between encodings."""

import ast
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from bufir import ir
from bufir.encodings import ENCODINGS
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
NEUTRAL_CLASSES = ("Access", "Encoding", "Load", "Mutator", "Store", "Visitor")
NEUTRAL_METHODS = ("relocated", "visit_load", "visit_store")
RESERVED = (*NEUTRAL_METHODS, "encoding", "visit_buffer_use", "define_buffer")
SOLUTION_FILE = "<solution>"
_LOCATION = ("buffer", "indices", "predicate")


class Refused(BaseException):
    """A solution uses what its arm does not have. No `except Exception` in the solution can hide it."""


def check_source(tree: ast.Module, arm: Arm) -> None:
    importable = {
        "bufir.ir": set(ir.__all__) - set(NEUTRAL_CLASSES),
        toolkit.__name__: set(toolkit.__all__),
        arm.module.__name__: set(arm.module.__all__),
    }
    reserved = set(RESERVED) - set(arm.allows)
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


@contextmanager
def sealed(arm: Arm) -> Iterator[None]:
    """Hide what loads and stores show only for shared code. The text of `node.buffer` does not say which it is."""
    with ExitStack() as stack:
        for cls in ENCODINGS[arm.encoding].nodes:
            if issubclass(cls, ir.Access):
                for name in {"relocated", *_LOCATION} - {*ir.field_names(cls), *arm.allows}:
                    if name in vars(cls):
                        stack.callback(setattr, cls, name, vars(cls)[name])
                    else:
                        stack.callback(delattr, cls, name)
                    setattr(cls, name, _guarded(cls, name, arm))
        yield


def _guarded(cls: type, name: str, arm: Arm) -> property:
    original = getattr(cls, name)

    def get(node: object) -> object:
        if sys._getframe(1).f_code.co_filename == SOLUTION_FILE:
            raise Refused(f"the arm `{arm.name}` does not have `{cls.__name__}.{name}`")
        return original.__get__(node)

    return property(get)
