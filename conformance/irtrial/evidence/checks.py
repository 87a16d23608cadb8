"""Evidence from cases and tests: those that must pass, and those that an alternative must fail."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from bufir.codes import codes_in
from irtrial.cases import Case
from irtrial.cases.errors import alternatives, quoted
from irtrial.cases.yaml.document import Field
from irtrial.evidence.designs.design import TODAY
from irtrial.evidence.designs.exercise import Uses, exercised_by
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Cell, Finding, Row, Verdict, combined, counted, listed
from irtrial.evidence.outcomes import KINDS, SLIPS, Outcome, case_outcome, is_broken_by
from irtrial.evidence.proposal import Alternative
from irtrial.evidence.scope import CitedTest, Scope
from irtrial.evidence.selection import SELECTION, SELECTORS, describe_selection, matching, one_or_more
from irtrial.runner import Options, Result, Status

_SUBJECT_KEYS = (*SELECTION, "tests", "encodings", "targets")


class Observed(NamedTuple):
    id: str
    outcomes: list[Outcome]
    case: Case | None = None
    source: str = ""
    uses: Uses | None = None
    """Of a test, where they can be told."""

    def row(self, verdict: Verdict, words: str, detail: str) -> Row:
        return Row(self.id, verdict, words, detail, self.case, self.source)

    @property
    def worst(self) -> Outcome:
        verdict = combined(each.verdict for each in self.outcomes)
        return next(each for each in self.outcomes if each.verdict is verdict)


@dataclass(frozen=True)
class Subjects:
    """Either cases or tests."""

    words: str
    cases: tuple[Case, ...]
    tests: tuple[CitedTest, ...]
    encodings: tuple[str, ...]
    targets: tuple[str, ...]
    alternative: Alternative | None

    @classmethod
    def read(cls, field: Field, fields: Mapping[str, Field], scope: Scope) -> Self:
        alternative = scope.optional_alternative(fields)
        if "tests" in fields:
            for key in [key for key in (*SELECTION, "encodings", "targets", "stage") if key in fields]:
                raise fields[key].error(f"`{key}` is for cases, and cannot go with `tests`", "make two items of them")
            if alternative and alternative.encoding:
                raise fields["tests"].error("tests choose their own encoding, so this alternative would change nothing")
            tests = scope.tests(fields["tests"])
            return cls(f"the tests {listed(each.field.text() for each in tests)}", (), tests, (), (), alternative)
        if fields.keys().isdisjoint(SELECTORS):
            raise field.error(f"{field.name} selects nothing", f"give it {listed([*SELECTORS, 'tests'], 'or')}")
        encodings, targets = scope.encodings(fields.get("encodings")), scope.targets(fields.get("targets"))
        if alternative and alternative.base == "today" and "encodings" not in fields:
            encodings = Options().encodings
        return cls(describe_selection(fields), scope.select(fields), (), encodings, targets, alternative)

    @property
    def noun(self) -> str:
        return "test" if self.tests else "case"

    def observe(self, experiments: Experiments, alternative: Alternative | None) -> list[Observed]:
        if self.tests:
            return list({each.id: each for each in self._observe_tests(experiments, alternative)}.values())
        observed = [Observed(case.id, [], case) for case in self.cases]
        for target, results in self.results(experiments, alternative).items():
            where = f" on `{target}`" if len(self.targets) > 1 else ""
            for each, case, result in zip(observed, self.cases, results, strict=True):
                each.outcomes.append(case_outcome(case, result, where))
        return observed

    def results(self, experiments: Experiments, alternative: Alternative | None) -> dict[str, list[Result]]:
        if not self.cases:
            return {}
        return experiments.cases(experiments.design(alternative, self.targets), self.cases, self.options(alternative))

    def options(self, alternative: Alternative | None) -> Options:
        return Options(
            (alternative.encoding,) if alternative and alternative.encoding else self.encodings, self.targets
        )

    def cells(self, experiments: Experiments, alternative: Alternative | None) -> dict[Cell, dict[str, bool]]:
        name = alternative.name if alternative else ""
        return {
            Cell(encoding, target, name): {result.id: result.status is Status.PASSED for result in results}
            for target, results in self.results(experiments, alternative).items()
            for encoding in self.options(alternative).encodings
        }

    def _observe_tests(self, experiments: Experiments, alternative: Alternative | None) -> Iterator[Observed]:
        for cited in self.tests:
            tested = {each.node: each for each in experiments.tests(cited.file, alternative)}
            patterns = [cited.node, f"{cited.node}[*", f"{cited.node}::*"] if cited.node else ["*"]
            nodes = [node for pattern in patterns for node in matching(pattern, tested)]
            if not nodes:
                raise cited.field.error(f"{quoted(cited.field.text())} is no test", alternatives(cited.node, tested))
            for node in nodes:
                one = tested[node]
                yield Observed(f"{cited.file.name}::{node}", [one.outcome], None, one.source, one.uses)


@dataclass(frozen=True)
class Passing:
    subjects: Subjects

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(optional=(*_SUBJECT_KEYS, "alternative"))
        subjects = Subjects.read(field, fields, scope)
        if subjects.alternative and subjects.alternative.encoding and "encodings" in fields:
            raise fields["encodings"].error("the alternative is an encoding already", "leave one of them out")
        return cls(subjects)

    @property
    def test(self) -> str:
        subjects, alternative = self.subjects, self.subjects.alternative
        text = f"{subjects.words[0].upper()}{subjects.words[1:]} pass"
        if alternative:
            text += f" {alternative.condition}"
        elif subjects.cases:
            text += f" in {listed(subjects.encodings)}"
        return f"{text}, on {listed(subjects.targets)}." if subjects.cases else f"{text}."

    def judge(self, experiments: Experiments) -> Finding:
        subjects, alternative = self.subjects, self.subjects.alternative
        observed, rows = subjects.observe(experiments, alternative), []
        changed = experiments.proposal.changed_by(alternative)
        if changed and subjects.cases:
            self._mark_what_is_new(experiments, observed)
        for each in observed:
            each.outcomes.extend(self._elsewhere(experiments, each.id) if each.case else ())
            worst = each.worst
            rows.append(
                each.row(worst.verdict, "passes" if worst.status is Status.PASSED else worst.words, worst.detail)
            )
        summary = _tally(rows, subjects.noun, "passed") + self._same_c(experiments)
        verdicts, exercised = [row.verdict for row in rows], None
        if changed and (uses := self._uses(experiments, observed)) is not None:
            exercised = sum(map(bool, uses))
            summary += f" {exercised_by(uses, changed, subjects.noun)}"
            verdicts += [] if exercised else [Verdict.NOT_SHOWN]
        cells = subjects.cells(experiments, alternative)
        return Finding(combined(verdicts), summary, "", tuple(rows), cells, exercised=exercised)

    def _uses(self, experiments: Experiments, observed: Sequence[Observed]) -> list[Uses] | None:
        subjects, alternative = self.subjects, self.subjects.alternative
        if subjects.cases:
            design = experiments.design(alternative)
            return experiments.session.uses(design, subjects.cases, subjects.options(alternative))
        return [each.uses for each in observed if each.uses is not None] or None

    def _mark_what_is_new(self, experiments: Experiments, observed: Sequence[Observed]) -> None:
        """An error shows nothing if the case is at fault, and refutes the claim if the design is."""
        subjects, alternative = self.subjects, self.subjects.alternative
        base = experiments.design(alternative).base or TODAY
        for column, (target, results) in enumerate(subjects.results(experiments, alternative).items()):
            open_rows = [at for at, each in enumerate(observed) if each.outcomes[column].verdict is Verdict.NOT_SHOWN]
            cases = [subjects.cases[at] for at in open_rows]
            without = experiments.session.results(base, cases, Options(targets=(target,)))
            for at, before in zip(open_rows, without, strict=True):
                outcomes = observed[at].outcomes
                outcomes[column] = outcomes[column]._replace(is_new=is_broken_by(before, results[at]))

    def _elsewhere(self, experiments: Experiments, case_id: str) -> Iterator[Outcome]:
        """A case that does not pass on another machine counts against the claim as it would here."""
        alternative = self.subjects.alternative
        ours = {"name": experiments.folder.name, "alternative": alternative and alternative.name}
        is_today = not alternative and not experiments.proposal.changes_something
        for name, (environment, cases) in experiments.elsewhere.items():
            is_same_design = environment["rfc"] == ours if "rfc" in environment else is_today
            if case_id in cases and is_same_design and environment.get("impl", "bufir") == "bufir":
                stored = cases[case_id]
                encodings = environment.get("encodings") or [run.encoding for run in stored.runs]
                if all(encoding in self.subjects.encodings for encoding in encodings):
                    reasons = (stored.message.partition(":")[0],) if stored.status is Status.FAILED else ()
                    yield Outcome(stored.status, reasons, "", stored.message, f" in `{name}`")

    def _same_c(self, experiments: Experiments) -> str:
        subjects = self.subjects
        if len(subjects.encodings) < 2 or subjects.alternative:
            return ""
        same = compiled = 0
        for results in zip(*subjects.results(experiments, None).values(), strict=True):
            texts = [{run.c_sha256 for run in result.runs} for result in results]
            compiled += any(texts)
            same += all(len(each) == 1 for each in texts)
        return f" Identical C in each encoding: {same} of the {compiled} compiled." if compiled else ""


@dataclass(frozen=True)
class Failing:
    subjects: Subjects
    alternative: Alternative
    reasons: tuple[str, ...]
    saying: str
    stage: str

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(("alternative", "with"), (*_SUBJECT_KEYS, "saying", "stage"))
        subjects = Subjects.read(field, fields, scope)
        items = one_or_more(fields["with"])
        reasons = tuple(
            item.text() if subjects.tests else item.choice([*KINDS, *codes_in()], "failure") for item in items
        )
        if slips := [reason for reason in reasons if reason in SLIPS]:
            raise fields["with"].error(f"`{slips[0]}` would show a slip in the alternative's code, not in its design")
        saying, stage = (fields[key].text() if key in fields else "" for key in ("saying", "stage"))
        return cls(subjects, scope.alternative(fields["alternative"]), reasons, saying, stage)

    @property
    def test(self) -> str:
        how = f" at the stage `{self.stage}`" * bool(self.stage) + f', saying "{self.saying}"' * bool(self.saying)
        condition = self.alternative.condition
        return (
            f"{condition[0].upper()}{condition[1:]}, {self.subjects.words} fail with "
            f"{listed(self.reasons, 'or')}{how}. As proposed, they pass."
        )

    def judge(self, experiments: Experiments) -> Finding:
        subjects = self.subjects
        changed = {each.id: each for each in subjects.observe(experiments, self.alternative)}
        rows = tuple(self._row(control, changed.get(control.id)) for control in subjects.observe(experiments, None))
        cells = subjects.cells(experiments, None) | subjects.cells(experiments, self.alternative)
        summary = _tally(rows, subjects.noun, f"failed as stated {self.alternative.condition}")
        return Finding(combined(row.verdict for row in rows), summary, "", rows, cells, self.alternative.name)

    def _row(self, control: Observed, changed: Observed | None) -> Row:
        if (own := control.worst).verdict is not Verdict.SUPPORTED:
            return control.row(Verdict.NOT_SHOWN, f"{own.words} as proposed", own.detail)
        if changed is None:
            return control.row(Verdict.NOT_SHOWN, "does not exist under the alternative", "")
        for outcome in changed.outcomes:
            if outcome.status is Status.PASSED:
                return control.row(Verdict.REFUTED, f"{outcome.words} {self.alternative.condition} too", "")
        for outcome in changed.outcomes:
            if set(outcome.reasons).isdisjoint(self.reasons):
                return control.row(Verdict.NOT_SHOWN, f"{outcome.words}, not for the stated reason", outcome.detail)
            if self.stage not in ("", outcome.stage):
                return control.row(Verdict.NOT_SHOWN, f"{outcome.words}, but at `{outcome.stage}`", outcome.detail)
            if self.saying not in outcome.message:
                return control.row(Verdict.NOT_SHOWN, f"{outcome.words}, but says something else", outcome.detail)
        first = changed.outcomes[0]
        return control.row(Verdict.SUPPORTED, f"{first._replace(where='').words}, as claimed", first.detail)


def _tally(rows: Sequence[Row], noun: str, did: str) -> str:
    counts = Counter(row.verdict for row in rows)
    return f"{counts[Verdict.SUPPORTED]} of {counted(len(rows), noun)} {did}."
