"""The map's key is the target's text, without its compiler."""

from pytest import MonkeyPatch

import bufir.target
from bufir.target import Target


def install(patch: MonkeyPatch) -> None:
    patch.setattr(bufir.target, "_key", lambda target: (Target.of(target).text,))
