"""What a kind of slip is written with: a solution's syntax tree, its hooks, and edits to it."""

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irtrial.study.model import Arm, Hook

Edits = Mapping[ast.AST, ast.AST | str]
"""Nodes of the tree, each with what takes its place: a node, or the text of an expression or a statement."""


class Slip(NamedTuple):
    where: str
    """A short name, which goes into the mutant's id."""
    change: str
    edits: Edits


class Method(NamedTuple):
    """A function whose first parameter, after `self`, is annotated as a load, a store or an access."""

    tree: ast.FunctionDef
    owner: ast.AST
    node: str
    """The name of that parameter."""
    location_field: str | None
    """The field that leads from it to buffer, indices and predicate, if they are not its own."""

    @property
    def name(self) -> str:
        return self.tree.name

    def walk(self) -> Iterator[ast.AST]:
        for stmt in self.tree.body:
            yield from ast.walk(stmt)

    @property
    def walks(self) -> list[ast.Call]:
        """The calls with which it goes on to its node's children."""
        calls = [node for node in self.walk() if isinstance(node, ast.Call)]
        ends = (".visit_children", ".mutate_children", f"super().{self.name}")
        return [call for call in calls if ast.unparse(call.func).endswith(ends)]

    @property
    def rewrites(self) -> bool:
        return self.tree.returns is not None and ast.unparse(self.tree.returns) != "None"

    def without_walking(self, walk: ast.Call, field: str, empty: str) -> ast.AST | str:
        """`walk`, made to pass over one field of the location."""
        if self.rewrites:
            location = f"{self.node}.{self.location_field}" if self.location_field else self.node
            return self._with_field(ast.unparse(walk), field, f"{location}.{field}")
        return edited(walk, {each: self._with_field(self.node, field, empty) for each in named(walk, self.node)})

    def _with_field(self, node: str, field: str, value: str) -> str:
        if self.location_field:
            return f"updated({node}, {self.location_field}=updated({node}.{self.location_field}, {field}={value}))"
        return f"updated({node}, {field}={value})"


class Source:
    """A solution, ready to be mutated."""

    def __init__(self, text: str, arm: Arm) -> None:
        self.arm = arm
        self.tree = ast.parse(text)
        self.directions = {arm.load.node, arm.store.node}
        types = {hook.node for hook in arm.hooks}
        for stmt in self.tree.body:
            if isinstance(stmt, ast.Assign) and _names(stmt.value) & self.directions:  # a TypeVar or an alias
                types |= _names(stmt.targets[0])
        self.methods: list[Method] = []
        for owner in ast.walk(self.tree):
            for tree in ast.iter_child_nodes(owner):
                params = [a for a in tree.args.args if a.arg != "self"] if isinstance(tree, ast.FunctionDef) else []
                if params and params[0].annotation and (found := _names(params[0].annotation) & types):
                    assert isinstance(tree, ast.FunctionDef)
                    field = arm.location_field if found & self.directions else None
                    self.methods.append(Method(tree, owner, params[0].arg, field))

    def sibling(self, method: Method, hook: Hook | None) -> Method | None:
        """The override of `hook` in the class of `method`."""
        return next((m for m in self.methods if hook and m.owner is method.owner and m.name == hook.name), None)

    def directed_hooks(self) -> Iterator[tuple[Method, Hook, Method | None]]:
        """Each load or store hook, with the hook for the other direction and its override, if it has one."""
        for method in self.methods:
            for own, other in ((self.arm.load, self.arm.store), (self.arm.store, self.arm.load)):
                if method.name == own.name:
                    yield method, other, self.sibling(method, other)

    def direction_tests(self) -> Iterator[tuple[Method, ast.Call]]:
        """Each `isinstance` that asks whether a method's own node is a load or a store."""
        for method in self.methods:
            for node in method.walk():
                match node:
                    case ast.Call(ast.Name("isinstance"), [ast.Name(method.node), ast.Name(cls)]) if (
                        cls in self.directions
                    ):
                        yield method, node

    def as_hook(self, method: Method, hook: Hook, edits: Edits | None = None) -> ast.AST:
        """`method` with the name and the annotations of `hook`."""
        tree = edited(method.tree, edits or {})
        assert isinstance(tree, ast.FunctionDef)
        tree.name, tree.args.args[1].annotation = hook.name, ast.Name(hook.node)
        if method.rewrites:
            tree.returns = ast.Name({self.arm.load: "Expr", self.arm.store: "Stmt"}.get(hook, hook.node))
        return tree

    def mutant(self, edits: Edits) -> str:
        """The text with these edits, and with the imports that an author who made them would have added."""
        tree = edited(self.tree, edits)
        assert isinstance(tree, ast.Module)
        module = self.arm.module
        imports = f"from bufir.ir import Expr, Stmt, updated\nfrom {module.__name__} import {', '.join(module.__all__)}"
        at = max((n + 1 for n, s in enumerate(tree.body) if getattr(s, "module", "") == "__future__"), default=0)
        tree.body[at:at] = ast.parse(imports).body
        return ast.unparse(tree)


def edited(tree: ast.AST, edits: Edits) -> ast.AST:
    """A copy of `tree` with these edits."""

    def parsed(old: ast.AST, new: ast.AST | str) -> ast.AST:
        if not isinstance(new, str):
            return new
        return ast.parse(new, mode="eval").body if isinstance(old, ast.expr) else ast.parse(new).body[0]

    # `deepcopy` takes what it finds in its memo for a copy that it has already made.
    return copy.deepcopy(tree, {id(old): parsed(old, new) for old, new in edits.items()})


def named(tree: ast.AST, name: str) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == name]


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
