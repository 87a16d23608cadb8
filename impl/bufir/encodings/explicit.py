"""The `explicit` encoding: a load and a store each hold their own buffer, indices and predicate."""

from __future__ import annotations

from dataclasses import field

from bufir.ir import Buffer, Encoding, Expr, Load, Mutator, Stmt, Store, Visitor, access_type, node


@node
class BufferLoad(Load):
    buffer: Buffer = field()
    indices: tuple[Expr, ...] = field()
    predicate: Expr | None = None

    def __post_init__(self) -> None:
        self.set_dtype(access_type(self.buffer, self.indices))

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> BufferLoad:
        return BufferLoad(buffer, indices, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_buffer_use(self.buffer)
        visitor.visit_exprs(self.indices)
        visitor.visit_optional(self.predicate)

    def mutate_children(self, mutator: Mutator) -> BufferLoad:
        buffer = mutator.visit_buffer_use(self.buffer)
        indices = mutator.visit_exprs(self.indices)
        predicate = mutator.visit_optional(self.predicate)
        if (buffer, indices, predicate) == (self.buffer, self.indices, self.predicate):
            return self
        return BufferLoad(buffer, indices, predicate, span=self.span)


@node
class BufferStore(Store):
    buffer: Buffer = field()
    indices: tuple[Expr, ...] = field()
    value: Expr = field()
    predicate: Expr | None = None

    def relocated(self, buffer: Buffer, indices: tuple[Expr, ...], predicate: Expr | None) -> BufferStore:
        return BufferStore(buffer, indices, self.value, predicate, span=self.span)

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_expr(self.value)
        visitor.visit_buffer_use(self.buffer)
        visitor.visit_exprs(self.indices)
        visitor.visit_optional(self.predicate)

    def mutate_children(self, mutator: Mutator) -> BufferStore:
        value = mutator.visit_expr(self.value)
        buffer = mutator.visit_buffer_use(self.buffer)
        indices = mutator.visit_exprs(self.indices)
        predicate = mutator.visit_optional(self.predicate)
        if (value, buffer, indices, predicate) == (self.value, self.buffer, self.indices, self.predicate):
            return self
        return BufferStore(buffer, indices, value, predicate, span=self.span)


class ExplicitVisitor(Visitor):
    """A visitor with a hook for each of this encoding's nodes."""

    def visit_buffer_load(self, node: BufferLoad) -> None:
        node.visit_children(self)

    def visit_buffer_store(self, node: BufferStore) -> None:
        node.visit_children(self)

    def visit_load(self, node: Load) -> None:
        assert isinstance(node, BufferLoad)
        self.visit_buffer_load(node)

    def visit_store(self, node: Store) -> None:
        assert isinstance(node, BufferStore)
        self.visit_buffer_store(node)


class ExplicitMutator(Mutator):
    """A mutator with a hook for each of this encoding's nodes."""

    def visit_buffer_load(self, node: BufferLoad) -> Expr:
        return node.mutate_children(self)

    def visit_buffer_store(self, node: BufferStore) -> Stmt:
        return node.mutate_children(self)

    def visit_load(self, node: Load) -> Expr:
        assert isinstance(node, BufferLoad)
        return self.visit_buffer_load(node)

    def visit_store(self, node: Store) -> Stmt:
        assert isinstance(node, BufferStore)
        return self.visit_buffer_store(node)


ENCODING = Encoding("explicit", (BufferLoad, BufferStore), load=BufferLoad, store=BufferStore)
