"""Looking things up by name: the built-in ones, then those that installed packages add by entry point."""

from collections.abc import Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import Generic, TypeVar

from bufir import codes
from bufir.codes import ErrorCode
from bufir.errors import IRError, suggestion

_Item = TypeVar("_Item")


class Registry(Generic[_Item]):
    """Imports an item when it is first asked for. Only a name that is not built in costs a scan of packages."""

    def __init__(self, noun: str, group: str, built_in: Mapping[str, str]) -> None:
        self.noun = noun
        self.group = group
        self.built_in = built_in
        self._loaded: dict[str, _Item] = {}
        self._registered: set[str] = set()

    def __getitem__(self, name: str) -> _Item:
        if name not in self._loaded:
            self.require(name)
            reference = self.built_in.get(name) or self._installed[name]
            try:
                self._loaded[name] = resolve_name(reference)
            except (ImportError, AttributeError) as error:
                raise IRError(codes.BROKEN_PLUG_IN, f"cannot load the {self.noun} `{name}`: {error}") from error
        return self._loaded[name]

    def __contains__(self, name: str) -> bool:
        return name in self.built_in or name in self._loaded or name in self._installed

    def require(self, name: str) -> None:
        """Refuse an unknown name, without importing anything."""
        if name not in self:
            hint = suggestion(name, self.names()) or f"choose from {', '.join(self.names())}"
            raise IRError(ErrorCode(f"unknown-{self.noun}"), f"there is no {self.noun} `{name}`", hint=hint)

    def register(self, name: str, item: _Item) -> None:
        """Add an item, or stand in for one, in this process and its forks."""
        self._loaded[name] = item
        self._registered.add(name)

    def registered(self) -> dict[str, _Item]:
        """What `register` has added: all that a fresh interpreter would lack."""
        return {name: item for name, item in self._loaded.items() if name in self._registered}

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.built_in, *sorted({*self._installed, *self._loaded})]))

    @cached_property
    def _installed(self) -> dict[str, str]:
        from importlib.metadata import entry_points

        return {point.name: point.value for point in entry_points(group=self.group)}
