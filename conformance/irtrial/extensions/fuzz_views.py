"""How the fuzzer makes a view."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import ir
from bufir.extension import Extension
from bufir.extensions.views import View
from irtrial.seams import FUZZ_ALIASES

if TYPE_CHECKING:
    from irtrial.fuzz import Draft

EXTENSION = Extension("fuzz-views")


@EXTENSION.provides(FUZZ_ALIASES, View)
def make_view(g: Draft, source: ir.Buffer) -> ir.Stmt | None:
    if source.dtype not in (ir.INT8, ir.UINT8) or len(source.shape) != 1:
        return None
    g.invite("lower-views")
    buffer, byte_shift = g.alias(source)
    return View(buffer, source, byte_shift)
