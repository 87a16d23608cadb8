"""What an RFC's folder holds. Reading it runs none of its code."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from irtrial import shipped
from irtrial.cases import Case, CaseError, Place, case_files, load, load_file
from irtrial.cases.errors import quoted
from irtrial.cases.yaml.document import Field, read_text

PROSE, CLAIMS, EVIDENCE, CHART = "rfc.md", "claims.yaml", "evidence.md", "chart.svg"
EXTENSION = "extension.py"


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def name(self) -> str:
        return Path(os.path.abspath(self.path)).name

    @property
    def is_shipped(self) -> bool:
        return self.path.resolve().parent == shipped.RFCS.resolve()

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.path.resolve())

    def read(self, name: str | Path) -> str:
        """Reports show these texts, so a link must not bring in a file from elsewhere on the machine."""
        if not self.holds(self.path / name):
            raise CaseError("the file is a link that leads out of the RFC's folder", Place(str(self.path / name)))
        return read_text(self.path / name).replace("\r\n", "\n")

    def file(self, field: Field, name: str) -> Path:
        """The file that a claim names."""
        path = self.path / name
        if not name.isprintable() or not self.holds(path):
            raise field.error(f"{quoted(name)} is not inside the RFC's folder", "copy it there")
        if not os.path.isfile(path):
            raise field.error(f"there is no file {quoted(name)} in the RFC's folder")
        return path

    @property
    def extension(self) -> Path | None:
        return self.path / EXTENSION if (self.path / EXTENSION).is_file() else None

    @cached_property
    def passes(self) -> dict[str, Path]:
        return self._modules("passes")

    @cached_property
    def encodings(self) -> dict[str, Path]:
        return self._modules("encodings")

    @property
    def study(self) -> Path | None:
        return self.path / "study" if (self.path / "study").is_dir() else None

    def _modules(self, part: str) -> dict[str, Path]:
        return {path.stem.replace("_", "-"): path for path in sorted(self.path.glob(f"{part}/[!_.]*.py"))}

    def cases(self) -> list[Case]:
        """Its own, which include the examples in its prose."""
        own = load_file(self.path / PROSE)
        if (self.path / "cases").is_dir() and case_files(self.path / "cases"):
            own += self.with_stable_ids(load([self.path / "cases"]))
        return own

    def with_stable_ids(self, cases: Iterable[Case]) -> list[Case]:
        """The id of a kernel in a `.py` file would vary with the working directory."""
        return [
            replace(case, id=f"{Path(os.path.relpath(case.path, self.path)).as_posix()}:{case.kernel}")
            if case.definition
            else case
            for case in cases
        ]


def find_folders(paths: Iterable[Path]) -> list[Folder]:
    """Each path is an RFC, one of its files, or a folder of RFCs. None means those that ship with irtrial."""
    found = {each.resolve(): Folder(each) for path in list(paths) or [shipped.RFCS] for each in _rfcs_at(path)}
    by_name: dict[str, Folder] = {}
    for folder in found.values():
        if (first := by_name.setdefault(folder.name, folder)) is not folder:
            raise CaseError(f"{first.path} and {folder.path} have the same name", hint="rename one")
    return list(by_name.values())


def _rfcs_at(path: Path) -> list[Path]:
    if not path.exists():
        raise CaseError(f"there is no folder {path}")
    if path.name in (PROSE, CLAIMS, EVIDENCE):
        path = path.parent
    if not (found := list(_marked(path, set()))):
        hint = f"an RFC is a folder with {PROSE} and {CLAIMS}; `irtrial rfc new NAME` makes one"
        raise CaseError(f"there is no RFC in {path}", hint=hint)
    return found


def _marked(path: Path, seen: set[Path]) -> Iterator[Path]:
    """At any depth. Any one file marks an RFC, so that one whose claims are misnamed is an error, not passed over."""
    if path.resolve() in seen or not path.is_dir():
        return
    seen.add(path.resolve())
    if any((path / name).is_file() for name in (PROSE, CLAIMS, EVIDENCE)):
        yield path
    for child in sorted(path.iterdir()):
        # A virtual environment holds the RFCs that ship with irtrial.
        if not child.name.startswith(".") and not os.path.isfile(child / "pyvenv.cfg"):
            yield from _marked(child, seen)
