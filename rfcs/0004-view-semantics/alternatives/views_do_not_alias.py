"""Alias analysis does not follow a view to its source."""

from pytest import MonkeyPatch

from bufir.analysis.memory import aliases


def install(patch: MonkeyPatch) -> None:
    patch.setattr(aliases._Tracer, "visit_view", lambda self, node: None)
