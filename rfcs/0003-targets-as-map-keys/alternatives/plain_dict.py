"""`bufir.build` returns its kernels in a `dict`."""

from pytest import MonkeyPatch

import bufir.runtime


def install(patch: MonkeyPatch) -> None:
    patch.setattr(bufir.runtime, "TargetMap", dict)
