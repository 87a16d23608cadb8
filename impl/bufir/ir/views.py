"""The faults of a view that its constants alone show."""

import math

from bufir import codes
from bufir.ir.expr import IntImm
from bufir.ir.stmt import View


def constant_fault(view: View) -> tuple[codes.ErrorCode, str] | None:
    """The error code and message, if the view's shift is a constant that cannot be right."""
    if not isinstance(view.byte_shift, IntImm):
        return None
    buffer, source, shift = view.buffer, view.source, view.byte_shift.value
    extents = [extent.value for extent in buffer.shape if isinstance(extent, IntImm)]
    if min(extents, default=0) < 0:
        return codes.INVALID_LAYOUT, f"view `{buffer.name}` has a negative extent, {min(extents)}"
    if shift < 0:
        return codes.VIEW_OUT_OF_BOUNDS, f"view `{buffer.name}` starts at byte {shift}, ahead of `{source.name}`"
    if shift % buffer.dtype.size:
        return codes.VIEW_MISALIGNED, (
            f"view `{buffer.name}` starts at byte {shift}, which is no multiple of {buffer.dtype.size}, "
            f"the size of {buffer.dtype}"
        )
    end = shift + (math.prod(extents) * buffer.dtype.size if len(extents) == len(buffer.shape) else 0)
    if isinstance(length := source.shape[0], IntImm) and end > length.value:
        return (
            codes.VIEW_OUT_OF_BOUNDS,
            f"view `{buffer.name}` reaches byte {end}, but `{source.name}` has {length.value}",
        )
    return None
