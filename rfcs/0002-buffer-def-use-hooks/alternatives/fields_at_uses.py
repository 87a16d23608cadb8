"""Each use of a buffer visits its shape, strides and offset."""

from pytest import MonkeyPatch

from bufir.analysis.undefined import UndefinedVars
from bufir.ir import Buffer


def visit_buffer_use(self: UndefinedVars, buffer: Buffer) -> None:
    self.visit_var(buffer.data)
    self.visit_exprs(buffer.layout)


def install(patch: MonkeyPatch) -> None:
    patch.setattr(UndefinedVars, "visit_buffer_use", visit_buffer_use)
