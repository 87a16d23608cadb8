"""Finding and importing what other packages, and users' own files, add."""

import sys
import zlib
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple, Self

from bufir import codes
from bufir.errors import IRError
from bufir.extension import Extension, added_extensions

_LOADED: dict[Path, Extension] = {}


@cache
def installed(group: str) -> dict[str, str]:
    """The reference of each entry point in `group`, in order of name."""
    from importlib.metadata import entry_points

    return dict(sorted((point.name, point.value) for point in entry_points(group=group)))


def resolved(reference: str, what: str, kind: type = object) -> Any:
    try:
        item = resolve_name(reference)
    except Exception as error:
        raise IRError(codes.BROKEN_PLUG_IN, f"cannot load {what}: {type(error).__name__}: {error}") from error
    if not isinstance(item, kind):
        raise IRError(codes.BROKEN_PLUG_IN, f"cannot load {what}: `{reference}` is no {kind.__name__}")
    return item


def load_extension(path: str | Path) -> Extension:
    """The `EXTENSION` of a Python file, or of a folder's `extension.py`. The file is executed, once."""
    file = Path(path, "extension.py") if Path(path).is_dir() else Path(path)
    if file.resolve() not in _LOADED:
        extension = getattr(executed(file), "EXTENSION", None)
        if not isinstance(extension, Extension):
            hint = 'write `EXTENSION = bufir.Extension("name")`'
            raise IRError(codes.BROKEN_PLUG_IN, f"{file} defines no `EXTENSION`", hint=hint)
        _LOADED[file.resolve()] = extension
    return _LOADED[file.resolve()]


class ExtensionSet(NamedTuple):
    """What another interpreter needs, to judge under the extensions that are active here."""

    installed: list[str]
    files: dict[Path, int]
    """Each with the checksum of its text."""

    @classmethod
    def active(cls) -> Self:
        files = [_home_of(extension) for extension in added_extensions()]
        return cls(list(installed("bufir.extensions")), {file: zlib.crc32(file.read_bytes()) for file in files})

    def activate(self) -> None:
        for file in self.files:
            load_extension(file).activate()
        if (found := ExtensionSet.active()) != self:
            wanted, had = (", ".join(map(str, [*each.installed, *each.files])) or "none" for each in (self, found))
            raise IRError(codes.BROKEN_PLUG_IN, f"a worker's extensions ({had}) differ from those in use ({wanted})")


def _home_of(extension: Extension) -> Path:
    for name, module in list(sys.modules.items()):
        if name != "__main__" and getattr(module, "__dict__", {}).get("EXTENSION") is extension and module.__file__:
            return Path(module.__file__).resolve()
    message = f"this runs in a fresh interpreter, which cannot import the extension `{extension.name}`"
    raise IRError(codes.BROKEN_PLUG_IN, message, hint="define it as `EXTENSION` in a module of its own")


def executed(file: Path) -> ModuleType:
    """A user's file as a module, which can import its neighbours. A fault in it is reported by line."""
    import importlib.util
    import traceback

    whole = file.resolve()
    spec = importlib.util.spec_from_file_location(f"{whole.stem}_{zlib.crc32(bytes(whole)):08x}", whole)
    if spec is None or spec.loader is None or not file.is_file():
        raise IRError(codes.BROKEN_PLUG_IN, f"there is no Python file `{file}`")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(whole.parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin]
        place = f"{file}:{lines[-1]}" if lines else file
        raise IRError(codes.BROKEN_PLUG_IN, f"{place}: {type(error).__name__}: {error}") from error
    return module
