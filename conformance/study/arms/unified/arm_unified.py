"""The access hook, and load and store hooks where direction matters."""

from bufir.encodings.unified import AccessLoad, AccessStore, BufferAccess, UnifiedMutator, UnifiedVisitor
from irtrial.study.traversal import PlainMutator

__all__ = ["AccessLoad", "AccessStore", "BufferAccess", "Mutator", "Visitor"]


class Visitor(UnifiedVisitor):
    pass


class Mutator(PlainMutator, UnifiedMutator):
    pass
