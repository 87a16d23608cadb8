"""Whether rounding explains a difference between two results."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bufir import ir
from irtrial.cases import Binding
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.inputs.values import Array, holds_floats
from irtrial.equiv.pair import Outputs
from irtrial.equiv.proof import runs
from irtrial.equiv.proof.fingerprints import Fingerprints
from irtrial.equiv.proof.reals import Reals
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.equiv.proof.wide import Wide
from irtrial.runner.judging.compare import Difference, difference, identical

_NOISE = 2.0**-32
"""Of a result in float64. Less than this may be that type's own rounding."""
_SHRUNK = 2.0**-18
"""A difference that falls to this share of itself in float64 came of rounding."""
_MARGIN = 64
_CHUNK = 1 << 16
_IsKnown = Callable[[ir.DType], bool]


class Equality(NamedTuple):
    """Of two programs as real numbers, at some sizes."""

    holds: bool
    narrower: ir.DType | None = None
    """A type that AFTER rounds to, where BEFORE does not round so coarsely."""
    has_long_extreme: bool = False
    error: float = 0.0
    """What the roundings of both come to, in all, relative to the values."""
    is_defined: bool = True
    """Whether AFTER is known to be defined wherever BEFORE is."""
    depends_on_data: bool = False
    """Whether the data decides which accesses AFTER makes."""
    is_for_all_data: bool = True
    """If not, the integers among the inputs were those of one input."""


class Rounding:
    def __init__(self, before: ir.Module, after: ir.Module, seed: int, max_steps: int) -> None:
        self.modules, self.seed, self.max_steps = (before, after), seed, max_steps
        self.equalities: dict[object, Equality] = {}
        """By the layouts of the arguments."""
        self.steps = 0
        """Of all its runs."""

    def _run(
        self, module: ir.Module, like: ir.Function, binding: Binding, domain: Fingerprints, is_known: _IsKnown
    ) -> runs.Run:
        run = runs.run(module, like, binding, domain, self.max_steps, is_known)
        self.steps += run.machine.budget.spent
        return run

    def equality(self, binding: Binding, like: ir.Function) -> Equality:
        key = layouts_of(binding, like)
        if key not in self.equalities or not self.equalities[key].is_for_all_data:
            try:
                if key in self.equalities:
                    raise Unprovable
                self.equalities[key] = self._compare(binding, like, lambda dtype: False)
            except Unprovable:
                try:
                    equality = self._compare(binding, like, lambda dtype: not dtype.is_float)
                except Unprovable:
                    equality = Equality(False)
                self.equalities[key] = equality._replace(is_for_all_data=False)
        return self.equalities[key]

    def _compare(self, binding: Binding, like: ir.Function, is_known: _IsKnown) -> Equality:
        def run(*, keeps_casts: bool) -> tuple[bool, Reals, Reals, bool]:
            old, new = (Reals(self.seed, keeps_casts=keeps_casts) for _ in self.modules)
            wanted = self._run(self.modules[0], like, binding, old, is_known).digest()
            got = self._run(self.modules[1], like, binding, new, is_known)
            return got.digest() == wanted, old, new, got.machine.depends_on_data

        holds, old, new, depends_on_data = run(keeps_casts=True)
        if not holds and (old.has_casts or new.has_casts):
            holds, old, new, depends_on_data = run(keeps_casts=False)
            # They convert at other places, so every type of AFTER's must be as wide as every type of BEFORE's.
            if holds and not all(_is_as_wide(dtype, old) for _, dtype in new.roundings):
                return Equality(False, _narrower(old, new))
        error = sum(count * 2.0**-dtype.format.digits for d in (old, new) for (_, dtype), count in d.roundings.items())
        is_long = old.has_long_extreme or new.has_long_extreme
        return Equality(holds, None, is_long, error, new.needs_no_more_than(old), depends_on_data)

    def lasting(
        self, binding: Binding, like: ir.Function, outputs: tuple[Outputs, Outputs] | None
    ) -> Difference | None:
        """A difference that is still there when every float is a float64. `outputs` are in the types as written."""
        try:
            wide = [self._run(each, like, binding, Wide(0), lambda dtype: True) for each in self.modules]
            wanted, got = (each.numbers(like, binding) for each in wide)
        except Unprovable:
            return outputs and gross(*outputs)
        found = (outlasting(n, wanted[n], got[n], outputs and (outputs[0][n], outputs[1][n])) for n in wanted)
        return next(filter(None, found), None)

    def sharpened(self, binding: Binding, like: ir.Function) -> Iterator[Binding]:
        """Inputs with more and more zeros, on which they still differ in float64. A lost term ends up alone."""
        if not self.lasting(binding, like, None):
            return
        for slot in binding.slots:
            if not isinstance(slot, Slot) or not slot.dtype.is_float:
                continue
            size = slot.dtype.scalar.size
            low, high = slot.offset // size, slot.end // size
            while high - low > 1:
                middle = (low + high) // 2
                for cleared, kept in (((low, middle), (middle, high)), ((middle, high), (low, middle))):
                    blocks = list(binding.blocks)
                    blocks[slot.block] = blocks[slot.block].copy()
                    blocks[slot.block][cleared[0] * size : cleared[1] * size] = 0
                    if self.lasting(fewer := replace(binding, blocks=tuple(blocks)), like, None):
                        binding, (low, high) = fewer, kept
                        yield binding
                        break
                else:
                    break


def outlasting(name: str, old: Array, new: Array, as_written: tuple[Array, Array] | None) -> Difference | None:
    """Between results in float64, one that is neither that type's own rounding nor what is left of another's."""
    if (agree := identical(new, old)).all() or not holds_floats(old):
        return difference(name, new, old, agree)
    with np.errstate(all="ignore"):
        gap = np.abs(new - old)
        noise = np.maximum(np.abs(old), np.abs(new)) * _NOISE
        if as_written:
            narrow = np.abs(_as_float64(as_written[0]) - _as_float64(as_written[1]))
            noise = np.maximum(noise, np.where(np.isfinite(narrow), narrow, 0) * _SHRUNK)
    return difference(name, new, old, agree | ((gap > 0) & (gap <= noise) & np.isfinite(gap)))


def layouts_of(binding: Binding, like: ir.Function) -> object:
    in_layouts = ir.walk.variables(*[each for buffer in like.buffer_params for each in buffer.layout])
    pairs = zip(like.params, binding.slots, strict=True)
    return like, *[slot for param, slot in pairs if isinstance(slot, Slot) or param in in_layouts]


def _is_as_wide(dtype: ir.DType, other: Reals) -> bool:
    """As every type that `other` rounds to. If it never rounds, none is."""
    return bool(other.roundings) and all(dtype.format.holds(each.format) for _, each in other.roundings)


def _narrower(old: Reals, new: Reals) -> ir.DType | None:
    more = [key[1] for key, count in new.roundings.items() if count > old.roundings.get(key, 0)]
    return min([each for each in more if not _is_as_wide(each, old)], key=lambda each: each.format.digits, default=None)


def _as_float64(array: Array) -> Array:
    return array.astype(np.float64)


def gross(wanted: Outputs, got: Outputs) -> Difference | None:
    """In more than the lower half of the digits."""
    for name, old in wanted.items():
        dtype, agree = ir.type_of_array(old.dtype), identical(got[name], old)
        if dtype and dtype.is_float:
            with np.errstate(all="ignore"):
                gap = np.abs(_as_float64(got[name]) - _as_float64(old))
            agree = agree | ((gap > 0) & (gap <= _largest([old]) * 2.0 ** -(dtype.format.digits // 2)))
        if found := difference(name, got[name], old, agree):
            return found
    return None


def _largest(arrays: list[Array]) -> float:
    flat = [each.ravel() for each in arrays if holds_floats(each)]
    sizes = (np.abs(_as_float64(each[at : at + _CHUNK])) for each in flat for at in range(0, each.size, _CHUNK))
    return max([float(np.max(each, initial=0, where=np.isfinite(each))) for each in sizes], default=0.0)


def is_finite(binding: Binding) -> bool:
    """Whether every float among the inputs is."""
    values = [slot.view(binding.blocks) if isinstance(slot, Slot) else np.array(slot) for slot in binding.slots]
    return all(np.isfinite(each).all() for each in values if holds_floats(each))


def excessive(binding: Binding, wanted: Outputs, got: Outputs, equality: Equality) -> Difference | None:
    """On ordinary data, a difference far past what so many roundings come to, as `(x + 1e30) - 1e30` gives."""
    agree = {name: identical(got[name], wanted[name]) for name in wanted}
    changed = [name for name in wanted if holds_floats(wanted[name]) and not agree[name].all()]
    for name in changed:
        old, new = _as_float64(wanted[name]), _as_float64(got[name])
        error = equality.error / int(old.size - agree[name].sum())
        scalars = [abs(each) for each in binding.slots if isinstance(each, float) and math.isfinite(each)]
        with np.errstate(all="ignore"):
            gap, scale = np.abs(new - old), max([_largest([wanted[name]]), *scalars])
            if not np.all(agree[name] | (gap <= _MARGIN * error * scale)):
                scale = max(scale, _largest(list(wanted.values())))
            near = (gap <= _MARGIN * error * scale) | (_MARGIN * error >= 1)
        if found := difference(name, got[name], wanted[name], agree[name] | near):
            return found
    return None


def is_modest(binding: Binding) -> bool:
    """Whether its floats are of the size that seeded ones are."""
    arrays = [slot.view(binding.blocks) for slot in binding.slots if isinstance(slot, Slot)]
    return is_finite(binding) and _largest(arrays) <= _MARGIN


def has_floats(*modules: ir.Module) -> bool:
    bodies = [function.body for module in modules for function in module.functions]
    return any(each.dtype.is_float for body in bodies for each in ir.walk.subexpressions(body))
