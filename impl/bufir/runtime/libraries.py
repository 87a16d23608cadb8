"""Loading shared libraries, through cffi's ABI mode.

`python -m bufir.runtime.libraries` writes `_abi.py` from the declarations here, so that no C parser runs at start-up.
"""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from bufir import codes
from bufir.errors import IRError
from bufir.runtime._abi import ffi

DECLARATIONS = """
typedef int (*entry)(const char *words);
typedef void (*maker)(const char *python, uintptr_t pair, uintptr_t list);
void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
int dlclose(void *library);
char *dlerror(void);
"""

_loader: Any = ffi.dlopen(None)


class Function:
    """A function of one of the types above. Its library stays loaded for as long as this lives."""

    def __init__(self, path: str, symbol: str, kind: str, stays_loaded: bool = False) -> None:
        self._library = _open(path, stays_loaded)
        pointer = _loaded(_loader.dlsym(self._library, symbol.encode()))
        self.call = ffi.cast(kind, pointer)
        self.address = int(ffi.cast("uintptr_t", pointer))


def address_of(symbol: str) -> int:
    """Of a function that the process has, or 0."""
    return int(ffi.cast("uintptr_t", _loader.dlsym(_loader.dlopen(ffi.NULL, os.RTLD_NOW), symbol.encode())))


@lru_cache(maxsize=64)
def _open(path: str, stays_loaded: bool) -> Any:
    """A library is unloaded with its last function, unless helper threads or Python may still use it."""
    library = _loaded(_loader.dlopen(os.fsencode(path), os.RTLD_NOW))
    return library if stays_loaded else ffi.gc(library, _loader.dlclose)


def _loaded(pointer: Any) -> Any:
    if not pointer:
        reason = _loader.dlerror()
        said = f": {os.fsdecode(ffi.string(reason))}" if reason else ""
        raise IRError(codes.COMPILE_FAILED, f"the compiled code does not load{said}")
    return pointer


def write_abi(path: Path) -> None:
    import cffi

    builder = cffi.FFI()
    builder.cdef(DECLARATIONS)
    builder.set_source("bufir.runtime._abi", None)
    builder.emit_python_code(str(path))


if __name__ == "__main__":
    write_abi(Path(__file__).with_name("_abi.py"))
