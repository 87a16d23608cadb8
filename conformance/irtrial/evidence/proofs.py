"""Evidence from proving that the compiler's rewrites of some programs are right for all data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from bufir.errors import IRError
from bufir.passes import PASSES, run_passes
from bufir.schedule import apply_steps
from irtrial.cases import Case, CaseError
from irtrial.cases.yaml.document import Field
from irtrial.equiv.rewrites import Standing, prove_rewrite
from irtrial.evidence.designs.exercise import exercised_by
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, Row, Verdict, counted, listed
from irtrial.evidence.proposal import Alternative
from irtrial.evidence.scope import Scope
from irtrial.evidence.selection import SELECTION, SELECTORS
from irtrial.runner import Options, Status
from irtrial.runner.implementation import open_implementation
from irtrial.runner.workers.pool import Lost, map_jobs


@dataclass(frozen=True)
class Proved:
    cases: tuple[Case, ...]
    options: Options
    own_pass: str | None
    """With none, the rewrite is the whole lowering."""
    share: float
    alternative: Alternative | None

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(optional=(*SELECTION, "pass", "at_least", "encodings", "targets", "alternative"))
        if not (cases := scope.select(fields)):
            raise field.error("`proved` selects nothing", f"give it {listed(SELECTORS, 'or')}")
        share = fields["at_least"].number() if "at_least" in fields else 1.0
        if not 0 < share <= 1:
            raise fields["at_least"].error("`at_least` is a share, above 0 and at most 1")
        options = Options(scope.encodings(fields.get("encodings")), scope.targets(fields.get("targets")))
        own_pass = fields["pass"].choice(PASSES.names(), "pass") if "pass" in fields else None
        return cls(cases, options, own_pass, share, scope.optional_alternative(fields))

    @property
    def _rewrite(self) -> str:
        return f"`{self.own_pass}`" if self.own_pass else "the lowering"

    @property
    def test(self) -> str:
        share = "each" if self.share == 1 else f"at least {self.share:.0%}"
        return (
            f"Of {counted(len(self.cases), 'case')}, {self._rewrite} is proved right for all data and sizes on {share} "
            f"of those that it changes, in {listed(self.options.encodings)}"
            + (f", {self.alternative.condition}." if self.alternative else ".")
        )

    def judge(self, experiments: Experiments) -> Finding:
        design, session = experiments.design(self.alternative, self.options.targets), experiments.session
        cases = [case for case in self.cases if not case.expect.error]
        results = session.results(design, cases, self.options)
        rows, sentences, is_met = [], [], True
        for encoding in self.options.encodings:
            work = partial(_standings, cases, encoding, self.options, self.own_pass, session.workers_for(cases))
            key = "proved", encoding, self.options, self.own_pass, *[(case.path, case.id) for case in cases]
            counts: Counter[Standing] = Counter()
            for case, result, standing in zip(cases, results, experiments.once(design, key, work), strict=True):
                if standing is Standing.WRONG or result.status is Status.FAILED:
                    rows.append(Row(case.id, Verdict.REFUTED, f"is rewritten wrongly in `{encoding}`", case=case))
                    counts[Standing.WRONG] += 1
                elif standing:
                    # A proof says nothing of a program that is never defined.
                    counts[standing if result.status is Status.PASSED else Standing.TESTED] += 1
            is_met &= counts[Standing.PROVED] >= max(self.share * counts.total(), 1)
            others = "".join(f"; {counts[each]} {each}" for each in list(Standing)[1:] if counts[each])
            sentences.append(
                f"In `{encoding}`, {self._rewrite} is proved on {counts[Standing.PROVED]} of the "
                f"{counted(counts.total(), 'program')} that it changes{others}."
            )
        exercised = None
        if not self.own_pass and (changed := experiments.proposal.changed_by(self.alternative)):
            uses = session.uses(design, cases, self.options)
            exercised = sum(map(bool, uses))
            sentences.append(exercised_by(uses, changed))
        verdict = Verdict.REFUTED if rows else Verdict.SUPPORTED if is_met and exercised != 0 else Verdict.NOT_SHOWN
        return Finding(verdict, " ".join(sentences), rows=tuple(rows), exercised=exercised)


def _standings(
    cases: Sequence[Case], encoding: str, options: Options, own_pass: str | None, workers: int
) -> list[Standing | None]:
    """None for a program that is left as it is."""
    with open_implementation(options) as impl:
        pipelines = [[own_pass]] if own_pass else list({tuple(impl.lowering(each)): None for each in impl.targets})

    def standing(at: int) -> Standing | None:
        case = cases[at]
        try:
            before = apply_steps(case.parse(encoding), case.schedule)
            before = before if own_pass else run_passes(before, case.passes)
            rewritten = [after for names in pipelines if (after := run_passes(before, names)) != before]
            found = [prove_rewrite(case, before, after).standing for after in rewritten]
        except (IRError, CaseError):
            return Standing.TESTED
        return max(found, key=list(Standing).index, default=None)

    found = dict(map_jobs(standing, range(len(cases)), workers=workers))
    return [Standing.TESTED if isinstance(each := found[at], Lost) else each for at in range(len(cases))]
