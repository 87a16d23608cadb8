"""From a module to C."""

from bufir.codegen.functions import emit
from bufir.codegen.program import Program, Signature
from bufir.ir import Module
from bufir.passes.pipeline import lower
from bufir.target import DEFAULT_TARGET, Target

__all__ = ["Program", "Signature", "emit", "generate"]


def generate(module: Module, target: Target | str = DEFAULT_TARGET) -> Program:
    """Lower `module` for `target`, and write it as C."""
    target = Target.of(target)
    return emit(lower(module, target), target)
