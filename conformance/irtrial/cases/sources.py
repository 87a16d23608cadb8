"""Finding cases: in YAML files, in TVMScript files, in folders, and in the spec's examples."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bufir.collector import collector_paused
from bufir.errors import IRError
from irtrial import shipped
from irtrial.cases.errors import CaseError, Place, quoted
from irtrial.cases.format.reader import case_fields, read_case
from irtrial.cases.model import Case, Origin
from irtrial.cases.yaml.document import parse_yaml, read_bytes, read_text

if TYPE_CHECKING:
    from bufir.ir import Module

YAML_SUFFIXES = (".yaml", ".yml")

_EXAMPLE = re.compile(r"^ *```ya?ml\b.*\n((?s:.*?))^ *```", re.MULTILINE)
_CASE_KEY = re.compile(r"^ *(cases|id|program):", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)


def load(paths: Iterable[str | Path] = ()) -> list[Case]:
    """The cases in these files and folders, or with none, the built-in suite."""
    found = [_load_path(Path(path)) for path in paths] or [_load_built_in()]
    by_file: dict[str, list[Case]] = {}
    for files in found:
        for path, cases in files:
            by_file.setdefault(os.path.realpath(path), cases)
    return require_unique_ids([case for cases in by_file.values() for case in cases])


def load_file(path: str | Path) -> list[Case]:
    suffix = Path(path).suffix.lower()
    if suffix == ".md":
        return require_unique_ids(_examples(path))
    return each_entry(load_kernels(path)) if suffix == ".py" else loads(read_text(path), str(path))


def load_kernels(path: str | Path) -> list[Case]:
    """The definitions of a TVMScript file, whatever its name ends in."""
    if cases := _kernels(path):
        return require_unique_ids(cases)
    hint = "a kernel is a top-level `@T.prim_func` function or `@I.ir_module` class"
    raise CaseError("the file defines no kernel", Place(str(path)), hint)


@collector_paused()
def loads(text: str, path: str = "<text>", first_line: int = 1) -> list[Case]:
    return require_unique_ids([read_case(field) for field in case_fields(parse_yaml(text, path, first_line))])


def parse_or_refuse(case: Case) -> Module:
    """For commands that can do nothing with an invalid program."""
    try:
        return case.parse()
    except IRError as error:
        raise _malformed(case, error) from None


def _malformed(case: Case, error: IRError) -> CaseError:
    return CaseError(f"error[{error.code}]: {error.message}", case.locate(error.span), error.hint)


def case_files(folder: str | Path) -> list[Path]:
    """The YAML and Python files below a folder, in order, less hidden files and Python environments."""

    def refuse(error: OSError) -> None:
        raise CaseError(f"cannot read {error.filename}: {error.strerror}")

    files: list[Path] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        if real in visited or "pyvenv.cfg" in names:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__", "node_modules")))
        wanted = (name for name in names if name.lower().endswith((*YAML_SUFFIXES, ".py")) and name[0] != ".")
        files += [Path(parent, name) for name in sorted(wanted)]
    return files


def require_unique_ids(cases: list[Case]) -> list[Case]:
    first: dict[str, Case] = {}
    for case in cases:
        if first.setdefault(case.id, case) is not case:
            hint = f"it is first used at {first[case.id].place}"
            raise CaseError(f"duplicate id {quoted(case.id)}", case.place, hint)
    return cases


def _load_path(path: Path) -> Iterator[tuple[Path, list[Case]]]:
    files = list(_load_folder(path)) if os.path.isdir(path) else [(path, load_file(path))]
    if not any(cases for _, cases in files):
        raise CaseError(f"there are no cases in {path}", hint="cases are in .yaml, .yml and TVMScript .py files")
    yield from files


def _load_folder(folder: Path) -> Iterator[tuple[Path, list[Case]]]:
    for path in case_files(folder):
        if path.suffix.lower() != ".py":
            yield path, load_file(path)
        elif b"prim_func" in read_bytes(path).replace(b"\0", b""):  # UTF-16 pads with zero bytes
            yield path, each_entry(_kernels(path))


def _load_built_in() -> Iterator[tuple[Path, list[Case]]]:
    yield from _load_folder(shipped.CASES)
    for path in sorted(shipped.SPEC.rglob("*.md")):
        yield path, _examples(path)


def _examples(path: str | Path) -> list[Case]:
    text = read_text(path).replace("\r\n", "\n")
    cases: list[Case] = []
    line, counted = 1, 0
    for block in _EXAMPLE.finditer(text):
        line, counted = line + text.count("\n", counted, block.start(1)), block.start(1)
        if _CASE_KEY.search(block[1]):
            cases += loads(block[1], str(path), line)
    return cases


def each_entry(cases: list[Case]) -> list[Case]:
    """Splits each module into its kernels, so that none goes unchecked."""
    from irtrial.cases.entries import uncalled

    if not cases or cases[0].program.count("prim_func") <= len(cases):
        return cases
    split = []
    for case in cases:
        try:
            names = uncalled(case.parse())
        except IRError:  # the run will report it
            names = []
        split += [replace(case, id=f"{case.id}.{name}", entry=name) for name in names] if len(names) > 1 else [case]
    return split


def _kernels(path: str | Path) -> list[Case]:
    """A case for each definition. Its id holds the path, so that files of one name in two folders differ."""
    from bufir.script import definitions

    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    parts, verbatim = {"program": (1, 1)}, frozenset(["program"])
    try:
        names = definitions(text)
    except IRError as error:
        raise _malformed(Case("", text, origin=Origin(Place(str(path)), parts, verbatim)), error) from None
    lines: dict[str, list[int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if header := _DEFINITION.match(line):
            lines.setdefault(header[1], []).append(number)
    absolute = Path(os.path.abspath(path))
    shown = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute
    cases = []
    for name in names:
        place = Place(str(path), (lines.get(name) or [1]).pop(0))
        cases.append(Case(f"{shown.as_posix()}:{name}", text, definition=name, origin=Origin(place, parts, verbatim)))
    return cases
