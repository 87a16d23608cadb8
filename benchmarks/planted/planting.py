"""Planting faults in `bufir` as it is imported. No file changes.

A fault names a function and an expression in it. They are matched as syntax trees, so layout, comments and the rest
of the function are free to change.
"""

import ast
import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import NamedTuple, TypeVar

import yaml

_Value = TypeVar("_Value")

reached: set[str] = set()
"""The watched faults that could have made a difference, since the caller last cleared this."""


class Fault(NamedTuple):
    name: str
    area: str
    mistake: str
    place: str
    right: str
    wrong: str

    @property
    def module(self) -> str:
        return f"bufir.{self.place.partition(':')[0]}"


class Stale(Exception):
    """The code that a fault changes is no longer there."""


def read_faults() -> list[Fault]:
    areas = yaml.safe_load(Path(__file__).with_name("faults.yaml").read_text())
    return [Fault(name, area, **fields) for area, faults in areas.items() for name, fields in faults.items()]


def plant(fault: Fault) -> None:
    """For the rest of this process, and in those that it forks."""
    _rewrite([fault], lambda fault, _: _expression(fault.wrong))


def watch(faults: Sequence[Fault]) -> None:
    """Leave the code right, and note in `reached` where these faults would have come into play."""

    def noted(fault: Fault, right: ast.expr) -> ast.expr:
        harmless = {"True": True, "False": False}.get(fault.wrong)
        return ast.Call(_expression("_note_reach"), [ast.Constant(fault.name), right, ast.Constant(harmless)], [])

    _rewrite(faults, noted)


def site(fault: Fault, tree: ast.Module) -> ast.expr:
    """The one expression in a module that `fault` replaces."""
    scopes: list[ast.Module | ast.ClassDef | ast.FunctionDef] = [tree]
    for name in fault.place.partition(":")[2].split("."):
        inner = [each for scope in scopes for each in scope.body]
        scopes = [each for each in inner if isinstance(each, (ast.ClassDef, ast.FunctionDef)) and each.name == name]
    wanted = _expression(fault.right)
    alike = [each for scope in scopes for each in ast.walk(scope) if type(each) is type(wanted)]
    found = [each for each in alike if isinstance(each, ast.expr) and ast.dump(each) == ast.dump(wanted)]
    if len(found) != 1:
        raise Stale(f"{fault.name}: {fault.place} holds `{fault.right}` {len(found)} times; update faults.yaml")
    return found[0]


def source_of(module: str) -> Path:
    """Found without importing anything."""
    package = find_spec("bufir")
    assert package and package.origin
    return Path(package.origin).parent.joinpath(*module.split(".")[1:]).with_suffix(".py")


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _note_reach(name: str, value: _Value, harmless: bool | None) -> _Value:
    if value is not harmless or harmless is None:
        reached.add(name)
    return value


def _rewrite(faults: Sequence[Fault], replacement: Callable[[Fault, ast.expr], ast.expr]) -> None:
    modules = {fault.module for fault in faults}
    if early := modules & sys.modules.keys():
        raise RuntimeError(f"{', '.join(sorted(early))} must not be imported before a fault is planted")

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            tree = ast.parse(Path(self.path).read_text())
            sites: dict[ast.AST, Fault] = {site(each, tree): each for each in faults if each.module == fullname}

            class Swapper(ast.NodeTransformer):
                def visit(self, node: ast.AST) -> ast.AST:
                    self.generic_visit(node)
                    return replacement(sites[node], node) if isinstance(node, ast.expr) and node in sites else node

            Swapper().visit(tree)
            return compile(ast.unparse(tree), f"<planted {fullname}>", "exec", dont_inherit=True)

        def exec_module(self, module: ModuleType) -> None:
            vars(module).update(ir=importlib.import_module("bufir.ir"), _note_reach=_note_reach)
            super().exec_module(module)

    class Finder:
        def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path) if name in modules else None
            if spec and spec.origin:
                spec.loader = Loader(name, spec.origin)
            return spec

    sys.meta_path.insert(0, Finder())
    for module in sorted(modules):
        importlib.import_module(module)  # so that a stale fault is an error here, and never counts as caught
