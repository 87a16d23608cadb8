"""The claims made for and against a unified node, each with its test and its fair variants."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from irtrial.study.model import BLIND, EXPLICIT, UNIFIED, UTIL, Json
from irtrial.study.tickets.analysis import Estimate
from irtrial.study.verdicts.costs import TIE, mean_size, median_saving, of_kind
from irtrial.study.verdicts.variants import (
    NOT_SHOWN,
    REFUTED,
    SUPPORTED,
    Choice,
    Outcome,
    deciding,
    explanation,
    unanimous,
    under_each,
)

T0_SAVING = 0.15
HELPER_SHARE = 0.5


class Evidence(NamedTuple):
    tasks: Sequence[Json]
    weights: Mapping[str, float]
    evolution: Sequence[Json]
    tickets: Json | None


class Pair(NamedTuple):
    """Two arms whose shared hooks see the same things, one with the node and one without."""

    node: str
    helper: str


def _arms(name: str, *arms: str) -> Choice:
    return Choice(name, {f"`{arm}`": arm for arm in arms})


_SEEING = "unified+direction"
_PAIRS = {
    "a blind hook": Pair(UNIFIED, "explicit+blind"),
    "a generic hook that sees direction": Pair(_SEEING, UTIL),
    "a hook on the interface": Pair(_SEEING, "interface+util"),
}
_HOOK = Choice("what the shared hook sees", _PAIRS)
_NODE = _arms("whether the node's hook sees direction", UNIFIED, _SEEING)
_CONTROL = _arms("how passes are written without a shared hook", EXPLICIT, "interface", "interface+bound")
_SHARED = _arms("which shared hook it is", "explicit+blind", UNIFIED, UTIL, "interface+util", _SEEING)
_COUNT = Choice("what is counted", {"tokens": "tokens", "tokens less annotations": "untyped_tokens", "lines": "lines"})
_MIX = Choice("the mix of passes", {"TVM's mix": True, "all kinds alike": False})
_SIGHT = Choice("the encoding", {"the node": (_SEEING, UNIFIED), "two nodes": ("interface+util", "explicit+blind")})
_FIELD = {"a new field": "field", "a new field and nodes rebuilt by hand": "field-rebuilt"}
_ATOMIC = {"the atomic as a node of its own": "atomic", "the atomic as a kind of store": "atomic-as-store"}
_THIRD_KIND = Choice("how the new access is declared", _ATOMIC)
_CHANGE = Choice("the change", _FIELD | _ATOMIC)
_EDITS = Choice("whose edits are counted", {"the passes' edits alone": False, "the IR's own edits too": True})


def _at_least(value: float | None, least: float) -> Outcome:
    return Outcome(NOT_SHOWN if value is None else SUPPORTED if round(value, 9) >= least else REFUTED, value)


def _t0(evidence: Evidence, node: str, control: str, count: str) -> Outcome:
    return _at_least(median_saving(of_kind(evidence.tasks, BLIND), node, control, count), T0_SAVING)


def _helper(evidence: Evidence, pair: Pair, control: str, count: str) -> Outcome:
    whole, part = (median_saving(of_kind(evidence.tasks, BLIND), arm, control, count) for arm in pair)
    if whole is None or part is None or whole <= 0:
        return Outcome(NOT_SHOWN, None)
    return Outcome(SUPPORTED if round(part / whole, 9) > HELPER_SHARE else REFUTED, part / whole)


def _shorter(evidence: Evidence, arms: tuple[str, str], count: str, by_census: bool) -> Outcome:
    weights = evidence.weights if by_census else dict.fromkeys(evidence.weights, 1)
    own, other = (mean_size(evidence.tasks, weights, arm, count) for arm in arms)
    return _at_least(1 - own / other if own and other else None, TIE)


def _change_costs(evidence: Evidence, change: str, arm: str, with_ir: bool) -> tuple[int, int, int] | None:
    """The passes that go silently wrong, those that break at all, and the edits."""
    record = next((each["arms"].get(arm) for each in evidence.evolution if each["change"] == change), None)
    rows = [record["tasks"][task["id"]] for task in evidence.tasks if task["id"] in record["tasks"]] if record else []
    if not record or not rows or any(row["edits"] is None for row in rows):
        return None
    outcomes, edits = [row["outcome"] for row in rows], sum(row["edits"] for row in rows)
    return outcomes.count("silent"), len(rows) - outcomes.count("right"), edits + record["ir_edits"] * with_ir


def _third_kind(evidence: Evidence, change: str, arm: str) -> Outcome:
    own, other = (_change_costs(evidence, change, each, False) for each in (arm, EXPLICIT))
    return _at_least(other[1] - own[1] if own and other else None, 1)


def _change_gaps(evidence: Evidence, pair: Pair, change: str, with_ir: bool) -> list[float] | None:
    """Each is above zero if the node does better."""
    node, helper = (_change_costs(evidence, change, arm, with_ir) for arm in pair)
    return [(b - a) / max(a, b, 1) for a, b in zip(node, helper, strict=True)] if node and helper else None


def _eases_change(evidence: Evidence, pair: Pair, change: str, with_ir: bool) -> Outcome:
    gaps = _change_gaps(evidence, pair, change, with_ir)
    if gaps is None:
        return Outcome(NOT_SHOWN, None)
    return Outcome(SUPPORTED if max(gaps) >= TIE and min(gaps) > -TIE else REFUTED, gaps[-1])


def _strictly_better(evidence: Evidence, pair: Pair, count: str, with_ir: bool) -> Outcome:
    kinds = [own for kind in evidence.weights if (own := of_kind(evidence.tasks, kind))]
    gaps = [median_saving(own, pair.node, pair.helper, count) for own in kinds]
    for change in _CHANGE.options.values():
        gaps += _change_gaps(evidence, pair, change, with_ir) or [None]
    gaps += [-estimate.value for estimate in _estimates(evidence).values() if estimate.side]
    known = [round(gap, 9) for gap in gaps if gap is not None]
    losses = sum(gap <= -TIE for gap in known)
    if not losses and (len(known) < len(gaps) or not known):
        return Outcome(NOT_SHOWN, None)
    return Outcome(SUPPORTED if not losses and max(known) >= TIE else REFUTED, losses)


class Claim(NamedTuple):
    claim: str
    test: str
    judge: Callable[..., Outcome]
    choices: tuple[Choice, ...]
    finding: str
    """A sentence with a place for the range of the values."""
    form: str = "{:.1%}"


_CLAIMS = {
    "t0": Claim(
        "T0: a unified node helps passes that ignore direction",
        f"On those tasks, the node saves at least {T0_SAVING:.0%} against passes with no shared hook, at the median.",
        _t0,
        (_NODE, _CONTROL, _COUNT),
        "The node saves {}.",
    ),
    "helper": Claim(
        "A shared hook gives most of T0 without the node",
        "On those tasks, the same hook over two nodes makes more than half of the node's saving.",
        _helper,
        (_HOOK, _CONTROL, _COUNT),
        "The hook makes {} of the node's saving.",
        "{:.0%}",
    ),
    "node-is-shorter": Claim(
        "Given the same hook, the node makes passes shorter",
        f"Over all kinds of task, passes are at least {TIE:.0%} shorter with the node than with two nodes.",
        _shorter,
        (_HOOK, _COUNT, _MIX),
        "The node saves {}.",
    ),
    "direction-helps": Claim(
        "A shared hook that sees direction makes passes shorter than a blind one",
        f"Over all kinds of task, passes are at least {TIE:.0%} shorter.",
        _shorter,
        (_SIGHT, _COUNT, _MIX),
        "Seeing direction saves {}.",
    ),
    "third-kind": Claim(
        "A shared hook keeps passes right when a third kind of access is added",
        f"More reference solutions stay right than under `{EXPLICIT}`.",
        _third_kind,
        (_THIRD_KIND, _SHARED),
        "It keeps {} more passes right.",
        "{:.0f}",
    ),
    "node-eases-change": Claim(
        "Given the same hook, the node makes the IR cheaper to change",
        "With the node, fewer passes break, or break silently, or they take fewer edits; and none of these is worse.",
        _eases_change,
        (_HOOK, _CHANGE, _EDITS),
        "The node saves {} of the edits.",
        "{:.0%}",
    ),
    "strictly-better": Claim(
        "The unified node is strictly better",
        "Against the same hook over two nodes, it wins on the size of some kind of pass, the cost of some change or "
        f"failed tickets, and loses on none. A gap under {TIE:.0%} is a tie.",
        _strictly_better,
        (_HOOK, _COUNT, _EDITS),
        "The node loses on {} of those measures.",
        "{:.0f}",
    ),
}


def verdicts(evidence: Evidence) -> list[Json]:
    """A task with a failing reference solution is no evidence, so it is left out."""
    sound = [task for task in evidence.tasks if all(arm["passed"] for arm in task["arms"].values())]
    found = [{"id": name, **_judged(claim, evidence._replace(tasks=sound))} for name, claim in _CLAIMS.items()]
    return [*found[:-1], _t1(evidence), found[-1]]


def _judged(claim: Claim, evidence: Evidence) -> Json:
    def variants_on(tasks: Sequence[Json]) -> list[Json]:
        return under_each(claim.choices, partial(claim.judge, evidence._replace(tasks=tasks)))

    variants = variants_on(evidence.tasks)
    verdict, decided_by = unanimous(variants), deciding(claim.choices, variants)
    flips = [
        task["id"]
        for task in (evidence.tasks if verdict != NOT_SHOWN else ())
        if unanimous(variants_on([other for other in evidence.tasks if other is not task])) != verdict
    ]
    values = sorted(variant["value"] for variant in variants if variant["value"] is not None)
    if values:
        extremes = dict.fromkeys(claim.form.format(round(each, 4) + 0.0) for each in (values[0], values[-1]))
        sentences = [claim.finding.format(" to ".join(extremes))]
    else:
        sentences = ["The tasks that were run do not bear on this."]
    if decided_by:
        sentences.append(explanation(decided_by))
    elif flips:
        sentences.append(f"It turns on the choice of tasks: the verdict changes without `{'` or `'.join(flips)}`.")
    elif verdict != NOT_SHOWN:
        sentences.append(f"All {len(variants)} variants agree, also with any one task left out.")
    return {
        "claim": claim.claim,
        "test": claim.test,
        "verdict": NOT_SHOWN if flips else verdict,
        "value": variants[0]["value"],
        "summary": " ".join(sentences),
        "robust": not flips and not decided_by,
        "flips_without": flips,
        "decided_by": decided_by,
        "variants": variants,
    }


def _estimates(evidence: Evidence) -> dict[str, Estimate]:
    groups = evidence.tickets["by_writer"] if evidence.tickets else {}
    return {writer: Estimate(**group["difference"]) for writer, group in groups.items() if group["difference"]}


def _t1(evidence: Evidence) -> Json:
    estimates = _estimates(evidence)
    writers = Choice("who the authors are", {f"a {writer} as the author": each for writer, each in estimates.items()})
    verdicts_by_side = {1: SUPPORTED, 0: NOT_SHOWN, -1: REFUTED}
    variants = under_each([writers], lambda estimate: Outcome(verdicts_by_side[estimate.side], estimate.value))
    decided_by = deciding([writers], variants)
    sentences = (
        [
            _trial_summary(writer, group, estimates.get(writer), evidence.tickets["next_step"])
            for writer, group in evidence.tickets["by_writer"].items()
        ]
        if evidence.tickets
        else []
    )
    sentences += [explanation(decided_by)] if decided_by else []
    first = next(iter(estimates.values()), None)
    return {
        "id": "t1",
        "claim": "T1: a unified node lets passes forget direction",
        "test": f"First attempts at maintenance tickets fail more often under `{UNIFIED}` than under `{UTIL}`, with a "
        "95% interval over tickets that excludes zero.",
        "verdict": unanimous(variants),
        **{key: first and getattr(first, key) for key in ("value", "low", "high")},
        "summary": " ".join(sentences) or "No ticket was tried.",
        "robust": not decided_by,
        "flips_without": [],
        "decided_by": decided_by,
        "variants": variants,
    }


def _trial_summary(writer: str, group: Json, estimate: Estimate | None, next_step: str) -> str:
    node, helper = group["arms"][UNIFIED], group["arms"][UTIL]
    counts = (
        f"{'Models' if writer == 'model' else 'People'} failed {node['failed']} of {node['attempts']} attempts under "
        f"`{UNIFIED}` and {helper['failed']} of {helper['attempts']} under `{UTIL}`."
    )
    if estimate:
        return f"{counts} The difference is {estimate.low * 100:+.0f} to {estimate.high * 100:+.0f} points."
    if writer != "model":
        return f"{counts} Too few tickets have had two authors in each arm."
    if next_step != "stop":
        return f"{counts} The main trial has not been run."
    return (
        f"{counts} Tickets could not be made hard enough, so the trial stopped at calibration. With 95% confidence, "
        f"under {node['upper_bound']:.0%} of such tickets trip them under `{UNIFIED}`."
    )
