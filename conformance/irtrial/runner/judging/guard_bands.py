"""Arguments between guard bands, so that a write just outside one is seen."""

from functools import cache

import numpy as np

from irtrial.cases import Binding
from irtrial.cases.inputs.arguments import Slot, aligned_bytes
from irtrial.cases.inputs.values import Array

_GUARD = 1024  # bytes on either side


@cache
def _band(number: int) -> Array:
    # Each block has its own pattern, so that copying one band to another shows. As floats the
    # patterns are of moderate size, so that adding to one shows too.
    return np.full(_GUARD // 2, 0x4200 + 1 + number, np.uint16).view(np.uint8)


class Memory:
    """Fresh arguments for one run."""

    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._blocks: list[Array] = []
        self.arguments = binding.arguments(self._allocate)

    def _allocate(self, size: int) -> Array:
        block = aligned_bytes(size + 2 * _GUARD)
        block[:_GUARD] = block[-_GUARD:] = _band(len(self._blocks) % 255)
        self._blocks.append(block)
        return block[_GUARD:-_GUARD]

    def stray_write(self, reference: "Memory") -> str | None:
        """Where a byte that is in no argument differs from `reference`."""
        for number, (block, wanted) in enumerate(zip(self._blocks, reference._blocks, strict=True)):
            if (differs := block != wanted).any() and (place := self._outside_arguments(number, differs)):
                return place
        return None

    def _outside_arguments(self, number: int, differs: Array) -> str | None:
        slots = {
            name: slot._replace(block=0, offset=slot.offset + _GUARD)
            for name, slot in zip(self._binding.names, self._binding.slots, strict=True)
            if isinstance(slot, Slot) and slot.block == number
        }
        for slot in slots.values():
            slot.view([differs])[...] = 0
        if not differs.any():
            return None
        at = int(differs.argmax())
        name, slot = min(slots.items(), key=lambda each: max(each[1].offset - at, at - each[1].end))
        side = "before the start" if at < slot.offset else "past the end" if at >= slot.end else "between the elements"
        return f"{side} of `{name}`, at element offset {(at - slot.offset) // slot.dtype.size}"
