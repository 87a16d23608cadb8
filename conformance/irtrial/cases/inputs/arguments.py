"""The arguments of a run: blocks of bytes, and the arrays that lie in them."""

import ctypes
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bufir.ir import DType
from irtrial.cases.inputs.values import Array, Shape, with_lanes
from irtrial.cases.model import RETURN

Scalar: TypeAlias = bool | int | float
_ALIGNMENT = 64


class Slot(NamedTuple):
    """Where an array argument lies. Offset and strides count bytes, and the shape includes any lanes."""

    dtype: DType
    shape: Shape
    strides: Shape | None = None
    offset: int = 0
    block: int = 0

    @property
    def end(self) -> int:
        """The bytes that its block needs."""
        size = self.dtype.scalar.size
        if self.strides is None or 0 in self.shape:
            return self.offset + size * math.prod(self.shape)
        return self.offset + size + sum((n - 1) * step for n, step in zip(self.shape, self.strides, strict=True))

    def view(self, blocks: Sequence[Array]) -> Array:
        strides = None if 0 in self.shape else self.strides
        return np.ndarray(self.shape, self.dtype.numpy, blocks[self.block].data, self.offset, strides)


def aligned_bytes(size: int) -> Array:
    spare = np.empty(size + _ALIGNMENT, np.uint8)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(spare.data)) % _ALIGNMENT
    return spare[start : start + size]


@dataclass(frozen=True, eq=False, repr=False)
class Binding:
    """A case's inputs and expected outputs, fitted to a function."""

    names: tuple[str, ...]
    """One for each parameter."""
    expected: dict[str, Array]
    returns: DType | None
    slots: tuple[Slot | Scalar, ...]
    blocks: tuple[Array, ...]
    sizes: dict[str, int]
    """The variables of the parameters' shapes and strides."""
    handles: frozenset[str] = frozenset()
    """The parameters that are raw handles."""
    seeded: tuple[str, ...] = ()
    """The parameters that the case gives no value."""

    def coincidences(self, outputs: Mapping[str, Array]) -> dict[str, Array]:
        """Masks of the seeded integers and bools that equal `outputs` already, where a missing store would not show."""
        slots = dict(zip(self.names, self.slots, strict=True))
        masks = {
            name: np.asarray(slot.view(self.blocks) == outputs[name])
            for name in self.seeded
            if name in outputs and isinstance(slot := slots[name], Slot) and not slot.dtype.is_float
        }
        return {name: mask for name, mask in masks.items() if mask.any()}

    def flipped(self, masks: Mapping[str, Array]) -> "Binding":
        """With the lowest bit of each masked element inverted."""
        if not masks:
            return self
        blocks = list(self.blocks)
        for name, slot in zip(self.names, self.slots, strict=True):
            if name in masks and isinstance(slot, Slot):
                blocks[slot.block] = blocks[slot.block].copy()
                view = slot.view(blocks)
                view[...] = view ^ masks[name]
        return replace(self, blocks=tuple(blocks))

    def arguments(self, allocate: Callable[[int], Array] = aligned_bytes) -> list[Any]:
        """Fresh arguments in parameter order. `allocate` gives each block its bytes, as a `uint8` array."""
        blocks = [allocate(block.size) for block in self.blocks]
        for fresh, block in zip(blocks, self.blocks, strict=True):
            fresh[:] = block
        return self.views(blocks)

    def views(self, blocks: Sequence[Array] | None = None) -> list[Any]:
        """The arguments as they lie in `blocks`, or else in its own, which must not be changed."""
        return [slot.view(blocks or self.blocks) if isinstance(slot, Slot) else slot for slot in self.slots]

    def outputs(self, args: Sequence[Any], returned: Any = None) -> dict[str, Array]:
        """Every array argument after a run, and the value returned."""
        outputs = {name: arg for name, arg in zip(self.names, args, strict=True) if isinstance(arg, np.ndarray)}
        if self.returns is not None and returned is not None:
            outputs[RETURN] = np.array(returned, self.returns.numpy).reshape(with_lanes((), self.returns))
        return outputs

    def inputs(self) -> dict[str, Any]:
        """All the values, seeded ones too, as a case would give them."""
        inputs: dict[str, Any] = dict(self.sizes)
        owners: dict[int, tuple[str, Slot]] = {}
        arrays = [(name, slot) for name, slot in zip(self.names, self.slots, strict=True) if isinstance(slot, Slot)]
        for name, slot in sorted(arrays, key=lambda pair: (pair[1].offset, -pair[1].end)):
            owners.setdefault(slot.block, (name, slot))
        for name, each in zip(self.names, self.slots, strict=True):
            if not isinstance(each, Slot):
                inputs[name] = each
            elif (owner := owners[each.block])[0] != name:
                inputs[name] = {"alias": owner[0], "byte_offset": each.offset - owner[1].offset}
            else:
                values = each.view(self.blocks).copy()
                inputs[name] = {"dtype": each.dtype.scalar.name, "values": values} if name in self.handles else values
        return inputs
