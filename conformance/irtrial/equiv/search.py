"""Choosing the inputs on which two programs are run. Any run may raise `Differs`."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice

from bufir import ir
from irtrial.cases import Binding, CaseError, bind
from irtrial.cases.inputs.samples import FIRST_STYLES, Samples
from irtrial.check import Finding, Trial
from irtrial.check.coverage import Coverage
from irtrial.check.faults import doubts_of
from irtrial.check.subject import Subject
from irtrial.check.trials import not_among, stores_of
from irtrial.equiv import proofs, rounding, witnesses
from irtrial.equiv.pair import Side
from irtrial.equiv.proof.solver import Model
from irtrial.equiv.trials import Example, Outcome, Trials

_MOST_SHARPENINGS = 64
_MOST_LARGE_SIZES = 4
_LARGE_SIZES = range(1 << 10, 1 << 20)
_MOST_LARGE_BYTES = 32 << 20


class Search:
    def __init__(self, trials: Trials, prover: proofs.Prover) -> None:
        self.trials, self.prover, options = trials, prover, trials.options
        before, after = trials.before, trials.after
        self.samples = Samples(before.case, before.module, after.module, seed=options.seed, overlap=options.overlap)
        self.is_open = proofs.has_open_sizes(before.module.entry)
        self.sampled = 1
        self._unreachable: dict[bool, set[ir.Stmt]] = {False: set(), True: set()}
        """By whether they are BEFORE's."""

    def sizes(self, binding: Binding) -> dict[ir.Var, int]:
        values = {**binding.sizes, **dict(zip(binding.names, binding.slots, strict=True))}
        parts = [each for buffer in self.trials.before.module.entry.buffer_params for each in buffer.layout]
        return {var: size for var in ir.walk.variables(*parts) if isinstance(size := values.get(var.name), int)}

    def _extents(self) -> list[ir.Var]:
        buffers = self.trials.before.module.entry.buffer_params
        return list(ir.walk.variables(*[each for buffer in buffers for each in buffer.shape]))

    def _bound(self, sizes: Mapping[ir.Var, int]) -> Iterator[Binding]:
        before = self.trials.before
        with suppress(CaseError):
            binding = bind(before.case, before.module, seed=self.trials.options.seed, values=sizes)
            yield binding

    def first(self) -> Trial:
        """The seeded input, or if that is too long the smallest."""
        t = self.trials
        first = t.ordinary(self.samples.ordinary)
        if self._extents() and (first.is_too_long or t.counts[Outcome.AFTER_TOO_LONG]):
            for binding in self._bound(dict.fromkeys(self._extents(), 1)):
                t.counts.clear()
                t.first.clear()
                return t.ordinary(binding)
        return first

    def missing(self, side: Side) -> list[ir.Stmt]:
        """The stores that have not run on an input that was compared, and are not proved unreachable."""
        is_before = side is self.trials.before
        stores = not_among(stores_of(side.module), self.trials.stored[is_before])
        return not_among(stores, self._unreachable[is_before], stores_of(side.module))

    def cover(self, side: Side, first: Trial | None = None) -> None:
        """Try the inputs that a check of one side would choose."""
        t, unreachable = self.trials, self._unreachable[side is self.trials.before]
        if (t.sized and not self.missing(side)) or (first and first.is_too_long):
            return
        # A fault of this side's own ends its search. If it is not BEFORE's too, the run has raised `Differs`.
        with suppress(Finding, CaseError):
            first = first or t.run(side, bind(side.case, side.module, seed=t.options.seed), t.sample_steps)
            subject = Subject(side.case, side.module, partial(t.run, side), first)
            coverage = Coverage(subject)
            # A store that does not run may be cut off by what is undefined, and is then no dead code.
            if coverage.missing or any(each.holds is False for each in subject.trace.obligations):
                doubts_of(subject)
            unreachable.update(coverage.unreachable)
        if t.sized and not self.is_open and (missing := self.missing(side)):
            stored = self.prover.may_store(side.module, self.samples.ordinary)
            unreachable.update(() if stored is None else not_among(missing, stored, stores_of(side.module)))

    def sample(self, count: int, *, until_compared: bool = False) -> None:
        """Up to this many in all. However slow a kernel of fixed size is, it gets edge values and negative ones."""
        t = self.trials
        deadline = t.seconds + t.options.seconds
        while self.sampled < min(count, t.options.inputs) and not (until_compared and t.sized):
            if t.seconds > deadline and (self.sampled > len(FIRST_STYLES) or self.is_open):
                break
            self.sampled += 1
            t.run(t.before, self.samples[self.sampled - 1], t.sample_steps)

    def past_constants(self) -> None:
        """Sizes just past each large number that only one of the two mentions, which no sample is large enough for."""
        t, ordinary = self.trials, self.samples.ordinary
        old, new = (_integers(side.module) for side in (t.before, t.after))
        sizes, held = self.sizes(ordinary), sum(block.size for block in ordinary.blocks)
        numbers = sorted(each + 1 for each in old ^ new if each in _LARGE_SIZES)
        wanted = [(var, size) for size in numbers for var in self._extents() if var in sizes]
        for var, size in wanted[:_MOST_LARGE_SIZES]:
            # A size may count twice, as that of a square matrix does.
            power = max(sum(var in ir.walk.variables(e) for e in b.shape) for b in t.before.module.entry.buffer_params)
            if held * (size / max(sizes[var], 1)) ** power <= _MOST_LARGE_BYTES:
                for binding in self._bound({**sizes, var: size}):
                    t.run(t.before, binding, t.sample_steps)

    def try_model(self, fixed: Mapping[ir.Var, int], model: Model) -> None:
        for binding in witnesses.bindings_of(model, self.trials.before, fixed):
            self.trials.run(self.trials.before, binding, self.trials.sample_steps)

    def sharpen(self, example: Example, deadline: float) -> None:
        """Make a difference that rounding hides show."""
        t = self.trials
        if rounding.has_floats(t.before.module):
            for binding in islice(t.rounding.sharpened(example.binding, example.like), _MOST_SHARPENINGS):
                t.run(t.before, binding, None)
                if t.seconds > deadline:
                    break


def _integers(module: ir.Module) -> set[int]:
    parts = [each for function in module.functions for each in ir.walk.subexpressions(function.body)]
    return {each.value for each in parts if isinstance(each, ir.IntImm)}
