"""Sizes past which a program is refused with `limit-exceeded`."""

from bufir import codes
from bufir.errors import IRError, Span

MAX_DEPTH = 1000
"""Levels of statements and expressions, from a function down to its deepest operand, and on through calls."""

MAX_NESTED_LOOPS = 200
"""In a function that is compiled. The C compiler's time grows with the cube of this."""

MAX_LANES = 1024
MAX_RANK = 32


def too_deep(span: Span | None = None) -> IRError:
    return IRError(codes.LIMIT_EXCEEDED, f"the program nests past the limit of {MAX_DEPTH} levels", span)
