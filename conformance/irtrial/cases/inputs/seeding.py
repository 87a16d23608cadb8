"""Values for the inputs that a case leaves out: small, varied, the same everywhere, and fit for their use."""

from __future__ import annotations

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bufir import codes, ir
from bufir.ir.walk import statements, subexpressions
from irtrial.cases.inputs.values import Array

if TYPE_CHECKING:
    from irtrial.symbolic import Given, Trace

Interval = tuple[float, float]
Param = ir.Var | ir.Buffer

_FLOAT_RANGES: list[Interval] = [(-4.0, 4.0), (0.01, 4.0), (-0.99, 0.99), (0.01, 2.0), (0.01, 0.99), (1.0, 4.0)]
_TOPS = (63, 31, 20, 15, 11, 9, 7, 6, 5, 4, 3, 2, 1)
LARGEST_COUNT = 16
"""Of a seeded integer scalar."""
_PERIOD = 1_000_003
"""Larger buffers repeat their values. It is prime, so that no two rows are alike."""
_PARTIAL_IN_B = (ir.Div, ir.Mod, ir.FloorDiv, ir.FloorMod, ir.ShiftLeft, ir.ShiftRight)
_USES = {
    codes.DIVISION_BY_ZERO: "divisor",
    codes.MISALIGNED_ACCESS: "shift",
    codes.VIEW_MISALIGNED: "shift",
    codes.CAST_OUT_OF_RANGE: "operand",
    codes.INTEGER_OVERFLOW: "",
    codes.NAN_BITS: "",
}
"""What an operand is to the check that it may fail. Small values hardly overflow, whatever their ranges suggest."""


def noise(seed: str, count: int) -> Array:
    """Uniform 32-bit numbers. A hash gives the same ones in every release of Python and NumPy."""
    return np.frombuffer(hashlib.shake_128(seed.encode()).digest(4 * count), "<u4").astype(np.int64)


class Recipe(NamedTuple):
    """How to draw one parameter's values."""

    dtype: ir.DType
    range: Interval
    nonzero: bool = False
    multiple: int = 1

    def draw(self, seed: str, count: int) -> Array:
        return self._distinct(seed, count) if count <= _PERIOD else np.resize(self._distinct(seed, _PERIOD), count)

    def _distinct(self, seed: str, count: int) -> Array:
        low, high = self.range
        if self.dtype.is_float:
            # Thousandths are short to print but inexact in binary, so rounding twice or in another order shows.
            thousandths = round(low * 1000) + noise(seed, count) % (round((high - low) * 1000) + 1)
            return np.asarray(np.where(thousandths == 0, 1, thousandths) / 1000, self.dtype.numpy)
        choices = _choices(self)
        return np.asarray(choices[noise(seed, count) % len(choices)])


@lru_cache(maxsize=256)
def _choices(recipe: Recipe) -> Array:
    low, high = recipe.range
    choices = [each for each in range(int(low), int(high) + 1) if each % recipe.multiple == 0]
    choices = [each for each in choices if each or not recipe.nonzero] or [int(recipe.nonzero)]
    return np.array(choices, recipe.dtype.numpy)


def _ranges(dtype: ir.DType, is_scalar: bool) -> list[Interval]:
    """From the most varied to the most timid."""
    if dtype.is_float:
        return _FLOAT_RANGES
    if dtype.is_bool:
        return [(0, 1), (1, 1)]
    if is_scalar:  # often a count, which should not leave its loop empty
        return [(3, 7), (3, 5), (3, 4), (2, 3), (2, 2), (1, 1), (8, 8), (LARGEST_COUNT, LARGEST_COUNT), (0, 0)]
    top = {1: dtype.max_int, 2: 200}.get(dtype.scalar.size, 20)
    narrower = [(low, high) for high in (top, *(each for each in _TOPS if each < top)) for low in (0, 1)]
    return [(max(dtype.min_int, -top), top), *narrower, (0, 0)]


def recipes(module: ir.Module, given: Callable[[], Given], wanted: Mapping[Param, ir.DType]) -> dict[Param, Recipe]:
    """For each wanted parameter, the widest range that keeps all that is computed from it in its own range.

    Ranges are rough, and know nothing of order, so the run may still be undefined.
    """
    untried = {param: list(_ranges(dtype, _is_scalar(param))) for param, dtype in wanted.items()}
    chosen = {param: ranges.pop(0) for param, ranges in untried.items()}
    if not _can_matter(module, wanted):
        return {param: Recipe(dtype, chosen[param]) for param, dtype in wanted.items()}
    from irtrial import symbolic

    known, uses = given(), defaultdict[str, set[Param]](set)

    def misfits(ranges: Mapping[Param, Interval]) -> tuple[Trace, set[Param]]:
        trace = symbolic.trace(module, replace(known, ranges=ranges))
        found = [(use, param) for use, param in _misfits(trace) if param in wanted]
        for use, param in found:
            uses[use].add(param)
        return trace, {param for use, param in found if use in ("index", "operand")}

    trace, too_wide = misfits(chosen)
    # If an index array misfits even as zeros and ones, as offsets do, the ranges between are not worth a trace each.
    arrays = {param for param in too_wide if wanted[param].is_integer and not _is_scalar(param)}
    settled = arrays & misfits(chosen | dict.fromkeys(arrays, (0, 1)))[1] if len(arrays) > 1 else set()
    widest = dict(chosen)
    while too_wide:
        for param in too_wide:
            if untried[param] and param not in settled:
                chosen[param] = untried[param].pop(0)
            else:
                is_timid = param in uses["index"] and wanted[param].is_integer
                chosen[param] = ((1, 1) if _is_scalar(param) else (0, 1)) if is_timid else widest[param]
                settled.add(param)
        trace, still = misfits(chosen)
        # A demand that no value in a range meets is plain `False`, and no longer says whose it is.
        demands = [*[each.holds for each in trace.obligations], *[holds for _, holds in trace.preferences]]
        too_wide = (still | too_wide if any(each is False for each in demands) else still) - settled
    alignment = max([buffer.dtype.scalar.size for buffer, _ in trace.windows], default=1)
    return {
        param: _as_viewed(dtype, [buffer for buffer, at in trace.windows if at.pointer.storage.origin is param])
        or Recipe(dtype, chosen[param], param in uses["divisor"], alignment if param in uses["shift"] else 1)
        for param, dtype in wanted.items()
    }


def _is_scalar(param: Param) -> bool:
    return isinstance(param, ir.Var) and param.dtype is not ir.HANDLE


def _can_matter(module: ir.Module, wanted: Mapping[Param, ir.DType]) -> bool:
    """A quick look, which spares most programs a trace: floats matter only to an intrinsic, or as integers."""
    entry = module.entry
    parts = [each for function in module.functions for each in subexpressions(function.body)]
    nodes = [each for each in parts if type(each) is not ir.Var and type(each) is not ir.IntImm]
    loaded = {each.buffer.data for each in nodes if isinstance(each, ir.Load)}
    has_aliases = len(module.functions) > 1 or any(_may_rename(each, entry) for each in statements(entry.body))
    read = [each for param, each in wanted.items() if has_aliases or isinstance(param, ir.Var) or param.data in loaded]
    if not any(not dtype.is_float for dtype in read) and not (read and any(map(_is_partial_on_floats, nodes))):
        return False
    return has_aliases or any(isinstance(param, ir.Var) for param in wanted) or not _only_stores_loads(entry.body)


def _only_stores_loads(body: ir.Seq) -> bool:
    """Whether each load leads to the value of a store, and only through operands that may be anything."""
    loads = sum([isinstance(each, ir.Load) for each in subexpressions(body)])
    pending = [stmt.value for stmt in statements(body) if isinstance(stmt, ir.Store)]
    for node in pending:
        if isinstance(node, ir.Load):
            loads -= 1
        elif isinstance(node, ir.Binary):
            pending += [node.a] if isinstance(node, _PARTIAL_IN_B) else [node.a, node.b]
        elif isinstance(node, (ir.Cast, ir.Not, ir.Broadcast)) and not _is_partial_on_floats(node):
            pending.append(node.value)
        elif isinstance(node, ir.Select):
            pending += node.condition, node.then, node.otherwise
        elif isinstance(node, ir.IfThenElse):
            pending += node.then, node.otherwise
    return not loads


def _may_rename(stmt: ir.Stmt, function: ir.Function) -> bool:
    """Whether it may give memory another handle, or a parameter's memory another type."""
    if isinstance(stmt, ir.DeclBuffer):
        owners = [param for param in function.buffer_params if param.data is stmt.buffer.data]
        return any(owner.dtype.scalar is not stmt.buffer.dtype.scalar for owner in owners)
    if isinstance(stmt, ir.Bind):
        return stmt.var.dtype is ir.HANDLE
    return bool(stmt.matches) if isinstance(stmt, ir.Block) else ir.is_extension(stmt)


def _is_partial_on_floats(node: ir.Expr) -> bool:
    if isinstance(node, ir.Call):
        return node.intrinsic.domain != (-math.inf, math.inf)
    return isinstance(node, ir.Cast) and node.value.dtype.is_float and node.dtype.is_integer


def _misfits(trace: Trace) -> Iterator[tuple[str, Param]]:
    """Each parameter whose range may be too wide for a use of it, after the kind of that use."""
    from irtrial.symbolic.terms import is_op
    from irtrial.symbolic.traversal import applications, sources

    stated = set(trace.preconditions)
    demands = [(_USES.get(each.code, "index"), each.holds) for each in trace.obligations if each not in stated]
    demands += [
        ("operand", each.holds) for each in trace.preconditions if all(at.args for at in applications(each.holds))
    ]
    for use, holds in [*demands, *[("operand", holds) for _, holds in trace.preferences]]:
        if use == "divisor" and not (is_op(holds, "not") and is_op(holds.args[0].args[0], "apply")):
            use = "operand"  # leaving out zero is enough only if the divisor is the input itself
        for symbol in sources(holds) if use else ():
            if (param := trace.inputs.get(symbol)) is not None:
                yield use, param


def _as_viewed(dtype: ir.DType, aliases: list[ir.Buffer]) -> Recipe | None:
    """Random bytes would make huge integers and NaNs, so memory that is read as a wider type is drawn as that."""
    wider = [buffer.dtype.scalar for buffer in aliases if buffer.dtype.bits > dtype.bits]
    if not wider or not dtype.is_integer:
        return None
    viewed = min(wider, key=lambda each: (each.is_modular or each.is_float, each.bits))
    return Recipe(viewed, _FLOAT_RANGES[0] if viewed.is_float else (1, 20))
