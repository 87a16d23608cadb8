"""The claims made in the review of TVM's RFC 42, each with the test that was fixed for it in advance."""

from collections.abc import Callable, Sequence
from statistics import fmean

from irtrial.study.confidence import Estimate, welch_interval
from irtrial.study.costs import median_saving
from irtrial.study.model import BLIND, DIRECTION, EXPLICIT, KINDS, UNIFIED, UTIL, Json

SUPPORTED, REFUTED, NOT_SHOWN = "supported", "refuted", "not shown"
T0_SAVING = 0.15
HELPER_SHARE = 0.5

Records = Sequence[Json]


def verdicts(tasks: Records, authors: Records) -> list[Json]:
    """A task with a failing reference solution is no evidence, so it is left out."""
    tasks = [task for task in tasks if all(arm["passed"] for arm in task["arms"].values())]
    blind = [author for author in authors if author["blind"]]
    found = []
    for name, (claim, test, judge) in _CLAIMS.items():
        outcome = judge(tasks, blind)
        without = {task["id"]: judge([other for other in tasks if other is not task], blind) for task in tasks}
        flips = [task for task, other in without.items() if other["verdict"] != outcome["verdict"]]
        found.append({"id": name, "claim": claim, "test": test, **outcome, "robust": not flips, "flips_without": flips})
    return found


def _t0(tasks: Records, authors: Records) -> Json:
    saving = median_saving(_of_kind(tasks, BLIND), UNIFIED, EXPLICIT)
    if saving is None:
        return _outcome(NOT_SHOWN, None, "No task that ignores direction is solved in both arms.")
    summary = (
        f"On tasks that ignore direction, `{UNIFIED}` saves {saving:.1%} of the tokens of `{EXPLICIT}` at the median."
    )
    return _outcome(SUPPORTED if round(saving, 9) >= T0_SAVING else REFUTED, saving, summary)


def _helper(tasks: Records, authors: Records) -> Json:
    solved = [task for task in _of_kind(tasks, BLIND) if {UNIFIED, UTIL} <= task["arms"].keys()]
    whole, part = (median_saving(solved, arm, EXPLICIT) for arm in (UNIFIED, UTIL))
    if whole is None or part is None or whole <= 0:
        return _outcome(NOT_SHOWN, None, f"`{UNIFIED}` makes no saving for a helper to have a share of.")
    summary = f"`{UTIL}` saves {part:.1%}, which is {part / whole:.0%} of what `{UNIFIED}` saves."
    return _outcome(SUPPORTED if round(part / whole, 9) > HELPER_SHARE else REFUTED, part / whole, summary)


def _t1(tasks: Records, authors: Records) -> Json:
    aware = [task for task in tasks if task["kind"] != BLIND]
    unified, util = (_rates(aware, authors, arm, lambda mistake: mistake == DIRECTION) for arm in (UNIFIED, UTIL))
    estimate = welch_interval(unified, util)
    if estimate is None:
        return _outcome(NOT_SHOWN, None, "Each arm needs at least two blind authors.", low=None, high=None)
    summary = (
        f"Direction mistakes were made in {fmean(unified):.1%} of first attempts under `{UNIFIED}` "
        f"({len(unified)} authors) and {fmean(util):.1%} under `{UTIL}` ({len(util)} authors)"
    )
    if any(unified) or any(util):
        summary += (
            f"; the 95% interval of the difference is {estimate.low * 100:+.1f} to {estimate.high * 100:+.1f} points."
        )
    else:
        summary += ". With none in either arm, the trial cannot tell the designs apart."
    verdict = {1: SUPPORTED, 0: NOT_SHOWN, -1: REFUTED}[_side(estimate)]
    return _outcome(verdict, estimate.value, summary, low=estimate.low, high=estimate.high)


def _strictly_better(tasks: Records, authors: Records) -> Json:
    wins: list[str] = []
    losses: list[str] = []
    for kind in KINDS:
        own = _of_kind(tasks, kind)
        if saving := median_saving(own, UNIFIED, UTIL):
            (wins if saving > 0 else losses).append(f"{kind} in tokens ({-saving:+.1%})")
        estimate = welch_interval(*[_rates(own, authors, arm, bool) for arm in (UNIFIED, UTIL)])
        if estimate and _side(estimate):
            (losses if estimate.value > 0 else wins).append(f"{kind} in mistakes ({estimate.value * 100:+.0f} points)")
    summary = f"Against `{UTIL}`, `{UNIFIED}` wins on {_listed(wins)}, and loses on {_listed(losses)}."
    verdict = REFUTED if losses else SUPPORTED if wins else NOT_SHOWN
    return _outcome(verdict, len(losses), summary, wins=wins, losses=losses)


def _rates(tasks: Records, authors: Records, arm: str, counts: Callable[[str | None], bool]) -> list[float]:
    """For each author in the arm who was set any of these tasks, the share with a mistake that counts."""
    ids = {task["id"] for task in tasks}
    marks = [
        [counts(a["mistake"]) for a in author["attempts"] if a["task"] in ids]
        for author in authors
        if author["arm"] == arm
    ]
    return [fmean(each) for each in marks if each]


def _of_kind(tasks: Records, kind: str) -> list[Json]:
    return [task for task in tasks if task["kind"] == kind]


def _side(estimate: Estimate) -> int:
    return (estimate.low > 0) - (estimate.high < 0)


def _listed(items: list[str]) -> str:
    return ", ".join(items) or "no kind of task"


def _outcome(verdict: str, value: float | None, summary: str, **more: object) -> Json:
    return {"verdict": verdict, "value": value, **more, "summary": summary}


_CLAIMS: dict[str, tuple[str, str, Callable[[Records, Records], Json]]] = {
    "t0": (
        "T0: a unified node helps passes that ignore direction",
        f"On those tasks, `{UNIFIED}` takes at least {T0_SAVING:.0%} fewer tokens than `{EXPLICIT}`, at the median.",
        _t0,
    ),
    "helper": ("A common helper function gives most of T0", f"`{UTIL}` makes more than half of that saving.", _helper),
    "t1": (
        "T1: a unified node lets passes forget direction",
        f"In blind first attempts at the other tasks, direction mistakes are more frequent under `{UNIFIED}` than "
        f"under `{UTIL}`, with a 95% interval over authors that excludes zero.",
        _t1,
    ),
    "strictly-better": (
        "The unified node is strictly better",
        f"`{UNIFIED}` beats `{UTIL}` on some kind of task and loses on none, in tokens or in mistakes.",
        _strictly_better,
    ),
}
