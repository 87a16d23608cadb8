"""Strict YAML 1.2: a reader asks each value for the type that it wants, and every refusal has a line."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
import yamlcore

from irtrial.cases.errors import CaseError, Place, alternatives, quoted
from irtrial.cases.limits import MAX_FILE_BYTES
from irtrial.cases.yaml.tree import LINE, Builder, Entries, Items, Literal, Node, Quoted

_SCHEMA = yamlcore.CoreLoader("")
_NULLS = ("", "~", "null", "Null", "NULL")
_NOT_FINITE = re.compile(r"[-+]?\.?(nan|inf|infinity)", re.IGNORECASE)


def read_bytes(path: str | Path) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CaseError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise CaseError(f"the file is past the size limit of {MAX_FILE_BYTES >> 20} MiB", Place(str(path)), "split it")
    return content


def read_text(path: str | Path) -> str:
    content = read_bytes(path)
    try:
        return content.decode(json.detect_encoding(content))  # YAML and JSON allow the same encodings
    except UnicodeDecodeError as error:
        place = Place(str(path), content.count(b"\n", 0, error.start) + 1)
        raise CaseError(f"the file is not UTF-8 text ({error.reason})", place, "save it as UTF-8") from None


def read_yaml(path: str | Path) -> Field:
    return parse_yaml(read_text(path), str(path))


def parse_yaml(text: str, path: str = "<text>", first_line: int = 1) -> Field:
    source = Builder(text, path, first_line)
    return Field(*source.root(), "the file", source)


@lru_cache(maxsize=1 << 14)
def plain_value(text: str) -> Any:
    """What an unquoted scalar means in the core schema. `nan` and `inf`, as NumPy prints them, are numbers too."""
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    if text == "-0":
        return -0.0
    tag = _SCHEMA.resolve(yaml.ScalarNode, text, (True, False))
    try:
        value = _SCHEMA.yaml_constructors[tag](_SCHEMA, yaml.ScalarNode(tag, text))
    except ValueError:  # more digits than Python converts
        return text
    return text if isinstance(value, float) and math.isinf(value) else value


def _data(node: Node) -> Any:
    if isinstance(node, Items):
        return [plain_value(item) if type(item) is str else _data(item) for item in node]
    if isinstance(node, Entries):
        return {key: _data(value) for key, value in node.items()}
    return str(node) if isinstance(node, Quoted) else plain_value(node)


class Field:
    """A value in a document."""

    __slots__ = ("name", "node", "position", "source")

    def __init__(self, node: Node, position: int, name: str, source: Builder) -> None:
        self.node, self.position, self.name, self.source = node, position, name, source

    @property
    def place(self) -> Place:
        """Of the value or, in a mapping, of its key."""
        return self.source.place(self.position)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, Entries)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, Items)

    @property
    def is_null(self) -> bool:
        return type(self.node) is str and self.node in _NULLS

    def error(self, message: str, hint: str = "") -> CaseError:
        return CaseError(message, self.place, hint)

    def _empty(self) -> CaseError:
        hint = "give it a value or remove it"
        if ":" in self.name:  # YAML reads `{A:3}` as the key `A:3`
            hint = "put a space after the colon"
        elif self.name.endswith(")`"):  # and `{A: (3, 6)}` as two entries
            hint = "write a list in square brackets"
        return self.error(f"{self.name} is empty", hint)

    def _not(self, wanted: str, hint: str = "") -> CaseError:
        if self.is_null:
            return self._empty()
        found = "a mapping" if self.is_mapping else "a list" if self.is_list else quoted(self.node)
        return self.error(f"{self.name} must be {wanted}, not {found}", hint)

    def entries(self, *, allow_empty: bool = False) -> dict[str, Field]:
        node = self.node
        if not isinstance(node, Entries):
            raise self._not("a mapping (`key: value`)")
        if not node and not allow_empty:
            raise self._empty()
        return {key: Field(value, node.positions[key], quoted(key), self.source) for key, value in node.items()}

    def mapping(self, required: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, Field]:
        """The entries, which have all the required keys and no unknown one."""
        entries = self.entries(allow_empty=bool(required))
        for key, field in entries.items():
            if key not in required and key not in optional:
                hint = "put a space after the colon" if ":" in key else alternatives(key, [*required, *optional])
                raise field.error(f"unknown key {quoted(key)} in {self.name}", hint)
        for key in required:
            if key not in entries:
                raise self.error(f"{self.name} has no `{key}`")
        return entries

    def items(self, *, allow_empty: bool = False) -> list[Field]:
        node = self.node
        if not isinstance(node, Items):
            raise self._not("a list", "put it in square brackets, or start each item with `- `")
        if not node and not allow_empty:
            raise self._empty()
        name = f"an item of {self.name}"
        return [Field(*pair, name, self.source) for pair in zip(node, node.positions, strict=True)]

    def text(self, *, allow_empty: bool = False) -> str:
        """The scalar as it is written, so `1.10` and `null` are text too."""
        if not isinstance(self.node, str):
            raise self._not("text")
        if not allow_empty and not self.node.strip():
            raise self._empty()
        return str(self.node)

    def texts(self, *, allow_empty: bool = False) -> tuple[str, ...]:
        return tuple([item.text() for item in self.items(allow_empty=allow_empty)])

    def choice(self, names: Collection[str], noun: str) -> str:
        text = self.text()
        if text not in names:
            raise self.error(f"unknown {noun} {quoted(text)}", alternatives(text, names))
        return text

    def number(self) -> float:
        value = self._scalar()
        if type(value) not in (int, float) or not abs(value) < 1e308:
            raise self._not("a finite number")
        return float(value)

    def integer(self) -> int:
        value = self._scalar()
        if type(value) is not int:
            raise self._not("an integer")
        return value

    def boolean(self) -> bool:
        value = self._scalar()
        if type(value) is not bool:
            raise self._not("`true` or `false`")
        return value

    def _scalar(self) -> Any:
        return _data(self.node) if isinstance(self.node, str) else None

    def data(self) -> Any:
        """The value as plain Python data. Keys are always text."""
        if self.is_null:
            raise self._empty()
        return _data(self.node)

    def text_start(self) -> Place | None:
        """Where a `|` block under this key starts. No other scalar stands in the file line for line."""
        if not isinstance(self.node, Literal) or not self.node.strip():
            return None
        text = self.node.lstrip("\n ")
        blank_lines = self.node.count("\n", 0, len(self.node) - len(text))
        first = self.node.split("\n", blank_lines + 1)[blank_lines]
        line = self.position // LINE + 1
        written = "".join(self.source.lines[line + blank_lines : line + blank_lines + 1])
        if not written.endswith(first):  # an alias
            return None
        return self.source.place(line * LINE + len(written) - len(first))
