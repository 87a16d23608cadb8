"""Compiled kernels on disk, found by content.

`libraries/DIGEST.so` holds a batch of kernels and is named after its own bytes, so damage shows. `kernels/KEY` is a
symbolic link to the library with that kernel. Both appear by rename, so no run ever needs a lock.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bufir import codes
from bufir.errors import IRError

MAX_BYTES = 256 << 20
_IN_USE_SECONDS = 600
"""A library this recently used is kept even past the limit: another run may be about to load it."""
_PRUNE_EVERY_SECONDS = 60


def symbol_of(key: str) -> str:
    return f"kernel_{key}"


@dataclass(frozen=True)
class Cache:
    folder: Path | str
    max_bytes: int = MAX_BYTES

    @staticmethod
    def default() -> Cache:
        if folder := os.environ.get("IRTRIAL_CACHE"):
            return Cache(os.path.abspath(os.path.expanduser(folder)))
        return Cache(Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "irtrial"))

    @staticmethod
    @contextlib.contextmanager
    def temporary() -> Iterator[Cache]:
        with tempfile.TemporaryDirectory(prefix="irtrial-", ignore_cleanup_errors=True) as folder:
            yield Cache(folder)

    def find(self, keys: Iterable[str]) -> dict[str, str]:
        """The path of an intact library for each key that has one."""
        by_library: dict[str, list[str]] = {}
        for key in keys:
            with contextlib.suppress(OSError):
                by_library.setdefault(os.path.basename(os.readlink(f"{self.folder}/kernels/{key}")), []).append(key)
        found: dict[str, str] = {}
        for name, wanted in by_library.items():
            path = Path(self.folder, "libraries", name).absolute()
            with contextlib.suppress(OSError):
                # Code that another user left here is not ours to run.
                content = path.read_bytes() if path.stat().st_uid in (os.getuid(), 0) else b""
                if _name_of(content) == name:
                    found.update((key, str(path)) for key in wanted if symbol_of(key).encode() in content)
                    os.utime(path)
        return found

    def store(self, keys: Iterable[str], library: bytes) -> str:
        """The path of `library`. If this cache cannot be written, it goes to a spare one among the temporary files."""
        keys = list(keys)
        try:
            return self._store(keys, library)
        except OSError as error:
            try:
                return self._spare()._store(keys, library)
            except OSError:
                message = f"cannot write to the cache `{self.folder}`: {error.strerror}"
                raise IRError(codes.COMPILE_FAILED, message, hint="set IRTRIAL_CACHE to a folder with room") from None

    def _spare(self) -> Cache:
        folder = Path(tempfile.gettempdir(), f"irtrial-cache-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid != os.getuid():
            raise PermissionError(folder)
        return Cache(folder, self.max_bytes)

    def _store(self, keys: list[str], library: bytes) -> str:
        libraries, kernels = Path(self.folder, "libraries"), Path(self.folder, "kernels")
        for folder in (libraries, kernels):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = libraries / _name_of(library)
        scratch = libraries / f"{os.urandom(8).hex()}.part"
        try:
            scratch.write_bytes(library)
            scratch.replace(path)
            for key in keys:
                with contextlib.suppress(OSError):  # without its link a kernel is only compiled again
                    scratch.symlink_to(f"../libraries/{path.name}")
                    scratch.replace(kernels / key)
        finally:
            scratch.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self._prune_if_due()
        return str(path.absolute())

    def _prune_if_due(self) -> None:
        stamp = Path(self.folder, "pruned")
        if not stamp.exists() or abs(time.time() - stamp.stat().st_mtime) > _PRUNE_EVERY_SECONDS:
            stamp.touch()
            self.prune()

    def prune(self) -> None:
        """Drop the least recently used libraries until the rest fit, and what killed runs left behind."""
        files = []
        for path in Path(self.folder, "libraries").iterdir():
            with contextlib.suppress(FileNotFoundError):
                status = path.lstat()
                files.append((status.st_mtime, status.st_size, path))
        excess = sum(size for _, size, _ in files) - self.max_bytes
        # Going well below the limit makes the scan of links rare.
        to_free = excess + self.max_bytes // 4 if excess > 0 else 0
        for used, size, path in sorted(files):
            if time.time() - used > _IN_USE_SECONDS and (to_free > 0 or path.suffix == ".part"):
                path.unlink(missing_ok=True)
                to_free -= size
        if excess > 0:
            for link in Path(self.folder, "kernels").iterdir():
                if not link.exists():
                    link.unlink(missing_ok=True)


def _name_of(library: bytes) -> str:
    return f"{hashlib.sha256(library).hexdigest()[:40]}.so"
