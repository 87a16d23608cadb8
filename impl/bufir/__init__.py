"""A small tensor compiler whose IR can spell memory accesses in more than one way."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports

if TYPE_CHECKING:
    from bufir.analysis.verifying.verifier import verify as verify
    from bufir.errors import IRError as IRError
    from bufir.extension import Extension as Extension
    from bufir.ir import Module as Module
    from bufir.plugins import load_extension as load_extension
    from bufir.runtime import Kernel as Kernel
    from bufir.runtime import build as build
    from bufir.script import parse as parse
    from bufir.script import to_script as to_script
    from bufir.target import Target as Target
    from bufir.target import TargetMap as TargetMap
else:
    # A program that only parses does not pay for NumPy.
    __all__, __getattr__ = lazy_exports(__name__)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
