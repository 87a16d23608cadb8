"""One run of the fingerprint machine: its arguments, and what it leaves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.cases import Binding
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.model import RETURN
from irtrial.equiv.proof.arrays import KNOWN, Cells, FingerprintMachine
from irtrial.equiv.proof.entry import Region, declared_layouts, enter
from irtrial.equiv.proof.field import Word, key_of, mixed
from irtrial.equiv.proof.fingerprints import Fingerprints
from irtrial.equiv.proof.unknowns import Unprovable, kind_of
from irtrial.oracle import Value
from irtrial.oracle.arrays.floats import Floats
from irtrial.oracle.arrays.integers import Array, Unbatchable, counter
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.limits import Budget

_CHUNK = 1 << 16


class Run(NamedTuple):
    machine: FingerprintMachine
    memories: list[Cells]
    returned: list[Value]

    def digest(self) -> list[int]:
        """Of all that the caller gets back. Storing an element's own value leaves no trace."""
        m, function = self.machine, self.machine.module.entry
        with np.errstate(all="ignore"):
            digests = [sum(self._digests(cells)) % (1 << 64) for cells in self.memories]
            if function.returns:
                digests += [m.domain.lifted(function.returns.scalar, each).term.item() for each in self.returned]
        return digests

    def numbers(self, like: ir.Function, binding: Binding) -> dict[str, Array]:
        """The outputs of a run on data that was all known, as float64."""
        slots = [(p.name, s) for p, s in zip(like.params, binding.slots, strict=True) if _is_memory(p)]
        outputs = {}
        for (name, slot), cells in zip(slots, self.memories, strict=True):
            assert isinstance(slot, Slot)
            words = cells.open(slot.dtype.scalar)[1]
            flat = words.view(np.float64) if slot.dtype.is_float else words.view(np.int64).astype(np.float64)
            strides = slot.strides and tuple([step // slot.dtype.scalar.size * flat.itemsize for step in slot.strides])
            outputs[name] = Slot(ir.FLOAT64, slot.shape, strides).view([flat])
        if like.returns:
            lanes = [each.wide if isinstance(each, Floats) else each for each in self.returned]
            outputs[RETURN] = np.array(lanes, np.float64).squeeze()
        return outputs

    def _digests(self, cells: Cells) -> list[int]:
        d, digests = self.machine.domain, []
        assert cells.dtype
        for start in range(0, len(cells.planes[0]) if cells.planes else 0, _CHUNK):
            count = min(_CHUNK, cells.size // cells.dtype.size - start)
            selection = Selection(counter(0, 1, count) + start if count > 1 else start, None, 1)
            now = d.lifted(cells.dtype, self.machine.held(cells, selection)).term
            places = np.arange(start, start + count, dtype=Word)
            salts = mixed(places + key_of(d.seed, "place"))
            digest = int(mixed(now + salts).sum())
            if cells.position is not None:
                before = d.inputs(cells.position, kind_of(cells.dtype), places * Word(cells.dtype.size)).term
                digest -= int(mixed(before + salts).sum())
            digests.append(digest)
        return digests


def run(
    module: ir.Module,
    like: ir.Function,
    binding: Binding,
    domain: Fingerprints,
    max_steps: int,
    is_known: Callable[[ir.DType], bool] = lambda dtype: False,
) -> Run:
    """At the sizes of `binding`, which was made for `like`, and on its data of the types that `is_known` takes."""
    m = FingerprintMachine(module, domain, Budget(max_steps))
    try:
        with np.errstate(all="ignore"):
            arguments = _arguments(m, like, binding, is_known)
            returned = enter(m, like, arguments)
    except IRError as error:
        is_long = error.code == codes.LIMIT_EXCEEDED
        raise Unprovable("it is too long" if is_long else error.message) from None
    except (Unbatchable, TypeError, AttributeError) as error:
        # The last two come of an extension's rule that takes a value for one of Python's numbers.
        raise Unprovable("the meaning of a node needs a value that depends on the data") from error
    finally:
        m.release()
    memories = [each.storage for each in arguments if isinstance(each, Region)]
    return Run(m, memories, returned if isinstance(returned, list) else [returned])


def _arguments(m: FingerprintMachine, like: ir.Function, binding: Binding, is_known: Any) -> list[Value]:
    d, arguments = m.domain, list[Value]()
    in_layouts = ir.walk.variables(*[each for buffer in like.buffer_params for each in buffer.layout])
    for position, (param, slot) in enumerate(zip(like.params, binding.slots, strict=True)):
        dtype = slot.dtype.scalar if isinstance(slot, Slot) else param.dtype
        if isinstance(slot, Slot) and _is_memory(param):
            arguments.append(_cells(slot, binding, None if is_known(dtype) else position))
        elif is_known(dtype) or param in in_layouts:
            lanes = slot.view(binding.blocks).tolist() if isinstance(slot, Slot) else [slot]
            lanes = [d.literal(dtype, dtype.nearest_float(float(x))) for x in lanes] if dtype.is_float else lanes
            arguments.append(lanes if isinstance(slot, Slot) else lanes[0])
        else:
            lanes = [d.inputs(position, kind_of(dtype), np.array(at, Word)) for at in range(param.dtype.lanes)]
            arguments.append(lanes if isinstance(slot, Slot) else lanes[0])
    values = {var: binding.sizes.get(var.name, 0) for var in like.size_vars}
    values |= {p: each for p, each in zip(like.params, arguments, strict=True) if isinstance(p, ir.Var)}
    layouts: dict[Any, Any] = declared_layouts(m, like, values)
    return [
        Region(each, each.size, layouts.get(param)) if isinstance(each, Cells) else each
        for param, each in zip(like.params, arguments, strict=True)
    ]


def _is_memory(param: ir.Var | ir.Buffer) -> bool:
    return isinstance(param, ir.Buffer) or param.dtype is ir.HANDLE


def _cells(slot: Slot, binding: Binding, position: int | None) -> Cells:
    dtype = slot.dtype.scalar
    cells = Cells(slot.end - slot.offset, dtype, position)
    if position is None:
        states, words = cells.open(dtype)
        numbers = binding.blocks[slot.block][slot.offset : slot.end].view(dtype.numpy)
        states[:] = KNOWN
        words[:] = numbers.astype(np.float64).view(Word) if dtype.is_float else numbers.astype(np.int64).view(Word)
    if not dtype.is_float and not dtype.is_bool:
        cells.range = dtype.min_int, dtype.max_int
    return cells
