"""The mutator never asks a step about a match target."""

from pytest import MonkeyPatch

from bufir.ir import Mutator
from bufir.schedule.replace import ReplaceBuffer


def install(patch: MonkeyPatch) -> None:
    patch.setattr(ReplaceBuffer, "visit_match_buffer", Mutator.visit_match_buffer)
