"""Evidence from how much code two designs take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from irtrial.cases.yaml.document import Field
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, Verdict, listed
from irtrial.evidence.scope import Scope
from irtrial.evidence.selection import one_or_more
from irtrial.study.measures import tokens


@dataclass(frozen=True)
class Size:
    """Tokens, counted as the study counts them. That both sides work is for other items to show."""

    ours: dict[str, int]
    theirs: dict[str, int]

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(("of", "below"))
        ours, theirs = ({e.text(): _tokens(e, scope) for e in one_or_more(fields[key])} for key in ("of", "below"))
        return cls(ours, theirs)

    @property
    def test(self) -> str:
        return f"The code of {listed(self.ours)} takes fewer tokens than that of {listed(self.theirs)}."

    def judge(self, experiments: Experiments) -> Finding:
        ours, theirs = sum(self.ours.values()), sum(self.theirs.values())
        verdict = Verdict.SUPPORTED if ours < theirs else Verdict.REFUTED
        return Finding(verdict, f"It takes {ours}, against {theirs}: {ours / theirs:.0%} as many.")


def _tokens(field: Field, scope: Scope) -> int:
    scope.folder.file(field, field.text())
    try:
        count = len(tokens(scope.folder.read(Path(field.text()))))
    except SyntaxError as error:
        raise field.error(f"`{field.text()}` is not Python: line {error.lineno}: {error.msg}") from None
    if not count:
        raise field.error(f"`{field.text()}` holds no code")
    return count
