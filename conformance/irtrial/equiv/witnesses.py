"""Inputs that show a difference: from the solver's models, and on to the user."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from bufir import codes, ir
from irtrial.cases import Binding, Case, CaseError, Expect, Tolerance, bind
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.yaml.writer import mapping_lines
from irtrial.equiv.pair import Side, renamed
from irtrial.equiv.proof.solver import Model
from irtrial.equiv.trials import Example

_MOST_LINES_AN_INPUT = 12
_MOST_SHOWN = 1 << 12
_MOST_SAVED_BYTES = 64 << 20
_LARGEST_SIZE = 1 << 20


def bindings_of(model: Model, before: Side, fixed: Mapping[ir.Var, int]) -> Iterator[Binding]:
    """Seeded values with the model's among them. A size that the model leaves free is small."""
    if max(model.sizes.values(), default=0) > _LARGEST_SIZE:
        return
    try:
        binding = bind(before.case, before.module, values={**fixed, **model.sizes})
    except CaseError:
        return
    slots, params = list(binding.slots), before.module.entry.params
    for position, address, value in model.elements:
        slot = slots[position]
        dtype = (slot if isinstance(slot, Slot) else params[position]).dtype.scalar
        held = np.frombuffer((value % (1 << dtype.bits)).to_bytes(dtype.size, "little"), np.uint8)
        if not isinstance(slot, Slot):
            slots[position] = (
                float(held.view(dtype.numpy)[0]) if dtype.is_float else bool(value) if dtype.is_bool else value
            )
        elif 0 <= address <= slot.end - slot.offset - dtype.size and address % dtype.size == 0:
            binding.blocks[slot.block][slot.offset + address :][: dtype.size] = held
    yield replace(binding, slots=tuple(slots))


def input_lines(binding: Binding) -> Iterator[str]:
    yield "inputs:"
    for name, slot in (*binding.sizes.items(), *zip(binding.names, binding.slots, strict=True)):
        if isinstance(slot, Slot) and np.prod(slot.shape) > _MOST_SHOWN:
            yield f"  # {name} has {np.prod(slot.shape):,} elements"
            continue
        lines = mapping_lines({name: _shown(binding, name, slot)}, 2)
        yield from (line for _, line in zip(range(_MOST_LINES_AN_INPUT), lines, strict=False))
        if next(lines, None):
            yield "    # ... and more, which --out FILE saves"


def _shown(binding: Binding, name: str, slot: object) -> object:
    if not isinstance(slot, Slot):
        return slot
    is_small = sum(block.size for block in binding.blocks) <= _MOST_SAVED_BYTES
    return binding.inputs()[name] if is_small else slot.view(binding.blocks)


def as_case(name: str, after: Side, example: Example, tolerance: Tolerance | None) -> Case | None:
    """AFTER as a case that expects what BEFORE does."""
    if not example.is_run or sum(block.size for block in example.binding.blocks) > _MOST_SAVED_BYTES:
        return None
    entry, expect = after.module.entry, Expect(error=codes.ASSERTION_FAILED)
    if example.outputs is not None:
        expect = Expect(renamed(example.outputs, example.like, entry), tolerance)
    inputs = renamed(example.binding.inputs(), example.like, entry)
    return Case(f"equiv/{name}", f"{str(after.module).rstrip()}\n", inputs=inputs, expect=expect)
