"""The generator as Hypothesis strategies."""

from hypothesis import strategies as st

from bufir import ir
from irtrial.cases import Case
from irtrial.fuzz.generator import SIZE, generated


def cases() -> st.SearchStrategy[Case]:
    """Defined programs, with their inputs, schedule steps and passes.

    Hypothesis shrinks one towards fewer statements. `irtrial.fuzz.reduce_case` goes much further.
    """
    return st.builds(lambda size, index: generated(0, index, size).case, st.integers(1, SIZE), st.integers(0, 2**32))


def modules(encoding: str = "explicit") -> st.SearchStrategy[ir.Module]:
    """Valid modules in an encoding."""
    return cases().map(lambda case: case.parse(encoding))
