"""The sizes that a case settles, by giving them or by the shapes of its values, and defaults for the rest."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import Any, NamedTuple

from bufir import ir
from bufir.ir.walk import variables
from irtrial.cases.errors import quoted
from irtrial.cases.inputs.values import Written

_SIZES = (5, 3, 7, 4, 6)
"""Unlike each other, so that swapped sizes show, and odd first, so that a missing tail does."""


def value_of(expr: ir.Expr, known: Mapping[ir.Var, int]) -> int | None:
    """The value of an integer expression that reads no memory, if `known` settles it and it is defined."""
    if isinstance(expr, (ir.IntImm, ir.Var)):
        return expr.value if isinstance(expr, ir.IntImm) else known.get(expr)
    from irtrial.symbolic.entry import evaluated

    return evaluated(expr, known)


def layout_variables(*buffers: ir.Buffer) -> list[ir.Var]:
    return list(variables(*[each for buffer in buffers for each in buffer.layout]))


def default_sizes(module: ir.Module, known: Mapping[ir.Var, Any], *, obliging: bool) -> dict[ir.Var, int]:
    """Never tuned to keep an index in bounds. With `obliging`, they meet what the program asserts and assumes."""
    buffers = module.entry.buffer_params
    if all(var in known for var in layout_variables(*buffers)):
        return {}
    extents = [var for var in variables(*[each for buffer in buffers for each in buffer.shape]) if var not in known]
    sizes = dict(zip(extents, cycle(_SIZES)))
    if extents:
        from irtrial.cases.inputs.defaults import suitable_extents

        sizes = suitable_extents(module, known, sizes, obliging=obliging)
    for buffer in buffers:
        compact = 1
        for extent, stride in reversed(list(zip(buffer.shape, buffer.strides, strict=False))):
            if isinstance(stride, ir.Var) and stride not in known:
                sizes.setdefault(stride, compact)
            compact = (value_of(stride, {**sizes, **known}) or 1) * (value_of(extent, {**sizes, **known}) or 1)
        if isinstance(buffer.elem_offset, ir.Var) and buffer.elem_offset not in known:
            sizes.setdefault(buffer.elem_offset, 0)
    rest = [var for var in layout_variables(*buffers) if var not in known and var not in sizes]
    return sizes | dict(zip(rest, cycle(_SIZES)))


class _Equation(NamedTuple):
    """The product of `factors` is `value`."""

    factors: tuple[ir.Expr, ...]
    value: int
    written: Written


def implied_sizes(
    function: ir.Function, given: Mapping[ir.Var, int], values: Iterable[tuple[ir.Buffer, Written]]
) -> dict[ir.Var, int]:
    """Those given, and those that the values' shapes imply. Contradictions show later."""
    known = dict(given)
    if any(var not in known for var in layout_variables(*function.buffer_params)):
        _solve([equation for buffer, written in values for equation in _equations(buffer, written)], known)
    return known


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
        unsolved = [(each, [var for var in variables(*each.factors) if var not in known]) for each in equations]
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
        extents = [[value_of(factor, sizes) for factor in each.factors] for each in equations]
        products = [math.prod([1 << 64 if each is None else each for each in row]) for row in extents]
        return [product - each.value for product, each in zip(products, equations, strict=True)]

    rising = bisect_left(range(min(var.dtype.max_int, 1 << 31)), True, key=lambda value: min(misses(value)) >= 0)
    return next((value for value in (rising, *range(1024)) if not any(misses(value))), min(rising, 1 << 16))
