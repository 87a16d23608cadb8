"""Loading compiled code, and calling it."""

from __future__ import annotations

import ctypes
import os
import weakref
from functools import lru_cache
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.codegen.program import Program
from bufir.errors import IRError
from bufir.ir.walk import subexpressions
from bufir.runtime.arguments import Layout, layout_of, refused, scalar, share_bytes
from bufir.runtime.batch import Compiled

_NO_BYTES = ctypes.c_char * 0
_MAX_ARGUMENTS = 1024
"""The most that ctypes passes."""
_LAYOUTS_KEPT = 64


class Kernel:
    """A compiled entry function. It takes NumPy arrays, which it updates in place, and scalars, in parameter order."""

    def __init__(self, program: Program, compiled: Compiled) -> None:
        self.source = program.source
        self.signature = signature = program.signature
        self.target = compiled.target
        self._declared = [parameter.declared for parameter in signature.parameters]
        self._is_scalar = [_is_scalar(each) for each in self._declared]
        in_layouts = {var for each in self._declared if isinstance(each, ir.Buffer) for var in _variables(each)}
        self._sets_layout = [each in in_layouts for each in self._declared]
        self._layouts: dict[tuple[object, ...], Layout] = {}

        types = [_c_type(each.dtype) if _is_scalar(each) else ctypes.c_void_p for each in self._declared]
        types += [_c_type(size.dtype) for size in signature.sizes]
        types += [ctypes.c_void_p] if signature.returns else []
        types += [ctypes.c_int] if signature.takes_overlap else []
        if len(types) > _MAX_ARGUMENTS:
            message = f"`{signature.name}` takes {len(types)} values in C, past the limit of {_MAX_ARGUMENTS}"
            raise IRError(codes.LIMIT_EXCEEDED, message)
        if "address" in self.target.sanitizers and "asan" not in os.environ.get("LD_PRELOAD", ""):
            message = f"a kernel for `{self.target}` needs the sanitizer's library loaded before Python starts"
            raise IRError(
                codes.BAD_TARGET, message, hint="start it with the variables of `sanitizer_environment(target)`"
            )
        try:
            self._library = _open(compiled.library, program.uses_threads)
            self._function = self._library[compiled.symbol]
            self._function.argtypes = types
        except (OSError, AttributeError) as error:
            raise IRError(codes.COMPILE_FAILED, f"the compiled code does not load: {error}") from None

    def __call__(self, *args: Any) -> Any:
        values = list(args)
        layout = self._layout(values)
        for position, size, alignment, offset, is_written in layout.extents:
            array = args[position]
            try:
                address = ctypes.addressof(_NO_BYTES.from_buffer(array))  # much quicker than `array.ctypes`
            except (TypeError, ValueError, BufferError):
                if is_written and not array.flags.writeable:
                    raise refused(self._declared[position].name, "is read-only, and the kernel writes to it") from None
                address = array.ctypes.data
            if address % alignment and size:
                raise refused(self._declared[position].name, f"must be aligned to {alignment} bytes", "pass a copy")
            values[position] = address - offset
        overlap = False
        for a, b in layout.exclusive:
            if -a.size < values[a.position] + a.offset - values[b.position] - b.offset < b.size:
                overlap = self._overlaps(a.position, b.position, args)

        signature, result = self.signature, None
        values += layout.sizes
        if returns := signature.returns:
            # A scalar comes as the C holds it in a variable, and a vector as it is in memory.
            result = np.zeros(returns.lanes, (returns if returns.lanes > 1 else returns.computed_in).numpy)
            values.append(result.ctypes.data)
        if signature.takes_overlap:
            values.append(overlap)
        status = self._function(*values)
        if status:
            raise self._failure(status)
        return result if result is None or result.size > 1 else result.item()

    def _layout(self, values: list[Any]) -> Layout:
        """Check `values`, and put each scalar in the form that the C takes."""
        if len(values) != len(self._declared):
            names = ", ".join(each.name for each in self._declared)
            message = f"`{self.signature.name}` takes {len(self._declared)} arguments ({names}), not {len(values)}"
            raise IRError(codes.BAD_ARGUMENT, message)
        facts: list[object] = []
        for position, value in enumerate(values):
            if self._is_scalar[position]:
                declared = self._declared[position]
                assert isinstance(declared, ir.Var)
                values[position] = scalar(declared, value)
                if self._sets_layout[position]:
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

    def _overlaps(self, a: int, b: int, args: tuple[Any, ...]) -> bool:
        """Two arrays whose spans meet. They may interleave, but a kernel can reach the gaps through an alias."""
        if self.signature.noalias and share_bytes(args[a], args[b]):
            names = f"`{self._declared[a].name}` and `{self._declared[b].name}`"
            message = f"arguments {names} overlap and one is written, but `{self.signature.name}` is declared noalias"
            raise IRError(codes.FORBIDDEN_ALIAS, message, hint="pass a copy, or drop the `noalias` attribute")
        return True

    def _failure(self, status: int) -> IRError:
        if 0 < status <= len(self.signature.failures):
            return IRError(*self.signature.failures[status - 1])
        return IRError(codes.COMPILE_FAILED, f"the compiled code returned {status}, which its C never does")

    def __repr__(self) -> str:
        names = ", ".join(each.name for each in self._declared)
        return f"<Kernel {self.signature.name}({names}) for {self.target.text!r}>"


def load(program: Program, compiled: Compiled) -> Kernel:
    return Kernel(program, compiled)


@lru_cache(maxsize=64)
def _open(path: str, uses_threads: bool) -> ctypes.CDLL:
    """A library is unloaded with its last kernel, unless helper threads may still be running in it."""
    library = ctypes.CDLL(path)
    if not uses_threads:
        weakref.finalize(library, ctypes.CDLL(None).dlclose, ctypes.c_void_p(library._handle)).atexit = False
    return library


def _c_type(dtype: ir.DType) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype.computed_in.numpy)


def _is_scalar(declared: ir.Var | ir.Buffer) -> bool:
    return isinstance(declared, ir.Var) and declared.dtype is not ir.HANDLE and declared.dtype.lanes == 1


def _variables(buffer: ir.Buffer) -> list[ir.Var]:
    return [var for each in buffer.layout for var in subexpressions(each) if isinstance(var, ir.Var)]
