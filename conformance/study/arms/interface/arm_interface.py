"""Load and store hooks only, and one interface that both nodes have. `bufir` is built this way."""

from typing import TypeVar

from arm_explicit import BufferLoad, BufferStore, Mutator, Visitor

from bufir.ir import Access, updated

__all__ = ["Access", "AnyAccess", "BufferLoad", "BufferStore", "Mutator", "Visitor", "updated"]

AnyAccess = TypeVar("AnyAccess", bound=Access)
