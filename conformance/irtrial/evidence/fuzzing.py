"""Evidence from a seeded run of the fuzzer."""

from dataclasses import dataclass, replace
from typing import Self

from bufir.passes import PASSES
from irtrial.cases.yaml.document import Field
from irtrial.evidence.designs.design import TODAY, Design
from irtrial.evidence.designs.exercise import exercised_by
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, Row, Verdict, combined, counted, listed
from irtrial.evidence.outcomes import is_broken_by
from irtrial.evidence.proposal import Alternative
from irtrial.evidence.scope import Scope
from irtrial.fuzz import Plan, Tally, run_campaign
from irtrial.runner import Options, Result, Status, render_failure

MAX_PROGRAMS = 1_000_000
_MAX_SHOWN = 10
_MAX_FOLLOWED = 200
"""Programs that are followed through the compiler again, to see whether they exercise the change."""


def read_count(field: Field, least: int = 1) -> int:
    if not least <= (programs := field.integer()) <= MAX_PROGRAMS:
        raise field.error(f"`programs` must be from {least} to {MAX_PROGRAMS:,}")
    return programs


def read_seed(field: Field) -> int:
    if (seed := field.integer()) < 0:
        raise field.error("`seed` must not be negative")
    return seed


@dataclass(frozen=True)
class Fuzzing:
    programs: int
    seed: int
    options: Options
    own_pass: str | None
    alternative: Alternative | None

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(("programs", "seed"), ("pass", "encodings", "targets", "alternative"))
        options = Options(scope.encodings(fields.get("encodings")), scope.targets(fields.get("targets")))
        if (alternative := scope.optional_alternative(fields)) and "encodings" not in fields:
            usual = Options().encodings if alternative.base == "today" else options.encodings
            options = replace(options, encodings=(alternative.encoding,) if alternative.encoding else usual)
        elif alternative and alternative.encoding:
            raise fields["encodings"].error("the alternative is an encoding already", "leave one of them out")
        own_pass = fields["pass"].choice(PASSES.names(), "pass") if "pass" in fields else None
        return cls(read_count(fields["programs"]), read_seed(fields["seed"]), options, own_pass, alternative)

    @property
    def test(self) -> str:
        with_pass = f", with `{self.own_pass}` among their passes," if self.own_pass else ""
        return (
            f"The fuzzer's first {counted(self.programs, 'program')} for seed {self.seed}{with_pass} pass in "
            f"{listed(self.options.encodings)}, on {listed(self.options.targets)}"
            + (f", {self.alternative.condition}." if self.alternative else ".")
        )

    def judge(self, experiments: Experiments) -> Finding:
        design = experiments.design(self.alternative, self.options.targets)
        plan, workers = Plan(self.seed, self.options, self.own_pass), experiments.session.workers
        tally = experiments.once(design, self, lambda: run_campaign(plan, self.programs, workers=workers))
        rows = self._rows(experiments, design, tally)
        passed = tally.programs - tally.failed - sum(tally.unsupported.values())
        verdicts = [row.verdict for row in rows]
        verdicts.append(Verdict.SUPPORTED if passed == self.programs else Verdict.NOT_SHOWN)
        summary = f"{passed} of {counted(self.programs, 'program')} passed; {tally.distinct} are distinct."
        exercised = None
        if self.own_pass:
            exercised = tally.reach.changed[self.own_pass]
            summary += f" `{self.own_pass}` changed {exercised or 'none'} of those that passed."
            verdicts += [] if exercised else [Verdict.NOT_SHOWN]
        if changed := experiments.proposal.changed_by(self.alternative):
            first = range(min(self.programs, _MAX_FOLLOWED))
            cases = experiments.once(design, (plan, first), lambda: [plan.program(each)[1] for each in first])
            uses = experiments.session.uses(design, cases, self.options)
            exercised, sentence = sum(map(bool, uses)), exercised_by(uses, changed)
            summary += f" {sentence}" + f" The first {len(first)} were looked at." * (len(first) < self.programs)
            verdicts += [] if exercised else [Verdict.NOT_SHOWN]
        detail = "\n".join(f"{count} unsupported: {reason}" for reason, count in tally.unsupported.items())
        rows.sort(key=lambda row: row.verdict is not Verdict.REFUTED)
        return Finding(combined(verdicts), summary, detail, tuple(rows[:_MAX_SHOWN]), exercised=exercised)

    def _rows(self, experiments: Experiments, design: Design, tally: Tally) -> list[Row]:
        """A program that is undefined is the generator's fault, unless it is defined without the change."""
        results = [Result(each.case.id, each.failure.kind.status, each.failure) for each in tally.findings]
        errors = [each.case for each in tally.findings if each.failure.kind.status is not Status.FAILED]
        errors = errors if experiments.proposal.changed_by(self.alternative) else []
        without = experiments.session.results(design.base or TODAY, errors, Options(targets=self.options.targets))
        passing = {result.id: result for result in without if result.status is Status.PASSED}
        rows = []
        for found, result in zip(tally.findings, results, strict=True):
            is_new = result.id in passing and is_broken_by(passing[result.id], result)
            verdict = Verdict.REFUTED if is_new or result.status is Status.FAILED else Verdict.NOT_SHOWN
            words = f"fails with `{found.failure.code}`" + ", and passes without the change" * is_new
            rows.append(Row(result.id, verdict, words, render_failure(found.case, result), found.case))
        return rows
