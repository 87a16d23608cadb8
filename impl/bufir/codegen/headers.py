"""The C support code in `c/*.h`. A line `//: name` starts a section, and a program gets only the sections it uses."""

import re
from functools import cache
from pathlib import Path


@cache
def section(name: str, **words: str) -> str:
    """The text of a section, in which each key of `words` is replaced where it stands as a whole word."""
    return re.sub(r"\b[A-Z]\w*", lambda word: words.get(word[0], word[0]), _sections()[name])


@cache
def needed_by(name: str) -> list[str]:
    """The other sections that a section names."""
    text = _sections()[name]
    return [other for other in re.findall(r"\b(?:ir|IR)_\w+", text) if other != name and other in _sections()]


@cache
def _sections() -> dict[str, str]:
    found: dict[str, str] = {}
    for header in sorted(Path(__file__).with_name("c").glob("*.h")):
        _, *parts = re.split(r"^//: (\w+)\n", header.read_text(encoding="ascii"), flags=re.MULTILINE)
        found.update(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    return found
