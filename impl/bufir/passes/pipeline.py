"""The passes that take a module down to what the code generator accepts."""

from bufir.ir import Module
from bufir.passes.manager import run_passes
from bufir.target import DEFAULT_TARGET, Target

STANDARD_LOWERING = ("lower-init", "lower-match-buffer", "lower-views", "lower-blocks", "flatten")


def pass_names(target: Target | str = DEFAULT_TARGET) -> tuple[str, ...]:
    return STANDARD_LOWERING


def lower(module: Module, target: Target | str = DEFAULT_TARGET) -> Module:
    return run_passes(module, pass_names(target))
