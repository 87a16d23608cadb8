"""Finding the step of a pipeline that changes what a program computes."""

import difflib
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from irtrial.cases import CaseError
from irtrial.cases.errors import Place
from irtrial.equiv.pair import Side
from irtrial.equiv.programs import Program, compare_programs, in_order, load_program
from irtrial.equiv.verdicts import Comparison, Options, Verdict, worst
from irtrial.runner.workers.pool import Lost

_MOST_DIFF_LINES = 80


class Step(NamedTuple):
    before: str
    after: str
    comparisons: list[Comparison]
    change: str = ""
    """In the text of the kernels that are not accepted, as a unified diff."""

    @property
    def verdict(self) -> Verdict:
        return worst(each.verdict for each in self.comparisons)

    def as_json(self) -> dict[str, Any]:
        functions = [each.as_json() for each in self.comparisons]
        return {"before": self.before, "after": self.after, "verdict": str(self.verdict), "functions": functions}

    def blame(self) -> str:
        what = "is wrong" if self.verdict is Verdict.DIFFERENT else "rounds otherwise"
        shown = [str(each) for each in self.comparisons if each.verdict is self.verdict]
        return "\n".join([f"the first step that {what} is {self.after}", *shown, self.change]).rstrip()


def compare_step(names: tuple[str, str], old: Program, new: Program, options: Options, workers: int | None = 1) -> Step:
    comparisons = list(compare_programs(old, new, options, workers))
    lines: list[str] = []
    for each in comparisons:
        before, after = old.kernels.get(each.name), new.kernels.get(each.name, next(iter(new.kernels.values()), None))
        is_paired = each.name in new.kernels or len(old.kernels) == len(new.kernels) == 1
        if not options.accepts(each.verdict) and is_paired and isinstance(before, Side) and isinstance(after, Side):
            was, now = (str(side.module).splitlines() for side in (before, after))
            lines += difflib.unified_diff(was, now, names[0], names[1], n=2, lineterm="")
    if len(lines) > _MOST_DIFF_LINES:
        lines[_MOST_DIFF_LINES:] = [f"... and {len(lines) - _MOST_DIFF_LINES} more lines"]
    return Step(*names, comparisons, "\n".join(lines))


def dumps_in(folder: Path) -> list[Path]:
    """By name, with `2_a.py` before `10_b.py`."""
    paths = [
        each for each in folder.iterdir() if each.suffix.lower() == ".py" and not each.name.startswith((".", "__"))
    ]
    if len(paths) < 2:
        raise CaseError("a pipeline is two or more `.py` files", Place(str(folder)), "dump the module after each pass")
    return sorted(
        paths,
        key=lambda path: [int(part) if at % 2 else part for at, part in enumerate(re.split(r"([0-9]+)", path.name))],
    )


def compare_dumps(paths: list[Path], options: Options, workers: int | None = 1) -> Iterator[Step]:
    """The workers share the steps, or if there is only one, its kernels."""
    read, steps = lru_cache(2)(_read), list(pairwise(paths))

    def compare_one(step: tuple[Path, Path]) -> Step:
        old, new = readable(read(step[0]), read(step[1]))
        return compare_step((step[0].name, step[1].name), old, new, options, workers if len(steps) == 1 else 1)

    for (before, after), result in in_order(compare_one, steps, workers):
        if isinstance(result, Lost):
            result = Step(before.name, after.name, [Comparison(after.name, Verdict.UNDECIDED, result.reason)])
        yield result


def _read(path: Path) -> Program | CaseError:
    try:
        return load_program(path)
    except CaseError as error:
        return error


def readable(old: Program | CaseError, new: Program | CaseError) -> tuple[Program, Program]:
    """A file that cannot be read at all stands for the other's kernels, each unread."""
    names = next((list(each.kernels) for each in (old, new) if isinstance(each, Program)), ["main"])
    first, second = (each if isinstance(each, Program) else Program(dict.fromkeys(names, each)) for each in (old, new))
    return first, second


def culprit(steps: list[Step], options: Options) -> Step | None:
    """The first that is wrong, or else the first that rounds otherwise without leave."""
    refused = [step for step in steps if not options.accepts(step.verdict)]
    return next((s for verdict in (Verdict.DIFFERENT, Verdict.ROUNDING) for s in refused if s.verdict is verdict), None)
