"""Passes from a user's own file, which is executed only because the command line names it."""

from pathlib import Path
from typing import Self

from bufir.errors import suggestion
from bufir.ir import Module
from bufir.passes import PASSES, Pass
from bufir.plugins import executed
from irtrial.cli.shared.common import UsageError


def load_pass(reference: str) -> str:
    """Register the pass `FILE.py:my_pass` as `my-pass`, and give that name. Other names are only checked."""
    if ":" not in reference and not reference.endswith(".py"):
        PASSES.require(reference)
        return reference
    name = reference.rpartition(":")[2].replace("_", "-")
    PASSES.register(name, _FilePass(reference))
    return name


class _FilePass:
    """Pickles as its reference, so that a fresh interpreter executes the file for itself."""

    def __init__(self, reference: str) -> None:
        self._reference = reference
        self._rewrite = _defined_at(reference)

    def __call__(self, module: Module) -> Module:
        return self._rewrite(module)

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self._reference,)


def _defined_at(reference: str) -> Pass:
    file, _, function = reference.rpartition(":")
    if not file.endswith(".py"):
        raise UsageError(f"`{reference}` is not FILE.py:NAME")
    if not Path(file).is_file():
        raise UsageError(f"there is no file `{file}`")
    module = executed(Path(file))
    rewrite: Pass | None = getattr(module, function.replace("-", "_"), None)
    if not callable(rewrite):
        hint = suggestion(function, vars(module))
        raise UsageError(f"{file} defines no pass `{function}`" + (hint and f"; {hint}"))
    return rewrite
