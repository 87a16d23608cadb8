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


def judge_batch(
    cases: Iterable[tuple[int, Case]], impl: Implementation, is_late: Callable[[], bool] = lambda: False
) -> Iterator[tuple[int, Result]]:
    """Each case's number with its result, before blame, as soon as it is known. Once it is late, no case is begun."""
    waiting: list[Judgement] = []
    held = 0
    for group in _groups(cases, impl):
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


def _groups(cases: Iterable[tuple[int, Case]], impl: Implementation) -> Iterator[deque[Judgement]]:
    group: deque[Judgement] = deque()
    for index, case in cases:
        if group and sum([len(each.case.program) for each in group], len(case.program)) > _MAX_GROUP_CHARACTERS:
            yield group
            group = deque()
        group.append(Judgement(index, case, impl))
    yield group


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
