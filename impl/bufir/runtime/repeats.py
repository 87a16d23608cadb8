"""Repeating a call in C, for arguments that are like some that have passed the checks in Python. See c/calls.h."""

from __future__ import annotations

import re
import struct
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from bufir import ir
from bufir.codegen.headers import section
from bufir.codegen.program import ENTRY, Signature, Source
from bufir.runtime.arguments import Extent, Layout
from bufir.runtime.batch import Compiled
from bufir.runtime.libraries import Function, address_of

_MOST_WORDS = 64
"""In a call that is repeated. The C compares each array with each other."""
_KEPT = 32
_ARRAY, _INTEGER, _FLOAT, _INTEGER_AS_FLOAT = range(4)
_END = bytes(8)


@cache
def repeater_source() -> Source:
    sizes = {"HEAD": object.__basicsize__, "ITEMS": tuple.__basicsize__, "MOST_WORDS": _MOST_WORDS}
    text = section("repeat_call", **{name: str(size) for name, size in sizes.items()})
    return Source((), text, (ENTRY,), "", None)


class Accepted:
    """The latest kinds of call to one kernel. `fixed` has the positions of the scalars that layouts depend on."""

    def __init__(self, signature: Signature, entry: int, fixed: set[int]) -> None:
        self.signature, self.entry, self.fixed = signature, entry, fixed
        self.state = [_END]
        self.calls: dict[bytes, object] = {}
        """Oldest first, each with the dtypes whose addresses it holds, which must outlive it."""

    def repeating(self, checker: Callable[..., Any], repeater: Compiled) -> Callable[..., Any]:
        """A built-in function that repeats accepted calls, and gives `checker` the others."""
        made, pair = [checker], (self.state, checker)
        if python := _python_functions():
            Function(repeater.library, repeater.symbol, "maker", stays_loaded=True).call(python, id(pair), id(made))
        return made[0]

    def add(self, args: Sequence[Any], layout: Layout) -> None:
        signature, extents = self.signature, {each.position: each for each in layout.extents}
        if len(args) + len(layout.sizes) + 2 > _MOST_WORDS or (signature.returns and signature.returns.lanes > 1):
            return
        parts = [
            _array(arg, extents[at]) if at in extents else _scalar(arg, each.declared.dtype, at in self.fixed)
            for at, (arg, each) in enumerate(zip(args, signature.parameters, strict=True))
        ]
        if all(parts):
            body = b"".join(parts) + struct.pack(f"={len(layout.sizes)}Q", *layout.sizes)
            counts = len(args), signature.returns is not None, len(layout.sizes)
            call = struct.pack("=6Q", 48 + len(body), self.entry, *counts, signature.noalias) + body
            calls = dict([*self.calls.items()][1 - _KEPT :])
            calls.setdefault(call, [args[at].dtype for at in extents])
            self.state[0], self.calls = b"".join(reversed(calls)) + _END, calls


def _array(array: np.ndarray, extent: Extent) -> bytes:
    if type(array) is not np.ndarray:
        return b""
    numbers = [id(array.dtype), extent.is_written, extent.alignment, extent.size * extent.is_buffer, extent.offset]
    axes = [number for axis in zip(array.shape, array.strides, strict=True) for number in axis]
    return struct.pack(f"=2Q16x6Q{len(axes)}q", _ARRAY, id(np.ndarray), *numbers, array.ndim, *axes)


def _scalar(value: Any, dtype: ir.DType, is_fixed: bool) -> bytes:
    """Nothing for a value of a type that only Python can check."""
    if dtype.is_float and dtype.is_packed:
        return b""
    if type(value) in (float, np.float32, np.float64):
        kind, least, most = _FLOAT, 0, 0
    elif type(value) not in (int, bool, np.int32, np.int64):
        return b""
    elif dtype.is_float:
        kind, least, most = _INTEGER_AS_FLOAT, ir.INT64.min_int, ir.INT64.max_int
    else:
        kind, least, most = _INTEGER, *((int(value),) * 2 if is_fixed else (dtype.min_int, dtype.max_int))
    fits = least <= ir.INT64.max_int
    return struct.pack("=2Q2q48x", kind, id(type(value)), least, min(most, ir.INT64.max_int)) if fits else b""


@cache
def _python_functions() -> bytes:
    """The addresses of those that the C names. Nothing if this Python does not export them."""
    addresses = [*map(address_of, re.findall(r"\(\*(Py\w+)\)", repeater_source().functions)), id(None)]
    is_usable = sys.implementation.name == "cpython" and all(addresses)
    return struct.pack(f"{len(addresses)}P", *addresses) if is_usable else b""
