"""Comparing two programs: a proof that they are the same, or an input on which they are not."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.equiv.verdicts import Comparison, Options, Verdict

if TYPE_CHECKING:
    from irtrial.equiv.programs import assert_equivalent, compare

__all__ = ["Comparison", "Options", "Verdict", "assert_equivalent", "compare"]

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(__name__, {"programs": ("assert_equivalent", "compare")})
