"""A small tensor compiler whose IR can spell memory accesses in more than one way."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bufir.analysis.verifier import verify
    from bufir.errors import IRError
    from bufir.ir import Module
    from bufir.runtime import Kernel, build
    from bufir.script import parse, to_script
    from bufir.target import Target, TargetMap

__all__ = ["IRError", "Kernel", "Module", "Target", "TargetMap", "build", "parse", "to_script", "verify"]

_HOMES = {
    "IRError": "errors",
    "Kernel": "runtime",
    "Module": "ir",
    "Target": "target",
    "TargetMap": "target",
    "build": "runtime",
    "parse": "script",
    "to_script": "script",
    "verify": "analysis.verifier",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that a program that only parses does not pay for NumPy and cffi."""
        if name not in _HOMES:
            raise AttributeError(f"module 'bufir' has no attribute {name!r}")
        return getattr(import_module(f"bufir.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
