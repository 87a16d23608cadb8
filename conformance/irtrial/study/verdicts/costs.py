"""Tokens over many tasks: by kind, weighted by the share of each kind, and against each arm's fixed cost.

Figures over different tasks cannot be compared, so all totals are over one set of tasks, and an arm that has not
solved the whole of that set has none.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, median

from irtrial.study.model import Arm, Json, Study

TIE = 0.03
"""A smaller gap between two arms, as a share of the larger figure, counts for neither."""


def solution(task: Json, arm: str) -> Json | None:
    """The arm's own solution or, where it changes nothing, that of the arm which it extends."""
    found: Json | None = task["arms"].get(task.get("inherited", {}).get(arm, arm))
    return found


def compared_tasks(study: Study) -> list[str]:
    """Of the sets of tasks that two arms have in common, the one that gives the most solutions to compare."""
    solved = [frozenset(task for task in study.tasks if study.solver(arm, task)) for arm in study.arms]

    def worth(common: frozenset[str]) -> tuple[bool, int, int]:
        arms = sum(common <= each for each in solved)
        return arms > 1 and bool(common), arms * len(common), len(common)

    best = max([first & second for first, second in product(solved, solved)], key=worth)
    return [task for task in study.tasks if task in best]


def solutions(tasks: Sequence[Json], arm: str) -> list[Json] | None:
    """The arm's solutions to these tasks, if it has them all."""
    found = [each for task in tasks if (each := solution(task, arm))]
    return found if found and len(found) == len(tasks) else None


def median_saving(tasks: Sequence[Json], arm: str, against: str, count: str = "tokens") -> float | None:
    """The share of its size that a solution sheds under `arm`."""
    own, other = solutions(tasks, arm), solutions(tasks, against)
    return median([1 - a[count] / b[count] for a, b in zip(own, other, strict=True)]) if own and other else None


def mean_size(tasks: Sequence[Json], weights: Mapping[str, float], arm: str, count: str = "tokens") -> float | None:
    """The size of a pass that is drawn by these weights from the kinds which the tasks have."""
    if solutions(tasks, arm) is None:
        return None
    kinds = {kind: own for kind in weights if (own := solutions(of_kind(tasks, kind), arm))}
    return fmean([fmean([each[count] for each in own]) for own in kinds.values()], [weights[kind] for kind in kinds])


def of_kind(tasks: Sequence[Json], kind: str) -> list[Json]:
    return [task for task in tasks if task["kind"] == kind]


def by_kind(study: Study, tasks: Sequence[Json]) -> Json:
    kinds = {}
    for kind, weight in study.weights.items():
        if own := of_kind(tasks, kind):
            solved = {arm: solutions(own, arm) for arm in study.arms}
            others = [arm for arm in study.arms if arm != study.baseline]
            kinds[kind] = {
                "tasks": len(own),
                "weight": weight,
                "tokens": {arm: each and sum(one["tokens"] for one in each) for arm, each in solved.items()},
                "median_saving": {arm: median_saving(own, arm, study.baseline) for arm in others},
            }
    return kinds


def arm_costs(study: Study, tasks: Sequence[Json], arm: Arm) -> Json:
    means = {name: mean_size(tasks, study.weights, name) for name in study.arms}
    own, baseline = means[arm.name], means[study.baseline]

    def break_even(other: Arm) -> int | None:
        """The passes after which `arm` stays the cheaper of the two, if it ever does."""
        theirs, extra = means[other.name], arm.fixed_tokens - other.fixed_tokens
        if own is None or theirs is None or own > theirs or (own == theirs and extra > 0):
            return None
        return math.ceil(extra / (theirs - own)) if extra > 0 else 0

    repays = {name: break_even(other) for name, other in study.arms.items() if other is not arm}
    return {
        "fixed_tokens": arm.fixed_tokens,
        "tokens_per_pass": own,
        "weighted_saving": 1 - own / baseline if own and baseline else None,
        "break_even_passes": repays.get(study.baseline),
        "break_even_against": repays,
    }
