"""The base visitor does not look inside a buffer."""

from pytest import MonkeyPatch

from bufir.ir import Visitor


def install(patch: MonkeyPatch) -> None:
    patch.setattr(Visitor, "visit_buffer_def", lambda self, buffer, alloc_data: None)
