"""From a module to C."""

from dataclasses import replace

from bufir.codegen.functions import emit
from bufir.codegen.loops import LoopPlanner
from bufir.codegen.program import Program, Signature
from bufir.ir import HANDLE, Function, Module
from bufir.passes.pipeline import lower
from bufir.target import DEFAULT_TARGET, Target

__all__ = ["Program", "Signature", "emit", "generate"]


def generate(module: Module, target: Target | str = DEFAULT_TARGET) -> Program:
    """Lower `module` for `target`, and write it as C."""
    target = Target.of(target)
    lowered = lower(module, target)
    if not _gains_from_noalias(lowered.entry, target):
        return emit(lowered, target)
    entry = module.entry
    functions = tuple(replace(each, noalias=True) if each is entry else each for each in module.functions)
    return emit(lowered, target, if_disjoint=lower(replace(module, functions=functions), target))


def _gains_from_noalias(entry: Function, target: Target) -> bool:
    """Callers seldom pass overlapping arrays, but a loop can be reordered only where that is known."""
    if entry.noalias or len(entry.buffer_params) < 2 or any(param.dtype is HANDLE for param in entry.params):
        return False
    return LoopPlanner(entry, target).has_heavy_loops()
