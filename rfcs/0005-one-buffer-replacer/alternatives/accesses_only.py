"""The mutator leaves regions alone."""

from pytest import MonkeyPatch

from bufir.schedule.replace import ReplaceBuffer


def install(patch: MonkeyPatch) -> None:
    patch.setattr(ReplaceBuffer, "visit_region", lambda self, node: node)
