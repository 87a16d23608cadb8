"""What the functions of one module share while they are written."""

from __future__ import annotations

from dataclasses import dataclass, field

from bufir import ir
from bufir.codegen.program import Failure
from bufir.codegen.scope import Variable
from bufir.codegen.support import Support
from bufir.target import Target

_STACK_BUDGET = 256 << 10


@dataclass
class Callee:
    name: str
    params: list[Variable]
    extras: list[Variable]
    """The sizes and the result, which follow the parameters."""
    returns: ir.DType | None


@dataclass
class Unit:
    target: Target
    support: Support
    definitions: list[str] = field(default_factory=list)
    defined: list[str] = field(default_factory=list)
    callees: dict[str, Callee] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    stack_left: int = _STACK_BUDGET

    def status(self, failure: Failure) -> int:
        self.failures.append(failure)
        return len(self.failures)
