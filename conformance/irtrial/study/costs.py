"""Tokens over many tasks: by kind, weighted by the census, and against each arm's fixed cost."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from irtrial.study.model import EXPLICIT, KINDS, Arm, Json, Study


def median_saving(tasks: Sequence[Json], arm: str, against: str) -> float | None:
    """The fraction of its tokens that a solution sheds under `arm`, over the tasks that both arms solve."""
    pairs = [task["arms"] for task in tasks if {arm, against} <= task["arms"].keys()]
    return median([1 - pair[arm]["tokens"] / pair[against]["tokens"] for pair in pairs]) if pairs else None


def census_weights(study: Study) -> dict[str, float]:
    counts = study.census["counts"]["without_base_traversals"]
    return {kind: counts[kind] / counts["total"] for kind in KINDS}


def by_kind(study: Study, tasks: Sequence[Json]) -> Json:
    kinds = {}
    for kind, weight in census_weights(study).items():
        own = [task for task in tasks if task["kind"] == kind]
        if not own:
            continue
        sizes = {name: _sizes(own, arm) for name, arm in study.arms.items()}
        filled = [
            {"arms": {arm: {"tokens": each[t["id"]]} for arm, each in sizes.items() if t["id"] in each}} for t in own
        ]
        kinds[kind] = {
            "tasks": len(own),
            "weight": weight,
            "tokens": {name: sum(each.values()) if len(each) == len(own) else None for name, each in sizes.items()},
            "median_saving": {name: median_saving(filled, name, EXPLICIT) for name in study.arms if name != EXPLICIT},
        }
    return kinds


def arm_costs(study: Study, tasks: Sequence[Json], arm: Arm) -> Json:
    weights = census_weights(study)

    def break_even(other: Arm) -> int | None:
        """The passes after which `arm` stays the cheaper of the two, if it ever does."""
        means = _weighted_means(tasks, weights, arm, other)
        extra = arm.fixed_tokens - other.fixed_tokens
        if means is None or means[0] > means[1] or (means[0] == means[1] and extra > 0):
            return None
        return math.ceil(extra / (means[1] - means[0])) if extra > 0 else 0

    means = _weighted_means(tasks, weights, arm, study.arms[EXPLICIT])
    repays = {name: break_even(other) for name, other in study.arms.items() if other is not arm}
    return {
        "fixed_tokens": arm.fixed_tokens,
        "tokens_per_pass": means and means[0],
        "weighted_saving": means and 1 - means[0] / means[1],
        "break_even_passes": repays.get(EXPLICIT),
        "break_even_against": repays,
    }


def _sizes(tasks: Sequence[Json], arm: Arm) -> dict[str, int]:
    """Tokens by task. Where an arm changes nothing, the solution of the arm that it extends stands for it."""
    inherited = _sizes(tasks, arm.extends) if arm.extends else {}
    return inherited | {task["id"]: task["arms"][arm.name]["tokens"] for task in tasks if arm.name in task["arms"]}


def _weighted_means(tasks: Sequence[Json], weights: Mapping[str, float], a: Arm, b: Arm) -> tuple[float, float] | None:
    """Each arm's tokens for a pass drawn from the census, if the tasks that both solve cover every kind."""
    first, second = _sizes(tasks, a), _sizes(tasks, b)
    common = {
        kind: [t["id"] for t in tasks if t["kind"] == kind and t["id"] in first and t["id"] in second]
        for kind in weights
    }
    if not all(common.values()):
        return None

    def mean(sizes: Mapping[str, int]) -> float:
        return math.fsum(weights[kind] * fmean([sizes[task] for task in ids]) for kind, ids in common.items())

    return mean(first), mean(second)
