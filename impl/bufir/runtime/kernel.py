"""Calling compiled code."""

from __future__ import annotations

import os
import struct
import sys
from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from bufir import codes, ir
from bufir.codegen.program import Program
from bufir.errors import IRError
from bufir.ir.walk import variables
from bufir.runtime.arguments import Extent, Layout, layout_of, meeting_pairs, refused, scalar, share_bytes
from bufir.runtime.batch import Compiled
from bufir.runtime.libraries import Function
from bufir.runtime.repeats import Accepted

_LAYOUTS_KEPT = 64


class Kernel:
    """A compiled entry function. It takes NumPy arrays, which it updates in place, and scalars, in parameter order.

    With a `repeater`, a call like one that has passed the checks is checked in C.
    """

    def __init__(self, program: Program, compiled: Compiled, repeater: Compiled | None = None) -> None:
        self.source = program.source
        self.signature = program.signature
        self.target = compiled.target
        if "address" in self.target.sanitizers and "asan" not in os.environ.get("LD_PRELOAD", ""):
            message = f"a kernel for `{self.target}` needs the sanitizer's library loaded before Python starts"
            raise IRError(
                codes.BAD_TARGET, message, hint="start it with the variables of `sanitizer_environment(target)`"
            )
        checker = _Checker(program, compiled, remembers=repeater is not None)
        self._call = checker.accepted.repeating(checker, repeater) if repeater else checker

    if TYPE_CHECKING:

        def __call__(self, *args: Any) -> Any: ...

    else:
        __call__ = property(attrgetter("_call"))  # a method would cost as much as all the checks in C

    def __repr__(self) -> str:
        names = ", ".join(each.declared.name for each in self.signature.parameters)
        return f"<Kernel {self.signature.name}({names}) for {self.target.text!r}>"


class _Checker:
    """Checks a call in Python, and makes it."""

    def __init__(self, program: Program, compiled: Compiled, remembers: bool) -> None:
        self.signature = signature = program.signature
        self._entry = Function(compiled.library, compiled.symbol, "entry", program.uses_threads)
        self._declared = declared = [parameter.declared for parameter in signature.parameters]
        self._scalars = {at: each for at, each in enumerate(declared) if isinstance(each, ir.Var) and _is_scalar(each)}
        in_layouts = variables(*[part for each in declared if isinstance(each, ir.Buffer) for part in each.layout])
        self._fixed = {position for position, var in self._scalars.items() if var in in_layouts}
        self._layouts: dict[tuple[object, ...], Layout] = {}
        self.accepted, self._remembers = Accepted(signature, self._entry.address, self._fixed), remembers
        words = ["d" if at in self._scalars and each.dtype.is_float else "Q" for at, each in enumerate(declared)]
        self._pack = struct.Struct(f"={''.join(words)}{bool(signature.returns) + len(signature.sizes) + 1}Q").pack

    def __call__(self, *args: Any) -> Any:
        values, returns = list(args), self.signature.returns
        layout = self._layout(values)
        starts = {each.position: self._address(args[each.position], each) for each in layout.extents}
        overlap = self._overlap(args, layout, starts)
        if self._remembers:
            self.accepted.add(args, layout)
        for each in layout.extents:
            values[each.position] = starts[each.position] - each.offset
        if returns is not None:
            result = np.zeros(returns.lanes, returns.numpy) if returns.lanes > 1 else np.zeros(1, np.uint64)
            values.append(result.ctypes.data)
        words = [each if isinstance(each, float) else each % 2**64 for each in (*values, *layout.sizes, overlap)]
        status = self._entry.call(self._pack(*words))
        if returns is not None and returns.lanes > 1 and not status:
            return result
        return self.outcome(status, 0 if returns is None or status else result.item())

    def outcome(self, status: int, word: int) -> Any:
        """`word` starts with a scalar result, as the C holds it in a variable."""
        failures, returns = self.signature.failures, self.signature.returns
        if 0 < status <= len(failures):
            raise IRError(*failures[status - 1])
        if status:
            raise IRError(codes.COMPILE_FAILED, f"the compiled code returned {status}, which its C never does")
        return returns and np.frombuffer(word.to_bytes(8, sys.byteorder), returns.computed_in.numpy).item(0)

    def _overlap(self, args: Sequence[Any], layout: Layout, starts: dict[int, int]) -> bool:
        """Arrays whose spans meet may only interleave, but a kernel can reach the gaps through an alias."""
        signature, found = self.signature, False
        for a, b in meeting_pairs(layout.extents, starts) if signature.noalias or signature.takes_overlap else ():
            found = True
            if signature.noalias and share_bytes(args[a], args[b]):
                names = f"`{self._declared[a].name}` and `{self._declared[b].name}`"
                message = f"arguments {names} overlap and one is written, but `{signature.name}` is declared noalias"
                raise IRError(codes.FORBIDDEN_ALIAS, message, hint="pass a copy, or drop the `noalias` attribute")
        return found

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


def load(program: Program, compiled: Compiled) -> Kernel:
    return Kernel(program, compiled)


def _is_scalar(var: ir.Var) -> bool:
    return var.dtype is not ir.HANDLE and var.dtype.lanes == 1
