"""Programs that are defined by construction, and made to tempt each pass."""

from irtrial.fuzz.generator.constructs.draft import Draft
from irtrial.fuzz.generator.program import SIZE, Generated, generate, generated

__all__ = ["SIZE", "Draft", "Generated", "generate", "generated"]
