"""Memory accesses as shared code sees them, and what an encoding has to supply."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, Self

from bufir.errors import Span
from bufir.ir.buffer import Buffer
from bufir.ir.dtype import DType
from bufir.ir.node import Expr, Node, Stmt

if TYPE_CHECKING:
    from bufir.ir.mutator import Mutator


def access_type(buffer: Buffer, indices: tuple[Expr, ...]) -> DType:
    """The type of the value at `buffer[indices]`: a vector index multiplies the element's lanes."""
    lanes = indices[-1].dtype.lanes if indices else 1
    return buffer.dtype if lanes == 1 else buffer.dtype.with_lanes(buffer.dtype.lanes * lanes)


class Access(Node):
    """A load or a store. It shows its location, wherever the encoding keeps that."""

    __slots__ = ()

    # An encoding supplies these as fields or as properties.
    if TYPE_CHECKING:

        @property
        def buffer(self) -> Buffer: ...

        @property
        def indices(self) -> tuple[Expr, ...]: ...

        @property
        def predicate(self) -> Expr | None: ...

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> Self:
        """The same access, in the same encoding, at another location."""
        raise NotImplementedError

    def mutate_children(self, mutator: Mutator) -> Self:
        """A store's value comes before its location, which is the order of evaluation."""
        return mutator.visit_fields(self)


class Load(Access, Expr):
    """Reads the lanes that `predicate` lets through. The others are zero."""

    __slots__ = ()
    __match_args__ = ("buffer", "indices", "predicate")


class Store(Access, Stmt):
    """Writes the lanes of `value` that `predicate` lets through."""

    __slots__ = ()
    __match_args__ = ("buffer", "indices", "value", "predicate")

    if TYPE_CHECKING:

        @property
        def value(self) -> Expr: ...


class MakeLoad(Protocol):
    def __call__(
        self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None = None, *, span: Span | None = None
    ) -> Load: ...


class MakeStore(Protocol):
    def __call__(
        self,
        buffer: Buffer,
        indices: tuple[Expr, ...],
        value: Expr,
        predicate: Expr | None = None,
        *,
        span: Span | None = None,
    ) -> Store: ...


class MakeLocation(Protocol):
    def __call__(
        self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None = None, *, span: Span | None = None
    ) -> Node: ...


ENCODING_NODES: set[type[Node]] = set()
"""The node classes of every encoding that has been made."""


@dataclass(frozen=True, eq=False)
class Encoding:
    """One way to spell memory accesses: its node classes and their constructors."""

    name: str
    nodes: tuple[type[Node], ...]
    load: MakeLoad
    store: MakeStore
    location: MakeLocation | None = None
    """Builds what `T.access(A[i])` spells, if the encoding has a node for a bare location."""

    def __post_init__(self) -> None:
        ENCODING_NODES.update(self.nodes)

    def __repr__(self) -> str:
        return self.name
