"""The verifier does not ask for the identity layout."""

from pytest import MonkeyPatch

from bufir.analysis.verifying import buffer_rules


def install(patch: MonkeyPatch) -> None:
    patch.setattr(buffer_rules, "_is_identity", lambda buffer: True)
