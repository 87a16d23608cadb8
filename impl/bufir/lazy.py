"""Package exports that are imported on first use, so that start-up pays only for what it needs."""

import sys
from collections.abc import Callable
from importlib import import_module


def lazy_exports(package: str) -> tuple[list[str], Callable[[str], object]]:
    """The `__all__` and the `__getattr__` of a package, from each `from module import name as name` in its text.

    That is how a type checker knows an export. One that stands under `if TYPE_CHECKING` is imported on first use.
    """
    exports = vars(sys.modules[package])
    with open(exports["__file__"], encoding="utf-8") as file:
        homes = {words[3]: words[1] for words in map(str.split, file) if words[::2] == ["from", "import", "as"]}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        found = getattr(import_module(homes[name]), name)
        if isinstance(found, type):
            exports[name] = found
        if homes.keys() <= exports.keys():
            exports.pop("__getattr__", None)  # while a module has one, CPython looks up all its names the slow way
        return found

    return list(homes), find
