"""Finding and importing what other packages, and users' own files, add."""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, NamedTuple, Self, TypeAlias

from bufir import codes
from bufir.errors import IRError
from bufir.extension import Extension, added_extensions

Reader: TypeAlias = Callable[[Path], Extension]
"""Makes an extension of a file. It is a top-level function, so that a fresh interpreter can call it too."""

_LOADED: dict[Path, tuple[Extension, Reader]] = {}
_EXECUTED: set[str] = set()


@cache
def installed(group: str) -> dict[str, str]:
    """The reference of each entry point in `group`, in order of name."""
    if not _may_be_declared(group):
        return {}
    from importlib.metadata import entry_points

    return dict(sorted((point.name, point.value) for point in entry_points(group=group)))


def _may_be_declared(group: str) -> bool:
    """A quick look, since importing `importlib.metadata` and asking it takes a tenth of a short run."""
    if any(hasattr(finder, "find_distributions") and finder is not PathFinder for finder in sys.meta_path):
        return True
    for place in [each or "." for each in sys.path if os.path.exists(each or ".")]:
        try:
            names = [name for name in os.listdir(place) if name.lower().endswith(("dist-info", "egg-info"))]
            files = [os.path.join(place, name, "entry_points.txt") for name in names]
            if any(group.encode() in Path(file).read_bytes() for file in files if os.path.exists(file)):
                return True
        except OSError:  # an archive, for one
            return True
    return False


def resolved(reference: str, what: str, kind: type = object) -> Any:
    try:
        item = resolve_name(reference)
    except Exception as error:
        raise IRError(codes.BROKEN_PLUG_IN, f"cannot load {what}: {type(error).__name__}: {error}") from error
    if not isinstance(item, kind):
        raise IRError(codes.BROKEN_PLUG_IN, f"cannot load {what}: `{reference}` is no {kind.__name__}")
    return item


def _defined_in(file: Path) -> Extension:
    extension = getattr(executed(file), "EXTENSION", None)
    if not isinstance(extension, Extension):
        hint = 'write `EXTENSION = bufir.Extension("name")`'
        raise IRError(codes.BROKEN_PLUG_IN, f"{file} defines no `EXTENSION`", hint=hint)
    return extension


def load_extension(path: str | Path, read: Reader = _defined_in) -> Extension:
    """The `EXTENSION` of a Python file, or of a folder's `extension.py`. The file is executed, once."""
    file = Path(path, "extension.py") if Path(path).is_dir() else Path(path)
    if file.resolve() not in _LOADED:
        _LOADED[file.resolve()] = read(file), read
    return _LOADED[file.resolve()][0]


class ExtensionSet(NamedTuple):
    """What another interpreter needs, to judge under the extensions that are active here."""

    installed: list[str]
    files: dict[Path, tuple[Reader, int]]
    """Each with the checksum of its text."""

    @classmethod
    def active(cls) -> Self:
        homes = [_home_of(extension) for extension in added_extensions()]
        files = {file: (read, zlib.crc32(file.read_bytes())) for file, read in homes}
        return cls(list(installed("bufir.extensions")), files)

    def activate(self) -> None:
        for file, (read, _) in self.files.items():
            load_extension(file, read).activate()
        if (found := ExtensionSet.active()) != self:
            wanted, had = (", ".join(map(str, [*each.installed, *each.files])) or "none" for each in (self, found))
            raise IRError(codes.BROKEN_PLUG_IN, f"a worker's extensions ({had}) differ from those in use ({wanted})")


def _home_of(extension: Extension) -> tuple[Path, Reader]:
    for file, (loaded, read) in _LOADED.items():
        if loaded is extension:
            return file, read
    for name, module in list(sys.modules.items()):
        if name != "__main__" and getattr(module, "__dict__", {}).get("EXTENSION") is extension and module.__file__:
            return Path(module.__file__).resolve(), _defined_in
    message = f"this runs in a fresh interpreter, which cannot import the extension `{extension.name}`"
    raise IRError(codes.BROKEN_PLUG_IN, message, hint="define it as `EXTENSION` in a module of its own")


def executed(file: Path) -> ModuleType:
    """A user's file as a module, which can import its neighbours and be imported by them."""
    import importlib.util

    whole = file.resolve()
    spec = importlib.util.spec_from_file_location(f"{whole.stem}_{zlib.crc32(bytes(whole)):08x}", whole)
    if spec is None or spec.loader is None or not file.is_file():
        raise IRError(codes.BROKEN_PLUG_IN, f"there is no Python file `{file}`")
    namesake = sys.modules.get(whole.stem)
    is_ours = namesake is not None and namesake.__name__ in _EXECUTED
    if namesake and not is_ours and getattr(namesake, "__file__", None) == spec.origin:
        return namesake  # a neighbour has imported it, and a second copy would define other classes
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    _EXECUTED.add(spec.name)
    sys.path.append(str(whole.parent))
    found = None if namesake or not whole.stem.isidentifier() else importlib.util.find_spec(whole.stem)
    if is_ours or (found and found.origin == spec.origin):
        sys.modules[whole.stem] = module
    with faults_in(file):
        spec.loader.exec_module(module)
    return module


@contextmanager
def faults_in(file: Path) -> Iterator[None]:
    """Report an exception in a user's code by its line."""
    try:
        yield
    except Exception as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file.resolve())]
        place = f"{file}:{lines[-1]}" if lines else file
        raise IRError(codes.BROKEN_PLUG_IN, f"{place}: {type(error).__name__}: {error}") from error
