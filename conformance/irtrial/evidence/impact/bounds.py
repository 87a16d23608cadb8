"""Evidence from a change's impact: that it upsets nothing, or just what the claim says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from bufir.passes import PASSES
from irtrial.cases.yaml.document import Field
from irtrial.evidence.designs.exercise import exercised_by
from irtrial.evidence.experiments import Experiments
from irtrial.evidence.findings import Finding, Row, Verdict, combined, counted, listed
from irtrial.evidence.impact.differences import Comparison, Effect, Group
from irtrial.evidence.impact.survey import Impact, Programs, read_programs, survey
from irtrial.evidence.proposal import Alternative
from irtrial.evidence.scope import Scope
from irtrial.evidence.selection import one_or_more
from irtrial.runner import render_failure

_PASS_KEYS = {"miscompiles": ("miscompiles", "miscompiled"), "holds_back": ("holds back", "held back on")}


@dataclass(frozen=True)
class ImpactBound:
    programs: Programs
    alternative: Alternative | None
    breaks: str
    """`none`, `intended`, or nothing."""
    passes: Mapping[str, tuple[str, ...]]
    """By key, the passes that must be found. With none, no pass may be."""

    @classmethod
    def read(cls, field: Field, scope: Scope) -> Self:
        fields = field.mapping(optional=("breaks", *_PASS_KEYS, "alternative"))
        if (programs := read_programs(scope)) is None:
            raise field.error("the RFC changes nothing, so it has no impact", "put the change in extension.py")
        if fields.keys() <= {"alternative"}:
            raise field.error(f"`impact` takes {listed(['breaks', *_PASS_KEYS], 'or')}")
        if (alternative := scope.optional_alternative(fields)) and not alternative.file:
            raise fields["alternative"].error("only an alternative with a `file` has an impact of its own")
        breaks = fields["breaks"].choice(("none", "intended"), "bound") if "breaks" in fields else ""
        return cls(programs, alternative, breaks, {key: _passes(fields[key]) for key in _PASS_KEYS if key in fields})

    @property
    def test(self) -> str:
        parts = {"none": ["no program breaks"], "intended": ["only cases of superseded clauses break"], "": []}
        said = parts[self.breaks] + [
            f"{listed(names)} {'each ' * (len(names) > 1)}{_PASS_KEYS[key][0]}"
            if names
            else f"no pass {_PASS_KEYS[key][0]}"
            for key, names in self.passes.items()
        ]
        return (
            f"Against today, {self.alternative.condition if self.alternative else 'as proposed'}, {' and '.join(said)}."
        )

    def judge(self, experiments: Experiments) -> Finding:
        impact = survey(experiments, self.programs, self.alternative)
        rows = list(self._rows(impact))
        exercised = sum(map(bool, impact.uses))
        # One that fails in the same way without the change may never have got as far as the change.
        pairs = zip(impact.comparisons, impact.uses, strict=True)
        told = any(uses and (each.after.ok or each.kind) for each, uses in pairs)
        verdicts = [row.verdict for row in rows] + [Verdict.SUPPORTED if told else Verdict.NOT_SHOWN]
        found = [self._broken(impact)] * bool(self.breaks) + [self._named(impact, key) for key in self.passes]
        found.append(exercised_by(impact.uses, "it"))
        rejects = self.alternative.name if self.alternative and all(self.passes.values()) and not self.breaks else ""
        return Finding(combined(verdicts), " ".join(found), rows=tuple(rows), rejects=rejects, exercised=exercised)

    def _broken(self, impact: Impact) -> str:
        counts = {e: sum(len(each.members) for each in impact.groups if each.effect is e) for e in Effect}
        ran = counted(len(impact.comparisons), "program")
        return f"Of {ran}, {counts[Effect.INTENDED]} broke as intended and {counts[Effect.SURPRISE]} otherwise."

    def _named(self, impact: Impact, key: str) -> str:
        found = impact.miscompiling if key == "miscompiles" else impact.held_back
        verb = _PASS_KEYS[key][1].removesuffix(" on")
        return f"{listed(found)} {verb}." if found else f"No pass {verb}."

    def _rows(self, impact: Impact) -> Iterator[Row]:
        refuting = {"none": (Effect.SURPRISE, Effect.INTENDED), "intended": (Effect.SURPRISE,), "": ()}[self.breaks]
        for group in impact.groups:
            if group.effect in refuting:
                yield _row(group.members, Verdict.REFUTED, _words(group))
            elif group.effect is Effect.UNKNOWN and (self.breaks or self.passes.get("miscompiles") == ()):
                yield _row(group.members, Verdict.NOT_SHOWN, _words(group))
        for key, names in self.passes.items():
            verdict, verb = Verdict.SUPPORTED if names else Verdict.REFUTED, _PASS_KEYS[key][1]
            for name in names or (impact.miscompiling if key == "miscompiles" else impact.held_back):
                if key == "miscompiles" and name in impact.miscompiling:
                    yield _row(impact.miscompiling[name], verdict, f"is miscompiled by `{name}`")
                elif key == "holds_back" and name in impact.held_back:
                    case = min(impact.held_back[name], key=lambda each: len(each.program))
                    yield Row(case.id, verdict, f"has `{name}` hold back", case=case)
                else:
                    yield Row(name, Verdict.NOT_SHOWN, f"{verb} no program")
            if key == "holds_back" and not impact.swept:
                yield Row("passes", Verdict.NOT_SHOWN, "were tried on no program that exercises the change and passes")


def _passes(field: Field) -> tuple[str, ...]:
    if not field.is_list and field.text() == "none":
        return ()
    return tuple(each.choice([*PASSES.names(), "c", "codegen", "schedule"], "pass") for each in one_or_more(field))


def _words(group: Group) -> str:
    return f"gives `{group.kind}`" + f" after `{group.stage}`" * bool(group.stage)


def _row(members: Sequence[Comparison], verdict: Verdict, words: str) -> Row:
    first = members[0]
    detail = render_failure(first.case, first.after) if first.after.failure else ""
    return Row(
        first.case.id, verdict, words + f", like {len(members) - 1} more" * (len(members) > 1), detail, first.case
    )
