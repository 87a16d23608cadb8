"""A review as plain data. This is the JSON report, and the other forms are made from it."""

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from irtrial import shipped, spec
from irtrial.cases import Case, dumps
from irtrial.evidence.claims import Review
from irtrial.evidence.experiments import Session
from irtrial.evidence.findings import Cell, Finding, NotShown, Row, Verdict
from irtrial.evidence.fuzzing import Fuzzing
from irtrial.evidence.impact.costs import costs
from irtrial.evidence.impact.examples import examples
from irtrial.evidence.impact.summary import summary
from irtrial.evidence.impact.survey import Impact
from irtrial.evidence.proposal import FORMAT, Alternative
from irtrial.evidence.prose import title_of
from irtrial.runner import Status
from irtrial.runner.reports.result_files import ResultFile
from irtrial.study.model import Json

_MAX_LISTING = 8_000  # characters

_spec_clauses = cache(spec.clauses)


def outline(review: Review) -> Json:
    """The verdicts and their grounds."""
    verdicts = [judged.verdict for judged in review.claims]
    return {
        "format": FORMAT,
        "name": review.rfc.folder.name,
        "title": title_of(review.rfc.prose) or review.rfc.folder.name,
        "summary": {verdict.value: verdicts.count(verdict) for verdict in Verdict},
        "claims": [
            {
                "id": judged.claim.id,
                "claim": judged.claim.text,
                "verdict": judged.verdict.value,
                "evidence": [
                    _finding(evidence.test, finding)
                    for evidence, finding in zip(judged.claim.evidence, judged.findings, strict=True)
                ],
            }
            for judged in review.claims
        ],
        "impact": _impact(review),
        "study": review.study,
    }


def _impact(review: Review) -> Json | None:
    if isinstance(impact := review.impact, NotShown):
        return {"headline": f"Its impact was not measured. {impact.reason}", "detail": impact.detail}
    return summary(impact, review.rfc.proposal.supersedes) if impact else None


def _illustrated(session: Session, impact: Impact, data: Json) -> Json:
    """With what takes long, or varies by machine."""
    for group, (case, detail, is_reduced) in zip(data["groups"], examples(session, impact), strict=True):
        group["example"] = _listing(case) | {"detail": _portable(detail), "reduced": is_reduced}
    for each in data["passes"]:
        cases = impact.held_back.get(each["name"])
        each["example"] = cases and _listing(min(cases, key=lambda case: len(case.program)))
    return data | {"costs": costs(impact)}


def full_report(
    review: Review, session: Session, environment: Json, command: str, files: Mapping[str, ResultFile], stale: bool
) -> Json:
    rfc, report = review.rfc, outline(review)
    if isinstance(review.impact, Impact):
        report["impact"] = _illustrated(session, review.impact, report["impact"])
    findings = [finding for judged in review.claims for finding in judged.findings]
    rows = [row for finding in findings for row in finding.rows]
    cells: dict[Cell, dict[str, bool]] = {}
    for finding in findings:
        for cell, passed in finding.cells.items():
            cells.setdefault(cell, {}).update(passed)
    fuzzed = [each for claim in rfc.claims for each in claim.evidence if isinstance(each, Fuzzing)]
    return report | {
        "changes_something": rfc.proposal.changes_something,
        "alternatives": [
            {
                "name": each.name,
                "summary": each.summary,
                "encoding": each.encoding or None,
                "base": each.base,
                "changes": _changes_of(each, review, session),
                "file": each.file and each.file.relative_to(rfc.folder.path).as_posix(),
                "source": each.file and rfc.folder.read(each.file.relative_to(rfc.folder.path)),
            }
            for each in rfc.proposal.alternatives.values()
        ],
        "programs": {name: _program(row) for name, row in {r.id: r for r in rows if r.case or r.source}.items()},
        "matrix": [
            cell._asdict() | {"cases": len(passed), "passed": sum(passed.values())} for cell, passed in cells.items()
        ],
        "result_files": [
            {
                "name": name,
                "environment": file.environment,
                "cases": len(file.cases),
                "passed": sum(case.status is Status.PASSED for case in file.cases.values()),
            }
            for name, file in files.items()
        ],
        "clauses": _coverage({row.id: row.case for row in rows if row.case}, cells),
        "spec_clauses": len(_spec_clauses()),
        "environment": environment,
        "seeds": {"inputs": 0, "fuzz": sorted({each.seed for each in fuzzed})},
        "command": command,
        "matches_evidence_file": not stale,
    }


def _changes_of(alternative: Alternative, review: Review, session: Session) -> list[Json]:
    if alternative.file and session.allows(review.rfc.folder):
        with suppress(NotShown):
            return [each._asdict() for each in session.manifest(review.rfc.proposal.design(alternative)).changes]
    return []


def _finding(test: str, finding: Finding) -> Json:
    return {
        "test": finding.test or test,
        "verdict": finding.verdict.value,
        "found": finding.summary,
        "detail": _portable(finding.detail),
        "rejects": finding.rejects or None,
        "exercised": finding.exercised,
        "items": [
            {"id": row.id, "verdict": row.verdict.value, "outcome": row.outcome, "detail": _portable(row.detail)}
            for row in finding.rows
        ],
    }


def _program(row: Row) -> Json:
    return (
        _listing(row.case) if row.case else {"description": "", "place": "", "source": _clipped(row.source), "rest": ""}
    )


def _listing(case: Case) -> Json:
    bare = replace(case, id="-", program="", description="", tags=(), definition=None, entry=None)
    rest = textwrap.dedent(dumps([bare]).split("\n", 2)[2])
    place = _portable(f"{case.path}:{case.place.line}") if case.origin.parts else ""
    return {"description": case.description, "place": place, "source": _clipped(case.program), "rest": _clipped(rest)}


def _coverage(cases: Mapping[str, Case], cells: Mapping[Cell, Mapping[str, bool]]) -> list[Json]:
    """Of the design as proposed."""
    passes: dict[str, bool] = {}
    for cell, results in cells.items():
        for name, passed in results.items() if not cell.alternative else ():
            passes[name] = passed and passes.get(name, True)
    titles = {clause.id: f"{clause.number} {clause.title}".strip() for clause in _spec_clauses()}
    cited: dict[str, list[bool]] = {name: [] for name in titles}
    for name, passed in passes.items():
        for clause in dict.fromkeys(cases[name].clauses):
            cited.setdefault(clause, []).append(passed)
    return [
        {"id": name, "title": titles.get(name, ""), "in_spec": name in titles, "cases": len(each), "passed": sum(each)}
        for name, each in cited.items()
        if each
    ]


def _portable(text: str) -> str:
    """With the paths of shipped files as they are in a checkout."""
    return text.replace(f"{shipped.RFCS.parent}/", "")


def _clipped(text: str) -> str:
    text = text.rstrip()
    return text if len(text) <= _MAX_LISTING else f"{text[:_MAX_LISTING]}\n... and {len(text) - _MAX_LISTING} more"


def setting_of(report: Json) -> list[tuple[str, str]]:
    """What a reader needs to repeat the run."""
    environment, fuzz = report["environment"], report["seeds"]["fuzz"]
    seeds = f"{report['seeds']['inputs']} for inputs that a case leaves out"
    return [
        ("Versions", ", ".join(f"{name} {environment[name.lower()]}" for name in ("irtrial", "Python", "NumPy"))),
        ("Platform", environment["platform"]),
        ("Compiler", f"`{environment['compiler']}`: {environment['compiler_version']}"),
        ("Seeds", f"{seeds}; {', '.join(map(str, fuzz))} for the fuzzer" if fuzz else seeds),
    ]


def failures_of(report: Json) -> list[Json]:
    """What did not go as a claim needs, each once."""
    found: dict[tuple[str, str], Json] = {}
    for claim in report["claims"]:
        for evidence in claim["evidence"]:
            items = [item for item in evidence["items"] if item["verdict"] != Verdict.SUPPORTED]
            if evidence["detail"]:
                items.insert(0, evidence | {"id": claim["id"], "outcome": evidence["found"]})
            for item in items:
                found.setdefault((item["id"], item["outcome"]), item | {"claim": claim["id"]})
    return list(found.values())


def counter_examples_of(report: Json, alternative: str) -> list[Json]:
    evidence = [each for claim in report["claims"] for each in claim["evidence"] if each["rejects"] == alternative]
    return list({i["id"]: i for each in evidence for i in each["items"] if i["verdict"] == Verdict.SUPPORTED}.values())


def tally_of(report: Json) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in report["summary"].items() if count)
