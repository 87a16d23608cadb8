"""From failing programs to one small case for each fault."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from irtrial.cases import Case, Expect
from irtrial.fuzz.jobs import Plan, prepare
from irtrial.fuzz.reach import Trait, traits_of
from irtrial.fuzz.reducer import Candidate, shrink
from irtrial.fuzz.symptoms import ROUND_TRIP, Symptom, symptom_of
from irtrial.fuzz.tally import Finding
from irtrial.fuzz.witness import Witness
from irtrial.runner import Failure, Kind, Options, Status, run_cases
from irtrial.runner.judging.reference import ASSERTION_FAILED
from irtrial.runner.workers.pool import Lost, Pool

SECONDS = 60.0
"""For reducing one fault. The smallest case so far is then kept."""

_DEFAULTS = Options()
_EVERYWHERE = {("nodes", name) for name in ("Var", "IntImm", "FloatImm", "Load", "Store", "For", "Cast")}


class Fault(NamedTuple):
    case: Case
    failure: Failure
    index: int = 0  # type: ignore[assignment]
    """Of the program that it came from."""
    reduced: bool = False


def is_reducible(failure: Failure) -> bool:
    """Whether the program is a defined one that the compiler gets wrong."""
    if failure.stage in (ROUND_TRIP, "fuzzer", "parse", "inputs", "oracle", "expect"):
        return False
    return failure.kind.status is Status.FAILED or failure.kind is Kind.INTERNAL_ERROR


def without_expectations(case: Case) -> Case:
    """They are about this very program. A smaller one is held against the oracle alone."""
    return replace(case, expect=Expect(error=ASSERTION_FAILED if case.expect.error == ASSERTION_FAILED else None))


def reduce_case(case: Case, options: Options = _DEFAULTS, *, seconds: float = SECONDS) -> Fault | None:
    """A smaller case that fails in the same way, or None if `case` agrees with the oracle."""
    case = without_expectations(case)
    (result,) = run_cases([case], options, workers=1)
    return find_faults([Finding(0, case, result.failure)], options, seconds=seconds)[0] if result.failure else None


def find_faults(
    findings: Iterable[Finding],
    options: Options = _DEFAULTS,
    *,
    workers: int | None = None,
    per_symptom: int = 3,
    seconds: float = SECONDS,
    progress: Callable[[list[Fault]], object] | None = None,
) -> list[Fault]:
    """Reduce the smallest finding of each symptom.

    Where no pass is to blame, up to `per_symptom` are reduced, each lacking an operator that those before it need.
    `progress` hears of the faults as they stand, from before any is reduced.
    """
    groups: dict[Symptom, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda each: each.cost):
        groups[symptom_of(finding.failure)].append(finding)
    faults = {(symptom, 0): _as_found(group[0]) for symptom, group in groups.items()}

    def standing() -> list[Fault]:
        found = [faults[key] for key in sorted(faults)]
        if progress:
            progress(found)
        return found

    def work(symptom: Symptom) -> Iterator[tuple[int, Fault]]:
        prepare(Plan(options=options))
        return _reduce_group(groups[symptom], options, per_symptom if symptom.is_broad else 1, seconds)

    standing()
    reducible = [symptom for symptom, group in groups.items() if is_reducible(group[0].failure)]
    # A reducer that hangs or dies leaves the smallest case that it has reported.
    with Pool[Symptom, tuple[int, Fault]](work, workers, timeout=seconds + 2 * options.timeout) as pool:
        for symptom, item in pool.run(reducible if seconds else ()):
            if isinstance(item, Lost):
                last = max(key for key in faults if key[0] == symptom)
                notes = (*faults[last].failure.notes, f"the reducer stopped early: {item.reason}")
                faults[last] = faults[last]._replace(failure=replace(faults[last].failure, notes=notes))
            else:
                faults[symptom, item[0]] = item[1]
            standing()
    return standing()


def _as_found(finding: Finding) -> Fault:
    return Fault(finding.case, finding.failure, finding.index, reduced=finding.failure.stage == ROUND_TRIP)


def _reduce_group(
    findings: Sequence[Finding], options: Options, most: int, seconds: float
) -> Iterator[tuple[int, Fault]]:
    explained: list[frozenset[Trait]] = []
    for finding in findings:
        if len(explained) == most:
            return
        if any(needs <= finding.traits for needs in explained):
            continue
        for fault in _reductions(finding, options, seconds):
            yield len(explained), fault
        operators = {each for each in traits_of(fault.case.parse(), fault.case) if each[0] in ("nodes", "functions")}
        explained.append(finding.traits & (operators - _EVERYWHERE))


def _reductions(finding: Finding, options: Options, seconds: float) -> Iterator[Fault]:
    """Ever smaller cases. The last has been judged afresh, as `irtrial run` would judge it."""
    yield _as_found(finding)
    witness = Witness(finding.case, finding.failure, options)
    start = witness.first_candidate()
    if start is None:
        return
    trail: list[Candidate] = [start]
    for smaller in shrink(start, witness.fail_alike, seconds, batch=witness.batch):
        trail.append(smaller)
        yield Fault(smaller.case, finding.failure, finding.index)
    for candidate in (trail[-1], start):
        if failure := witness.confirm(candidate.case):
            yield Fault(candidate.case, failure, finding.index, reduced=candidate is trail[-1])
            return
    yield _as_found(finding)
