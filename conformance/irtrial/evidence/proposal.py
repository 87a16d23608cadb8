"""The head of claims.yaml: the change that is proposed, its alternatives, and what its impact is measured on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bufir.encodings import ENCODINGS
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field, parse_yaml
from irtrial.evidence.designs.design import TODAY, Design, Layer, read_encoding, read_extension, read_pass
from irtrial.evidence.folder import CLAIMS, Folder
from irtrial.evidence.selection import matching, one_or_more
from irtrial.spec import clauses

FORMAT = 1


class Alternative(NamedTuple):
    """A design that the proposal is held against: another encoding, or a file that changes the IR otherwise."""

    name: str
    summary: str
    encoding: str = ""
    file: Path | None = None
    base: str = "proposal"
    """What the file changes: the `proposal`, or `today`."""

    @property
    def condition(self) -> str:
        return "without the proposal" if self is NO_CHANGE else f"under the alternative `{self.name}`"


NO_CHANGE = Alternative("today", "The IR as it is, without the proposal.", base="today")


@dataclass(frozen=True)
class Proposal:
    folder: Folder
    fields: Mapping[str, Field]
    alternatives: Mapping[str, Alternative]
    """Those that claims.yaml lists."""
    supersedes: tuple[str, ...]

    @property
    def changes_something(self) -> bool:
        """Otherwise it argues for the IR as it is."""
        return bool(self._layers)

    def design(self, alternative: Alternative | None = None) -> Design:
        proposed = self._ground.under(*self._layers)
        if alternative is None:
            return proposed
        base = self._ground if alternative.base == "today" else proposed
        return base.under(Layer(alternative.file, read_extension)) if alternative.file else base

    def changed_by(self, alternative: Alternative | None) -> str:
        """What a program has to exercise, to say anything of this design. Empty if any program does."""
        if alternative and alternative.file:
            return "the alternative"
        return "the proposal" if self.changes_something and not (alternative and alternative.base == "today") else ""

    @property
    def choices(self) -> Mapping[str, Alternative]:
        return ({NO_CHANGE.name: NO_CHANGE} if self.changes_something else {}) | dict(self.alternatives)

    @cached_property
    def _ground(self) -> Design:
        """Today's IR, and the encodings that the folder holds only to reject them."""
        rejected = {each.encoding for each in self.alternatives.values()}
        return TODAY.under(*[Layer(f, read_encoding) for name, f in self.folder.encodings.items() if name in rejected])

    @cached_property
    def _layers(self) -> list[Layer]:
        folder = self.folder
        layers = [Layer(folder.extension, read_extension)] if folder.extension else []
        layers += [Layer(file, read_encoding) for file in folder.encodings.values()]
        layers += [Layer(file, read_pass) for file in folder.passes.values()]
        return [layer for layer in layers if layer not in self._ground.own]


def read_proposal(folder: Folder) -> Proposal:
    root = parse_yaml(folder.read(CLAIMS), str(folder.path / CLAIMS))
    fields = root.mapping(("claims",), ("format", "supersedes", "impact", "alternatives", "study_corpus"))
    if "format" in fields and fields["format"].integer() != FORMAT:
        raise fields["format"].error(f"this release reads only format {FORMAT}", "upgrade irtrial")
    listed = fields["alternatives"].entries() if "alternatives" in fields else {}
    others = {name: _alternative(name, field, folder) for name, field in listed.items()}
    proposal = Proposal(folder, fields, others, _clauses(fields["supersedes"]) if "supersedes" in fields else ())
    for key in ("supersedes", "impact"):
        if key in fields and not proposal.changes_something:
            raise fields[key].error(f"`{key}` is for an RFC that changes something", "put the change in extension.py")
    return proposal


def _alternative(name: str, field: Field, folder: Folder) -> Alternative:
    fields = field.mapping(("summary",), ("encoding", "file", "base"))
    summary = fields["summary"].text()
    if ("encoding" in fields) == ("file" in fields):
        raise field.error("an alternative has either a `file` or an `encoding`")
    base = fields["base"].choice(("proposal", "today"), "base") if "base" in fields else "proposal"
    if "encoding" in fields:
        encoding = fields["encoding"].text()
        if not (encoding in folder.encodings or encoding in ENCODINGS or folder.extension):
            fields["encoding"].choice([*folder.encodings, *ENCODINGS.names()], "encoding")
        return Alternative(name, summary, encoding, base=base)
    file = folder.file(fields["file"], fields["file"].text())
    if file.suffix != ".py":
        raise fields["file"].error(f"{quoted(file.name)} is not a Python file")
    return Alternative(name, summary, file=file, base=base)


def _clauses(field: Field) -> tuple[str, ...]:
    known, found = [clause.id for clause in clauses()], []
    for item in one_or_more(field):
        if not (matches := matching(item.text(), known)):
            raise item.error(f"the spec has no clause {quoted(item.text())}", alternatives(item.text(), known))
        found += matches
    return tuple(dict.fromkeys(found))
