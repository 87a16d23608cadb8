"""Judging several cases at once, so that they share a run of the compiler."""

from collections.abc import Iterable, Iterator, Sequence

from irtrial.cases import Case
from irtrial.runner.implementation import Implementation, Kernel
from irtrial.runner.result import Result
from irtrial.runner.stages import BATCH, Cursor
from irtrial.runner.trial import Trial

_MAX_HELD = 64 << 20
"""Bytes of arguments and answers that may wait for the compiler."""


def judge_batch(cases: Iterable[tuple[int, Case]], impl: Implementation) -> Iterator[tuple[int, Result]]:
    """Each case's number with its result, before blame, as soon as it is known."""
    waiting: list[Trial] = []
    held = 0
    for index, case in cases:
        trial = Trial(index, case, impl)
        trial.prepare()
        if not trial.variants:
            yield index, trial.result()
            continue
        waiting.append(trial)
        held += trial.held_bytes
        if held > _MAX_HELD:
            yield from _finish(waiting, impl)
            waiting, held = [], 0
    yield from _finish(waiting, impl)


def _finish(trials: Sequence[Trial], impl: Implementation) -> Iterator[tuple[int, Result]]:
    # Each case keeps its own kernels: programs of one text may still differ in their shapes and messages.
    kernels: dict[Trial, dict[tuple[str, str], Kernel | Exception]] = {trial: {} for trial in trials}
    for target in impl.targets:
        distinct = {
            (trial, each.key): each.translation for trial in trials for each in trial.variants if each.target == target
        }
        if not distinct:
            continue
        cursor = Cursor(trials[0].cursor.index if len(trials) == 1 else BATCH, target=target)
        cursor.encoding = impl.options.encodings[0]
        cursor.enter("compile")
        try:
            built = dict(zip(distinct, impl.compile(list(distinct.values()), target), strict=True))
        except Exception as error:
            built = dict.fromkeys(distinct, error)
        for (trial, key), kernel in built.items():
            kernels[trial][key] = kernel
    for trial in trials:
        trial.run(kernels[trial])
        yield trial.cursor.index, trial.result()
