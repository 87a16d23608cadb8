"""Seams, and the extensions that fill them.

A seam is a table that the compiler or the harness consults: syntax by name, meaning by node, and so on.
An extension is a named list of entries for such tables. While it is active they add to the built-in
entries, or stand in for them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from bufir.extensions import BUILT_IN

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Seam(Generic[_Key, _Value]):
    """The entries for a key stack up: the built-in one first, then those of extensions as they were activated."""

    def __init__(self, name: str, shipped: Mapping[str, str] | None = None) -> None:
        """`shipped` has the references of extensions that come with the seam's package. They yield to all others."""
        self.name, self._shipped = name, shipped or {}
        self._built_in: dict[_Key, list[_Value]] = {}
        self._table: dict[_Key, list[_Value]] | None = None
        self._by_class: dict[type, list[_Value]] = {}
        on_change(self._forget)

    def define(self, key: _Key, value: _Value) -> _Value:
        """Add a built-in entry."""
        self._built_in.setdefault(key, []).append(value)
        self._forget()
        return value

    def defines(self, *keys: _Key) -> Callable[[_Value], _Value]:
        """`define`, as a decorator."""

        def decorate(value: _Value) -> _Value:
            for key in keys:
                self.define(key, value)
            return value

        return decorate

    def get(self, key: _Key) -> _Value | None:
        """The entry in force."""
        stack = (self._table or self._entries()).get(key)
        return stack[-1] if stack else None

    def __getitem__(self, key: _Key) -> _Value:
        return (self._table or self._entries())[key][-1]

    def __contains__(self, key: object) -> bool:
        return key in (self._table or self._entries())

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._entries())

    def items(self) -> list[tuple[_Key, _Value]]:
        return [(key, stack[-1]) for key, stack in self._entries().items()]

    def for_class(self, cls: type) -> _Value | None:
        """In a seam keyed by node class, the entry in force for `cls` or else for its nearest base."""
        stack = self.all_for_class(cls)
        return stack[-1] if stack else None

    def all_for_class(self, cls: type) -> list[_Value]:
        """Every entry for `cls` and its bases, for seams whose entries add up, as verifier rules do."""
        if cls not in self._by_class:
            entries: dict[Any, list[_Value]] = self._entries()
            self._by_class[cls] = [value for base in reversed(cls.__mro__) for value in entries.get(base, ())]
        return self._by_class[cls]

    def original(self, key: _Key) -> _Value:
        """The first entry for `key`, which one that stands in for it may call."""
        return self._entries()[key][0]

    def is_replaced(self, key: _Key) -> bool:
        return len(self._entries().get(key, ())) > 1

    def _entries(self) -> dict[_Key, list[_Value]]:
        if self._table is None:
            extensions = [*_standing(self._shipped), *active_extensions()]
            table = {key: list(stack) for key, stack in self._built_in.items()}
            for extension in extensions:
                for entry in extension.entries:
                    if entry.seam is self:
                        table.setdefault(entry.key, []).append(entry.value)
            self._table = table
        return self._table

    def _forget(self) -> None:
        self._table = None
        self._by_class = {}

    def __repr__(self) -> str:
        return f"Seam({self.name!r})"


class Entry(NamedTuple):
    seam: Seam[Any, Any]
    key: Any
    value: Any


class Extension:
    """A change to the IR. Defining one changes nothing until it is activated."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.entries: list[Entry] = []

    def provide(self, seam: Seam[_Key, _Value], key: _Key, value: _Value) -> _Value:
        self.entries.append(Entry(seam, key, value))
        if self in _ACTIVE or self in _STANDING:
            _changed()
        return value

    def provides(self, seam: Seam[_Key, _Value], *keys: _Key) -> Callable[[_Value], _Value]:
        """`provide`, as a decorator."""

        def decorate(value: _Value) -> _Value:
            for key in keys:
                self.provide(seam, key, value)
            return value

        return decorate

    def activate(self) -> None:
        """Put the entries in force, in this process and its forks."""
        if self not in active_extensions():
            _ACTIVE.append(self)
            _changed()

    @contextmanager
    def activated(self) -> Iterator[None]:
        """`activate`, for the length of a `with`."""
        if self in active_extensions():
            yield
            return
        self.activate()
        try:
            yield
        finally:
            _ACTIVE.remove(self)
            _changed()

    def __repr__(self) -> str:
        return f"Extension({self.name!r})"


_ACTIVE: list[Extension] = []
_LISTENERS: list[Callable[[], object]] = []
_STANDING: set[Extension] = set()
"""Those that every interpreter with the same packages has."""
_is_loaded = False


def active_extensions() -> list[Extension]:
    """The built-in and the installed extensions, then those activated since.

    All are loaded before any seam answers, so that no verdict depends on which program came first.
    """
    global _is_loaded
    if not _is_loaded:
        from bufir.plugins import installed

        _is_loaded = True  # a module may consult a seam as it is imported
        try:
            for extension in _standing(BUILT_IN | installed("bufir.extensions")):
                extension.activate()
        except BaseException:
            _is_loaded = False
            _changed()
            raise
    return _ACTIVE


def _standing(references: Mapping[str, str]) -> Iterator[Extension]:
    from bufir.plugins import resolved

    for name, reference in references.items():
        extension: Extension = resolved(reference, f"the extension `{name}`", Extension)
        _STANDING.add(extension)
        yield extension


def added_extensions() -> list[Extension]:
    """The active extensions that are neither built in nor installed."""
    return [each for each in active_extensions() if each not in _STANDING]


def on_change(forget: Callable[[], object]) -> None:
    """Have `forget` drop what was worked out from a seam, whenever the active extensions change."""
    _LISTENERS.append(forget)


def _changed() -> None:
    for forget in _LISTENERS:
        forget()
