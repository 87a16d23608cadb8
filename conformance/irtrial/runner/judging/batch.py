"""Judging several cases at once, so that they share a run of the compiler."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from irtrial.cases import Case
from irtrial.runner.implementation import Implementation, Kernel
from irtrial.runner.judging.judgement import Judgement
from irtrial.runner.judging.stages import BATCH, Cursor
from irtrial.runner.result import Result

_MAX_HELD = 64 << 20
"""Bytes of arguments and answers that may wait for the compiler."""
_MAX_GROUP_CHARACTERS = 20_000
"""Of programs that go through each stage together, which keeps the stage's code in the processor's caches."""


def groups(cases: Sequence[Case], indices: Iterable[int], workers: int = 1) -> Iterator[list[int]]:
    """Several workers get ever smaller groups, so that they finish together."""
    lengths = {index: len(cases[index].program) for index in indices}
    group: list[int] = []
    filled, left = 0, sum(lengths.values())
    for index in lengths:
        share = left / (2 * workers) if workers > 1 else left
        if group and filled + lengths[index] > min(share, _MAX_GROUP_CHARACTERS):
            yield group
            group, filled, left = [], 0, left - filled
        group.append(index)
        filled += lengths[index]
    if group:
        yield group


def judge_batch(
    cases: Sequence[Case],
    grouped: Iterable[Sequence[int]],
    impl: Implementation,
    is_late: Callable[[], bool] = lambda: False,
) -> Iterator[tuple[int, Result]]:
    """Each case's index with its result, before blame, as soon as it is known. Once it is late, no case is begun."""
    waiting: list[Judgement] = []
    held = 0
    for indices in grouped:
        group = deque([Judgement(index, cases[index], impl) for index in indices])
        for judgement in group:
            judgement.read_ahead()
        admitted = []
        while group:
            admitted.append(group.popleft())
            admitted[-1].admit()
            held += admitted[-1].held_bytes
            is_last = is_late()
            if is_last or held > _MAX_HELD or not group:
                yield from _translate(admitted, waiting)
                admitted, is_last = [], is_last or is_late()
            if is_last or held > _MAX_HELD:
                yield from _finish(waiting, impl)
                waiting, held = [], 0
            if is_last:
                return
    yield from _finish(waiting, impl)


def _translate(admitted: Iterable[Judgement], waiting: list[Judgement]) -> Iterator[tuple[int, Result]]:
    for judgement in admitted:
        judgement.translate()
        if judgement.variants:
            waiting.append(judgement)
        else:
            yield judgement.cursor.index, judgement.result()


def _finish(judgements: Sequence[Judgement], impl: Implementation) -> Iterator[tuple[int, Result]]:
    # Each case keeps its own kernels: programs of one text may still differ in their shapes and messages.
    kernels: dict[Judgement, dict[tuple[str, str], Kernel | Exception]] = {judgement: {} for judgement in judgements}
    for target in impl.targets:
        distinct = {
            (judgement, each.key): each.translation
            for judgement in judgements
            for each in judgement.variants
            if each.target == target
        }
        if not distinct:
            continue
        cursor = Cursor(judgements[0].cursor.index if len(judgements) == 1 else BATCH, target=target)
        cursor.encoding = impl.options.encodings[0]
        cursor.enter("compile")
        try:
            built = dict(zip(distinct, impl.compile(list(distinct.values()), target), strict=True))
        except Exception as error:
            built = dict.fromkeys(distinct, error)
        for (judgement, key), kernel in built.items():
            kernels[judgement][key] = kernel
    for judgement in judgements:
        judgement.run(kernels[judgement])
        yield judgement.cursor.index, judgement.result()
