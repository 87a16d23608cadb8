"""A job: some programs of a campaign, generated and judged. It depends on nothing but its own plain data."""

import hashlib
import pkgutil
import resource
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from bufir import ir
from bufir.passes import PASSES, trace_passes
from bufir.passes.manager import Step
from bufir.schedule import apply_steps
from irtrial.cases import Case, Expect
from irtrial.fuzz import round_trip
from irtrial.fuzz.generator import generated
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.fuzz.reach import traits_of
from irtrial.fuzz.symptoms import ROUND_TRIP, symptom_of
from irtrial.fuzz.tally import Finding, Tally
from irtrial.runner import Kind, Options, Result, Status, stream_cases
from irtrial.runner.implementation import Implementation, open_implementation
from irtrial.runner.judging.rewrites import Printed, reads_back

_MEMORY_LIMIT = resource.getrlimit(resource.RLIMIT_DATA)
_MOST_HANGS = 2
"""In one job, of passes. Each waits out the time limit, and a pass that hangs on these will hang on many more."""


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    options: Options = field(default_factory=Options)
    own_pass: str | None = None
    """A registered pass, to be put among those of every program."""
    prove_every: int = 0
    """The rewrites of one program in so many are proved, where they can be: those of `own_pass`, if there is one."""

    def program(self, index: int) -> tuple[ir.Module, Case]:
        module, case = generated(self.seed, index)
        if self.own_pass:
            dice = Dice(f"{self.seed}/{index}/position")
            at = dice.one_of(0, dice.randint(0, len(case.passes)))
            case = replace(case, passes=(*case.passes[:at], self.own_pass, *case.passes[at:]))
        return module, case


class Job(NamedTuple):
    plan: Plan
    indices: Sequence[int]
    cases: tuple[Case, ...] = ()
    """One for each index, in the place of generated programs."""


def prepare(plan: Plan) -> None:
    """Refuse bad options, and import what workers need while there is still one process to do it."""
    with open_implementation(plan.options) as impl:
        for name in PASSES.standard():
            PASSES[name]
        if impl.uses_passes:
            _import_judges()
        if impl.environment():
            # From a worker, the interpreter that a sanitizer needs would inherit a limit too low to start under.
            resource.setrlimit(resource.RLIMIT_DATA, _MEMORY_LIMIT)


@cache
def _import_judges() -> None:
    """A run imports these only for a program that needs them. Every job has some, and is judged in a new fork."""
    for name in ("bufir", "irtrial.oracle", "irtrial.extensions", "irtrial.check", "irtrial.symbolic"):
        for found in pkgutil.walk_packages(import_module(name).__path__, f"{name}."):
            import_module(found.name)


def run_job(job: Job) -> Tally:
    """Programs run in a fork, so a crash or a hang is one finding."""
    prepare(job.plan)
    programs: Sequence[tuple[ir.Module | None, Case]]
    programs = [(None, case) for case in job.cases] if job.cases else [job.plan.program(each) for each in job.indices]
    # Generated programs would only crowd the cache.
    is_cached = job.plan.options.cache and bool(job.cases)
    options = replace(job.plan.options, verify_each=True, notes_rewrites=True, cache=is_cached)
    tally, results = Tally(), _results([Printed.of(case, built) for built, case in programs], options)
    with open_implementation(options) as impl:
        for at, result in sorted(results.items()):
            built, case = programs[at]
            _count(tally, job, at, built, case, result, impl)
    tally.abandoned = len(results) < len(programs)
    return tally


def _results(cases: Sequence[Case], options: Options) -> dict[int, Result]:
    results, hangs = {}, 0
    with closing(stream_cases(cases, options, workers=1)) as stream:  # type: ignore[type-var]
        for at, result in stream:
            results[at] = result
            hangs += bool(result.failure and symptom_of(result.failure).kind is Kind.TIMEOUT)
            if hangs == _MOST_HANGS:
                break
    return results


def _count(
    tally: Tally, job: Job, at: int, built: ir.Module | None, case: Case, result: Result, impl: Implementation
) -> None:
    index = job.indices[at]
    traits = traits_of(built, case) if built else frozenset()
    tally.programs += 1
    tally.texts.add(hashlib.blake2b(case.program.encode(), digest_size=8).digest())
    tally.reach.traits.update(traits)
    # Text that does not stand for the module explains any other failure.
    is_read = result.rewrites and result.rewrites.reads_as_printed
    misread = built if built and not (is_read or reads_back(built, case.program)) else None
    if result.status is Status.PASSED and impl.uses_passes:
        plan, lowerings = job.plan, list(dict.fromkeys(tuple(impl.lowering(target)) for target in impl.targets))
        is_proving = plan.prove_every and index % plan.prove_every == 0
        tally.reach.ran.update(ran := {*case.passes}.union(*lowerings))
        if result.rewrites and result.rewrites.reads_back and not (plan.own_pass or is_proving):
            tally.reach.changed.update(result.rewrites.changed & ran)
        else:
            final, rewrites = _rewrites(built or case.parse(), case, plan.own_pass, lowerings)
            tally.reach.changed.update({step.name for step in rewrites})
            misread = misread or (None if final is built or reads_back(final) else final)
            if is_proving:
                case, result = _prove(tally, case, rewrites, plan) or (case, result)
    if misread:
        is_first = not any(symptom.stage == ROUND_TRIP for symptom in tally.symptoms)
        tally.record(Finding(index, *round_trip.reproducer(misread, case, reduce=is_first), traits))
    elif result.failure and result.status in (Status.UNSUPPORTED, Status.SKIPPED):
        tally.unsupported[result.failure.message] += 1
    elif result.failure:
        tally.record(Finding(index, case, replace(result.failure, listings=()), traits))


def _rewrites(
    module: ir.Module, case: Case, own_pass: str | None, lowerings: Sequence[Sequence[str]]
) -> tuple[ir.Module, list[Step]]:
    """What the case's own passes make, and each pass that changes the program, in the lowerings too."""
    module = apply_steps(module, case.schedule)
    steps = list(trace_passes(module, case.passes))
    final = steps[-1].after if steps else module
    for lowering in lowerings:
        steps += trace_passes(final, lowering)
    # A user's pass may return an equal copy when it is idle.
    return final, [s for s in steps if s.after is not s.before and (s.name != own_pass or s.after != s.before)]


def _prove(tally: Tally, case: Case, rewrites: list[Step], plan: Plan) -> tuple[Case, Result] | None:
    """Gives the case with an input on which it fails, if the solver comes upon one."""
    from irtrial.equiv.rewrites import Standing, prove_rewrite

    for step in [each for each in rewrites if plan.own_pass in (None, each.name)]:
        standing, witness = prove_rewrite(case, step.before, step.after)
        if witness:
            shown = replace(case, inputs=witness.binding.inputs(), expect=Expect(error=witness.error))
            result = _results([shown], replace(plan.options, verify_each=True))[0]
            if result.status is Status.FAILED:
                tally.reach.proofs[Standing.WRONG] += 1
                return shown, result
        tally.reach.proofs[Standing.TESTED if witness else standing] += 1
    return None
