"""Spreading cases over workers, and giving each exactly one result whatever becomes of its worker."""

import os
import pickle
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pkgutil import resolve_name
from typing import NamedTuple

from bufir import codes
from bufir.errors import IRError
from bufir.passes import PASSES, Pass
from bufir.plugins import ExtensionSet
from bufir.recursion import deep_recursion
from irtrial.cases import Case
from irtrial.runner.implementation import Implementation, open_implementation
from irtrial.runner.judging.batch import groups, judge_batch
from irtrial.runner.judging.blame import blame, can_blame
from irtrial.runner.judging.stages import BATCH, Cursor
from irtrial.runner.options import Options
from irtrial.runner.result import Kind, Result
from irtrial.runner.workers.pool import Lost, Pool, ask, usable_cores

_DEFAULTS = Options()
_MAX_BATCH = 200
"""Past this many kernels, the compiler's start-up is too small a share to be worth saving."""
_SPARE_SHARE = 0.25
"""Of the cases, the shortest. They go to whichever worker is ahead, and hardly change what its compiler has to do."""
_SLICE_SECONDS = 3.0
"""A worker that has spent this long on a batch takes no more of it, so that slow cases are shared out."""


class _Job(NamedTuple):
    """Cases to judge, or one whose failure is to be traced."""

    indices: list[int]
    failed: Result | None = None
    may_grow: bool = False
    """Whether its worker asks for more cases before it compiles."""


class _More:
    """A worker asks for another group of cases."""


class _Rest(NamedTuple):
    """The cases of its job that a worker hands back."""

    indices: list[int]


def run_cases(
    cases: Sequence[Case], options: Options = _DEFAULTS, *, workers: int | None = None, scheduler: str | None = None
) -> list[Result]:
    """A result for each case, in order. A crash or a hang costs one case. `scheduler` is a Dask scheduler's address."""
    results = dict(stream_cases(cases, options, workers=workers, scheduler=scheduler))
    return [results[index] for index in range(len(cases))]


def stream_cases(
    cases: Sequence[Case], options: Options = _DEFAULTS, *, workers: int | None = None, scheduler: str | None = None
) -> Iterator[tuple[int, Result]]:
    """Like `run_cases`, but gives each result, with its case's index, as soon as it is known."""
    if scheduler is not None:
        yield from _on_cluster(cases, options, workers, scheduler)
        return
    with open_implementation(options) as impl:
        needed = impl.environment()
        if needed.items() <= os.environ.items() or os.environ.get("IRTRIAL_RELAY"):
            yield from _dispatch(cases, impl, workers or usable_cores())
        else:
            yield from _relayed(cases, impl, workers, needed)


@deep_recursion
def judge(cases: Sequence[Case], options: Options = _DEFAULTS) -> list[Result]:
    """Like `run_cases`, in this very process: for a debugger, or a job that is already isolated."""
    with open_implementation(options) as impl:
        results = dict(judge_batch(cases, groups(cases, range(len(cases))), impl))
        return [
            _blamed(case, results[index], impl) if can_blame(results[index].failure, impl) else results[index]
            for index, case in enumerate(cases)
        ]


def batches(cases: Sequence[Case], indices: Sequence[int], workers: int) -> list[list[int]]:
    """As few batches as keep every worker busy, and alike in cost as far as the length of a program tells."""
    rounds = -(-len(indices) // (workers * _MAX_BATCH))
    count = min(len(indices), rounds * workers)
    dealt: list[list[int]] = [[] for _ in range(count)]
    for turn, index in enumerate(_longest_first(cases, indices)):
        lap, seat = divmod(turn, count)
        dealt[-1 - seat if lap % 2 else seat].append(index)
    return dealt


def _longest_first(cases: Sequence[Case], indices: Iterable[int]) -> list[int]:
    return sorted(indices, key=lambda index: -len(cases[index].program))


def _relayed(
    cases: Sequence[Case], impl: Implementation, workers: int | None, needed: dict[str, str]
) -> Iterator[tuple[int, Result]]:
    from irtrial.runner.workers.relay import Ended, relay

    used = {name for case in cases for name in case.passes}.union(*map(impl.lowering, impl.targets))
    try:
        passes = pickle.dumps({name: _portable(each) for name, each in PASSES.registered().items() if name in used})
    except (pickle.PicklingError, AttributeError) as error:
        message = f"this target runs in a fresh interpreter, which cannot import a registered pass: {error}"
        raise IRError(codes.BAD_TARGET, message, hint="define the pass at the top level of a module") from None
    try:
        yield from relay(
            partial(_stream_with, ExtensionSet.active(), passes, list(cases), impl.options, workers),
            {**needed, "IRTRIAL_RELAY": "1"},
        )
    except Ended as error:
        settings = " ".join(f"{name}={value}" for name, value in needed.items())
        raise IRError(codes.BAD_TARGET, f"{error} under {settings}") from None


def _portable(rewrite: Pass) -> Pass | str:
    """Its name in its module, if it has one. Pickle would look for `x = function_pass(y)` under `y`."""
    module = getattr(rewrite, "__module__", "")
    names = vars(sys.modules[module]) if module in sys.modules else {}
    return next((f"{module}:{name}" for name, each in names.items() if each is rewrite), rewrite)


def _stream_with(
    extensions: ExtensionSet, passes: bytes, cases: Sequence[Case], options: Options, workers: int | None
) -> Iterator[tuple[int, Result]]:
    extensions.activate()
    for name, each in pickle.loads(passes).items():
        PASSES.register(name, resolve_name(each) if isinstance(each, str) else each)
    return stream_cases(cases, options, workers=workers)


def _on_cluster(
    cases: Sequence[Case], options: Options, workers: int | None, scheduler: str
) -> Iterator[tuple[int, Result]]:
    from irtrial.runner.workers.cluster import Cluster

    with Cluster(partial(_judge_share, ExtensionSet.active(), options), scheduler, workers) as cluster:
        dealt = batches(cases, range(len(cases)), cluster.size())
        shares = ({index: cases[index] for index in batch} for batch in dealt)
        for share, item in cluster.run(shares):
            if not isinstance(item, Lost):
                yield item
            elif len(share) > 1:
                for half in _halves(list(share)):
                    cluster.add({index: cases[index] for index in half})
            else:
                ((index, case),) = share.items()
                failure = Cursor(index, "run").failure(Kind.CRASH, f"the case did not finish: {item.reason}")
                yield index, Result(case.id, failure.kind.status, failure)


def _judge_share(extensions: ExtensionSet, options: Options, share: dict[int, Case]) -> Iterator[tuple[int, Result]]:
    extensions.activate()
    return zip(share, run_cases(list(share.values()), options, workers=1), strict=True)


def _dispatch(cases: Sequence[Case], impl: Implementation, workers: int) -> Iterator[tuple[int, Result]]:
    # A worker can die just after it has answered, so one case can be heard of twice.
    heard: set[int] = set()
    unblamed: set[int] = set()
    ordered = _longest_first(cases, range(len(cases)))
    fixed = len(cases) - int(_SPARE_SHARE * len(cases))
    dealt, spare = deque(batches(cases, ordered[:fixed], workers)), deque(groups(cases, ordered[fixed:], workers))

    def new_jobs() -> Iterator[_Job]:
        while dealt or spare:
            yield _Job((dealt or spare).popleft(), may_grow=True)

    with (
        tempfile.TemporaryDirectory(prefix="irtrial-", ignore_cleanup_errors=True) as scratch,
        Pool(partial(_work, cases, impl, scratch), workers, impl.options.timeout) as pool,
    ):
        for job, item in pool.run(new_jobs()):
            if isinstance(item, _More):
                group = spare.popleft() if spare and not dealt and len(job.indices) < 2 * _MAX_BATCH else []
                job.indices.extend(group)
                pool.answer(job, group)
                continue
            if isinstance(item, _Rest):
                for part in _halves(item.indices):
                    pool.add(_Job(part))
                continue
            if job.failed:
                if job.indices[0] in unblamed:
                    unblamed.remove(job.indices[0])
                    yield (job.indices[0], job.failed) if isinstance(item, Lost) else item
                continue
            if isinstance(item, Lost):
                left = [index for index in job.indices if index not in heard]
                cursor = Cursor.of(item)
                if len(left) == 1 and cursor.index == BATCH:
                    cursor.index = left[0]
                for part in _retries(left, cursor.index):
                    pool.add(_Job(part))
                if cursor.index not in left:
                    continue
                failure = cursor.failure_of(item)
                item = cursor.index, Result(cases[cursor.index].id, failure.kind.status, failure)
            index, result = item
            if index in heard:
                continue
            heard.add(index)
            if can_blame(result.failure, impl):
                unblamed.add(index)
                pool.add(_Job([index], result))  # a job of its own, so that the failure outlives its loss
            else:
                yield item


def _retries(left: list[int], culprit: int) -> list[list[int]]:
    if culprit == BATCH:  # each alone, since every step of a bisection could wait out the time limit
        return [[index] for index in left]
    # In halves, so that a batch full of crashes is not prepared again in full after each.
    return _halves([index for index in left if index != culprit])


def _halves(indices: list[int]) -> list[list[int]]:
    return [half for half in (indices[::2], indices[1::2]) if half]


def _work(cases: Sequence[Case], impl: Implementation, scratch: str, job: _Job) -> Iterator[tuple[int, Result] | _Rest]:
    os.environ["TMPDIR"] = tempfile.tempdir = scratch  # a killed compiler leaves its files behind
    if job.failed:
        yield job.indices[0], _blamed(cases[job.indices[0]], job.failed, impl)
        return
    rest, deadline = dict.fromkeys(job.indices), time.monotonic() + _SLICE_SECONDS

    def further_groups() -> Iterator[list[int]]:
        while job.may_grow and (group := ask(_More())):
            rest.update(dict.fromkeys(group))
            yield group

    grouped = chain(groups(cases, job.indices), further_groups())
    for index, result in judge_batch(cases, grouped, impl, lambda: time.monotonic() > deadline):
        del rest[index]
        yield index, result
    yield _Rest(list(rest))


def _blamed(case: Case, result: Result, impl: Implementation) -> Result:
    assert result.failure is not None
    return replace(result, failure=blame(case, result.failure, impl))
