"""Possible slips: the mutants of a solution, and what first stops each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from irtrial.cases import CaseError, Place
from irtrial.study.code import describe, line_in
from irtrial.study.judging.judge import Failure, classify
from irtrial.study.judging.running import REFUSED, VERIFIER
from irtrial.study.model import BLIND, DIRECTION, Json, Solution, Study, Task
from irtrial.study.mutation import Source

TYPE_CHECKER, CASE, NOTHING = "type-checker", "case", "nothing"
STOPS = (TYPE_CHECKER, VERIFIER, CASE, NOTHING)


class Mutant(NamedTuple):
    id: str
    kind: str
    change: str
    solution: Solution


def mutants(study: Study, solution: Solution) -> list[Mutant]:
    source = Source(solution.source, study.arms[solution.arm])
    seen, ids = {source.mutant({})}, Counter[str]()
    found = []
    for kind, module in study.slip_kinds.items():
        try:
            made = [(slip, source.mutant(slip.edits)) for slip in module.slips(source)]
            for _, text in made:
                compile(text, "<mutant>", "exec", dont_inherit=True)
        except Exception as error:
            place = Place(module.__file__ or kind, line_in(error, module.__file__ or kind) or 1)
            raise CaseError(f"{describe(error)} (mutating {solution.task}, {solution.arm})", place) from error
        for slip, text in made:
            if text not in seen:
                seen.add(text)
                ids[name := f"{kind}/{slip.where}"] += 1
                name += f"/{ids[name]}" if ids[name] > 1 else ""
                found.append(Mutant(name, kind, slip.change, solution._replace(source=text)))
    return found


def slip_record(
    task: Task,
    arm: str,
    made: Sequence[Mutant],
    failures: Mapping[Solution, Sequence[Failure]],
    type_errors: Mapping[str, Sequence[str]],
) -> tuple[Json, list[str]]:
    """The outcome of one solution's mutants, and what is wrong with its list of equivalent ones."""
    reasons = task.equivalent.get(arm, {})
    problems = [
        f"`{name}` is listed as equivalent, but is no mutant" for name in reasons if name not in [m.id for m in made]
    ]
    tried, equivalent = [], []
    for mutant in made:
        failed = failures[mutant.solution]
        if mutant.id in reasons and not failed:
            equivalent.append({"id": mutant.id, "change": mutant.change, "reason": reasons[mutant.id]})
            continue
        if mutant.id in reasons:
            problems.append(f"`{mutant.id}` is listed as equivalent, but fails case {failed[0].case}")
        if failed and failed[0].stage == REFUSED:
            problems.append(f"`{mutant.id}` is no slip that an author could make: {failed[0].message}")
        stops = {
            TYPE_CHECKER: type_errors[mutant.solution.source],
            VERIFIER: any(failure.stage == VERIFIER for failure in failed),
            CASE: failed,
        }
        tried.append(
            {
                "id": mutant.id,
                "kind": mutant.kind,
                "change": mutant.change,
                "first_stop": next((stop for stop, stopped in stops.items() if stopped), NOTHING),
                "caught_by_cases": bool(failed),
                "classed_as": classify(task, failed),
            }
        )
    caught = sum(each["first_stop"] != NOTHING for each in tried)
    return {"tried": len(tried), "caught": caught, "mutants": tried, "equivalent": equivalent}, problems


def classifier_check(tasks: Iterable[Json]) -> Json:
    """How the trial's rule classes the well-typed mutants, whose mistakes are known."""
    solutions = [solution for task in tasks if task["kind"] != BLIND for solution in task["arms"].values()]
    made = [m for solution in solutions for m in solution["slips"]["mutants"] if m["first_stop"] != TYPE_CHECKER]
    groups = {"direction": ("ignore-direction", "swap-direction"), "other": ("skip-recursion", "drop-predicate")}
    classes = {name: [m["classed_as"] for m in made if m["kind"] in kinds] for name, kinds in groups.items()}
    return {name: {"slips": len(each), "classed_as_direction": each.count(DIRECTION)} for name, each in classes.items()}


def slip_totals(records: Iterable[Json], kinds: Iterable[str]) -> Json:
    records = list(records)
    tried = [mutant for record in records for mutant in record["mutants"]]
    by_cases = sum(mutant["caught_by_cases"] for mutant in tried)
    return {
        "tried": len(tried),
        "caught": sum(record["caught"] for record in records),
        "caught_by_cases": by_cases,
        "case_catch_rate": by_cases / len(tried) if tried else None,
        "equivalent": sum(len(record["equivalent"]) for record in records),
        "first_stop": {stop: sum(mutant["first_stop"] == stop for mutant in tried) for stop in STOPS},
        "by_kind": {kind: sum(mutant["kind"] == kind for mutant in tried) for kind in kinds},
    }
