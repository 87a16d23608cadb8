"""Looking things up by name: those of active extensions, the built-in ones, then those of entry points."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from bufir.codes import ErrorCode
from bufir.errors import IRError, suggestion
from bufir.extension import Seam
from bufir.plugins import installed, resolved

_Item = TypeVar("_Item")


class Registry(Generic[_Item]):
    """Imports an item when it is first asked for."""

    def __init__(
        self, noun: str, group: str, built_in: Mapping[str, str], seam: Seam[str, _Item] | None = None
    ) -> None:
        self.noun = noun
        self.group = group
        self.built_in = built_in
        self._seam: Seam[str, _Item] = Seam(noun) if seam is None else seam
        self._loaded: dict[str, _Item] = {}
        self._registered: dict[str, _Item] = {}

    def __getitem__(self, name: str) -> _Item:
        if name in self._registered:
            return self._registered[name]
        return self._seam[name] if name in self._seam else self.original(name)

    def original(self, name: str) -> _Item:
        """The item as it was before anything stood in for it."""
        if name not in self._loaded:
            self.require(name)
            reference = self.built_in.get(name) or installed(self.group).get(name)
            if reference is None:
                return self._seam.original(name) if name in self._seam else self._registered[name]
            self._loaded[name] = resolved(reference, f"the {self.noun} `{name}`")
        return self._loaded[name]

    def __contains__(self, name: str) -> bool:
        return name in self.built_in or name in self._seam or name in self._registered or name in installed(self.group)

    def require(self, name: str) -> None:
        """Refuse an unknown name, without importing its item."""
        if name not in self:
            hint = suggestion(name, self.names()) or f"choose from {', '.join(self.names())}"
            raise IRError(ErrorCode(f"unknown-{self.noun}"), f"there is no {self.noun} `{name}`", hint=hint)

    def register(self, name: str, item: _Item) -> None:
        """Add an item, or stand in for one, in this process and its forks."""
        self._registered[name] = item

    def unregister(self, name: str) -> _Item:
        return self._registered.pop(name)

    def registered(self) -> dict[str, _Item]:
        """What `register` has added: all that a fresh interpreter would lack."""
        return dict(self._registered)

    def standard(self) -> list[str]:
        """The names of the built-in items and of those that active extensions provide."""
        return list(dict.fromkeys([*self.built_in, *self._seam]))

    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.standard(), *sorted({*installed(self.group), *self._registered})]))
