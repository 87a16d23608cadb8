"""The error that a malformed file causes."""

from collections.abc import Collection
from typing import NamedTuple

from bufir.errors import suggestion


class Place(NamedTuple):
    """A position in a file. Lines and columns count from 1, as in an editor."""

    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class CaseError(Exception):
    """A file is malformed. It is no `IRError`, so no case can pass by expecting it."""

    def __init__(self, message: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(message, place, hint)
        self.message = message
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        place = f"{self.place}: " if self.place else ""
        hint = f"; {self.hint}" if self.hint else ""
        return f"{place}{self.message}{hint}"


def quoted(value: object) -> str:
    """A user's word for a message: short, and with its invisible characters spelt out."""
    text = str(value)
    text = text if len(text) <= 80 else f"{text[:77]}..."
    return f"`{text if text.isprintable() else ascii(text)[1:-1]}`"


def alternatives(word: str, known: Collection[str]) -> str:
    """A hint that names the closest of `known`, or else all of them."""
    same_letters = [name for name in known if name.casefold() == word.casefold()]
    if same_letters:
        return f"did you mean `{same_letters[0]}`?"
    return suggestion(word[:80], known) or (f"choose from {', '.join(known)}" if known else "")
