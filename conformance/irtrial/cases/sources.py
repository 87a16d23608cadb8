"""Finding cases: in YAML files, in TVMScript files, in folders, and in the spec's examples."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from bufir.collector import collector_paused
from bufir.errors import IRError
from irtrial import shipped
from irtrial.cases.entries import each_entry as each_entry
from irtrial.cases.entries import with_uncalled
from irtrial.cases.errors import CaseError, Place, quoted
from irtrial.cases.format.reader import case_fields, read_case
from irtrial.cases.model import Case, Origin
from irtrial.cases.yaml.document import parse_yaml, read_bytes, read_text

if TYPE_CHECKING:
    from bufir.ir import Module

YAML_SUFFIXES = (".yaml", ".yml")

_YAML_INFO = re.compile(r"\W*ya?ml\b", re.IGNORECASE)
_CASE_KEY = re.compile(r"""(^[ -]*|[{,] *)["']?(cases|id|program)["']? *:""", re.MULTILINE)
_PROGRAM_KEY = re.compile(r"""\bprogram["']? *:""")
_TVMSCRIPT = re.compile(rb"prim_?func|ir_module|\bT\.(Buffer|handle)\b", re.IGNORECASE)


def load(paths: str | Path | Iterable[str | Path] = ()) -> list[Case]:
    """The cases in these files and folders, or with none, the built-in suite."""
    paths = [paths] if isinstance(paths, (str, Path)) else paths
    by_file: dict[str, list[Case]] = {}
    for path, cases in [file for each in paths for file in _load_path(Path(each))] or _load_built_in():
        by_file.setdefault(os.path.realpath(path), cases)
    return require_unique_ids([case for cases in by_file.values() for case in cases])


def load_file(path: str | Path) -> list[Case]:
    suffix = Path(path).suffix.lower()
    if suffix == ".py":
        return each_entry(load_kernels(path))
    written = _examples(path) if suffix == ".md" else loads(read_text(path), str(path))
    return require_unique_ids(with_uncalled(written))


def load_kernels(path: str | Path, text: str | None = None) -> list[Case]:
    """The definitions of a TVMScript file, whatever its name ends in. Given `text`, `path` only names it."""
    if cases := _kernels(path, text):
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


def _load_path(path: Path) -> list[tuple[Path, list[Case]]]:
    files = list(_load_folder(path)) if os.path.isdir(path) else [(path, load_file(path))]
    if not any(cases for _, cases in files):
        raise CaseError(f"there are no cases in {path}", hint="cases are in .yaml, .yml and TVMScript .py files")
    return files


def _load_folder(folder: Path) -> Iterator[tuple[Path, list[Case]]]:
    for path in case_files(folder):
        if path.suffix.lower() != ".py":
            yield path, load_file(path)
        elif _TVMSCRIPT.search(read_bytes(path).replace(b"\0", b"")):  # UTF-16 pads with zero bytes
            yield path, each_entry(_kernels(path))


def _load_built_in() -> Iterator[tuple[Path, list[Case]]]:
    yield from _load_folder(shipped.CASES)
    for path in sorted(shipped.SPEC.rglob("*.md")):
        yield path, load_file(path)


def _examples(path: str | Path) -> list[Case]:
    """The cases in the code blocks of a Markdown file: those marked as YAML, and unmarked ones with a program."""
    from markdown_it import MarkdownIt

    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    cases: list[Case] = []
    # Without HTML, a fence straight after `<details>` is a fence too.
    for block in MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).disable("inline").parse(text):
        if block.type not in ("fence", "code_block") or not block.map or not _CASE_KEY.search(block.content):
            continue
        has_program = _PROGRAM_KEY.search(block.content) and "prim_func" in block.content
        if _YAML_INFO.match(block.info) or (has_program and not block.info.strip()):
            start, content = block.map[0] + (block.type == "fence"), block.content.split("\n")
            # A list or a quotation takes a margin off each line. Blanks put it back, so that columns are the file's.
            margin = " " * (len(lines[start]) - len(content[0]))
            cases += loads("\n".join(line and margin + line for line in content), str(path), start + 1)
    return cases


def _kernels(path: str | Path, given: str | None = None) -> list[Case]:
    """A case for each definition. Its id holds the path, so that files of one name in two folders differ."""
    from bufir.script import parts

    text = (read_text(path) if given is None else given).replace("\r\n", "\n").replace("\r", "\n")
    whole = Origin(Place(str(path)), {"program": (1, 1)}, frozenset(["program"]))
    try:
        found = parts(text)
    except IRError as error:
        raise _malformed(Case("", text, origin=whole), error) from None
    absolute = Path(os.path.abspath(path))
    shown = absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute
    return [
        Case(
            f"{shown.as_posix()}:{part.name}",
            text,
            definition=part.name,
            is_relax=part.is_relax,
            origin=whole._replace(place=Place(str(path), part.line)),
        )
        for part in found
    ]
