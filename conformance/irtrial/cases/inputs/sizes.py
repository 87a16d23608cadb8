"""The values of the variables in a function's shapes and strides."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from bufir import ir
from irtrial.cases.errors import quoted
from irtrial.cases.inputs.intervals import value_of
from irtrial.cases.inputs.values import Written

_DEFAULTS = (5, 3, 7, 4, 6)
"""Unlike each other, so that swapped sizes show, and odd first, so that a missing tail does."""

_FOR_ASSERTIONS = (8, 16, 4, 32, 64, 2, 1, 6, 12, 128, 256)
_MOST_TILED_POINTS = 50_000


class _Variables(ir.Visitor):
    def __init__(self) -> None:
        self.found: dict[ir.Var, None] = {}

    def visit_var(self, node: ir.Var) -> None:
        self.found[node] = None


def variables(exprs: Iterable[ir.Expr]) -> list[ir.Var]:
    finder = _Variables()
    finder.visit_exprs(tuple(exprs))
    return list(finder.found)


def layout_variables(function: ir.Function) -> list[ir.Var]:
    return variables(each for buffer in function.buffer_params for each in buffer.layout)


class _Equation(NamedTuple):
    """The product of `factors` is `value`."""

    factors: tuple[ir.Expr, ...]
    value: int
    written: Written


def infer_sizes(
    function: ir.Function, given: Mapping[ir.Var, int], values: Iterable[tuple[ir.Buffer, Written]]
) -> dict[ir.Var, int]:
    """Those given, then those that the values' shapes imply, then small defaults. Contradictions show later."""
    known = dict(given)
    wanted = layout_variables(function)
    if all(var in known for var in wanted):
        return known
    _solve([equation for buffer, written in values for equation in _equations(buffer, written)], known)
    in_shapes = variables(each for buffer in function.buffer_params for each in buffer.shape)
    known |= _defaults(function, [var for var in in_shapes if var not in known], known)
    for buffer in function.buffer_params:
        compact = 1
        for extent, stride in reversed(list(zip(buffer.shape, buffer.strides, strict=False))):
            if isinstance(stride, ir.Var):
                known.setdefault(stride, compact)
            compact = (value_of(stride, known) or 1) * (value_of(extent, known) or 1)
        if isinstance(buffer.elem_offset, ir.Var):
            known.setdefault(buffer.elem_offset, 0)
    return known | _defaults(function, [var for var in wanted if var not in known], known)


def _equations(buffer: ir.Buffer, written: Written) -> Iterator[_Equation]:
    lanes = buffer.dtype.lanes
    # Nested lists stop at their first empty axis.
    if len(written.shape) == len(buffer.shape) + (lanes > 1) or 0 in written.shape:
        for extent, value in zip(buffer.shape, written.shape, strict=False):
            yield _Equation((extent,), value, written)
    elif len(written.shape) == 1:
        yield _Equation(buffer.shape, written.shape[0] // lanes, written)


def _solve(equations: list[_Equation], known: dict[ir.Var, int]) -> None:
    for factors, value, _ in equations:
        if len(factors) == 1 and isinstance(factors[0], ir.Var):
            known.setdefault(factors[0], value)
    while True:
        unsolved = [(each, [var for var in variables(each.factors) if var not in known]) for each in equations]
        unsolved = sorted([pair for pair in unsolved if pair[1]], key=lambda pair: len(pair[1]))
        if not unsolved:
            return
        equation, unknown = unsolved[0]
        if len(unknown) > 1:
            names = " and ".join(f"`{var.name}`" for var in unknown)
            message = f"the shape of {quoted(equation.written.name)} does not settle {names}"
            raise equation.written.error(message, "nest the lists, or give the sizes under `inputs`")
        known[unknown[0]] = _best_fit(unknown[0], [each for each, names in unsolved if names == unknown], known)


def _best_fit(var: ir.Var, equations: list[_Equation], known: Mapping[ir.Var, int]) -> int:
    """The least value that satisfies all the equations, where extents grow with `var` as they nearly always do."""

    def misses(value: int) -> list[int]:
        sizes = {**known, var: value}
        return [math.prod(value_of(f, sizes) or 0 for f in each.factors) - each.value for each in equations]

    rising = bisect_left(range(min(var.dtype.max_int, 1 << 31)), True, key=lambda value: min(misses(value)) >= 0)
    return next((value for value in (rising, *range(1024)) if not any(misses(value))), min(rising, 1 << 16))


class _Demands(ir.Visitor):
    """What the body says of its sizes: the tiles that it cuts them into, and what it asserts."""

    def __init__(self) -> None:
        self.tiles: dict[ir.Var, int] = {}
        self.assertions: list[ir.Expr] = []

    def visit_stmt(self, node: ir.Stmt) -> None:
        if isinstance(node, ir.Assert):
            self.assertions.append(node.condition)
        super().visit_stmt(node)

    def visit_binary(self, node: ir.Binary) -> None:
        if isinstance(node, ir.FloorDiv | ir.Div) and isinstance(node.b, ir.IntImm) and node.b.value <= 1024:
            for var in variables([node.a]):
                self.tiles[var] = max(self.tiles.get(var, 0), node.b.value)
        else:
            super().visit_binary(node)


def _defaults(function: ir.Function, free: list[ir.Var], known: Mapping[ir.Var, int]) -> dict[ir.Var, int]:
    """Never tuned to keep an index in bounds: a loop that overruns an odd size is the fault that users look for."""
    if not free:
        return {}
    demands = _Demands()
    demands.visit_function(function)
    sizes = {var: _DEFAULTS[index % len(_DEFAULTS)] for index, var in enumerate(free)}
    for var in free:
        tile = demands.tiles.get(var, 1)
        if tile > 1 and math.prod(sizes.values()) * tile <= _MOST_TILED_POINTS and tile + 8 <= var.dtype.max_int:
            sizes[var] += tile + (sizes[var] % tile == 0)  # at least one whole tile, and a tail
    extents = [extent for buffer in function.buffer_params for extent in buffer.shape]
    asserted = [var for var in variables([*demands.assertions, *extents]) if var in sizes]

    def acceptable(trial: dict[ir.Var, int]) -> bool:
        every = {**known, **sizes, **trial}
        filled = all((value_of(extent, every) or 0) > 0 for extent in extents if set(variables([extent])) & set(trial))
        return filled and all(value_of(condition, every) != 0 for condition in demands.assertions)

    return sizes | next(filter(acceptable, _trials(asserted, sizes)), {})


def as_asserted(function: ir.Function, free: list[ir.Var], scalars: Mapping[ir.Var, float]) -> dict[ir.Var, int]:
    """Values for seeded integer scalars that meet what the function asserts of them, if any do."""
    if not free:
        return {}
    demands = _Demands()
    demands.visit_function(function)
    known = {var: int(value) for var, value in scalars.items() if var.dtype.is_integer}
    for trial in _trials([var for var in variables(demands.assertions) if var in free], known):
        if all(value_of(condition, known | trial) != 0 for condition in demands.assertions):
            return trial
    return {}


def _trials(free: list[ir.Var], first: Mapping[ir.Var, int]) -> Iterator[dict[ir.Var, int]]:
    options = [(first[var], *[each for each in _FOR_ASSERTIONS if each <= var.dtype.max_int]) for var in free]
    return (dict(zip(free, choice, strict=True)) for choice in islice(product(*options), 2000))
