"""YAML text to a tree that remembers positions and leaves every scalar as text.

It is built from libyaml's events and without recursion, so a limit is met before its cost is paid.
"""

from __future__ import annotations

from array import array
from functools import cached_property
from typing import Any, TypeAlias

import yaml

from irtrial.cases.errors import CaseError, Place, quoted
from irtrial.cases.limits import MAX_FILE_BYTES, MAX_NESTING, MAX_STRUCTURES, MAX_VALUES


class Quoted(str):
    """A scalar that is text whatever it looks like."""

    __slots__ = ()


class Literal(Quoted):
    """A `|` block."""

    __slots__ = ()


class Items(list["Node"]):
    __slots__ = ("positions",)
    positions: array[int]


class Entries(dict[str, "Node"]):
    __slots__ = ("positions",)
    positions: dict[str, int]
    """Of the keys."""


Node: TypeAlias = str | Items | Entries

LINE = 1 << 32
"""A position is `line * LINE + column`, both from 0: an object for each would dwarf the values."""

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CORE = "tag:yaml.org,2002:"
_PLAIN_TAGS = {f"{_CORE}{name}" for name in ("int", "float", "bool", "null", "seq", "map", "merge")}
_TEXT_TAGS = {"!", f"{_CORE}str"}
_TOO_DEEP = f"nesting is past the limit of {MAX_NESTING} levels"


class Builder:
    def __init__(self, text: str, path: str, first_line: int) -> None:
        self.text, self.path, self.first_line = text, path, first_line
        self.anchors: dict[str, tuple[Node, int, int, int]] = {}
        self.structures = 0

    @cached_property
    def lines(self) -> list[str]:
        return self.text.splitlines()

    def place(self, position: int) -> Place:
        line, column = divmod(position, LINE)
        return Place(self.path, self.first_line + line, column + 1)

    def error(self, position: int, message: str, hint: str = "") -> CaseError:
        return CaseError(message, self.place(position), hint)

    def root(self) -> tuple[Node, int]:
        """The file's one document, and its position."""
        try:
            documents = self._documents()
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except yaml.reader.ReaderError as error:
            line = self.text.encode()[: error.position].count(b"\n")
            raise self.error(line * LINE, f"not valid YAML: {error.reason} (U+{error.character:04X})") from None
        filled = [pair for pair in zip(documents, documents.positions, strict=True) if pair[0] != ""]
        if len(filled) > 1:
            raise self.error(filled[1][1], "a second YAML document starts here", "a file holds one: remove the `---`")
        if not filled:
            raise self.error(0, "the file is empty")
        return filled[0]

    def _documents(self) -> Items:
        next_event = Loader(self.text).get_event
        interned: dict[str, str] = {}
        items = _new_items()
        # For each open collection: its parent's items, its first event, and the three measures before it.
        stack: list[tuple[Items, Any, int, int, int]] = []
        values = size = deepest = 0
        node: Node
        event: Any
        while (event := next_event()) is not None:
            kind, mark = type(event), event.start_mark
            position = mark.line * LINE + mark.column
            if kind is yaml.ScalarEvent:
                node = text = event.value
                values += 1
                size += len(text)
                if event.style or event.tag:
                    node = self._styled(event, position)
                elif len(text) < 7:  # short numbers repeat
                    node = interned.setdefault(text, text)
                if event.anchor:
                    self.anchors[event.anchor] = node, 1, len(node), 0
            elif kind is yaml.SequenceStartEvent or kind is yaml.MappingStartEvent:
                self._check_collection(event, position, len(stack))
                stack.append((items, event, values, size, deepest))
                items, values, deepest = _new_items(), values + 1, len(stack)
                continue
            elif kind is yaml.SequenceEndEvent or kind is yaml.MappingEndEvent:
                node = items if kind is yaml.SequenceEndEvent else self._entries(items, position)
                items, start, values_before, size_before, deepest_before = stack.pop()
                position = start.start_mark.line * LINE + start.start_mark.column
                if start.anchor:
                    height = deepest - len(stack)
                    self.anchors[start.anchor] = node, values - values_before, size - size_before, height
                deepest = max(deepest, deepest_before)
            elif kind is yaml.AliasEvent:
                if event.anchor not in self.anchors:
                    raise self.error(position, f"no finished anchor {quoted(event.anchor)} comes before this alias")
                node, more_values, more_size, height = self.anchors[event.anchor]
                values, size, deepest = values + more_values, size + more_size, max(deepest, len(stack) + height)
                if values > MAX_VALUES or size > MAX_FILE_BYTES or deepest > MAX_NESTING:
                    limits = f"{MAX_VALUES:,} values, {MAX_FILE_BYTES >> 20} MiB or {MAX_NESTING} levels"
                    raise self.error(position, f"aliases expand past the limit of {limits}")
            else:
                continue
            if values > MAX_VALUES:
                raise self.error(position, f"the file is past the limit of {MAX_VALUES:,} values", "split it")
            items.append(node)
            items.positions.append(position)
        return items

    def _styled(self, event: Any, position: int) -> str:
        self._check_tag(event.tag, position)
        if event.tag in _PLAIN_TAGS:
            return str(event.value)
        return Literal(event.value) if event.style == "|" else Quoted(event.value)

    def _check_tag(self, tag: str | None, position: int) -> None:
        if tag and tag not in _PLAIN_TAGS and tag not in _TEXT_TAGS:
            raise self.error(position, f"the tag {quoted(tag.replace(_CORE, '!!'))} is not allowed", "write plain data")

    def _check_collection(self, event: Any, position: int, depth: int) -> None:
        self._check_tag(event.tag, position)
        self.anchors.pop(event.anchor, None)
        self._count_structures(1, position)
        if depth >= MAX_NESTING:
            raise self.error(position, _TOO_DEEP)

    def _count_structures(self, more: int, position: int) -> None:
        self.structures += more
        if self.structures > MAX_STRUCTURES:
            raise self.error(position, f"the file is past the limit of {MAX_STRUCTURES:,} lists, mappings and keys")

    def _entries(self, items: Items, end: int) -> Entries:
        """Pair up keys and values, and fill in what `<<` brings."""
        self._count_structures(len(items) // 2, end)
        entries = Entries()
        positions = entries.positions = {}
        merged: list[Node] = []
        for key, value, position in zip(items[::2], items[1::2], items.positions[::2], strict=True):
            if not isinstance(key, str):
                raise self.error(position, "a key must be text, not a list or a mapping")
            if key in positions:
                first = self.place(positions[key]).line
                raise self.error(position, f"duplicate key {quoted(key)}", f"it is first given on line {first}")
            positions[key] = position
            if key == "<<" and not isinstance(key, Quoted):
                merged = value if isinstance(value, Items) else [value]
            else:
                entries[str(key)] = value
        for source in merged:
            if not isinstance(source, Entries):
                raise self.error(positions["<<"], "`<<` takes a mapping or a list of mappings, such as `<<: *base`")
            self._count_structures(len(source), positions["<<"])
            for key, value in source.items():
                if key not in entries:
                    entries[key], positions[key] = value, source.positions[key]
        return entries

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> CaseError:
        mark = error.problem_mark or error.context_mark
        line, column = (mark.line, mark.column) if mark else (0, 0)
        if "nesting depth" in (error.problem or ""):  # libyaml looks ahead, and can meet its own limit first
            return self.error(line * LINE + column, _TOO_DEEP)
        context = ""
        if error.context and error.context_mark:
            context = f", {error.context} that starts on line {self.first_line + error.context_mark.line}"
        lines = self.text.split("\n", line + 1)[: line + 1]
        advice = _advice(lines[-1], error)
        if ":\xa0" in "".join(lines[-2:]):
            advice = "a colon on this line or the one above is followed by a no-break space (U+00A0): type a space"
        return self.error(line * LINE + column, f"not valid YAML: {error.problem}{context}", advice)


def _new_items() -> Items:
    items = Items()
    items.positions = array("Q")
    return items


def _advice(line: str, error: yaml.MarkedYAMLError) -> str:
    indentation = line[: len(line) - len(line.lstrip())]
    if indentation.strip(" "):
        return f"indent with spaces, not {'tabs' if chr(9) in indentation else quoted(indentation.strip(' '))}"
    if line.lstrip().startswith("```"):
        return "remove the Markdown fence"
    if line.lstrip().startswith("@") or "prim_func" in line:
        return "start a program with `program: |`, and indent it below that"
    if "unexpected ':'" in (error.problem or ""):
        return "put a space after the colon"
    if "mapping values are not allowed" in (error.problem or ""):
        return "check the indentation, and put quotes round text that holds `: `"
    return ""
