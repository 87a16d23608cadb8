"""A change's impact as plain data."""

from collections import Counter
from typing import Any

from irtrial.evidence.designs.exercise import exercised_by
from irtrial.evidence.findings import counted, listed
from irtrial.evidence.impact.differences import Effect, Group
from irtrial.evidence.impact.survey import ONE_PASS, Impact


def summary(impact: Impact, supersedes: tuple[str, ...]) -> dict[str, Any]:
    """All that is the same on every machine."""
    effects = Counter(group.effect for group in impact.groups for _ in group.members)
    miscompiling, held_back = impact.miscompiling, impact.held_back
    return {
        "headline": _headline(impact, effects),
        "exercise": exercised_by(impact.uses, "the proposal"),
        "changes": [each._asdict() for each in impact.manifest.changes],
        "supersedes": list(supersedes),
        "targets": list(impact.programs.targets),
        "seed": impact.programs.seed,
        "programs": len(impact.comparisons),
        "exercised": sum(map(bool, impact.uses)),
        "counts": {effect.value: effects[effect] for effect in Effect},
        "sources": _sources(impact),
        "groups": [_group(group) for group in impact.groups],
        "swept": impact.swept,
        "passes": [
            {
                "name": name,
                "miscompiled": [each.case.id for each in miscompiling.get(name, ())],
                "held_back": [case.id for case in sorted(held_back.get(name, ()), key=lambda case: len(case.program))],
            }
            for name in miscompiling | held_back
        ],
    }


def _headline(impact: Impact, effects: Counter[Effect]) -> str:
    broken = effects[Effect.INTENDED] + effects[Effect.SURPRISE]
    if not any(impact.uses):
        said = ["No program exercised the proposal, so these figures say nothing of it."]
    elif broken:
        intended, surprises = effects[Effect.INTENDED], effects[Effect.SURPRISE]
        said = [f"It breaks {counted(broken, 'program')}: {intended} as intended and {surprises} by surprise."]
    else:
        said = [f"It breaks none of {counted(len(impact.comparisons), 'program')}."]
    for names, verb in ((impact.miscompiling, "miscompile"), (impact.held_back, "hold")):
        if names:
            said.append(f"{listed(names)} {verb}{'s' * (len(names) == 1)} {'back' if verb == 'hold' else 'under it'}.")
    if unknown := effects[Effect.UNKNOWN]:
        said.append(f"{counted(unknown, 'program')} ran out of time or steps with it.")
    return " ".join(said)


def _sources(impact: Impact) -> list[dict[str, Any]]:
    programs = Counter(each.source for each in impact.comparisons)
    exercised = Counter(each.source for each, uses in zip(impact.comparisons, impact.uses, strict=True) if uses)
    programs[ONE_PASS] = exercised[ONE_PASS] = impact.trials
    effects = Counter((each.source, group.effect) for group in impact.groups for each in group.members)
    failing = Counter(each.source for each in impact.comparisons if not each.kind and not each.after.ok)
    return [
        {"name": name, "programs": count, "exercised": exercised[name], "fail_either_way": failing[name]}
        | {effect.value: effects[name, effect] for effect in Effect}
        for name, count in programs.items()
        if count
    ]


def _group(group: Group) -> dict[str, Any]:
    return {
        "effect": group.effect.value,
        "clause": group.clause or None,
        "pass": group.stage or None,
        "kind": group.kind,
        "programs": [each.case.id for each in group.members],
    }
