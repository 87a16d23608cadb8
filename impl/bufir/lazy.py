"""Package exports that are imported on first use, so that start-up pays only for what it needs."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_exports(package: str, names_by_module: Mapping[str, tuple[str, ...]]) -> Callable[[str], object]:
    """A module `__getattr__` that finds each name in its submodule of `package`."""
    homes = {name: module for module, names in names_by_module.items() for name in names}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found, exports = getattr(import_module(f"{package}.{homes[name]}"), name), vars(sys.modules[package])
        if isinstance(found, type):
            exports[name] = found
        if homes.keys() <= exports.keys():
            exports.pop("__getattr__", None)  # while a module has one, CPython looks up all its names the slow way
        return found

    return find
