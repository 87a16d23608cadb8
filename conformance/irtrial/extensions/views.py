"""What a view means, and how the fuzzer makes one."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from bufir import codes, ir
from bufir.extension import Extension
from irtrial.seams import FUZZ_ALIASES, MEANINGS

if TYPE_CHECKING:
    from irtrial.fuzz import Draft
    from irtrial.oracle import Machine

EXTENSION = Extension("views")


@EXTENSION.provides(MEANINGS, ir.View)
def view(m: Machine, node: ir.View) -> None:
    buffer, source = node.buffer, m.window(node.source)
    shift, layout, length = m.value(node.byte_shift), m.layout(buffer), source.layout.shape[0]
    end = shift + math.prod(layout.shape) * buffer.dtype.size
    m.require(
        (shift >= 0) & (end <= length),
        codes.VIEW_OUT_OF_BOUNDS,
        "`{}` takes bytes {} to {} of `{}`, which has {}",
        *(buffer.name, shift, end, node.source.name, length),
    )
    m.require(
        shift % buffer.dtype.size == 0,
        codes.VIEW_MISALIGNED,
        "`{}` is shifted by {} bytes, but a {} takes {}",
        *(buffer.name, shift, buffer.dtype, buffer.dtype.size),
    )
    m.define_buffer(buffer, source.pointer.moved(source.layout.offset + shift), layout)


@EXTENSION.provides(FUZZ_ALIASES, ir.View)
def make_view(g: Draft, source: ir.Buffer) -> ir.Stmt | None:
    if source.dtype not in (ir.INT8, ir.UINT8) or len(source.shape) != 1:
        return None
    g.invite("lower-views")
    buffer, byte_shift = g.alias(source)
    return ir.View(buffer, source, byte_shift)
