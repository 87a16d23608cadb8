"""What to pass for a raw handle, which says nothing itself of its type or size."""

from collections.abc import Mapping

from bufir import ir
from bufir.ir.walk import statements
from irtrial import symbolic
from irtrial.cases.inputs.seeding import LARGEST_COUNT
from irtrial.symbolic.terms import bounds

_SPARE_ELEMENTS = 256
_MOST_GUESSED = 1 << 20


def declared_on(
    module: ir.Module, handle: ir.Var | ir.Buffer, sizes: Mapping[ir.Var, int], dtype: ir.DType | None
) -> tuple[ir.DType, int]:
    """The type of the first buffer on it, unless `dtype` is given, and how many of that type the buffers reach."""
    counts = [param for param in module.entry.params if isinstance(param, ir.Var) and param.dtype.is_integer]
    trace = symbolic.trace(module, symbolic.Given(sizes, ranges=dict.fromkeys(counts, (0, LARGEST_COUNT))))
    windows = [(buffer, window) for buffer, window in trace.windows if window.pointer.storage.origin is handle]
    declared = [each.buffer for each in statements(module.entry.body) if isinstance(each, ir.DeclBuffer)]
    buffers = [*[buffer for buffer in declared if buffer.data is handle], *[buffer for buffer, _ in windows]]
    dtype = dtype or (buffers[0].dtype.scalar if buffers else ir.UINT8)
    needs = []
    for buffer, (pointer, layout) in windows:
        last = layout.position([extent - 1 for extent in layout.shape])
        least, most = (-(-end // dtype.size) for end in bounds(pointer.address + (last + 1) * buffer.dtype.size))
        is_exact = least == most and buffer.data is handle and not buffer.strides
        needs.append(most if is_exact else _SPARE_ELEMENTS + (most if _SPARE_ELEMENTS < most <= _MOST_GUESSED else 0))
    return dtype, max(0, *needs) if needs else _SPARE_ELEMENTS
