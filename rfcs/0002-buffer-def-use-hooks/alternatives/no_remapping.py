"""The base mutator keeps no map from old buffers to new ones."""

from pytest import MonkeyPatch

from bufir.ir import Mutator


def install(patch: MonkeyPatch) -> None:
    patch.setattr(Mutator, "visit_buffer_use", lambda self, buffer: buffer)
