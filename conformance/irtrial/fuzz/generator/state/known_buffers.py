"""What the generator knows of buffers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from bufir import ir
from irtrial.fuzz.generator.state.terms import Grade, Term, anything


@dataclass(eq=False)
class Storage:
    """A parameter's or an allocation's memory. Every store keeps to `low`, `high` and `grade`, so loads may too."""

    low: int
    high: int
    grade: Grade = Grade.BITS
    is_punned: bool = False
    """Whether it may be seen as other types. It then holds anything that has definite bits."""
    is_writable: bool = True
    is_aliased: bool = False


def widest(dtype: ir.DType, grade: Grade = Grade.NUMBER) -> Storage:
    """For any integer of the type, or any float of that grade."""
    return Storage(0, 0, grade) if dtype.is_float else Storage(dtype.min_int, dtype.max_int)


class Array(NamedTuple):
    """A buffer whose elements are all initialised."""

    buffer: ir.Buffer
    dims: tuple[Term, ...]
    storage: Storage
    room: int = 0
    """The initialised bytes from the buffer's `data` on, for aliases."""
    alignment: int = 8

    @property
    def dtype(self) -> ir.DType:
        return self.buffer.dtype

    @property
    def extents(self) -> tuple[int, ...]:
        """The least that each can be."""
        return tuple(dim.low for dim in self.dims)

    @property
    def is_plain(self) -> bool:
        """Whether it lies row by row from its `data`."""
        offset = self.buffer.elem_offset
        return bool(self.room) and not self.buffer.strides and isinstance(offset, ir.IntImm) and not offset.value

    def holding(self, load: ir.Expr) -> Term:
        storage = self.storage
        return anything(load) if storage.is_punned else Term(load, storage.low, storage.high, storage.grade)


class Place(NamedTuple):
    """An access that stays in bounds."""

    array: Array
    indices: tuple[ir.Expr, ...]
    predicate: ir.Expr | None = None

    @property
    def dtype(self) -> ir.DType:
        return ir.access_type(self.array.buffer, self.indices)


def bytes_of(dtype: ir.DType, dims: tuple[Term, ...]) -> int:
    return math.prod(dim.low for dim in dims) * dtype.size


def shape_of(dims: tuple[Term, ...]) -> tuple[ir.Expr, ...]:
    return tuple(dim.expr for dim in dims)
