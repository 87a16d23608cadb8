"""`interface`, for authors who bind one function to both hooks, as Python allows and C++ does not."""

from arm_interface import Access, AnyAccess, BufferLoad, BufferStore, Mutator, Visitor, updated

__all__ = ["Access", "AnyAccess", "BufferLoad", "BufferStore", "Mutator", "Visitor", "updated"]
