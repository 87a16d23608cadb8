"""The statements that all encodings share."""

from __future__ import annotations

from dataclasses import field
from enum import StrEnum
from typing import Any

from bufir.ir.buffer import DeclaredBuffer, MatchBuffer, NewBuffer, Range, Region
from bufir.ir.expr import Var
from bufir.ir.node import Annotations, Expr, Node, Stmt, node


@node
class Seq(Stmt):
    """Statements in order, and the scope of what they define. Every body is one.

    A `Seq` inside a `Seq` is spliced in, so a mutator replaces a statement with several, or with
    none, by returning one. However long a function is, it is no deeper for it.
    """

    stmts: tuple[Stmt, ...] = ()
    listings: dict[str, Any] = field(init=False, default_factory=dict)
    """What `walk` has found in it so far. One pass after another asks about the same body."""

    def __post_init__(self) -> None:
        for stmt in self.stmts:
            if type(stmt) is Seq:
                object.__setattr__(self, "stmts", tuple([each for part in self.stmts for each in as_seq(part).stmts]))
                return


EMPTY = Seq()


def as_seq(stmt: Stmt) -> Seq:
    return stmt if isinstance(stmt, Seq) else Seq((stmt,))


@node
class Bind(Stmt):
    """A let: `var` holds what `value` was here."""

    var: Var
    value: Expr


@node
class AllocBuffer(Stmt):
    """Defines `buffer` and its `data`, on new, uninitialised memory. A mutable scalar is one of rank 0."""

    buffer: NewBuffer


@node
class DeclBuffer(Stmt):
    """Defines `buffer` on a `data` variable that is already in scope."""

    buffer: DeclaredBuffer


class LoopKind(StrEnum):
    """How the author wants a loop compiled. Every kind means what `SERIAL` means."""

    SERIAL = "serial"
    PARALLEL = "parallel"
    VECTORIZED = "vectorized"
    UNROLLED = "unroll"


@node
class For(Stmt):
    """Runs `body` with `var` from `start` up to, not including, `stop`. Both are evaluated once."""

    var: Var
    start: Expr
    stop: Expr
    body: Seq
    kind: LoopKind = LoopKind.SERIAL
    annotations: Annotations = ()


@node
class While(Stmt):
    condition: Expr
    body: Seq


@node
class If(Stmt):
    condition: Expr
    then: Seq
    otherwise: Seq = EMPTY


class Break(Stmt):
    pass


class Continue(Stmt):
    pass


@node
class Return(Stmt):
    value: Expr | None = None


@node
class Assert(Stmt):
    condition: Expr
    message: str


@node
class Evaluate(Stmt):
    value: Expr


@node
class Invoke(Stmt):
    """Calls a function of the module, and defines `result` as what it returns.

    A buffer parameter of the callee takes a handle to its first element.
    """

    callee: str
    args: tuple[Expr, ...]
    result: Var | None = None


@node
class Attr(Stmt):
    """Annotates `body` and changes nothing in its meaning."""

    annotations: Annotations
    body: Seq


class AxisKind(StrEnum):
    SPATIAL = "spatial"
    REDUCE = "reduce"
    SCAN = "scan"
    OPAQUE = "opaque"


@node
class Axis(Node):
    """Defines `var` as `value` inside a block. `domain` is a declaration, not a proof."""

    var: Var
    kind: AxisKind
    domain: Range
    value: Expr


@node
class Block(Stmt):
    """If `where` holds: bind the axes, allocate, match, run `init` if it is due, then run `body`.

    `init` is due when every reduce axis is at the start of its domain. `reads` and `writes` are
    promises, which the oracle checks and no pass relies on.
    """

    order = ("where", "axes", "allocs", "matches", "reads", "writes", "init", "body")
    name: str
    body: Seq
    axes: tuple[Axis, ...] = ()
    where: Expr | None = None
    allocs: tuple[NewBuffer, ...] = ()
    matches: tuple[MatchBuffer, ...] = ()
    reads: tuple[Region, ...] = ()
    writes: tuple[Region, ...] = ()
    init: Seq = EMPTY
    annotations: Annotations = ()
    states_both: bool = False
    """Whether both `reads` and `writes` were written out, although one or both are empty."""

    def __post_init__(self) -> None:
        if self.states_both and self.reads and self.writes:
            object.__setattr__(self, "states_both", False)
