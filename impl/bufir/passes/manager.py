"""What a pass is, and running passes in order."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import NamedTuple, TypeAlias

from bufir import codes, seams
from bufir.analysis.verifying.verifier import verify
from bufir.collector import collector_paused
from bufir.errors import IRError
from bufir.ir import Function, Module, updated
from bufir.ir.walk import is_concurrent
from bufir.recursion import deep_recursion
from bufir.registry import Registry

Pass: TypeAlias = Callable[[Module], Module]
"""Accepts every valid module, and returns a valid one with the same meaning: the same object if idle."""

_BUILT_IN = {
    "lowering": "lower-init lower-match-buffer lower-extensions lower-blocks flatten",
    "scalar": "simplify inline-lets remove-no-op",
    "memory": "compact-buffers specialise-disjoint pack-operands promote-accumulators forward-stores inline-producers"
    " merge-axes tabulate-rows",
    "loops": "partition-loops interchange split-fused-loops join-split-loops fuse-loops sink-reductions jam-loops"
    " devectorize tile-transposes hoist-stages fold-reductions",
    "optional": "cse hoist-invariants remove-dead-stores reuse-storage vectorize unroll",
}

PASSES: Registry[Pass] = Registry(
    "pass",
    "bufir.passes",
    {
        name: "bufir.passes.{0}.{1}:{1}".format(folder, name.replace("-", "_"))
        for folder, names in _BUILT_IN.items()
        for name in names.split()
    },
    seams.PASSES,
)


def function_pass(rewrite: Callable[[Function], Function]) -> Pass:
    """Make a pass that rewrites each function of a module on its own, but for those that start threads."""

    def visit(function: Function) -> Function:
        return function if is_concurrent(function.body) else rewrite(function)

    @wraps(rewrite)
    @deep_recursion
    def run(module: Module) -> Module:
        return updated(module, functions=tuple(map(visit, module.functions)))

    return run


class Step(NamedTuple):
    """One pass as it ran."""

    name: str
    before: Module
    after: Module
    seconds: float


_RECORDS: list[list[Step]] = []


@contextmanager
def recorded_steps() -> Iterator[list[Step]]:
    """A list that gains each pass that runs meanwhile, whoever runs it."""
    _RECORDS.append([])
    try:
        yield _RECORDS[-1]
    finally:
        _RECORDS.pop()


def trace_passes(module: Module, names: Iterable[str], *, verify_each: bool = False) -> Iterator[Step]:
    """Run passes one at a time, so that the caller can print, time or judge each."""
    for name in names:
        rewrite = PASSES[name]
        start = time.perf_counter()
        after = _applied(rewrite, module)
        step = Step(name, module, after, time.perf_counter() - start)
        if not isinstance(after, Module):
            raise IRError(codes.BROKEN_PASS, f"pass `{name}` returned {type(after).__name__}, not a Module")
        if verify_each and after is not module:
            _verify_step(step)
        for record in _RECORDS:
            record.append(step)
        yield step
        module = after


@collector_paused()
@deep_recursion
def _applied(rewrite: Pass, module: Module) -> Module:
    return rewrite(module)


def run_passes(module: Module, names: Iterable[str], *, verify_each: bool = False) -> Module:
    for step in trace_passes(module, names, verify_each=verify_each):
        module = step.after
    return module


def _verify_step(step: Step) -> None:
    try:
        verify(step.after)
    except IRError as error:
        if error.code == codes.LIMIT_EXCEEDED:  # lowering a program that is just within a limit can take it past
            raise IRError(error.code, f"after pass `{step.name}`, {error.message}", error.span) from error
        # A code of its own, so that a case that expects `error.code` cannot pass on a pass's fault.
        message = f"pass `{step.name}` made an invalid program: [{error.code}] {error.message}"
        raise IRError(codes.BROKEN_PASS, message, error.span, error.hint) from error
