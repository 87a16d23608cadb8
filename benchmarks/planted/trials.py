"""The control, and one fault against the suite and the fuzzer. Each needs a process that has yet to import `bufir`."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import planting
from planting import Fault


class Control(NamedTuple):
    """A run with nothing planted. Programs are known by their position in the suite or in the campaign."""

    total: int
    failed: list[int]
    reaching: dict[str, list[int]]
    """By fault, the programs that passed and on which it could make a difference."""


class Catch(NamedTuple):
    position: int
    id: str
    symptom: str


def suite_control(faults: Sequence[Fault], workers: int) -> tuple[Control, list[Any]]:
    """With the suite's cases, which are slow to load again for each fault."""
    planting.watch(faults)
    from irtrial.cases import load
    from irtrial.runner import Options, run_cases

    cases = load()
    positions = {case.id: position for position, case in enumerate(cases)}
    with _reach_log(positions.__getitem__) as reaching:
        results = run_cases(cases, Options(blame=False), workers=workers)
    return _control(len(cases), [at for at, result in enumerate(results) if not result.ok], reaching), cases


def fuzzer_control(faults: Sequence[Fault], seed: int, programs: int, workers: int) -> Control:
    planting.watch(faults)
    from irtrial.fuzz import Plan, run_campaign

    with _reach_log(lambda name: int(name.rpartition("-")[2])) as reaching:
        tally = run_campaign(Plan(seed), programs, workers=workers)
    if tally.programs != programs or tally.failed != len(tally.findings):
        raise RuntimeError("the control was cut short, or failed on too many programs to list")
    return _control(programs, [each.index for each in tally.findings], reaching)


def _control(total: int, failed: list[int], reaching: dict[str, set[int]]) -> Control:
    return Control(total, failed, {name: sorted(found.difference(failed)) for name, found in reaching.items()})


@contextmanager
def _reach_log(position_of: Callable[[str], int]) -> Iterator[dict[str, set[int]]]:
    """Which programs reach which faults, in any worker. It is filled in at the end."""
    from irtrial.fuzz import Plan
    from irtrial.runner.judging.judgement import Judgement

    reaching: dict[str, set[int]] = defaultdict(set)
    with tempfile.TemporaryFile("a+b", buffering=0) as log:

        def logged(method: Callable[..., Any], position: Callable[..., int]) -> Callable[..., Any]:
            def run(*arguments: Any) -> Any:
                planting.reached.clear()
                result = method(*arguments)
                log.write(f"{position(*arguments)} {' '.join(planting.reached)}\n".encode())
                return result

            return run

        steps = {
            name: logged(getattr(Judgement, name), lambda each: position_of(each.case.id))
            for name in ("read_ahead", "admit", "translate")
        }
        with (
            patch.object(Plan, "program", logged(Plan.program, lambda _, index: index)),
            patch.multiple(Judgement, **steps),
        ):
            yield reaching
        log.seek(0)
        for line in log.read().decode().splitlines():
            position, *names = line.split()
            for name in names:
                reaching[name].add(int(position))


def catches(
    fault: Fault, cases: dict[int, Any], seed: int, programs: Sequence[int]
) -> tuple[Catch | None, Catch | None]:
    """The first of these cases that fails with `fault` planted, and the first of these generated programs."""
    planting.plant(fault)
    return _first(partial(_failing_cases, cases), list(cases)), _first(partial(_failing_programs, seed), programs)


def _first(failures: Callable[[Sequence[int]], list[Catch]], positions: Sequence[int]) -> Catch | None:
    size = 4
    while positions:
        if found := failures(positions[:size]):
            return min(found)
        positions, size = positions[size:], min(2 * size, 50)
    return None


def _failing_cases(cases: dict[int, Any], positions: Sequence[int]) -> list[Catch]:
    from irtrial.runner import Options, run_cases

    results = run_cases([cases[at] for at in positions], Options(blame=False), workers=1)
    pairs = zip(positions, results, strict=True)
    return [Catch(at, result.id, result.failure.kind.value) for at, result in pairs if result.failure and not result.ok]


def _failing_programs(seed: int, positions: Sequence[int]) -> list[Catch]:
    from irtrial.fuzz import Job, Plan, run_job
    from irtrial.runner import Options

    tally = run_job(Job(Plan(seed, Options(blame=False)), positions))
    return [Catch(each.index, each.case.id, each.failure.kind.value) for each in tally.findings]
