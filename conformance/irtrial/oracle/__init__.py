"""The oracle: it runs a program as written, and stops at undefined behaviour.

It shares only the nodes with the compiler, so a mistake that both encodings make still shows.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.collector import collector_paused
from bufir.errors import IRError
from bufir.recursion import deep_recursion
from irtrial.oracle import intervals, operators
from irtrial.oracle.arguments import Arguments
from irtrial.oracle.expressions import Expressions
from irtrial.oracle.floats import Interval
from irtrial.oracle.intervals import Bounds
from irtrial.oracle.limits import MAX_MEMORY, MAX_STEPS, Budget
from irtrial.oracle.statements import Statements

__all__ = ["MAX_MEMORY", "MAX_STEPS", "UNDEFINED_CODES", "Bounds", "interpret", "math_bounds"]

UNDEFINED_CODES = frozenset(
    {
        codes.CAST_OUT_OF_RANGE,
        codes.DIVISION_BY_ZERO,
        codes.FORBIDDEN_ALIAS,
        codes.INDEX_OUT_OF_BOUNDS,
        codes.INTEGER_OVERFLOW,
        codes.INVALID_LAYOUT,
        codes.INVALID_MATCH,
        codes.MISALIGNED_ACCESS,
        codes.NAN_BITS,
        codes.SHIFT_OUT_OF_RANGE,
        codes.UNINITIALISED_READ,
        codes.VIEW_MISALIGNED,
        codes.VIEW_OUT_OF_BOUNDS,
    }
)


@deep_recursion
def interpret(module: ir.Module, args: Sequence[Any], *, max_steps: int = MAX_STEPS) -> Any:
    """Run the entry function as a kernel would, and return what it returns. Arrays change only if it ends normally."""
    arguments, returned = _run(module, args, max_steps, operators.operator_of)
    arguments.copy_back()
    returns = module.entry.returns
    if returns is None:
        return None
    result = np.array(returned, returns.scalar.name)
    return result.item() if returns.lanes == 1 else result


@deep_recursion
def math_bounds(module: ir.Module, args: Sequence[Any], *, max_steps: int = MAX_STEPS) -> dict[str, Bounds]:
    """What each array, and `return`, may hold after a run with vector math. `args` are left alone."""
    arguments, returned = _run(module, args, max_steps, intervals.operator_of)
    bounds = {}
    for param in arguments.arrays:
        low, high = bounds[param.name] = Bounds(arguments.held(param).copy(), arguments.held(param).copy())
        for index, value in arguments.loose(param):
            low[index], high[index] = _ends(value)
    if returns := module.entry.returns:
        ends = np.array(
            _ends(returned) if returns.lanes == 1 else [_ends(lane) for lane in returned], returns.scalar.name
        )
        bounds["return"] = Bounds(ends[..., 0], ends[..., 1])
    return bounds


def _ends(value: float) -> tuple[float, float]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


@collector_paused()
def _run(
    module: ir.Module,
    args: Sequence[Any],
    max_steps: int,
    operator_of: Callable[[operators.Operation], operators.Operator],
) -> tuple[Arguments, Any]:
    exprs = Expressions(operator_of)
    arguments = Arguments(module.entry, args, exprs)
    statements = Statements(module, exprs, Budget(max_steps))
    entry = statements.entry(module.entry.name)
    try:
        return arguments, entry(arguments.values)
    except IRError as error:
        if not statements.loop_values:
            raise
        message = f"{error.message}, reached with {', '.join(reversed(statements.loop_values))}"
        raise IRError(error.code, message, error.span, error.hint) from None
