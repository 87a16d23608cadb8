"""Loads and stores of one lane. They are the hot spot, so each takes its window's short cut where it can."""

from collections.abc import Callable, Sequence
from typing import Any

from bufir import ir
from irtrial.oracle.memory import Window

Scalar = Callable[[], Any]
_OUTSIDE = -1


def scalar_load(node: ir.Load, window: Window, indices: Sequence[Scalar]) -> Scalar:
    position, size = _position(window, indices), node.dtype.size

    def spelling() -> str:
        return window.spell([index() for index in indices])

    def load() -> Any:
        if not window.quick or (at := position()) == _OUTSIDE:
            return window.read([index() for index in indices], 0, node)
        value = window.values[at]
        if window.marks[at] or value != value:
            return window.pointer.storage.read(at * size, node.dtype, spelling, node)
        return value

    return load


def scalar_store(node: ir.Store, window: Window, indices: Sequence[Scalar], value: Scalar) -> Scalar:
    position = _position(window, indices)

    def store() -> None:
        stored = value()
        if not window.quick or stored != stored or (at := position()) == _OUTSIDE:
            window.write([index() for index in indices], 0, stored, node)
        else:
            window.values[at] = stored
            window.marks[at] = 0

    return store


def _position(window: Window, indices: Sequence[Scalar]) -> Scalar:
    """Where the indices lead in `window.values`, or `_OUTSIDE` if one is outside its axis."""

    def of_any_rank() -> int:
        at = window.origin
        for index, extent, stride in zip(indices, window.shape, window.strides):  # noqa: B905
            i: int = index()
            if not 0 <= i < extent:
                return _OUTSIDE
            at += i * stride
        return at

    def of_rank_1() -> int:
        i: int = last()
        return window.origin + i * window.strides[0] if 0 <= i < window.shape[0] else _OUTSIDE

    def of_rank_2() -> int:
        i: int = first()
        j: int = last()
        (rows, columns), (down, across) = window.shape, window.strides
        return window.origin + i * down + j * across if 0 <= i < rows and 0 <= j < columns else _OUTSIDE

    if len(indices) not in (1, 2):
        return of_any_rank
    first, last = indices[0], indices[-1]
    return of_rank_1 if len(indices) == 1 else of_rank_2
