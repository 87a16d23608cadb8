"""How a program fares without a change and with it, and grouping those that fare alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from irtrial.cases import Case
from irtrial.evidence.outcomes import is_cut_short
from irtrial.fuzz.faults import is_reducible
from irtrial.runner import Kind, Result, Status


class Effect(StrEnum):
    """In the order in which a reviewer should read them."""

    SURPRISE = "surprise"
    INTENDED = "intended"
    UNKNOWN = "not judged"
    GAIN = "gain"


class Comparison(NamedTuple):
    source: str
    case: Case
    """As it ran with the change."""
    before: Result | None
    """None if only the change could make it."""
    after: Result

    @property
    def is_miscompiled(self) -> bool:
        """The program has a meaning under the change, and the compiler does not keep it."""
        failure = self.after.failure
        return failure is not None and is_reducible(failure) and not is_cut_short(failure)

    @property
    def kind(self) -> str:
        """What became of it, or nothing."""
        before, after = self.before, self.after
        if after.failure and not after.ok:
            was = before and before.failure
            return (
                "" if was and (was.kind, was.code) == (after.failure.kind, after.failure.code) else after.failure.code
            )
        if before is None or after.status is not Status.PASSED:
            return ""
        if before.status is not Status.PASSED:
            return "now-passes"
        return "other-outputs" if _outputs(before) != _outputs(after) else ""

    @property
    def stage(self) -> str:
        """The pass or other stage of the compiler that is to blame, if one is."""
        return self.after.failure.stage if self.after.failure and self.is_miscompiled else ""


def _outputs(result: Result) -> set[str | None]:
    return {run.output_sha256 for run in result.runs}


class Group(NamedTuple):
    effect: Effect
    clause: str
    stage: str
    kind: str
    members: tuple[Comparison, ...]
    """The shortest program first."""


def grouped(comparisons: Iterable[Comparison], supersedes: Collection[str]) -> list[Group]:
    groups: dict[tuple[Effect, str, str, str], list[Comparison]] = defaultdict(list)
    for each in comparisons:
        if each.kind:
            effect, clause = _classified(each, supersedes)
            groups[effect, clause, each.stage, each.kind].append(each)
    found = [
        Group(*key, tuple(sorted(members, key=lambda each: (len(each.case.program), each.case.id))))
        for key, members in groups.items()
    ]
    order = list(Effect)
    return sorted(found, key=lambda each: (order.index(each.effect), not each.stage, -len(each.members), each[1:4]))


def _classified(each: Comparison, supersedes: Collection[str]) -> tuple[Effect, str]:
    failure, cited = each.after.failure, each.case.clauses
    if each.kind == "now-passes":
        return Effect.GAIN, ""
    if failure and is_cut_short(failure):
        return Effect.UNKNOWN, ""
    if each.is_miscompiled:  # no clause that is given up excuses a compiler that disagrees with its own oracle
        return Effect.SURPRISE, ""
    if given_up := [clause for clause in cited if clause in supersedes]:
        return Effect.INTENDED, given_up[0]
    is_about_a_pass = failure is not None and failure.kind in (Kind.WRONG_IR, Kind.WRONG_C)
    fitting = [clause for clause in cited if clause.startswith("pass-") is is_about_a_pass]
    return Effect.SURPRISE, next(iter([*fitting, *cited]), "")
