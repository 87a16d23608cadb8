"""Reading an RFC's claims, and judging them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from irtrial.cases import Case, CaseError, Place
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field, parse_yaml
from irtrial.evidence.checks import Failing, Passing
from irtrial.evidence.comparison import SameOutputs
from irtrial.evidence.experiments import CodeWithheld, Experiments, Session
from irtrial.evidence.findings import Finding, NotShown, Verdict, combined, listed
from irtrial.evidence.folder import CLAIMS, PROSE, Folder
from irtrial.evidence.fuzzing import Fuzzing
from irtrial.evidence.measures import read_measure
from irtrial.evidence.prose import cited_claims
from irtrial.evidence.scope import SELECTION, SELECTORS, Alternative, Scope, one_or_more
from irtrial.runner.reports.result_files import ResultFile

FORMAT = 1


class Evidence(Protocol):
    @property
    def test(self) -> str:
        """What would bear the claim out, in words."""

    def judge(self, experiments: Experiments) -> Finding:
        """May raise `NotShown`."""


_KINDS: dict[str, Callable[[Field, Scope], Evidence]] = {
    "pass": Passing.read,
    "fail": Failing.read,
    "study": read_measure,
    "same_outputs": SameOutputs.read,
    "fuzz": Fuzzing.read,
}


class Claim(NamedTuple):
    id: str
    text: str
    evidence: tuple[Evidence, ...]


class Rfc(NamedTuple):
    folder: Folder
    prose: str
    alternatives: Mapping[str, Alternative]
    claims: tuple[Claim, ...]
    study_corpus: tuple[Case, ...]


class Judged(NamedTuple):
    claim: Claim
    findings: tuple[Finding, ...]

    @property
    def verdict(self) -> Verdict:
        return combined(finding.verdict for finding in self.findings)


@dataclass(frozen=True)
class Review:
    rfc: Rfc
    claims: tuple[Judged, ...]
    study: dict[str, Any] | None
    code_withheld: bool


def read_rfc(folder: Folder, suite: Sequence[Case]) -> Rfc:
    root = parse_yaml(folder.read(CLAIMS), str(folder.path / CLAIMS))
    fields = root.mapping(("claims",), ("format", "alternatives", "study_corpus"))
    if "format" in fields and fields["format"].integer() != FORMAT:
        raise fields["format"].error(f"this release reads only format {FORMAT}", "upgrade irtrial")
    prose = folder.read(PROSE)
    rejected: dict[str, Alternative] = {}
    scope = Scope(folder, folder.cases(suite), rejected)
    for name, field in fields["alternatives"].entries().items() if "alternatives" in fields else ():
        rejected[name] = _alternative(name, field, scope)
    claims: dict[str, Claim] = {}
    for item in fields["claims"].items():
        claim = _claim(item, scope)
        if claims.setdefault(claim.id, claim) is not claim:
            raise item.error(f"two claims have the id {quoted(claim.id)}")
    for cited, line in cited_claims(prose):
        if cited not in claims:
            place = Place(str(folder.path / PROSE), line)
            raise CaseError(f"a link cites {quoted(cited)}, which is no claim", place, alternatives(cited, claims))
    corpus = _corpus(fields["study_corpus"], scope) if "study_corpus" in fields else ()
    return Rfc(folder, prose, rejected, tuple(claims.values()), corpus)


def _alternative(name: str, field: Field, scope: Scope) -> Alternative:
    fields = field.mapping(("summary",), ("encoding", "file"))
    summary = fields["summary"].text()
    if ("encoding" in fields) == ("file" in fields):
        raise field.error("an alternative has either a `file` or an `encoding`")
    if "encoding" in fields:
        return Alternative(name, summary, encoding=scope.encoding(fields["encoding"]))
    file = scope.folder.file(fields["file"], fields["file"].text())
    if file.suffix != ".py":
        raise fields["file"].error(f"{quoted(file.name)} is not a Python file")
    return Alternative(name, summary, file=file)


def _claim(field: Field, scope: Scope) -> Claim:
    fields = field.mapping(("id", "claim"), ("evidence",))
    evidence = []
    for item in one_or_more(fields["evidence"]) if "evidence" in fields else ():
        evidence += [_KINDS[kind](value, scope) for kind, value in item.mapping(optional=_KINDS).items()]
    return Claim(fields["id"].text(), fields["claim"].text().strip(), tuple(evidence))


def _corpus(field: Field, scope: Scope) -> tuple[Case, ...]:
    if cases := scope.select(field.mapping(optional=SELECTION)):
        return cases
    raise field.error("`study_corpus` selects nothing", f"give it {listed(SELECTORS, 'or')}")


def review(rfc: Rfc, session: Session, elsewhere: Mapping[str, ResultFile] | None = None) -> Review:
    experiments = Experiments(session, rfc.folder, rfc.study_corpus, dict(elsewhere or {}))
    withheld = False

    def finding_of(evidence: Evidence) -> Finding:
        nonlocal withheld
        try:
            return evidence.judge(experiments)
        except NotShown as error:
            withheld |= isinstance(error, CodeWithheld)
            return Finding(Verdict.NOT_SHOWN, error.reason, error.detail)

    claims = tuple(Judged(claim, tuple(map(finding_of, claim.evidence))) for claim in rfc.claims)
    return Review(rfc, claims, experiments.study_result, withheld)
