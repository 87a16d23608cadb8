"""Evidence from a seeded run of the fuzzer."""

from dataclasses import dataclass
from typing import Self

from irtrial.cases.yaml.document import Field
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, Row, Verdict, combined, counted, listed
from irtrial.evidence.scope import Scope
from irtrial.runner import Options, Result, Status, render_failure

MAX_PROGRAMS = 1_000_000
_MAX_SHOWN = 10


@dataclass(frozen=True)
class Fuzzing:
    programs: int
    seed: int
    options: Options
    own_pass: str | None

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(("programs", "seed"), ("pass", "encodings", "targets"))
        if not 1 <= (programs := fields["programs"].integer()) <= MAX_PROGRAMS:
            raise fields["programs"].error(f"`programs` must be from 1 to {MAX_PROGRAMS:,}")
        if (seed := fields["seed"].integer()) < 0:
            raise fields["seed"].error("`seed` must not be negative")
        options = Options(scope.encodings(fields.get("encodings")), scope.targets(fields.get("targets")))
        return cls(programs, seed, options, fields["pass"].choice(scope.passes, "pass") if "pass" in fields else None)

    @property
    def test(self) -> str:
        with_pass = f", with `{self.own_pass}` among their passes," if self.own_pass else ""
        return (
            f"The fuzzer's first {counted(self.programs, 'program')} for seed {self.seed}{with_pass} pass in "
            f"{listed(self.options.encodings)}, on {listed(self.options.targets)}."
        )

    def judge(self, experiments: Experiments) -> Finding:
        passes = [self.own_pass] if self.own_pass else []
        setup = experiments.setup(passes, self.options.encodings, self.options.targets)
        return experiments.once(setup, self, lambda: self._run(experiments.session.workers))

    def _run(self, workers: int | None) -> Finding:
        from irtrial.fuzz import Plan, run_campaign

        tally = run_campaign(Plan(self.seed, self.options, self.own_pass), self.programs, workers=workers)
        rows = []
        for found in tally.findings:
            status = found.failure.kind.status
            detail = render_failure(found.case, Result(found.case.id, status, found.failure))
            verdict = Verdict.REFUTED if status is Status.FAILED else Verdict.NOT_SHOWN
            rows.append(Row(found.case.id, verdict, f"fails with `{found.failure.code}`", detail, found.case))
        figures = tally.summary()
        passed = tally.programs - tally.failed - sum(tally.unsupported.values())
        verdicts = [row.verdict for row in rows]
        verdicts.append(Verdict.SUPPORTED if passed == self.programs else Verdict.NOT_SHOWN)
        summary = f"{passed} of {counted(self.programs, 'program')} passed; {figures['distinct']} are distinct."
        if self.own_pass:
            changed = tally.reach.as_json()["passes"].get(self.own_pass, {}).get("changed", 0)
            summary += f" `{self.own_pass}` changed {changed or 'none'} of them."
            verdicts += [] if changed else [Verdict.NOT_SHOWN]
        detail = "\n".join(f"{count} unsupported: {reason}" for reason, count in tally.unsupported.items())
        return Finding(combined(verdicts), summary, detail, tuple(rows[:_MAX_SHOWN]))
