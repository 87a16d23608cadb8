"""Changes to a text, as pieces to replace. Repairs, reference solutions and attempts at tickets are kept this way."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from irtrial.cases import CaseError, Place
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import Field


class Edit(NamedTuple):
    old: str
    new: str
    place: Place | None = None


def read_edits(field: Field) -> tuple[Edit, ...]:
    pairs = [item.mapping(("old", "new")) for item in field.items(allow_empty=True)]
    return tuple(Edit(pair["old"].text(), pair["new"].text(allow_empty=True), pair["old"].place) for pair in pairs)


def applied(text: str, edits: Iterable[Edit]) -> str:
    """Each edit is made in turn, to the one place that has its old text."""
    for old, new, place in edits:
        if text.count(old) != 1:
            raise CaseError(f"the text to replace, {quoted(old)}, occurs {text.count(old)} times and not once", place)
        text = text.replace(old, new)
    return text


def edits_between(before: str, after: str) -> list[Edit]:
    """Whole lines, with as many lines around them as it takes to tell their place."""
    lines, wanted = before.splitlines(keepends=True), after.splitlines(keepends=True)
    edits = []
    for kind, start, stop, first, last in reversed(difflib.SequenceMatcher(None, lines, wanted, False).get_opcodes()):
        if kind == "equal":
            continue
        text, low, high = "".join(lines), start, stop
        while not (old := "".join(lines[low:high])).strip() or text.find(old) != text.rfind(old):
            low, high = max(low - 1, 0), high + (low == 0 or low < start)
        edits.append(Edit(old, "".join([*lines[low:start], *wanted[first:last], *lines[stop:high]])))
        lines = [*lines[:start], *wanted[first:last], *lines[stop:]]
    return edits
