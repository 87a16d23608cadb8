"""Writing files so that a reader sees the old content or the new, and never a part."""

import errno
import json
import os
import shutil
from pathlib import Path

OWN_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
"""Written to as they are open: either may lead to a log that has other text in it."""


def require_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root could write to one, but its owner meant it to stay."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only, so nothing was written", str(path))


def write_text(path: Path, text: str) -> None:
    data = text.encode(errors="backslashreplace")
    if descriptor := OWN_STREAMS.get(str(path)):
        with open(descriptor, "wb", closefd=False) as stream:
            stream.write(data)
        return
    if path.exists() and not path.is_file():  # such as a pipe, which must not be replaced
        path.write_bytes(data)
        return
    require_writable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:  # a full disk names no file, and the draft's name would mean nothing
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, data: object) -> None:
    write_text(path, json.dumps(data, indent=1, allow_nan=False) + "\n")
