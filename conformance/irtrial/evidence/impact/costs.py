"""Compile time, IR size and kernel time, with a change over without it."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bufir import ir
from bufir.codegen import Program, emit
from bufir.passes import run_passes
from bufir.passes.pipeline import lower
from bufir.runtime import Cache, Compiled, Kernel, compile_programs
from bufir.runtime.repeats import repeater_source
from bufir.schedule import apply_steps
from bufir.target import Target
from irtrial.cases import Case, bind
from irtrial.evidence.designs.design import TODAY, Design, for_each, isolated
from irtrial.evidence.impact.differences import Comparison
from irtrial.evidence.impact.survey import CORPUS, Impact
from irtrial.fuzz.fields import descendants
from irtrial.runner import Status
from irtrial.study.model import Json

_MOST_PROGRAMS = 40
_ROUNDS = 3
"""The two sides take turns, and each keeps its best, so that a busy machine slows neither for good."""
_CALLS, _CALL_SECONDS = 200, 0.02
_LEAST_KERNEL_SECONDS = 5e-6
"""Below this, much of the time is that of the call."""


class _Built(NamedTuple):
    seconds: float
    parsed_nodes: int
    lowered_nodes: int
    c_sha256: str
    kernel_seconds: float = 0.0


def costs(impact: Impact) -> Json:
    chosen, exercising = _chosen(impact)
    new_passes = impact.manifest.optional_passes
    after = [each.case for each in chosen]
    before = [replace(case, passes=tuple(name for name in case.passes if name not in new_passes)) for case in after]
    target = next((each for each in map(Target, impact.programs.targets) if not each.sanitizers), Target("c -O2"))
    sides = [(TODAY, "explicit", before), (impact.design, impact.options.encodings[-1], after)]
    rounds = [[_measured(design, encoding, cases, target) for design, encoding, cases in sides] for _ in range(_ROUNDS)]
    old, new = ([_best(each) for each in zip(*side, strict=True)] for side in zip(*rounds, strict=True))
    pairs = {case.id: (a, b) for case, a, b in zip(after, old, new, strict=True) if a and b}
    timed = {
        name: (a.kernel_seconds, b.kernel_seconds)
        for name, (a, b) in pairs.items()
        if a.c_sha256 != b.c_sha256 and a.kernel_seconds and b.kernel_seconds
    }
    long = {name: times for name, times in timed.items() if max(times) > _LEAST_KERNEL_SECONDS}
    measures: dict[str, dict[str, tuple[float, float]]] = {
        "compile time, from text to C": {name: (a.seconds, b.seconds) for name, (a, b) in pairs.items()},
        "IR size, as parsed": {name: (a.parsed_nodes, b.parsed_nodes) for name, (a, b) in pairs.items()},
        "IR size, as lowered": {name: (a.lowered_nodes, b.lowered_nodes) for name, (a, b) in pairs.items()},
        f"kernel time on `{target.text}`" + ", mostly that of the call" * (not long): long or timed,
    }
    return {
        "ratios": [_ratio(measure, values) for measure, values in measures.items() if values],
        "programs": len(pairs),
        "exercising": sum(name in exercising for name in pairs),
        "same_c": sum(a.c_sha256 == b.c_sha256 for a, b in pairs.values()),
    }


def _chosen(impact: Impact) -> tuple[list[Comparison], set[str]]:
    """Programs that run on both sides: those that exercise the change first, and of those the corpus and kernels."""
    exercising = {each.case.id for each, uses in zip(impact.comparisons, impact.uses, strict=True) if uses}
    runnable = [
        each
        for each in impact.comparisons
        if each.before and each.before.status is each.after.status is Status.PASSED
        if each.after.runs and not each.case.expect.error
    ]
    runnable = [each for each in runnable if each.case.id in exercising] or runnable
    leading = [each for each in runnable if each.source == CORPUS or each.case.id.startswith("kernels/")]
    leading.sort(key=lambda each: each.source != CORPUS)
    others = [each for each in runnable if each not in leading]
    return [*leading, *others[:: len(others) // _MOST_PROGRAMS + 1]][:_MOST_PROGRAMS], exercising


def _measured(design: Design, encoding: str, cases: Sequence[Case], target: Target) -> list[_Built | None]:
    def run() -> list[_Built | None]:
        built = for_each(partial(_build, encoding, target), cases, 1)
        programs = [_translated(case, encoding, target)[2] for case, each in zip(cases, built, strict=True) if each]
        # With the repeater a call is checked in C. Python's checks take longer than most of these kernels.
        *objects, repeater = compile_programs([*programs, repeater_source()], target, cache=Cache.default())
        compiled = iter(zip(programs, objects, strict=True))
        jobs = [(case, each, *next(compiled)) if each else None for case, each in zip(cases, built, strict=True)]
        return for_each(lambda job: job and _timed(*job, repeater), jobs, 1)

    return isolated(design, run)


def _translated(case: Case, encoding: str, target: Target) -> tuple[ir.Module, ir.Module, Program]:
    parsed = case.parse(encoding)
    lowered = lower(run_passes(apply_steps(parsed, case.schedule), case.passes), target)
    return parsed, lowered, emit(lowered, target)


def _build(encoding: str, target: Target, case: Case) -> _Built:
    _translated(case, encoding, target)  # so that no import is timed
    began = time.process_time()
    parsed, lowered, program = _translated(case, encoding, target)
    seconds = time.process_time() - began
    digest = hashlib.sha256(program.source.encode()).hexdigest()
    return _Built(seconds, len(descendants(parsed)), len(descendants(lowered)), digest)


def _timed(
    case: Case, built: _Built, program: Program, compiled: Compiled | Exception, repeater: Compiled | Exception
) -> _Built:
    """Each call starts from the case's own inputs, on which alone the kernel is known to be defined."""
    if isinstance(compiled, Exception) or isinstance(repeater, Exception):
        return built
    kernel, arguments = Kernel(program, compiled, repeater), bind(case, case.parse()).arguments()
    fresh = [(each, each.copy()) for each in arguments if isinstance(each, np.ndarray) and each.flags.writeable]
    best, deadline = np.inf, time.perf_counter() + _CALL_SECONDS
    for call in range(_CALLS):
        for array, values in fresh:
            array[...] = values
        began = time.perf_counter()
        kernel(*arguments)
        best = min(best, time.perf_counter() - began)
        if call >= 2 and began > deadline:
            break
    return built._replace(kernel_seconds=best)


def _best(rounds: Sequence[_Built | None]) -> _Built | None:
    if len(done := [each for each in rounds if each]) < len(rounds):
        return None
    return done[0]._replace(seconds=min(e.seconds for e in done), kernel_seconds=min(e.kernel_seconds for e in done))


def _ratio(measure: str, values: dict[str, tuple[float, float]]) -> Json:
    """`low` and `high` take in the middle 80% of programs."""
    ratios = {name: new / old for name, (old, new) in values.items()}
    low, median, high = map(float, np.percentile(list(ratios.values()), [10, 50, 90]))
    worst = max(ratios, key=ratios.__getitem__)
    spread = {"median": median, "low": low, "high": high, "worst": worst, "worst_ratio": ratios[worst]}
    return {"measure": measure, "programs": len(ratios), **spread}
