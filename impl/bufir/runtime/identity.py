"""Telling compilers apart, so that one is never served the objects of another."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator

_COMPILER_VARIABLES = [
    "CCC_OVERRIDE_OPTIONS",
    "COMPILER_PATH",
    "CPATH",
    "C_INCLUDE_PATH",
    "GCC_EXEC_PREFIX",
    "LD_RUN_PATH",
    "LIBRARY_PATH",
    "SDKROOT",
]
_SUBPROGRAMS = ("cc1", "lto1", "as", "collect2", "ld", "specs")
_SCRIPT_SUFFIXES = (".awk", ".bash", ".cfg", ".conf", ".env", ".h", ".pl", ".py", ".sed", ".sh", ".specs")
_WORD = re.compile(r"[\w./+-]+")
_READS = re.compile(r"\b(?:cat|source|read\w*|exists|is_?file|grep)\b|(?<!\S)(?:\.|-[efrs]|-include)\s|<|@/")
_WRITES = re.compile(r">(?!&| ?/dev/null)|\b(?:tee|touch|write\w*)\b")
_LARGEST_SCRIPT = 1 << 20


def fingerprint(command: tuple[str, ...]) -> str:
    """A digest of all that is known to decide what `command` does, found without running it.

    A wrapper's path and version prove nothing, so it is known by its text, by the environment variables that the
    text names, by the files that it reads, and by the programs and scripts that it names in turn.
    """
    facts = [command, *[(name, os.environ.get(name)) for name in _COMPILER_VARIABLES]]
    words = [*command, *_WORD.findall(" ".join(command))]
    # Any file on the command line counts: `python wrapper`, or `@options`.
    files = [*filter(os.path.isfile, words[1:]), *_programs(words, ".")]
    return hashlib.sha256(repr([*facts, *_describe(files, set())]).encode()).hexdigest()


def subprograms(prefixes: Iterable[str]) -> list[object]:
    """The state of each program that a driver which looks in these places may run. A new `cc1` changes no driver."""
    starts = [prefix + "/" * os.path.isdir(prefix) for prefix in prefixes]
    paths = [start + name for start in starts for name in _SUBPROGRAMS]
    found = [*filter(os.path.isfile, paths), *filter(None, map(shutil.which, ("as", "ld")))]
    return list(_describe(found, set()))


def _describe(paths: Iterable[str], seen: set[str]) -> Iterator[object]:
    for path in map(os.path.realpath, paths):
        if path in seen or not os.access(path, os.R_OK):
            continue
        seen.add(path)
        with open(path, "rb") as file:
            status = os.fstat(file.fileno())
            is_binary = status.st_size > _LARGEST_SCRIPT or b"\0" in file.peek()
            content = b"" if is_binary else file.read(_LARGEST_SCRIPT)
        if is_binary:
            yield path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            continue
        yield path, hashlib.sha256(content).digest()
        text, folder = os.fsdecode(content), os.path.dirname(path)
        words = list(dict.fromkeys(_WORD.findall(text)))
        names = dict.fromkeys(re.findall(r"\w+", " ".join(words)))
        values = {name: os.environ[name] for name in names if name in os.environ and name != "_"}
        # A variable that holds the path of a log says nothing about the compiler; one that names a program is followed.
        yield [(name, value) for name, value in values.items() if not os.path.isabs(value)]
        named = _programs([*words, *values.values(), *" ".join(values.values()).split()], folder)
        yield from _describe([*named, *_files_read(text, folder)], seen)


def _files_read(script: str, folder: str) -> Iterator[str]:
    """Files that a command reads or tests for. One that the script also writes is a log, and changes on every run."""
    commands = re.split(r"[\n;]|&&|\|\|", script)
    written = {word for each in commands if _WRITES.search(each) for word in _WORD.findall(each)}
    read = [word for each in commands if _READS.search(each) for word in _WORD.findall(each) if word not in written]
    return (path for word in dict.fromkeys(read) for path in _places(word, folder) if os.path.isfile(path))


def _places(word: str, folder: str) -> tuple[str, str]:
    """A script may name a file as it stands, or as in `$(dirname "$0")/flags`."""
    return word, os.path.join(folder, word.lstrip("/"))


def _programs(words: Iterable[str], folder: str) -> Iterator[str]:
    for word in dict.fromkeys(words):
        if found := shutil.which(word):
            yield found
        for path in _places(word, folder):
            if os.path.isfile(path) and (path.endswith(_SCRIPT_SUFFIXES) or os.access(path, os.X_OK)):
                yield path
