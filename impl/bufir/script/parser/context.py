"""The state of reading one function: names in scope, and the statements made so far."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from bufir import codes, ir
from bufir.analysis.size import size
from bufir.errors import IRError, Span
from bufir.ir import DType, Expr, Stmt, Var
from bufir.script.parser.text.dialect import Dialect, dialect_of, used_as_memory
from bufir.script.parser.text.source import Source
from bufir.script.parser.values import Callee, Symbol, Value, Wording, Wordings

MAX_EXPANSION = 200_000
"""Nodes that macros and inlined values may add to a module, besides one for each character of its text."""

MISSING = object()


class Unit(Protocol):
    """What a function needs from the module around it."""

    source: Source
    encoding: ir.Encoding
    expansion: int
    wordings: Wordings | None

    def function(self, callee: Callee) -> ir.Function: ...

    def global_value(self, name: str, position: int) -> Value: ...


class Scope:
    """Nested scopes in one dictionary, with a log of what each definition hid."""

    def __init__(self) -> None:
        self.names: dict[str, Value] = {}
        self._hidden: list[dict[str, Value]] = [{}]

    def define(self, name: str, value: Value) -> None:
        self._hidden[-1].setdefault(name, self.names.get(name, MISSING))
        self.names[name] = value

    def is_innermost(self, name: str) -> bool:
        return name in self._hidden[-1]

    def __enter__(self) -> None:
        self._hidden.append({})

    def __exit__(self, *_: object) -> None:
        for name, value in self._hidden.pop().items():
            if value is MISSING:
                del self.names[name]
            else:
                self.names[name] = value


@dataclass(slots=True, eq=False, repr=False)
class OpenBlock:
    """The parts of a block, which its body may give in any order. A function has one too: its root."""

    statements: list[Stmt]
    axes: list[ir.Axis] = field(default_factory=list)
    where: Expr | None = None
    allocs: list[ir.Buffer] = field(default_factory=list)
    matches: list[ir.MatchBuffer] = field(default_factory=list)
    reads: list[ir.Region] = field(default_factory=list)
    writes: list[ir.Region] = field(default_factory=list)
    init: ir.Seq | None = None
    annotations: dict[str, ir.Constant] = field(default_factory=dict)
    has_lets: bool = False
    stated_lists: set[str] = field(default_factory=set)

    def close(self, name: str, body: ir.Seq, span: Span) -> ir.Block:
        return ir.Block(
            name,
            body,
            tuple(self.axes),
            self.where,
            tuple(self.allocs),
            tuple(self.matches),
            tuple(self.reads),
            tuple(self.writes),
            self.init or ir.EMPTY,
            tuple(sorted(self.annotations.items())),
            len(self.stated_lists) == 2,
            span=span,
        )


class Context:
    def __init__(self, unit: Unit, position: int, definition: ast.FunctionDef | None = None) -> None:
        self.unit = unit
        self.encoding = unit.encoding
        self.position = position
        """Of the top-level statement being read, which decides what a global name means."""
        self.definition = definition
        self.scope = Scope()
        self.symbols: dict[tuple[str, int], Symbol | None] = {}
        """By dotted name and position."""
        self.statements: list[Stmt] = []
        self.block = self.root = OpenBlock(self.statements)
        self.open_scopes: list[tuple[int, Callable[[ir.Seq], Stmt]]] = []
        """Of each statement that covers the rest of this body, as `T.attr(...)` does: its start, and its maker."""

        self.name = definition.name if definition else ""
        self.params: dict[Var, Var | ir.Buffer] = {}
        self.annotations: dict[str, ir.Constant] = {}
        self.returns: DType | None = None

        self.size_vars: dict[str, Var] = {}
        self.unbound: dict[Var, int] = {}
        """The variables declared as `n = T.int32()` that nothing has given a value yet, numbered in order."""
        self.ranges: dict[Var, ir.Range] = {}
        self.windows: set[ir.Buffer] = set()
        """Match targets, whose first element is not where their own layout says."""
        self.announced: set[ir.Buffer] = set()
        """The buffers of a bare `T.Buffer(...)`, which have no memory."""
        self.assigned_again: dict[ast.Name, ast.Name] = {}

        self._declarations = self.depth = 0
        self.has_loaded = False
        """Whether the statement in hand has read memory, so that a call may not be moved ahead of it."""
        self.calls_barred = ""

    @cached_property
    def dialect(self) -> Dialect | None:
        return dialect_of(self.unit.source, self.definition) if self.definition else None

    @cached_property
    def memory_names(self) -> set[str]:
        return used_as_memory(self.definition) if self.definition else set()

    def bind(self, name: str, value: Expr, span: Span | None) -> Var:
        var = Var(name, dtype=value.dtype, span=span)
        self.statements.append(ir.Bind(var, value, span=span))
        self.block.has_lets = True
        return var

    def declare(self, name: str, dtype: DType, span: Span | None) -> Var:
        var = Var(name, dtype=dtype, span=span)
        self._declarations += 1
        self.unbound[var] = self._declarations
        return var

    def release(self, var: Var) -> None:
        """Let the name of a declared variable be bound once more, now that the scope of `var` has ended."""
        if self.scope.names.get(var.name) is var:
            self.scope.names[var.name] = self.declare(var.name, var.dtype, var.span)

    def copy(self, expr: Expr) -> Expr:
        """`expr`, for a second place in the tree."""
        if isinstance(expr, (Var, ir.IntImm, ir.FloatImm)):
            return expr
        self.expand(size(expr))
        return ir.substitute(expr, {}) if self.unit.wordings is None else expr

    def record(self, made: Value, form: str, operands: Sequence[Value]) -> Value:
        """Keep the wording that gave `made`, if wordings are kept and it holds only numbers and expressions."""
        wordings = self.unit.wordings
        if wordings is not None and isinstance(made, ir.Node) and not any(made is each for each in operands):
            kept = tuple([each for each in operands if isinstance(each, (int, float, Expr))])
            is_shared = isinstance(made, ir.IntImm) or (isinstance(made, Var) and form != "for")
            if len(kept) == len(operands) and not is_shared:
                wordings.setdefault(made, Wording(form, kept))
        return made

    def expand(self, nodes: int) -> None:
        self.unit.expansion += nodes
        limit = MAX_EXPANSION + len(self.unit.source.text)
        if self.unit.expansion > limit:
            raise IRError(codes.LIMIT_EXCEEDED, f"the program expands past the limit of {limit} nodes")

    def without_calls(self, place: str) -> _CallsBarred:
        """Opens a `with`, for an expression that is not evaluated exactly once, just ahead of its statement."""
        return _CallsBarred(self, place)


class _CallsBarred:
    def __init__(self, context: Context, place: str) -> None:
        self._context, self._place = context, place

    def __enter__(self) -> None:
        self._outer, self._context.calls_barred = self._context.calls_barred, self._place

    def __exit__(self, *_: object) -> None:
        self._context.calls_barred = self._outer
