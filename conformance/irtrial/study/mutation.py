"""What a kind of slip is written with: a solution's syntax tree, its hooks, and edits to it."""

import ast
import copy
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from bufir import ir
from irtrial.study.model import Arm, Hook

Edits = Mapping[ast.AST, ast.AST | str]
"""Nodes of the tree, each with what takes its place: a node, or the text of an expression or a statement."""


class Slip(NamedTuple):
    where: str
    """A short name, which goes into the mutant's id."""
    change: str
    edits: Edits


class Method(NamedTuple):
    """A function whose first parameter, after `self`, is annotated as the node of one of the arm's hooks."""

    tree: ast.FunctionDef
    owner: ast.AST
    node: str
    """The name of that parameter."""
    location_field: str | None
    """The field that leads from it to buffer, indices and predicate, if they are not its own."""
    location: frozenset[str] = frozenset()
    """The fields of its node's location, as the arm's encoding names them. Empty if its node is no access."""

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
        self.directions = {hook.node for hook in (arm.load, arm.store) if hook}
        accesses = {hook.node for hook in (arm.load, arm.store, arm.access) if hook}
        exported = {name: getattr(arm.module, name) for name in arm.module.__all__} if self.directions else {}
        accesses |= {name for name, each in exported.items() if isinstance(each, TypeVar) or each is ir.Access}
        for stmt in self.tree.body:
            if isinstance(stmt, ast.Assign) and _names(stmt.value) & self.directions:  # a TypeVar or an alias
                accesses |= _names(stmt.targets[0])
        types, location = accesses | {hook.node for hook in arm.other_hooks}, _location_fields(arm)
        self.methods: list[Method] = []
        for owner in ast.walk(self.tree):
            for tree in ast.iter_child_nodes(owner):
                params = [a for a in tree.args.args if a.arg != "self"] if isinstance(tree, ast.FunctionDef) else []
                if params and params[0].annotation and (found := _names(params[0].annotation) & types):
                    assert isinstance(tree, ast.FunctionDef)
                    field = arm.location_field if found & self.directions else None
                    fields = location if found & accesses else frozenset()
                    self.methods.append(Method(tree, owner, params[0].arg, field, fields))

    def sibling(self, method: Method, hook: Hook | None) -> Method | None:
        """The override of `hook` in the class of `method`."""
        return next((m for m in self.methods if hook and m.owner is method.owner and m.name == hook.name), None)

    def directed_hooks(self) -> Iterator[tuple[Method, Hook, Method | None]]:
        """Each load or store hook, with the hook for the other direction and its override, if it has one."""
        for method in self.methods:
            for own, other in ((self.arm.load, self.arm.store), (self.arm.store, self.arm.load)):
                if own and other and method.name == own.name and not self._is_both(method, other):
                    yield method, other, self.sibling(method, other)

    def _is_both(self, method: Method, other: Hook) -> bool:
        """Whether the class binds `method` to the other hook as well."""
        assignments = [each for each in ast.iter_child_nodes(method.owner) if isinstance(each, ast.Assign)]
        return any(other.name in _names(each) for each in assignments)

    def bindings(self) -> Iterator[ast.Assign]:
        """Each statement that makes a method the load hook or the store hook."""
        hooks = {hook.name for hook in (self.arm.load, self.arm.store) if hook}
        for owner in dict.fromkeys(method.owner for method in self.methods):
            for stmt in ast.iter_child_nodes(owner):
                if isinstance(stmt, ast.Assign) and hooks & _names(stmt.targets[0]):
                    yield stmt

    def direction_flags(self) -> Iterator[tuple[Method, ast.Attribute]]:
        """Each use of the flag that tells the access hook its direction."""
        for method in self.methods:
            for node in method.walk():
                if isinstance(node, ast.Attribute) and node.attr == self.arm.direction_flag:
                    yield method, node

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


def _location_fields(arm: Arm) -> frozenset[str]:
    hook = arm.access if arm.location_field else arm.load
    holder = hook and getattr(arm.module, hook.node)
    return frozenset(ir.field_names(holder) if isinstance(holder, type) and issubclass(holder, ir.Node) else ())


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
