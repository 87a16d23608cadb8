"""Changing a few values in a case file, and no other byte of it."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from irtrial.cases.errors import CaseError, Place
from irtrial.cases.format.reader import case_fields, read_case
from irtrial.cases.yaml.document import parse_yaml
from irtrial.cases.yaml.tree import Loader
from irtrial.cases.yaml.writer import flow, mapping_lines

_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_ELEMENT = re.compile(r"[^\[\], ]+")
_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|(#[^\r\n]*)""")  # a string is matched only to be passed over


def with_changes(text: str, path: str, changes: Mapping[str, Mapping[str, Any]]) -> str:
    """`changes` has, by case id, the keys to set, nested as in the case. The result is read back as a check."""
    fields = case_fields(parse_yaml(text, path))
    editor = _Editor(text)
    root = editor.outline()
    outlines = root.entries["cases"].value.items if "cases" in root.entries else [root]
    if len(outlines) != len(fields):
        raise CaseError("the list of cases is an alias, which cannot be changed in place", Place(path))
    wanted = []
    for case, outline in zip(fields, outlines, strict=True):
        old, change = case.data(), changes.get(case.entries()["id"].text().strip(), {})
        wanted.append(_merged(old, change))
        if change and outline.entries:
            editor.update(outline, old, change)
    edited = editor.result()
    hint = "write the value out in each case that shares it"
    try:
        written = case_fields(parse_yaml(edited, path))
        for case in written:
            read_case(case)
    except CaseError as error:
        raise CaseError(
            f"nothing was written, since the file would be malformed: {error.message}", Place(path), hint
        ) from None
    for case, data, now in zip(fields, wanted, written, strict=True):
        if _canonical(data) != _canonical(now.data()):
            raise case.error("nothing was written, since this case shares a value with another through an anchor", hint)
    return edited


def _merged(old: Any, change: Any) -> Any:
    if not isinstance(old, Mapping) or not isinstance(change, Mapping):
        return change
    return {**old, **{key: _merged(old.get(key), value) for key, value in change.items()}}


def _canonical(data: Any) -> object:
    if isinstance(data, Mapping):
        return {key: _canonical(value) for key, value in data.items()}
    return data.rstrip() if isinstance(data, str) else flow(data)


def _shape(value: Any) -> str:
    return _ELEMENT.sub("", flow(value))


class _Entry(NamedTuple):
    key: _Outline
    value: _Outline


@dataclass(slots=True)
class _Outline:
    """Where a value stands in the text."""

    start: int
    end: int
    column: int
    text: str = ""
    is_flow: bool = False
    items: list[_Outline] = field(default_factory=list)
    entries: dict[str, _Entry] = field(default_factory=dict)


class _Editor:
    def __init__(self, text: str) -> None:
        self.text = text
        ends = list(_LINE_END.finditer(text))
        self.line_starts = [0, *(each.end() for each in ends), len(text)]
        self.newline = ends[0][0] if ends else "\n"
        self.edits: list[tuple[int, int, str]] = []

    def outline(self) -> _Outline:
        events = yaml.parse(self.text, Loader)
        documents = (self._outline(each, events) for each in events if isinstance(each, yaml.MappingStartEvent))
        return next(documents)

    def _offset(self, mark: Any) -> int:
        return int(self.line_starts[mark.line] + mark.column)

    def _outline(self, event: Any, events: Iterator[Any]) -> _Outline:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        node = _Outline(start, end, event.start_mark.column, getattr(event, "value", ""))
        if not isinstance(event, yaml.CollectionStartEvent):
            node.end = start + len(self.text[start:end].rstrip())  # a block's end is past its blank lines
            return node
        node.is_flow = bool(event.flow_style)
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            child = self._outline(inner, events)
            node.end = child.end
            if isinstance(event, yaml.MappingStartEvent) or child.entries or isinstance(inner, yaml.AliasEvent):
                node.items.append(child)  # rows of numbers are never entered
        if node.is_flow:
            node.end = self._offset(inner.end_mark)
        if isinstance(event, yaml.MappingStartEvent):
            pairs = zip(node.items[::2], node.items[1::2], strict=True)
            node.entries = {key.text: _Entry(key, value) for key, value in pairs}
        return node

    def update(self, mapping: _Outline, old: Mapping[str, Any], change: Mapping[str, Any]) -> None:
        added = {}
        for key, value in change.items():
            entry = mapping.entries.get(key)
            if entry and entry.value.entries and isinstance(value, Mapping):
                self.update(entry.value, old[key], value)
            elif entry:
                self._replace(entry, key, old[key], _merged(old[key], value), mapping.is_flow)
            elif key == "inputs" and "expect" in mapping.entries and not mapping.is_flow:
                before = mapping.entries["expect"].key
                lines = self._lines({key: _merged(old.get(key), value)}, before.column)
                self.edits.append((before.start, before.start, f"{lines.lstrip()}{self.newline}{' ' * before.column}"))
            else:
                added[key] = _merged(old.get(key), value)
        if added:
            last = mapping.items[-1].end
            if mapping.is_flow:
                self.edits.append((last, last, f", {flow(added)[1:-1]}"))
            else:
                end = self._line_end(last)
                self.edits.append((end, end, self.newline + self._lines(added, mapping.items[0].column)))

    def _replace(self, entry: _Entry, key: str, old: Any, new: Any, is_flow: bool) -> None:
        """Comments inside the value stay where they are if its shape does, and otherwise move above its key."""
        start, data = entry.key.start, {key: new}
        if "#" in self.text[start : entry.value.end]:
            scalars = self._scalars[bisect(self._scalars, (entry.key.end,)) : bisect(self._scalars, (entry.value.end,))]
            elements = _ELEMENT.findall(flow(new))
            if _shape(old) == _shape(new) and not isinstance(new, str) and len(scalars) == len(elements):
                self.edits += [(*scalar[:2], text) for scalar, text in zip(scalars, elements, strict=True)]
                return
            margin = " " * entry.key.column
            comments = [each for each in self._comments(entry, scalars) if not (isinstance(new, str) and each in new)]
            self.edits.append(
                (start, start, "".join(f" {each}"[not is_flow :] + self.newline + margin for each in comments))
            )
        if is_flow:
            self.edits.append((entry.key.start, entry.value.end, flow(data)[1:-1]))
            return
        first, newline, rest = self._lines(data, entry.key.column).lstrip().partition(self.newline)
        end = self._line_end(entry.value.end)
        comment = self.text[entry.value.end : end]  # kept on the key's line, out of any block below it
        self.edits.append((entry.key.start, end, f"{first}{comment}{newline}{rest}"))

    @cached_property
    def _scalars(self) -> list[tuple[int, int, str]]:
        """The start, end and value of each."""
        events = (each for each in yaml.parse(self.text, Loader) if isinstance(each, yaml.ScalarEvent))
        return [(self._offset(each.start_mark), self._offset(each.end_mark), each.value) for each in events]

    def _comments(self, entry: _Entry, scalars: list[tuple[int, int, str]]) -> Iterator[str]:
        """YAML's, between the scalars, and those of a program that one of them holds."""
        done = entry.key.end
        for start, end, value in (*scalars, (entry.value.end, entry.value.end, "")):
            header = self.text[start : self._line_end(start)] if self.text.startswith(("|", ">"), start) else ""
            for text in (self.text[done:start], header, value):
                yield from filter(None, _COMMENT.findall(text))
            done = end

    def _lines(self, data: Mapping[str, Any], indent: int) -> str:
        return self.newline.join(mapping_lines(data, indent))

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)

    def result(self) -> str:
        pieces, done = [], 0
        for start, end, new in sorted(self.edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], new]
            done = end
        return "".join(pieces) + self.text[done:]
