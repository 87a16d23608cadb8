"""The `unified` encoding: one node names a location, and a thin load or store holds it."""

from __future__ import annotations

from bufir.errors import Span
from bufir.ir import Buffer, Encoding, Expr, Load, Mutator, Node, Stmt, Store, Visitor, access_type, node


@node
class BufferAccess(Node):
    """A location. It is not an expression, so it can never be bound, passed or stored as a value."""

    buffer: Buffer
    indices: tuple[Expr, ...]
    predicate: Expr | None = None

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_buffer_use(self.buffer)
        visitor.visit_exprs(self.indices)
        visitor.visit_optional(self.predicate)

    def mutate_children(self, mutator: Mutator) -> BufferAccess:
        buffer = mutator.visit_buffer_use(self.buffer)
        indices = mutator.visit_exprs(self.indices)
        predicate = mutator.visit_optional(self.predicate)
        if (buffer, indices, predicate) == (self.buffer, self.indices, self.predicate):
            return self
        return BufferAccess(buffer, indices, predicate, span=self.span)


class _HoldsAccess:
    """Shows the location to shared code."""

    __slots__ = ()
    access: BufferAccess

    @property
    def buffer(self) -> Buffer:
        return self.access.buffer

    @property
    def indices(self) -> tuple[Expr, ...]:
        return self.access.indices

    @property
    def predicate(self) -> Expr | None:
        return self.access.predicate


@node
class AccessLoad(_HoldsAccess, Load):
    access: BufferAccess

    def __post_init__(self) -> None:
        self.set_dtype(access_type(self.access.buffer, self.access.indices))

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> AccessLoad:
        return _load(buffer, indices, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        _visit_access(self.access, visitor)

    def mutate_children(self, mutator: Mutator) -> AccessLoad:
        access = _mutate_access(self.access, mutator)
        return self if access is self.access else AccessLoad(access, span=self.span)


@node
class AccessStore(_HoldsAccess, Store):
    access: BufferAccess
    value: Expr

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> AccessStore:
        return _store(buffer, indices, self.value, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_expr(self.value)
        _visit_access(self.access, visitor)

    def mutate_children(self, mutator: Mutator) -> AccessStore:
        value = mutator.visit_expr(self.value)
        access = _mutate_access(self.access, mutator)
        return self if (value, access) == (self.value, self.access) else AccessStore(access, value, span=self.span)


class UnifiedVisitor(Visitor):
    """A visitor with a hook for each of this encoding's nodes."""

    def visit_access(self, node: BufferAccess) -> None:
        node.visit_children(self)

    def visit_access_load(self, node: AccessLoad) -> None:
        node.visit_children(self)

    def visit_access_store(self, node: AccessStore) -> None:
        node.visit_children(self)

    def visit_load(self, node: Load) -> None:
        assert isinstance(node, AccessLoad)
        self.visit_access_load(node)

    def visit_store(self, node: Store) -> None:
        assert isinstance(node, AccessStore)
        self.visit_access_store(node)


class UnifiedMutator(Mutator):
    """A mutator with a hook for each of this encoding's nodes. A location can only become a location."""

    def visit_access(self, node: BufferAccess) -> BufferAccess:
        return node.mutate_children(self)

    def visit_access_load(self, node: AccessLoad) -> Expr:
        return node.mutate_children(self)

    def visit_access_store(self, node: AccessStore) -> Stmt:
        return node.mutate_children(self)

    def visit_load(self, node: Load) -> Expr:
        assert isinstance(node, AccessLoad)
        return self.visit_access_load(node)

    def visit_store(self, node: Store) -> Stmt:
        assert isinstance(node, AccessStore)
        return self.visit_access_store(node)


def _visit_access(access: BufferAccess, visitor: Visitor) -> None:
    if isinstance(visitor, UnifiedVisitor):
        visitor.visit_access(access)
    else:
        access.visit_children(visitor)


def _mutate_access(access: BufferAccess, mutator: Mutator) -> BufferAccess:
    return mutator.visit_access(access) if isinstance(mutator, UnifiedMutator) else access.mutate_children(mutator)


def _load(
    buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None = None, *, span: Span | None = None
) -> AccessLoad:
    return AccessLoad(BufferAccess(buffer, indices, predicate, span=span), span=span)


def _store(
    buffer: Buffer, indices: tuple[Expr, ...], value: Expr, predicate: Expr | None = None, *, span: Span | None = None
) -> AccessStore:
    return AccessStore(BufferAccess(buffer, indices, predicate, span=span), value, span=span)


ENCODING = Encoding("unified", (BufferAccess, AccessLoad, AccessStore), load=_load, store=_store, location=BufferAccess)
