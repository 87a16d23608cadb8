"""Arguments between guard bands, so that a write just outside one is seen."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_GUARD = 1024  # bytes on either side
_ALIGNMENT = 64


class _Placement(NamedTuple):
    position: int
    """Among the arguments."""
    offset: int
    like: Array


class Memory:
    """One block of bytes that holds a copy of every array argument. Arguments that overlapped still do."""

    def __init__(self, arguments: list[Any], placements: Sequence[_Placement], content: Array) -> None:
        slack = np.empty(content.size + _ALIGNMENT, np.uint8)
        self.block = slack[-_address(slack) % _ALIGNMENT :][: content.size]
        self.block[:] = content
        self.arguments = list(arguments)
        self._placements = []
        for position, offset, like in placements:
            self.arguments[position] = np.ndarray(like.shape, like.dtype, self.block, offset, like.strides)
            self._placements.append(_Placement(position, offset, self.arguments[position]))

    @classmethod
    def holding(cls, arguments: list[Any]) -> "Memory":
        spans = sorted(
            (_address(each), _address(each) + _extent(each), position)
            for position, each in enumerate(arguments)
            if isinstance(each, np.ndarray)
        )
        parts: list[bytes] = []
        placements = []
        size = shift = end = 0
        for start, stop, position in spans:
            array = arguments[position]
            if start >= end:
                # A band for each neighbour, and padding that keeps the argument's alignment.
                parts += [_band(len(parts), _GUARD), _band(len(parts) + 1, _GUARD + (start - size) % _ALIGNMENT)]
                size += len(parts[-2]) + len(parts[-1])
                shift, end = size - start, start
            if stop > end:
                parts.append(_bytes_behind(array)[end - start :])
                size, end = size + stop - end, stop
            placements.append(_Placement(position, start + shift, array))
        parts.append(_band(len(parts), _GUARD))
        return cls(arguments, placements, np.frombuffer(b"".join(parts), np.uint8))

    def copy(self) -> "Memory":
        return Memory(self.arguments, self._placements, self.block)

    def stray_write(self, reference: "Memory", names: Sequence[str]) -> str | None:
        """Where a byte that is in no argument differs from `reference`."""
        differs = self.block != reference.block
        if not differs.any():
            return None
        for _, offset, like in self._placements:
            if like.size:
                np.ndarray((*like.shape, like.itemsize), bool, differs, offset, (*like.strides, 1))[...] = False
        if not differs.any():
            return None
        at = int(differs.argmax())
        position, offset, like = min(
            self._placements, key=lambda each: max(each.offset - at, at - each.offset - _extent(each.like))
        )
        if offset <= at < offset + _extent(like):
            return f"between the elements of `{names[position]}`, at byte {at - offset}"
        side = "before the start" if at < offset else "past the end"
        return f"{side} of `{names[position]}`, at element {(at - offset) // like.itemsize} of {like.size}"


def _band(number: int, size: int) -> bytes:
    """Each band differs, so that copying one to another shows. As floats they are moderate, so sums show too."""
    return (bytes((number % 255 + 1, 0x42)) * size)[:size]


def _address(array: Array) -> int:
    return int(array.__array_interface__["data"][0])


def _extent(array: Array) -> int:
    """Bytes from the start of the first element to the end of the last."""
    if not array.size:
        return 0
    return array.itemsize + sum((length - 1) * step for length, step in zip(array.shape, array.strides, strict=True))


def _bytes_behind(array: Array) -> bytes:
    if array.flags.c_contiguous:
        return array.tobytes()
    first = array[(slice(1),) * array.ndim].reshape(1).view(np.uint8)
    return np.lib.stride_tricks.as_strided(first, (_extent(array),), (1,)).tobytes()
