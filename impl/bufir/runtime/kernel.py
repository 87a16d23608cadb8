"""Calling compiled code."""

from __future__ import annotations

import os
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.codegen.program import Program
from bufir.errors import IRError
from bufir.ir.walk import variables
from bufir.runtime.arguments import Extent, Layout, layout_of, meeting_pairs, refused, scalar, share_bytes
from bufir.runtime.batch import Compiled
from bufir.runtime.libraries import Function
from bufir.runtime.repeats import MOST_WORDS, Accepted, packed_call

_LAYOUTS_KEPT = 64
_NOT_REPEATED = -1


class Kernel:
    """A compiled entry function. It takes NumPy arrays, which it updates in place, and scalars, in parameter order.

    With a `repeater`, a call like one that has passed the checks is checked in C.
    """

    def __init__(self, program: Program, compiled: Compiled, repeater: Compiled | None = None) -> None:
        self.source = program.source
        self.signature = signature = program.signature
        self.target = compiled.target
        if "address" in self.target.sanitizers and "asan" not in os.environ.get("LD_PRELOAD", ""):
            message = f"a kernel for `{self.target}` needs the sanitizer's library loaded before Python starts"
            raise IRError(
                codes.BAD_TARGET, message, hint="start it with the variables of `sanitizer_environment(target)`"
            )
        self._entry = Function(compiled.library, compiled.symbol, "entry", program.uses_threads)
        self._declared = declared = [parameter.declared for parameter in signature.parameters]
        self._scalars = {at: each for at, each in enumerate(declared) if isinstance(each, ir.Var) and _is_scalar(each)}
        in_layouts = variables(*[part for each in declared if isinstance(each, ir.Buffer) for part in each.layout])
        self._fixed = {position for position, var in self._scalars.items() if var in in_layouts}
        self._layouts: dict[tuple[object, ...], Layout] = {}

        self._accepted = Accepted()
        self._repeater = repeater and Function(repeater.library, repeater.symbol, "repeater")
        self._repeat = self._repeater.call if self._repeater else lambda *_: _NOT_REPEATED
        self._pack_scalars = struct.Struct("=" + "".join([_word(var.dtype) for var in self._scalars.values()])).pack
        self._plain_types = [(position, _plain_types(var.dtype)) for position, var in self._scalars.items()]
        self._takes_only_arrays = not self._scalars and signature.returns is None

    def __call__(self, *args: Any) -> Any:
        accepted = self._accepted  # held here, since another thread may replace it
        if self._takes_only_arrays:
            status, result = self._repeat(accepted.packed, id(args), b""), None
            if not status:
                return None
        else:
            if (returns := self.signature.returns) is not None:
                # A scalar comes as the C holds it in a variable, and a vector as it is in memory.
                args += (np.zeros(returns.lanes, (returns if returns.lanes > 1 else returns.computed_in).numpy),)
            scalars, result = self._plain_scalars(args), None if returns is None else args[-1]
            status = _NOT_REPEATED if scalars is None else self._repeat(accepted.packed, id(args), scalars)
        if status == _NOT_REPEATED:
            status = self._check_and_call(args)
        if status:
            raise self._failure(status)
        return result if result is None or result.size > 1 else result.item()

    def _plain_scalars(self, args: Sequence[Any]) -> bytes | None:
        """The words of the scalars, if `struct` alone can check them."""
        values = []
        try:
            for position, types in self._plain_types:
                if type(value := args[position]) not in types:
                    return None
                values.append(value)
            return self._pack_scalars(*values)
        except (IndexError, OverflowError, struct.error):
            return None

    def _check_and_call(self, args: Sequence[Any]) -> int:
        """`args` end with the array for the result, if there is one."""
        signature = self.signature
        values = list(args[: len(args) - (signature.returns is not None)])
        layout = self._layout(values)
        if signature.returns is not None:
            layout = layout._replace(extents=(*layout.extents, Extent(len(values), 0, 1, 0, True, False)))
        words = {at: struct.pack("=" + _word(var.dtype), values[at]) for at, var in self._scalars.items()}
        starts = {each.position: self._address(args[each.position], each) for each in layout.extents}
        words |= {
            each.position: struct.pack("=Q", (starts[each.position] - each.offset) % 2**64) for each in layout.extents
        }
        overlap = False
        # Arrays whose spans meet may only interleave, but a kernel can reach the gaps through an alias.
        for a, b in meeting_pairs(layout.extents, starts) if signature.noalias or signature.takes_overlap else ():
            overlap = True
            if signature.noalias and share_bytes(args[a], args[b]):
                names = f"`{self._declared[a].name}` and `{self._declared[b].name}`"
                message = f"arguments {names} overlap and one is written, but `{signature.name}` is declared noalias"
                raise IRError(codes.FORBIDDEN_ALIAS, message, hint="pass a copy, or drop the `noalias` attribute")
        bound = zip(signature.sizes, layout.sizes, strict=True)
        sizes = b"".join([struct.pack("=" + _word(var.dtype), size) for var, size in bound])
        if self._repeater and len(args) + len(layout.sizes) < MOST_WORDS:
            fixed = {position: words[position] for position in self._fixed}
            call = packed_call(self._entry.address, args, layout, fixed, sizes, signature.noalias)
            self._accepted = self._accepted.with_call(call, args)
        parts = [*[words[position] for position in range(len(args))], sizes, struct.pack("=i4x", overlap)]
        return int(self._entry.call(b"".join(parts)))

    def _address(self, array: np.ndarray, extent: Extent) -> int:
        address, is_read_only = array.__array_interface__["data"]
        if extent.is_written and is_read_only:
            raise refused(self._declared[extent.position].name, "is read-only, and the kernel writes to it")
        if address % extent.alignment and extent.size:
            name = self._declared[extent.position].name
            raise refused(name, f"must be aligned to {extent.alignment} bytes", "pass a copy")
        return int(address)

    def _layout(self, values: list[Any]) -> Layout:
        """Check `values`, and put each scalar in the form that the C takes."""
        if len(values) != len(self._declared):
            names = ", ".join(each.name for each in self._declared)
            message = f"`{self.signature.name}` takes {len(self._declared)} arguments ({names}), not {len(values)}"
            raise IRError(codes.BAD_ARGUMENT, message)
        facts: list[object] = []
        for position, value in enumerate(values):
            if position in self._scalars:
                values[position] = scalar(self._scalars[position], value)
                if position in self._fixed:
                    facts.append(values[position])
            elif isinstance(value, np.ndarray):
                facts += value.dtype, value.shape, value.strides
            else:
                raise refused(self._declared[position].name, f"must be a NumPy array, not {type(value).__name__}")
        key = tuple(facts)
        layout = self._layouts.get(key)
        if layout is None:
            if len(self._layouts) >= _LAYOUTS_KEPT:
                self._layouts.clear()
            layout = self._layouts[key] = layout_of(self.signature, values)
        return layout

    def _failure(self, status: int) -> IRError:
        if 0 < status <= len(self.signature.failures):
            return IRError(*self.signature.failures[status - 1])
        return IRError(codes.COMPILE_FAILED, f"the compiled code returned {status}, which its C never does")

    def __repr__(self) -> str:
        names = ", ".join(each.name for each in self._declared)
        return f"<Kernel {self.signature.name}({names}) for {self.target.text!r}>"


def load(program: Program, compiled: Compiled) -> Kernel:
    return Kernel(program, compiled)


def _word(dtype: ir.DType) -> str:
    """The `struct` format of eight bytes that start with a C variable of this type."""
    held = dtype.computed_in
    if held.is_float or held.is_bool:
        code = {1: "?", 4: "f", 8: "d"}[held.size]
    else:
        code = {1: "B", 2: "H", 4: "I", 8: "Q"}[held.size]
    return f"{code.lower() if held.kind == 'int' else code}{8 - held.size}x"


def _plain_types(dtype: ir.DType) -> tuple[type, ...]:
    if dtype.is_packed or dtype.is_opaque:
        return ()
    return (bool,) if dtype.is_bool else (int, dtype.numpy.type, *([float] if dtype.is_float else []))


def _is_scalar(var: ir.Var) -> bool:
    return var.dtype is not ir.HANDLE and var.dtype.lanes == 1
