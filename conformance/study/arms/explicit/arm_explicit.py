"""Load and store hooks only."""

from bufir import ir
from bufir.encodings.explicit import BufferLoad, BufferStore, ExplicitMutator, ExplicitVisitor
from irtrial.study.traversal import PlainMutator

__all__ = ["BufferLoad", "BufferStore", "Mutator", "Visitor", "updated"]


updated = ir.updated


class Visitor(ExplicitVisitor):
    pass


class Mutator(PlainMutator, ExplicitMutator):
    pass
