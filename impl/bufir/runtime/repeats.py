"""Repeating a call in C, for arguments that are like some that have passed the checks in Python."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bufir.codegen.headers import section
from bufir.codegen.program import ENTRY, Source
from bufir.runtime.arguments import Layout

MOST_WORDS = 64
"""In a call that is repeated. The C compares each array with each other."""
_KEPT = 32


class Accepted(NamedTuple):
    """The latest kinds of call, newest first."""

    packed: bytes = bytes(8)
    calls: tuple[tuple[bytes, object], ...] = ()
    """Each with the dtypes whose addresses it holds, which must outlive it."""

    def with_call(self, call: bytes, args: Sequence[Any]) -> Accepted:
        dtypes = [each.dtype for each in args if isinstance(each, np.ndarray)]
        calls = ((call, dtypes), *[each for each in self.calls if each[0] != call])[:_KEPT]
        return Accepted(b"".join([each[0] for each in calls]) + bytes(8), calls)


@cache
def repeater_source() -> Source:
    sizes = {"HEAD": object.__basicsize__, "ITEMS": tuple.__basicsize__, "MOST_WORDS": MOST_WORDS}
    text = section("repeat_call", **{name: str(size) for name, size in sizes.items()})
    return Source((), text, (ENTRY,), "", None)


def packed_call(
    entry: int, args: Sequence[Any], layout: Layout, fixed: dict[int, bytes], sizes: bytes, forbids_overlap: bool
) -> bytes:
    """`fixed` has the words of the scalars that the layout depends on, and `sizes` those of the sizes."""
    extents = {each.position: each for each in layout.extents}
    parts = []
    for position, arg in enumerate(args):
        if extent := extents.get(position):
            size = extent.size * extent.is_buffer
            numbers = [id(arg.dtype), 0, 0, extent.is_written, extent.alignment, size, extent.offset, arg.ndim]
            numbers += [number for axis in zip(arg.shape, arg.strides, strict=True) for number in axis]
            parts.append(struct.pack(f"=8Q{2 * arg.ndim}q", *numbers))
        else:
            parts.append(struct.pack("=8x8sQ40x", fixed.get(position, b""), position in fixed))
    body = b"".join([*parts, sizes])
    return struct.pack("=6Q", 48 + len(body), entry, id(np.ndarray), len(args), len(sizes) // 8, forbids_overlap) + body
