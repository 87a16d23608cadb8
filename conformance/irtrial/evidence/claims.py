"""Reading an RFC's claims, and judging them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from bufir import codes
from bufir.errors import IRError
from irtrial.cases import Case, CaseError, Place
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.sources import require_unique_ids
from irtrial.cases.yaml.document import Field
from irtrial.evidence.checks import Failing, Passing
from irtrial.evidence.comparison import SameOutputs
from irtrial.evidence.designs.manifest import Manifest
from irtrial.evidence.experiments import CodeWithheld, Experiments, Session
from irtrial.evidence.findings import Finding, NotShown, Verdict, combined, listed
from irtrial.evidence.folder import PROSE, Folder
from irtrial.evidence.fuzzing import Fuzzing
from irtrial.evidence.impact.bounds import ImpactBound
from irtrial.evidence.impact.survey import Impact, Programs, read_programs, survey
from irtrial.evidence.measures import read_measure
from irtrial.evidence.proofs import Proved
from irtrial.evidence.proposal import Proposal, read_proposal
from irtrial.evidence.prose import cited_claims
from irtrial.evidence.scope import Scope
from irtrial.evidence.selection import SELECTION, SELECTORS, one_or_more
from irtrial.evidence.sizes import Size
from irtrial.runner.reports.result_files import ResultFile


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
    "impact": ImpactBound.read,
    "size": Size.read,
    "proved": Proved.read,
}
"""A new kind of evidence is an entry here."""


class _Unread(NamedTuple):
    """Evidence whose names only the proposal's code could explain."""

    kind: str

    @property
    def test(self) -> str:
        return f"Evidence of the kind `{self.kind}`."

    def judge(self, experiments: Experiments) -> Finding:
        raise CodeWithheld("`extension.py`")


class Claim(NamedTuple):
    id: str
    text: str
    evidence: tuple[Evidence, ...]


class Rfc(NamedTuple):
    proposal: Proposal
    prose: str
    claims: tuple[Claim, ...]
    study_corpus: tuple[Case, ...] = ()
    programs: Programs | None = None
    """For its impact."""

    @property
    def folder(self) -> Folder:
        return self.proposal.folder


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
    impact: Impact | NotShown | None
    """None if the RFC changes nothing."""
    code_withheld: bool


def read_rfc(folder: Folder, suite: Sequence[Case], session: Session) -> Rfc:
    proposal, prose = read_proposal(folder), folder.read(PROSE)
    fields = proposal.fields
    if folder.extension and not session.allows(folder):
        return Rfc(proposal, prose, _claims(proposal, prose, None))
    own, *others = _manifests(proposal, session)
    with ExitStack() as names:
        for manifest in (own, *others):
            names.enter_context(manifest.stand_in().activated())
        cases = folder.cases()
        require_unique_ids([*suite, *cases])
        scope = Scope(proposal, cases, suite, own.encodings)
        for name, field in fields["alternatives"].entries().items() if "alternatives" in fields else ():
            if proposal.alternatives[name].encoding:
                scope.encodings(field.entries()["encoding"])
        corpus = _corpus(fields["study_corpus"], scope) if "study_corpus" in fields else ()
        return Rfc(proposal, prose, _claims(proposal, prose, scope), corpus, read_programs(scope))


def _manifests(proposal: Proposal, session: Session) -> list[Manifest]:
    """The proposal's first. A fault in its code is an error, and one in an alternative leaves claims not shown."""
    folder, by_file = proposal.folder, Manifest.of_files(proposal.folder)
    if not session.allows(folder):
        return [Manifest(), by_file]
    try:
        found = [session.manifest(proposal.design()) if proposal.changes_something else Manifest(), by_file]
    except NotShown as error:
        raise IRError(codes.BROKEN_PLUG_IN, f"{folder.path}: {error.reason} {error.detail}") from None
    for alternative in proposal.alternatives.values():
        with suppress(NotShown):
            found += [session.manifest(proposal.design(alternative))] if alternative.file else []
    return found


def _claims(proposal: Proposal, prose: str, scope: Scope | None) -> tuple[Claim, ...]:
    claims: dict[str, Claim] = {}
    for item in proposal.fields["claims"].items():
        claim = _claim(item, scope)
        if claims.setdefault(claim.id, claim) is not claim:
            raise item.error(f"two claims have the id {quoted(claim.id)}")
    for cited, line in cited_claims(prose):
        if cited not in claims and not (cited == "impact" and proposal.changes_something):
            place = Place(str(proposal.folder.path / PROSE), line)
            raise CaseError(f"a link cites {quoted(cited)}, which is no claim", place, alternatives(cited, claims))
    return tuple(claims.values())


def _claim(field: Field, scope: Scope | None) -> Claim:
    fields = field.mapping(("id", "claim"), ("evidence",))
    evidence = [
        _KINDS[kind](value, scope) if scope else _Unread(kind)
        for item in (one_or_more(fields["evidence"]) if "evidence" in fields else ())
        for kind, value in item.mapping(optional=_KINDS).items()
    ]
    return Claim(fields["id"].text(), fields["claim"].text().strip(), tuple(evidence))


def _corpus(field: Field, scope: Scope) -> tuple[Case, ...]:
    if cases := scope.select(field.mapping(optional=SELECTION)):
        return cases
    raise field.error("`study_corpus` selects nothing", f"give it {listed(SELECTORS, 'or')}")


def review(rfc: Rfc, session: Session, elsewhere: Mapping[str, ResultFile] | None = None) -> Review:
    experiments = Experiments(session, rfc.proposal, rfc.study_corpus, dict(elsewhere or {}))
    withheld = False

    def finding_of(evidence: Evidence) -> Finding:
        nonlocal withheld
        try:
            return evidence.judge(experiments)
        except NotShown as error:
            withheld |= isinstance(error, CodeWithheld)
            return Finding(Verdict.NOT_SHOWN, error.reason, error.detail)

    claims = tuple(Judged(claim, tuple(map(finding_of, claim.evidence))) for claim in rfc.claims)
    impact: Impact | NotShown | None = None
    try:
        if rfc.programs:
            impact = survey(experiments, rfc.programs)
        elif rfc.proposal.changes_something:
            raise CodeWithheld("`extension.py`")
    except NotShown as error:
        impact, withheld = error, withheld or isinstance(error, CodeWithheld)
    return Review(rfc, claims, experiments.study_result, impact, withheld)
