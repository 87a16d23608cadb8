"""A declaration counts as defining its data variable, as an allocation does."""

from pytest import MonkeyPatch

from bufir.analysis.scopes import ScopedVisitor
from bufir.analysis.undefined import UndefinedVars
from bufir.ir import Buffer


def visit_buffer_def(self: UndefinedVars, buffer: Buffer, alloc_data: bool) -> None:
    ScopedVisitor.visit_buffer_def(self, buffer, alloc_data=True)


def install(patch: MonkeyPatch) -> None:
    patch.setattr(UndefinedVars, "visit_buffer_def", visit_buffer_def)
