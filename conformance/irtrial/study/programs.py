"""A program as a task's driver sees it, and a solution's answer as plain data."""

import json
from collections import Counter
from collections.abc import Mapping, Set
from functools import cached_property
from itertools import permutations
from typing import Any, TypeAlias, TypeVar

from bufir import ir
from bufir.ir.walk import statements
from irtrial.cases.errors import alternatives
from irtrial.oracle.rewrites.uses import AccessLister
from irtrial.study.toolkit import interval

Given: TypeAlias = Mapping[str, Any]
"""The `arguments` of a case."""

Arguments: TypeAlias = tuple[object, ...]
"""What a solution is called with."""

_Item = TypeVar("_Item")


class Contents(AccessLister):
    """What a function or a statement defines, and its accesses."""

    def __init__(self, root: ir.Function | ir.Stmt) -> None:
        super().__init__()
        self.buffers: list[ir.Buffer] = []
        self.variables: list[ir.Var] = []
        if isinstance(root, ir.Function):
            self.visit_function(root)
        else:
            self.visit_stmt(root)

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        self.buffers.append(buffer)

    def visit_var_def(self, var: ir.Var) -> None:
        self.variables.append(var)


class Program:
    """A function, with its parts in the order in which they run."""

    def __init__(self, function: ir.Function) -> None:
        self.function, self.body = function, function.body
        contents = Contents(function)
        self.buffers, self.variables, self.accesses = contents.buffers, contents.variables, contents.accesses
        self.loads = [access for access in self.accesses if isinstance(access, ir.Load)]
        self.stores = [access for access in self.accesses if isinstance(access, ir.Store)]
        self.statements = list(statements(self.body))
        self.loops = [stmt for stmt in self.statements if isinstance(stmt, ir.For)]

    def with_body(self, body: ir.Stmt) -> "Program":
        return Program(ir.updated(self.function, body=ir.as_seq(body)))

    def buffer(self, name: str) -> ir.Buffer:
        return _named("buffer", name, {buffer.name: buffer for buffer in self.buffers})

    def variable(self, name: str) -> ir.Var:
        return _named("variable", name, {var.name: var for var in self.variables})

    def loop(self, name: str) -> ir.For:
        return _named("loop", name, {loop.var.name: loop for loop in self.loops})

    def index(self, given: int | str) -> ir.Expr:
        """A constant, or the scalar parameter of that name."""
        if isinstance(given, int):
            return ir.IntImm(given)
        return _named(
            "parameter", given, {each.name: each for each in self.function.params if isinstance(each, ir.Var)}
        )

    @property
    def shapes(self) -> dict[ir.Buffer, list[int | None]]:
        """Each buffer's extents, with None for one that is not constant."""
        bounds = {buffer: [interval(extent, ()) for extent in buffer.shape] for buffer in self.buffers}
        return {buffer: [each[0] if each else None for each in found] for buffer, found in bounds.items()}

    @property
    def has_constant_shapes(self) -> bool:
        return all(isinstance(extent, ir.IntImm) for buffer in self.buffers for extent in buffer.shape)

    @property
    def lookalikes(self) -> list[tuple[ir.Buffer, ir.Buffer]]:
        """Pairs of an accessed buffer and one of its type and rank that is defined before the first access."""
        early = list(self.function.buffer_params)
        for stmt in self.body.stmts:
            if isinstance(stmt, ir.AllocBuffer | ir.DeclBuffer):
                early.append(stmt.buffer)
            elif not isinstance(stmt, ir.Bind):
                break
        used = {access.buffer for access in self.accesses}
        return [
            (a, b)
            for a, b in permutations(early, 2)
            if a in used and (a.dtype, len(a.shape)) == (b.dtype, len(b.shape))
        ]

    def spell(self, answer: object) -> str:
        """As canonical JSON. A buffer or a variable is its name, a loop its counter's, and a set a sorted list."""
        return canonical(self._plain(answer))

    def _plain(self, value: object) -> Any:
        if isinstance(value, ir.Node):
            return self._names.get(value, f"<a {type(value).__name__} that the program does not name>")
        if isinstance(value, Mapping):
            return {str(self._plain(key)): self._plain(each) for key, each in value.items()}
        if isinstance(value, Set):
            return sorted([self._plain(each) for each in value], key=canonical)
        if isinstance(value, list | tuple):
            return [self._plain(each) for each in value]
        return value if isinstance(value, bool | int | float | str | None) else f"<a {type(value).__name__}>"

    @cached_property
    def _names(self) -> dict[ir.Node, str]:
        named: dict[ir.Node, str] = {buffer: buffer.name for buffer in self.buffers}
        named |= {loop: loop.var.name for loop in self.loops}
        return _numbered(named) | _numbered({var: var.name for var in self.variables})


def _numbered(written: Mapping[ir.Node, str]) -> dict[ir.Node, str]:
    """The second to bear a name is `name#2`."""
    names, seen = {}, Counter[str]()
    for node, name in written.items():
        seen[name] += 1
        names[node] = name if seen[name] == 1 else f"{name}#{seen[name]}"
    return names


def canonical(data: object) -> str:
    return json.dumps(data, sort_keys=True)


def _named(noun: str, name: str, known: dict[str, _Item]) -> _Item:
    if name not in known:
        raise LookupError(f"the program has no {noun} `{name}`; {alternatives(str(name), known)}")
    return known[name]
