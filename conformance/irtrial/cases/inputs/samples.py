"""The inputs to try: ordinary ones first, then other sizes, ties, extremes and the programs' own constants."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bufir import ir
from bufir.ir.walk import subexpressions, variables
from irtrial.cases.errors import CaseError
from irtrial.cases.inputs.arguments import Binding, Slot
from irtrial.cases.inputs.binding import bind, given_by
from irtrial.cases.inputs.values import Array
from irtrial.cases.model import Case

_SIZES = (0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 65)
_LARGEST_SIZE = 1100
_MOST_POINTS = 2200
_RANDOM_STYLES = 6
_NEGATIVE = _RANDOM_STYLES
FIRST_STYLES = {1: 0, 2: _NEGATIVE}
"""By the number of the input. They come first, since a large kernel gets few."""


class Samples:
    """Input number `n` depends on nothing but the programs, the seed and `n`. What the case gives is never varied."""

    def __init__(self, case: Case, module: ir.Module, *others: ir.Module, seed: int = 0, overlap: bool = False) -> None:
        self.case, self.module, self.seed, self.overlap = case, module, seed, overlap
        nodes = [node for each in (module, *others) for f in each.functions for node in _expressions(f)]
        numbers = {node.value for node in nodes if isinstance(node, ir.IntImm | ir.FloatImm)}
        self.constants = sorted(filter(math.isfinite, numbers))
        whole = [int(each) for each in self.constants if 2 < each <= _LARGEST_SIZE]
        self.sizes = sorted({*_SIZES, *(n * times + step for n in whole for times in (1, 2) for step in (-1, 0, 1))})
        buffers, settled = module.entry.buffer_params, given_by(case, module).values
        in_shapes = variables(*[each for buffer in buffers for each in buffer.shape])
        self.extents = [var.name for var in in_shapes if var not in settled]
        self.strides = [var.name for var in module.entry.size_vars if var not in in_shapes and var not in settled]
        self.ordinary = bind(case, module, seed=seed)
        self._edges: dict[ir.DType, Array] = {}

    def __getitem__(self, number: int) -> Binding:
        if number == 0:
            return self.ordinary
        rng = np.random.default_rng([self.seed, number])
        binding = self._sized(rng, number)
        params = self.module.entry.params
        free = [index for index, name in enumerate(binding.names) if name in self.ordinary.seeded]
        if not free or (number not in FIRST_STYLES and rng.random() < 0.15):
            return binding
        # An extreme integer often makes the whole run undefined, so most inputs change only some parameters.
        floats = [index for index in free if params[index].dtype.is_float]
        groups = [floats or free, free, [int(rng.choice(free))], [int(rng.choice(free))]]
        is_first = number in FIRST_STYLES
        slots, style = list(binding.slots), FIRST_STYLES[number] if is_first else int(rng.integers(_RANDOM_STYLES))
        for index in groups[0 if is_first else rng.integers(len(groups))]:
            slot = slots[index]
            if isinstance(slot, Slot):
                view = slot.view(binding.blocks)
                view[...] = self._varied(view.ravel(), slot.dtype.scalar, style, rng).reshape(view.shape)
            else:
                dtype = params[index].dtype
                slots[index] = self._varied(np.array([slot], dtype.numpy), dtype, style, rng).item()
        return replace(binding, slots=tuple(slots))

    def _sized(self, rng: np.random.Generator, number: int) -> Binding:
        seed = (self.seed << 32) + number
        sizes: dict[str, int] = {}
        if self.extents and rng.random() < 0.85:
            room, same = _MOST_POINTS, rng.random() < 0.2  # a program may need two sizes to agree
            for name in rng.permutation(self.extents).tolist():
                size = int(rng.choice([each for each in self.sizes if each <= max(room, 3)]))
                sizes[name], room = size, room // max(size, 1)
            if same:
                sizes = dict.fromkeys(sizes, min(sizes.values()))
        inputs: dict[str, object] = {**sizes, **self.case.inputs}
        if self.overlap and rng.random() < 0.5:
            inputs |= _overlapping(self.module.entry.buffer_params, rng)
        try:
            binding = bind(replace(self.case, inputs=inputs), self.module, seed=seed)
            if self.strides and rng.random() < 0.5:
                inputs |= {name: 2 * binding.sizes[name] for name in self.strides if name in binding.sizes}
                binding = bind(replace(self.case, inputs=inputs), self.module, seed=seed)
        except CaseError:  # these sizes make a shape negative, or the alias does not fit
            return bind(self.case, self.module, seed=seed)
        return binding

    def _varied(self, values: Array, dtype: ir.DType, style: int, rng: np.random.Generator) -> Array:
        count = values.size
        if dtype not in self._edges:
            self._edges[dtype] = edge_values(dtype, self.constants)
        edges = self._edges[dtype]
        if style == _NEGATIVE:  # a maximum that starts from zero, or is padded with it, is right on any long mixed row
            return values if dtype.kind not in ("int", "float") else np.where(values > 0, -values, values)
        match style:
            case 0:  # a few edge values, so that a NaN does not flood every output
                chosen = rng.random(count) * count < max(1, math.log2(count + 1))
                return np.where(chosen, rng.choice(edges, count), values)
            case 1:
                return rng.choice(edges, count)
            case 2:
                return np.full(count, rng.choice(edges))
            case 3:  # ties and zeros
                low = -2 if dtype.kind in ("int", "float") else 0
                return rng.integers(low, 2 if dtype.is_bool else 3, count).astype(values.dtype)
            case 4:  # one edge value, once
                return np.where(np.arange(count) == rng.integers(max(count, 1)), rng.choice(edges), values)
        if dtype.is_float:
            top = rng.choice([4, math.frexp(dtype.format.largest)[1] - 1])
            return (rng.uniform(-1, 1, count) * 2.0 ** rng.integers(-top, top, count)).astype(values.dtype)
        top = min(dtype.max_int, 1 << int(rng.integers(1, dtype.bits + 1)))
        return rng.integers(max(dtype.min_int, -top), top, count, dtype.computed_in.numpy, endpoint=True).astype(
            values.dtype
        )


def _expressions(function: ir.Function) -> list[ir.Expr]:
    layouts = [part for buffer in function.buffer_params for each in buffer.layout for part in subexpressions(each)]
    return [*layouts, *subexpressions(function.body)]


def edge_values(dtype: ir.DType, constants: Sequence[int | float]) -> Array:
    """The type's extremes, and each constant with its neighbours."""
    wanted = dtype.numpy
    if not dtype.is_float:
        powers = [1 << bits for bits in (7, 8, 15, 16, 24, 30, 31, 32, 53, 62, 63)]
        centres = [0, dtype.min_int, dtype.max_int, dtype.bits, *powers, *map(int, constants)]
        near = {sign * centre + step for centre in centres for sign in (1, -1) for step in (-1, 0, 1)}
        inside = sorted(each for each in near if dtype.min_int <= each <= dtype.max_int)
        return np.array(inside + [0, 1, dtype.min_int, dtype.max_int] * 2, wanted)
    layout = dtype.format
    special = [0.0, math.inf, math.nan, layout.largest, 2.0**layout.min_exponent, layout.smallest, layout.ulp(1.0)]
    with np.errstate(all="ignore"):
        centre = np.array([0.5, 1, 1.5, 2.5, 2.0**layout.digits, 2.0**31, *constants], np.float64).astype(wanted)
        beside = [np.nextafter(centre, wanted.type(way)) for way in (math.inf, -math.inf)]
    common = np.tile(np.array(special, wanted), 1 + len(centre) // 4)
    positive = np.concatenate([common, centre, centre, *beside])
    return np.concatenate([positive, np.where(np.isnan(positive), positive, -positive)])


def _overlapping(buffers: Sequence[ir.Buffer], rng: np.random.Generator) -> dict[str, object]:
    pairs = [(a, b) for a in buffers for b in buffers if a is not b and a.dtype is b.dtype]
    if not pairs:
        return {}
    alias, owner = pairs[rng.integers(len(pairs))]
    return {alias.name: {"alias": owner.name, "byte_offset": int(rng.choice([0, 0, 1])) * alias.dtype.size}}
