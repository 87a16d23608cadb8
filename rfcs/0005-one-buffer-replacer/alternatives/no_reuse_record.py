"""The mutator rebuilds blocks as any other does, and tells nobody."""

from pytest import MonkeyPatch

from bufir.ir import Mutator
from bufir.schedule.replace import ReplaceBuffer


def install(patch: MonkeyPatch) -> None:
    patch.setattr(ReplaceBuffer, "visit_block", Mutator.visit_block)
