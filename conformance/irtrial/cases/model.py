"""A case as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from irtrial.cases.errors import CaseError, Place

if TYPE_CHECKING:
    from bufir.errors import Span
    from bufir.ir import Module

UNCHANGED = "unchanged"
"""As `Expect.ir`: the schedule and the passes leave the program as it was."""

RETURN = "return"
"""The name of the output that a function returns."""


class Tolerance(NamedTuple):
    rtol: float = 0.0
    atol: float = 0.0


class Query(NamedTuple):
    """A question for an analysis, with the answer that the case expects."""

    analysis: str
    answer: bool | tuple[str, ...]
    block: str | None = None
    loop: str | None = None
    buffers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Expect:
    outputs: Mapping[str, Any] = field(default_factory=dict)
    tolerance: Tolerance | None = None
    error: str | None = None
    ir: str | None = None
    analysis: tuple[Query, ...] = ()
    c_contains: tuple[str, ...] = ()
    c_absent: tuple[str, ...] = ()


class Origin(NamedTuple):
    """Where a case and its parts are written."""

    place: Place
    parts: Mapping[str, tuple[int, int]]
    """Line and column by dotted path, such as `inputs.A`."""
    verbatim: frozenset[str] = frozenset()
    """The parts whose text stands in the file line for line. Their position is that of the text's first line."""


_IN_MEMORY = Origin(Place("<memory>"), {})


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    program: str
    description: str = ""
    tags: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)
    schedule: tuple[dict[str, Any], ...] = ()
    passes: tuple[str, ...] = ()
    expect: Expect = field(default_factory=Expect)
    definition: str | None = None
    """Which function or module of `program` is meant, where `program` is a whole `.py` file."""
    entry: str | None = None
    """Which function to run, where that module has several that nothing calls."""
    is_relax: bool = False
    """It stands for a Relax function, which has no verdict but must be named as not checked."""
    allow: tuple[str, ...] = ()
    """The codes of the promises that the program breaks on purpose."""
    origin: Origin = field(default=_IN_MEMORY, compare=False, repr=False)

    @property
    def place(self) -> Place:
        return self.origin.place

    @property
    def path(self) -> str:
        return self.place.path

    @property
    def kernel(self) -> str:
        """Its name within a `.py` file, such as `main` or `Module.add`."""
        return ".".join(filter(None, (self.definition, self.entry)))

    def parse(self, encoding: str = "explicit") -> Module:
        """The program as written, before its schedule and its passes."""
        from bufir.script import parse

        return parse(self.program, encoding, definition=self.definition, entry=self.entry)

    def place_of(self, part: str) -> Place:
        """Where a part such as `inputs.A` is written, or else the case."""
        position = self.origin.parts.get(part)
        return Place(self.path, *position) if position else self.place

    def locate(self, span: Span | None, part: str = "program") -> Place:
        """Where a span of the program, or of `expect.ir`, starts in the file."""
        if span is None:
            return self.place
        if self.origin.parts and part not in self.origin.verbatim:
            return self.place_of(part)
        text, column = self.program if part == "program" else self.expect.ir or "", span.column
        if not text.isascii():  # a span counts bytes
            line = b"".join(text.encode().splitlines()[span.line - 1 : span.line])
            column = len(line[:column].decode(errors="ignore"))
        start = self.place_of(part)
        return Place(self.path, start.line + span.line - 1, start.column + column)

    def line_of(self, span: Span) -> int:
        return self.locate(span).line

    def error(self, part: str, message: str, hint: str = "") -> CaseError:
        return CaseError(message, self.place_of(part), hint)
