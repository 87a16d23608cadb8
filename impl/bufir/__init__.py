"""A small tensor compiler whose IR can spell memory accesses in more than one way."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from bufir.analysis.verifying.verifier import verify
    from bufir.errors import IRError
    from bufir.extension import Extension
    from bufir.ir import Module
    from bufir.plugins import load_extension
    from bufir.runtime import Kernel, build
    from bufir.script import parse, to_script
    from bufir.target import Target, TargetMap

__all__ = [
    "Extension",
    "IRError",
    "Kernel",
    "Module",
    "Target",
    "TargetMap",
    "build",
    "load_extension",
    "parse",
    "to_script",
    "verify",
]

if not TYPE_CHECKING:
    # A program that only parses does not pay for NumPy.
    __getattr__ = lazy_exports(
        __name__,
        {
            "errors": ("IRError",),
            "extension": ("Extension",),
            "plugins": ("load_extension",),
            "runtime": ("Kernel", "build"),
            "ir": ("Module",),
            "target": ("Target", "TargetMap"),
            "script": ("parse", "to_script"),
            "analysis.verifying.verifier": ("verify",),
        },
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
