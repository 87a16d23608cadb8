"""The `pointer` encoding, the first draft of TVM's RFC 42: a location is an expression of type `handle`.

It computes what the other encodings compute. The suite rejects it because a location fits wherever a
value does.
"""

from __future__ import annotations

from bufir.errors import Span
from bufir.ir import HANDLE, Buffer, Encoding, Expr, Load, Mutator, Store, Visitor, access_type, node, updated


@node
class BufferPointer(Expr):
    buffer: Buffer
    indices: tuple[Expr, ...]
    predicate: Expr | None = None

    def __post_init__(self) -> None:
        self.set_dtype(HANDLE)


class _HoldsPointer:
    __slots__ = ()
    pointer: BufferPointer

    @property
    def buffer(self) -> Buffer:
        return self.pointer.buffer

    @property
    def indices(self) -> tuple[Expr, ...]:
        return self.pointer.indices

    @property
    def predicate(self) -> Expr | None:
        return self.pointer.predicate


@node
class PointerLoad(_HoldsPointer, Load):
    pointer: BufferPointer

    def __post_init__(self) -> None:
        self.set_dtype(access_type(self.buffer, self.indices))

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> PointerLoad:
        return load(buffer, indices, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        self.pointer.visit_children(visitor)

    def mutate_children(self, mutator: Mutator) -> PointerLoad:
        return updated(self, pointer=self.pointer.mutate_children(mutator))


@node
class PointerStore(_HoldsPointer, Store):
    pointer: BufferPointer
    value: Expr

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> PointerStore:
        return store(buffer, indices, self.value, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_expr(self.value)
        self.pointer.visit_children(visitor)

    def mutate_children(self, mutator: Mutator) -> PointerStore:
        return updated(self, value=mutator.visit_expr(self.value), pointer=self.pointer.mutate_children(mutator))


def load(
    buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None = None, *, span: Span | None = None
) -> PointerLoad:
    return PointerLoad(BufferPointer(buffer, indices, predicate, span=span), span=span)


def store(
    buffer: Buffer, indices: tuple[Expr, ...], value: Expr, predicate: Expr | None = None, *, span: Span | None = None
) -> PointerStore:
    return PointerStore(BufferPointer(buffer, indices, predicate, span=span), value, span=span)


ENCODING = Encoding("pointer", (BufferPointer, PointerLoad, PointerStore), load, store, location=BufferPointer)
