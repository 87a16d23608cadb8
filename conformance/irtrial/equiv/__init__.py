"""Comparing two programs: a proof that they are the same, or an input on which they are not."""

from typing import TYPE_CHECKING

from bufir.lazy import lazy_exports
from irtrial.equiv.verdicts import Comparison as Comparison
from irtrial.equiv.verdicts import Options as Options
from irtrial.equiv.verdicts import Verdict as Verdict

if TYPE_CHECKING:
    from irtrial.equiv.programs import assert_equivalent as assert_equivalent
    from irtrial.equiv.programs import compare as compare
else:
    __all__, __getattr__ = lazy_exports(__name__)
