"""What the readers of a study's folders share."""

from collections.abc import Collection, Iterable
from pathlib import Path

from irtrial.cases import CaseError, Place
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field, read_yaml

FORMAT = 1


def read_record(path: Path, required: Collection[str], optional: Collection[str] = ()) -> dict[str, Field]:
    fields = read_yaml(path).mapping(required, ("format", *optional))
    if "format" in fields and fields["format"].integer() != FORMAT:
        raise fields["format"].error(f"this release reads only format {FORMAT}", "upgrade irtrial")
    return fields


def subfolders(roots: Iterable[Path], part: str = ".") -> list[Path]:
    found = [path for root in roots for path in sorted((root / part).glob("*/"))]
    return [path for path in found if path.is_dir() and not path.name.startswith((".", "__"))]


def by_name(noun: str, paths: Iterable[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        name = path.name if path.is_dir() else path.stem
        if found.setdefault(name, path) != path:
            raise CaseError(f"the {noun} {quoted(name)} is already in {found[name]}", Place(str(path)), "rename it")
    return found


def known(noun: str, name: str, names: Collection[str], path: Path) -> str:
    if name not in names:
        raise CaseError(f"there is no {noun} {quoted(name)}", Place(str(path)), alternatives(name, names))
    return name
