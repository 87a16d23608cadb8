"""Handing out jobs until a count or a time is reached, and adding up what they find."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence

from bufir import codes
from bufir.errors import IRError
from irtrial.cases import Case
from irtrial.fuzz.jobs import Job, Plan, prepare, run_job
from irtrial.fuzz.tally import Finding, Tally
from irtrial.runner import Failure, Kind
from irtrial.runner.workers.cluster import Cluster
from irtrial.runner.workers.pool import Lost, Pool, usable_cores

_JOB_SIZE = 50
"""Enough programs to make light of the compiler's start-up, and few enough to finish in a second or two."""
_LONG_JOB_SIZE = 85
"""For a campaign that runs to its count, so that nothing waits for a job to end."""


def run_campaign(
    plan: Plan,
    programs: int | None = None,
    *,
    seconds: float | None = None,
    workers: int | None = None,
    until_failure: bool = False,
    scheduler: str | None = None,
    advance: Callable[[int], object] | None = None,
    cases: Sequence[Case] | None = None,
) -> Tally:
    """Judge programs 0, 1, 2 and so on of `plan`, or else `cases`. With no limit, it runs until Ctrl-C.

    Jobs under way when the time is up are finished. On Ctrl-C they are dropped, and the tally is `interrupted`.
    With the address of a Dask `scheduler`, the same jobs run on its workers.
    """
    prepare(plan)
    tally = Tally()
    total = programs if cases is None else len(cases)
    deadline = time.monotonic() + (seconds or math.inf)
    most = _JOB_SIZE if seconds or until_failure else _LONG_JOB_SIZE
    size = _JOB_SIZE if total is None else _even_size(total, workers or usable_cores(), most)

    def jobs() -> Iterator[Job]:
        for start in itertools.count(0, size) if total is None else range(0, total, size):
            if (start and time.monotonic() > deadline) or tally.abandoned or (until_failure and tally.failed):
                return
            indices = range(start, start + size if total is None else min(start + size, total))
            yield Job(plan, indices, tuple(cases[start : indices.stop]) if cases else ())

    try:
        for part in _tallies(jobs(), workers, scheduler):
            tally.add(part)
            if advance:
                advance(part.programs)
    except KeyboardInterrupt:
        tally.interrupted = True
    return tally


def _even_size(total: int, workers: int, most: int) -> int:
    """Of jobs that give each worker the same share."""
    rounds = max(-(-total // (workers * most)), 1)
    return max(-(-total // (rounds * workers)), 1)


def _work(job: Job) -> list[Tally | IRError]:
    try:
        return [run_job(job)]
    except IRError as error:
        if error.code not in (codes.BAD_TARGET, codes.NO_COMPILER):
            raise
        return [error]  # no program is to blame


def _tallies(jobs: Iterator[Job], workers: int | None, scheduler: str | None) -> Iterator[Tally]:
    with Pool(_work, workers) if scheduler is None else Cluster(_work, scheduler, workers) as pool:
        for job, outcome in pool.run(jobs):
            if isinstance(outcome, IRError):
                raise outcome
            if not isinstance(outcome, Lost):
                yield outcome
            elif len(job.indices) == 1:
                yield _lost(job, outcome)
            else:
                for at in range(len(job.indices)):
                    pool.add(Job(job.plan, job.indices[at : at + 1], job.cases[at : at + 1]))


def _lost(job: Job, lost: Lost) -> Tally:
    """What goes wrong outside the judging, as in the generator, is a failure too."""
    index, tally = job.indices[0], Tally(programs=1)
    case = job.cases[0] if job.cases else Case(f"fuzz/{job.plan.seed}-{index}", "# It could not be generated.\n")
    tally.record(Finding(index, case, Failure(Kind.INTERNAL_ERROR, Kind.INTERNAL_ERROR, lost.reason, "fuzzer")))
    return tally
