"""The oracle: it runs a program as written, and stops at undefined behaviour.

It shares only the nodes with the compiler, so a mistake that both encodings make still shows.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import combinations, starmap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bufir import codes, ir
from bufir.collector import collector_paused
from bufir.errors import IRError
from bufir.recursion import deep_recursion
from irtrial.oracle import promises
from irtrial.oracle.arguments import Arguments
from irtrial.oracle.buffers import Layout, Place, Pointer, Window
from irtrial.oracle.domain import Domain, Operation, Value
from irtrial.oracle.expansions import Run, expanded
from irtrial.oracle.intervals import INTERVALS, Bounds, ends
from irtrial.oracle.limits import MAX_MEMORY, MAX_STEPS, WHERE_QUICKER, WHEREVER_POSSIBLE, Batches, Budget, Progress
from irtrial.oracle.machine import Jump, Machine
from irtrial.oracle.monitor import Monitor, combined
from irtrial.oracle.numbers import NUMBERS
from irtrial.oracle.rewrites.nodes import Portion  # noqa: F401  (it fills a seam)
from irtrial.oracle.scalar import ScalarMachine
from irtrial.seams import MONITORS

__all__ = [
    "MAX_MEMORY",
    "MAX_STEPS",
    "UNDEFINED_CODES",
    "WHEREVER_POSSIBLE",
    "Bounds",
    "Budget",
    "Domain",
    "Jump",
    "Layout",
    "Machine",
    "Monitor",
    "Operation",
    "Place",
    "Pointer",
    "Value",
    "Window",
    "broken_promises",
    "expanded",
    "interpret",
    "math_bounds",
    "sample",
]

UNDEFINED_CODES = frozenset(
    {
        codes.CAST_OUT_OF_RANGE,
        codes.DIVISION_BY_ZERO,
        codes.DIVERGENT_BARRIER,
        codes.FORBIDDEN_ALIAS,
        codes.INDEX_OUT_OF_BOUNDS,
        codes.INTEGER_OVERFLOW,
        codes.INVALID_KERNEL,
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

_Result = TypeVar("_Result")
_SCREENED_ELEMENTS = 512
"""With arguments past this, conflicts are first looked for a batch at a time."""
_REWRITTEN_ELEMENTS = 1 << 13


@deep_recursion
def interpret(
    module: ir.Module,
    args: Sequence[Any],
    *,
    max_steps: int = MAX_STEPS,
    monitor: Monitor | None = None,
    batches: Batches | None = WHERE_QUICKER,
    stored: set[ir.Node] | None = None,
    budgets: list[Budget] | None = None,
    progress: Progress | None = None,
    allow: Collection[str] = (),
    line_of: promises.LineOf | None = None,
) -> Any:
    """Run the entry function as a kernel would, and return what it returns. Arrays change only if it ends normally.

    With None for `batches`, every iteration runs by itself. `stored` gains the stores that wrote something, and
    `budgets` that of each attempt. It checks every promise but those in `allow`. `line_of` gives the line that a
    message names for a span.
    """

    def extra_monitors(program: ir.Module) -> list[Monitor]:
        added = [make(Run(program, allow, overlapping, line_of)) for _, make in MONITORS.items()]
        return list(filter(None, [*added, monitor]))

    def run(program: ir.Module, checks: list[Monitor]) -> tuple[Arguments, Any]:
        monitors = combined([*checks, *extra_monitors(program)])
        m = ScalarMachine(program, NUMBERS, Budget(max_steps, progress), monitors, batches)
        m.allowed, m.budget.is_one_by_one = allow, not is_screened
        if stored is not None:
            m.stored = stored
        if budgets is not None:
            budgets.append(m.budget)
        return _run(m, args)

    def checked(program: ir.Module) -> tuple[Arguments, Any]:
        return promises.monitored(partial(run, program), plan_of(program), line_of, is_screened)

    arrays = [arg for arg in args if isinstance(arg, np.ndarray)]
    written, module = module, expanded(module)
    overlapping = any(starmap(np.may_share_memory, combinations(arrays, 2)))
    plan_of = partial(promises.plan_of, allow=allow, overlapping=overlapping)
    elements = math.inf if batches is WHEREVER_POSSIBLE else sum([array.size for array in arrays])
    # Hundreds of threads may work on a few elements.
    is_screened = bool(batches and not monitor and (elements > _SCREENED_ELEMENTS or module is not written))
    # The screen would suspect each buffer that TVM copies for every iteration, unless a rewrite makes the copies.
    if is_screened and (elements > _REWRITTEN_ELEMENTS or any(plan_of(module).races.values())):
        from irtrial.oracle.rewrites.quicker import for_batches

        quicker = for_batches(module, plan_of, extra_monitors(module))
        arguments, returned = _rewritten_first(checked, module, quicker)
    else:
        arguments, returned = checked(module)
    arguments.copy_back()
    returns = module.entry.returns
    if returns is None:
        return None
    result = np.array(returned, returns.numpy)
    return result.item() if returns.lanes == 1 else result


def broken_promises(
    module: ir.Module,
    arguments: Callable[[], Sequence[Any]],
    among: Sequence[str] = codes.PROMISES,
    *,
    max_steps: int = MAX_STEPS,
) -> tuple[str, ...]:
    """Those of `among` that a run breaks before it ends, or stops for another cause. It may take a run for each."""
    allow, broken = set(codes.PROMISES).difference(among), set[str]()
    while len(broken) < len(among):
        try:
            interpret(module, arguments(), max_steps=max_steps, allow=allow | broken)
        except IRError as error:
            if error.code in among and error.code not in broken:
                broken.add(error.code)
                continue
        break
    return tuple([code for code in among if code in broken])


@deep_recursion
def sample(
    module: ir.Module, args: Sequence[Any], *, max_steps: int = MAX_STEPS, progress: Progress | None = None
) -> dict[str, NDArray[np.bool_]]:
    """Like `interpret`, for a program that is too long for it. For each array, the elements that hold their results.

    It leaves out most iterations, so it does not show that the program is defined.
    """
    from irtrial.oracle.arrays import sampling
    from irtrial.oracle.rewrites.quicker import for_samples

    def run(program: ir.Module) -> dict[str, NDArray[np.bool_]]:
        return sampling.sample(program, args, Budget(max_steps, progress))

    module = expanded(module)
    return _rewritten_first(run, module, for_samples(module))


@deep_recursion
def math_bounds(module: ir.Module, args: Sequence[Any], *, max_steps: int = MAX_STEPS) -> dict[str, Bounds]:
    """What each array, and `return`, may hold after a run with vector math. `args` are left alone."""
    m = ScalarMachine(expanded(module), INTERVALS, Budget(max_steps))
    m.allowed = codes.PROMISES
    arguments, returned = _run(m, args)
    bounds = {}
    for param in arguments.arrays:
        low, high = bounds[param.name] = Bounds(arguments.held(param).copy(), arguments.held(param).copy())
        for index, value in arguments.loose(param):
            low[index], high[index] = ends(value)
    if returns := module.entry.returns:
        pairs = np.array(ends(returned) if returns.lanes == 1 else [ends(lane) for lane in returned], returns.numpy)
        bounds["return"] = Bounds(pairs[..., 0], pairs[..., 1])
    return bounds


def _rewritten_first(run: Callable[[ir.Module], _Result], module: ir.Module, quicker: ir.Module) -> _Result:
    """A fault is always found and worded in the program as written."""
    if quicker is not module:
        try:
            return run(quicker)
        except IRError as error:
            if error.code == codes.LIMIT_EXCEEDED:
                raise
    return run(module)


@collector_paused()
def _run(m: ScalarMachine, args: Sequence[Any]) -> tuple[Arguments, Any]:
    try:
        arguments = Arguments(m.module.entry, args, m)
        return arguments, m.call(m.module.entry, arguments.values)
    except IRError as error:
        if not m.loop_values:
            raise
        message = f"{error.message}, reached with {', '.join(reversed(m.loop_values))}"
        raise IRError(error.code, message, error.span, error.hint) from None
    finally:
        m.release()
