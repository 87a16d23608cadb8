"""Buffers, and regions of them."""

from __future__ import annotations

from typing import Annotated, NamedTuple, TypeAlias

from bufir.ir.dtype import DType
from bufir.ir.expr import IntImm, Var
from bufir.ir.node import Expr, Node, node

_NO_OFFSET = IntImm(0)


@node
class Buffer(Node):
    """A way to address the memory behind `data`. Buffers with the same `data` are aliases.

    Shape, strides and offset count elements, and read no memory, so they mean the same wherever the
    buffer is in scope.
    """

    name: str
    data: Var
    dtype: DType
    shape: tuple[Expr, ...]
    strides: tuple[Expr, ...] = ()
    """Empty for row-major."""
    elem_offset: Expr = _NO_OFFSET
    scope: str = "global"
    axis_separators: tuple[int, ...] = ()

    @property
    def layout(self) -> tuple[Expr, ...]:
        """The expressions of the definition, in the order they are visited."""
        return (*self.shape, *self.strides, self.elem_offset)

    def __repr__(self) -> str:
        return f"Buffer({self.name!r})"


class Defines(NamedTuple):
    data: bool


NewBuffer: TypeAlias = Annotated[Buffer, Defines(data=True)]
"""The type of a field that defines a buffer and its `data`. A field of plain `Buffer` uses one."""

DeclaredBuffer: TypeAlias = Annotated[Buffer, Defines(data=False)]
"""The type of a field that defines a buffer on a `data` that is already in scope."""


@node
class Range(Node):
    """From `start` up to, not including, `stop`. With no `stop`, the single point `start`."""

    start: Expr
    stop: Expr | None = None


@node
class Region(Node):
    buffer: Buffer
    ranges: tuple[Range, ...]


@node
class MatchBuffer(Node):
    """Defines `buffer` as a window on `source`, whose leading axes of extent 1 it may leave out."""

    order = ("source", "binds", "buffer")
    buffer: NewBuffer
    source: Region
    binds: tuple[Var, ...] = ()
    """The bare variables of the buffer's layout that take their values from the match."""
