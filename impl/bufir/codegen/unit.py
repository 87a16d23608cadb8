"""What the functions of one module share while they are written."""

from __future__ import annotations

from dataclasses import dataclass, field

from bufir import ir
from bufir.codegen.program import Failure
from bufir.codegen.scope import Variable
from bufir.codegen.support import Support
from bufir.target import Target

STACK_BUDGET = 64 << 10
"""Bytes for all arrays of a call: half the stack of a thread under musl."""
_MAX_ON_STACK = 32 << 10
_SMALL = 1 << 10
_KEPT_FOR_SMALL = 16 << 10
"""Small arrays belong to inner loops, where the heap would cost most."""


@dataclass(eq=False, repr=False)
class Callee:
    name: str
    params: list[Variable]
    extras: list[Variable]
    """The sizes and the result, which follow the parameters."""
    returns: ir.DType | None
    heading: str


@dataclass(eq=False, repr=False)
class Unit:
    target: Target
    support: Support
    definitions: list[str] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)
    callees: dict[str, Callee] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    stack_left: int = STACK_BUDGET
    is_light: bool = True

    def status(self, failure: Failure) -> int:
        self.failures.append(failure)
        return len(self.failures)

    def takes_stack(self, size: int) -> bool:
        """Whether an array of `size` bytes goes on the stack, where it is then counted."""
        size += -size % 64
        fits = size <= (self.stack_left if size <= _SMALL else min(_MAX_ON_STACK, self.stack_left - _KEPT_FOR_SMALL))
        self.stack_left -= size * fits
        return fits
