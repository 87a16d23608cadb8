"""Targets compare and hash by their text, so a `dict` will do."""

from pytest import MonkeyPatch

import bufir.runtime
from bufir.target import Target


def install(patch: MonkeyPatch) -> None:
    patch.setattr(Target, "__eq__", lambda self, other: isinstance(other, Target) and self.text == other.text)
    patch.setattr(Target, "__hash__", lambda self: hash(self.text))
    patch.setattr(bufir.runtime, "TargetMap", dict)
