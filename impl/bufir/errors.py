"""The one kind of error that a user's program can cause."""

from collections.abc import Iterable
from typing import NamedTuple

from bufir.codes import ErrorCode


class Span(NamedTuple):
    """A stretch of program text. Lines count from 1 and columns from 0, as in `ast`."""

    line: int
    column: int
    end_line: int
    end_column: int


class IRError(Exception):
    """A program was refused or stopped. Callers match `code`, which is stable, and never the prose."""

    def __init__(self, code: ErrorCode, message: str, span: Span | None = None, hint: str = "") -> None:
        super().__init__(code, message, span, hint)
        self.code = code
        self.message = message
        self.span = span
        self.hint = hint

    def __str__(self) -> str:
        place = f" (line {self.span.line})" if self.span else ""
        hint = f"; {self.hint}" if self.hint else ""
        return f"error[{self.code}]: {self.message}{place}{hint}"


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A hint that names the closest of `known`, or nothing if none is close."""
    import difflib

    close = difflib.get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f"did you mean `{close[0]}`?" if close else ""
