"""Running both programs on one input after another, and what those runs have shown."""

from collections import Counter
from enum import StrEnum
from functools import cached_property
from operator import is_
from typing import NamedTuple

import numpy as np

from bufir import codes, ir
from irtrial import oracle
from irtrial.cases import Binding, Tolerance
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.inputs.values import holds_floats
from irtrial.check import Trial
from irtrial.equiv import rounding
from irtrial.equiv.pair import Outputs, Result, Side
from irtrial.equiv.verdicts import Options
from irtrial.runner.judging.compare import Difference, exact_difference, expected_difference

_SHORT_RUNS = (50_000, 2_000_000)
_SLACK = 20
_PADDING = 16
_STEPS_PER_SECOND = 8_000_000
_STEPS_TO_START, _STEPS_PER_NODE, _BYTES_PER_STEP = 20_000, 200, 4
"""What an input costs before any loop runs, which the oracle does not count."""
_EXPANDED_COST = 2.5
"""Threads are watched for races, so their steps take longer."""
_ONLY_ZEROS = "only signs of zeros differ here, which --atol allows, as does a case that expects 0.0"
_FAILURES = {codes.ASSERTION_FAILED: "stops", codes.BAD_ARGUMENT: "refuses the input"}


class Outcome(StrEnum):
    AGREE = "agree"
    ROUNDED = "differ by rounding"
    TOLERATED = "differ within the tolerance"
    SPECIAL = "differ on a zero, an infinity or a NaN"
    UNEXPLAINED = "differ slightly"
    EMPTY = "agree on empty buffers"
    BOTH_STOP = "fail an assertion in both"
    EXCLUDED = "break an assumption of BEFORE"
    UNDEFINED = "make BEFORE undefined"
    TOO_LONG = "take BEFORE past the oracle's limit"
    AFTER_TOO_LONG = "take AFTER past the oracle's limit"
    DIFFER = "differ"


COMPARED = (Outcome.AGREE, Outcome.ROUNDED, Outcome.TOLERATED, Outcome.SPECIAL, Outcome.UNEXPLAINED)


class Example(NamedTuple):
    message: str
    binding: Binding
    like: ir.Function
    """The function that `binding` was made for."""
    outputs: Outputs | None = None
    """BEFORE's, if it ran to its end."""
    notes: tuple[str, ...] = ()
    is_run: bool = True


class Suspicion(NamedTuple):
    """An element that has been worked out alone, and differs by more than rounding."""

    binding: Binding
    found: Difference
    in_float64: Difference | None

    def example(self, like: ir.Function) -> Example:
        notes = (_not_rounding(self.in_float64),) if self.in_float64 else ()
        return Example(_described(self.found), self.binding, like, None, notes, is_run=False)


class Differs(Exception):
    def __init__(self, example: Example) -> None:
        self.example = example


class Trials:
    def __init__(self, before: Side, after: Side, options: Options) -> None:
        self.before, self.after, self.options = before, after, options
        self.max_steps = self.sample_steps = options.max_steps or oracle.MAX_STEPS
        """The latter is some way above what an ordinary input needs, so that no extreme one can use up the time."""
        self.after_steps = self.max_steps
        self.tolerance = Tolerance(options.rtol, options.atol) if options.rtol or options.atol else None
        self.rounding = rounding.Rounding(before.module, after.module, options.seed, self.max_steps)
        self.counts: Counter[Outcome] = Counter()
        self.first: dict[Outcome, Example] = {}
        self.stored: dict[bool, set[ir.Node]] = {False: set(), True: set()}
        """On the inputs that were compared, by whether it was BEFORE that stored."""
        self.broken: dict[str, str] = {}
        """The promises that BEFORE breaks, and where. On such an input AFTER may break them too."""
        self.sometimes_kept: set[str] = set()
        self.suspicion: Suspicion | None = None
        self.sized: dict[object, Example] = {}
        """One of those inputs for each set of sizes."""
        self._steps = 0.0

    @property
    def seconds(self) -> float:
        """Roughly what the runs have taken. It is counted and not timed, so that a verdict repeats."""
        return (self._steps + self.rounding.steps) / _STEPS_PER_SECOND

    def _count(self, binding: Binding, steps: int) -> None:
        to_start, weight = self._costs
        self._steps += weight * (to_start + steps + sum(each.nbytes for each in binding.blocks) // _BYTES_PER_STEP)

    @cached_property
    def _costs(self) -> tuple[int, float]:
        """The steps to start both programs, and how many each step counts for."""
        written = self.before.module, self.after.module
        run = [oracle.expanded(each) for each in written]
        nodes = sum(1 for module in run for each in module.functions for _ in ir.walk.subexpressions(each.body))
        return _STEPS_TO_START + _STEPS_PER_NODE * nodes, 1 if all(map(is_, run, written)) else _EXPANDED_COST

    @property
    def is_long(self) -> bool:
        return self.sample_steps == self.max_steps

    @property
    def always_broken(self) -> frozenset[str]:
        """The promises that BEFORE has broken on every input."""
        return frozenset(self.broken) - self.sometimes_kept

    def ordinary(self, binding: Binding) -> Trial:
        like = self.before.module.entry
        for steps in (*[each for each in _SHORT_RUNS if each < self.max_steps], self.max_steps):
            wanted = self.before.run_leniently(binding, like, steps)
            if wanted.code != codes.LIMIT_EXCEEDED:
                break
        if not wanted.error or wanted.code == codes.LIMIT_EXCEEDED:
            self.sample_steps = min(_SLACK * steps, self.max_steps)
        else:
            self.sample_steps = min(_SLACK * _SHORT_RUNS[-1], self.max_steps)
        self._judge(binding, like, wanted, is_ordinary=True)
        return Trial(binding, wanted.error, wanted.stored)

    def run(self, side: Side, binding: Binding, max_steps: int | None) -> Trial:
        """Run both on an input that was made for `side`, and say how that one did. Raises `Differs`."""
        like = side.module.entry
        wanted = self.before.run_leniently(binding, like, min(max_steps or self.max_steps, self.max_steps))
        result = self._judge(binding, like, wanted, is_ordinary=not self.sized and rounding.is_modest(binding))
        if side is self.before:
            result = wanted
        result = result or self.after.run(binding, like, min(max_steps or self.max_steps, self.max_steps))
        return Trial(binding, result.error, result.stored)

    def _judge(self, binding: Binding, like: ir.Function, wanted: Result, *, is_ordinary: bool) -> Result | None:
        """Returns how AFTER did, if it ran."""
        example, got = Example("", binding, like), None
        if wanted.error and wanted.code != codes.ASSERTION_FAILED:
            reasons = {codes.LIMIT_EXCEEDED: Outcome.TOO_LONG, codes.FALSE_ASSUMPTION: Outcome.EXCLUDED}
            outcome = reasons.get(wanted.error.code, Outcome.UNDEFINED)
            example = example._replace(message=self.before.explain(wanted.error))
        else:
            broken = {str(each.code): self.before.explain(each) for each in wanted.broken}
            got = self.after.run(binding, like, self.after_steps, broken)
            if is_ordinary and got.code == codes.LIMIT_EXCEEDED and self._allow_after_more():
                got = self.after.run(binding, like, self.after_steps, broken)
            outcome, example = self._outcome(example, wanted, got, is_ordinary)
            if outcome is Outcome.DIFFER and codes.DATA_RACE in broken:  # so BEFORE has no one result
                outcome, example = Outcome.UNDEFINED, example._replace(message=broken[codes.DATA_RACE])
            elif outcome in COMPARED:
                self.broken = {**broken, **self.broken}
                self.sometimes_kept.update(set(codes.PROMISES).difference(broken))
        self._count(binding, wanted.steps + (got.steps if got else 0))
        if outcome is Outcome.DIFFER:
            raise Differs(example)
        self.counts[outcome] += 1
        self.first.setdefault(outcome, example if outcome is not Outcome.AGREE else example._replace(outputs=None))
        if got and outcome in COMPARED:
            self.stored[True].update(wanted.stored)
            self.stored[False].update(got.stored)
            if not self.is_long or not self.sized:
                self.sized.setdefault(rounding.layouts_of(binding, like), example._replace(outputs=None))
        return got

    def _allow_after_more(self) -> bool:
        """A schedule may pad, copy and recompute. Without a `while` it ends, so it is worth waiting for."""
        stmts = [each for function in self.after.module.functions for each in ir.walk.statements(function.body)]
        if self.options.max_steps or self.after_steps > self.max_steps or any(isinstance(x, ir.While) for x in stmts):
            return False
        self.after_steps = self.rounding.max_steps = _PADDING * self.max_steps
        self.sample_steps = self.max_steps
        return True

    def _outcome(self, example: Example, wanted: Result, got: Result, is_ordinary: bool) -> tuple[Outcome, Example]:
        if wanted.error:
            message = self.before.explain(wanted.error)
            if got.code == codes.ASSERTION_FAILED:
                return Outcome.BOTH_STOP, example._replace(message=message)
            return Outcome.DIFFER, example._replace(message=f"BEFORE stops, and AFTER does not\n{message}")
        example = example._replace(outputs=wanted.outputs)
        if got.error:
            message = self.after.explain(got.error)
            if got.code == codes.LIMIT_EXCEEDED:
                return Outcome.AFTER_TOO_LONG, example._replace(
                    message=f"AFTER does not finish, where BEFORE runs\n{message}"
                )
            what = "breaks a promise" if got.code in codes.PROMISES else _FAILURES.get(got.error.code, "is undefined")
            return Outcome.DIFFER, example._replace(message=f"AFTER {what}, where BEFORE runs\n{message}")
        if found := exact_difference(got.outputs, wanted.outputs):
            return self._explained(
                example._replace(message=_described(found)), wanted.outputs, got.outputs, is_ordinary
            )
        return Outcome.AGREE if all(each.size for each in wanted.outputs.values()) else Outcome.EMPTY, example

    def _explained(self, example: Example, wanted: Outputs, got: Outputs, is_ordinary: bool) -> tuple[Outcome, Example]:
        binding, like = example.binding, example.like
        beyond = expected_difference(got, wanted, self.tolerance)
        if self.tolerance and not beyond:
            return Outcome.TOLERATED, example
        if self.suspicion and self.suspicion.binding is binding and beyond:
            name, position = self.suspicion.found[:2]
            if got[name][position] != wanted[name][position]:
                return Outcome.DIFFER, example._replace(notes=self.suspicion.example(like).notes)
        example = example._replace(notes=() if beyond else (_ONLY_ZEROS,))
        if len({each.block for each in binding.slots if isinstance(each, Slot)}) < sum(
            isinstance(each, Slot) for each in binding.slots
        ):
            return self._overlapping(example, wanted, got)
        equality = self.rounding.equality(binding, like)
        if equality.holds:
            if is_ordinary and (found := rounding.excessive(binding, wanted, got, equality)):
                note = "they are equal as real numbers, but one of them loses nearly all its digits on the way"
                return Outcome.DIFFER, example._replace(message=_described(found), notes=(note,))
            is_numeric = any(np.any((got[n] != wanted[n]) & (got[n] == got[n])) for n in wanted if holds_floats(got[n]))
            is_plain = equality.has_long_extreme or (
                (is_numeric or _integers_differ(wanted, got)) and rounding.is_finite(binding)
            )
            return Outcome.ROUNDED if is_plain else Outcome.SPECIAL, example
        if equality.narrower:
            note = f"they are equal as real numbers, but AFTER rounds to {equality.narrower}, which BEFORE does not"
            return Outcome.DIFFER, example._replace(notes=(note,))
        if self.tolerance and beyond:
            return Outcome.DIFFER, example._replace(message=_described(beyond))
        if not any(holds_floats(each) for each in wanted.values()) and not rounding.has_floats(
            self.before.module, self.after.module
        ):
            return Outcome.DIFFER, example
        if not (found := self.rounding.lasting(binding, like, (wanted, got))):
            return Outcome.UNEXPLAINED, example
        if holds_floats(wanted[found.name]) and beyond and found.got != "nan" != found.wanted:
            example = example._replace(notes=(_not_rounding(found),))
        return Outcome.DIFFER, example

    def _overlapping(self, example: Example, wanted: Outputs, got: Outputs) -> tuple[Outcome, Example]:
        """Fingerprints take the arguments to be apart, so they explain nothing here."""
        return Outcome.DIFFER if rounding.gross(wanted, got) else Outcome.UNEXPLAINED, example


def _described(found: Difference) -> str:
    return f"in AFTER, {found.describe('in BEFORE it is')}"


def _not_rounding(in_float64: Difference) -> str:
    return f"this is not rounding: with every float a float64, {_described(in_float64._replace(size=1))}"


def _integers_differ(wanted: Outputs, got: Outputs) -> bool:
    return any(np.any(got[name] != each) for name, each in wanted.items() if not holds_floats(each))
