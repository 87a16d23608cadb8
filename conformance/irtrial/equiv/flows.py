"""What the dataflow of two programs says: a proof for all sizes, or an input to try. It needs no run."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np

from bufir import ir
from irtrial.cases import Binding, CaseError, bind
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.inputs.values import Array
from irtrial.equiv import dataflow, rounding, safety
from irtrial.equiv.dataflow.evaluation import Evaluator
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.equiv.proof.wide import Wide
from irtrial.equiv.proofs import Proof
from irtrial.equiv.trials import Differs, Suspicion, Trials
from irtrial.oracle import Value
from irtrial.oracle.numbers import NUMBERS
from irtrial.runner.judging.compare import Difference, expected_difference
from irtrial.symbolic import Term

SAME_FLOW = Proof("every output is the same term of the inputs")
_MOST_ITERATIONS = 1 << 26
"""Of a run that only bears out what the terms show."""
_NOT_RUN = "this one element was worked out from each program's dataflow, since the whole is too large to run"


class Flows:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self.obstacle = "they compute other terms"
        self._terms = cache(self._make_terms)
        self._are_equal, self._proves_safe = cache(self._compare), cache(self._prove_safe)

    def _make_terms(self, in_stages: bool) -> dataflow.Terms | None:
        if not in_stages and (staged := self._terms(True)) and staged.cuts.are_vast:
            return None
        try:
            return dataflow.Terms(self.trials.before.module, self.trials.after.module, in_stages=in_stages)
        except Unprovable as reason:
            self.obstacle = str(reason)
            return None

    def _shows(self, claim: Callable[[dataflow.Terms], bool]) -> bool:
        """Stage by stage, or failing that from the inputs, as where one stage relies on the zeros of another."""
        for terms in filter(None, map(self._terms, (True, False))):
            try:
                if claim(terms):
                    return True
            except Unprovable as reason:
                self.obstacle = str(reason)
        return False

    @property
    def are_same(self) -> bool:
        """For all data and sizes, and with AFTER defined and keeping its promises wherever BEFORE is."""
        return self._are_equal(False) and self._is_safe()

    @property
    def are_reordered(self) -> bool:
        """Likewise, but for the order within reductions."""
        return self._are_equal(True) and self._is_safe()

    def _compare(self, reorders: bool) -> bool:
        return self._shows(lambda terms: terms.are_same(reorders=reorders))

    def _is_safe(self) -> bool:
        t = self.trials
        return self._proves_safe(t.always_broken, bool(t.sized) and t.always_broken == set(t.broken))

    def _prove_safe(self, allow: frozenset[str], has_run: bool) -> bool:
        def is_shared(node: ir.Node, code: str) -> bool:
            return self._shows(lambda terms: terms.share(node, code))

        is_safe = safety.is_always_defined(self.trials.after, allow, is_shared, has_run=has_run)
        if not is_safe:
            self.obstacle = "AFTER may be undefined in other ways"
        return is_safe

    def search(self) -> None:
        """Work out some outputs where their terms differ, or run a long chain at such sizes. Raises `Differs`."""
        if terms := self._terms(False):
            self._probe(terms)
        elif terms := self._terms(True):
            self._run_where_in_doubt(terms)

    def _run_where_in_doubt(self, terms: dataflow.Terms) -> None:
        t = self.trials
        for sizes in filter(None, terms.doubtful_sizes()):
            with suppress(CaseError):
                binding = bind(t.before.case, t.before.module, seed=t.options.seed, values=sizes)
                if terms.iterations(self._scalars(binding)) <= _MOST_ITERATIONS:
                    t.run(t.before, binding, None)

    def _probe(self, terms: dataflow.Terms) -> None:
        t = self.trials
        narrow, wide = Evaluator(terms.values, NUMBERS), Evaluator(terms.values, Wide(0))
        for sizes, probes in terms.probes(t.options.seed):
            with suppress(CaseError):
                binding = bind(t.before.case, t.before.module, seed=t.options.seed, values=sizes)
                scalars = self._scalars(binding)
                for probe in probes:
                    with suppress(Unprovable):
                        if found := self._difference(probe, binding, terms.unknowns(probe, scalars), narrow, wide):
                            self._confirm(found, terms.iterations(scalars))
                            break

    def _scalars(self, binding: Binding) -> dict[str, object]:
        given = zip(binding.names, binding.slots, strict=True)
        return {**binding.sizes, **{name: slot for name, slot in given if not isinstance(slot, Slot)}}

    def _difference(
        self, probe: dataflow.Probe, binding: Binding, unknowns: dict[Term, Value], narrow: Evaluator, wide: Evaluator
    ) -> Suspicion | None:
        slots = {at: slot for at, slot in enumerate(binding.slots) if isinstance(slot, Slot)}
        inputs = {at: binding.blocks[s.block][s.offset : s.end].view(s.dtype.scalar.numpy) for at, s in slots.items()}
        buffer, terms = probe.output.buffer, (probe.output.before, probe.output.after)
        name = buffer.name

        def results(evaluator: Evaluator, dtype: ir.DType) -> list[Array]:
            with np.errstate(all="ignore"):
                return [np.array([evaluator.value(each, unknowns, inputs)], dtype.numpy) for each in terms]

        def at_probe(found: Difference | None) -> Difference | None:
            return found and found._replace(position=probe.position)

        old, new = results(narrow, buffer.dtype)
        if not (found := at_probe(expected_difference({name: new}, {name: old}, self.trials.tolerance))):
            return None
        wanted, got = results(wide, ir.FLOAT64 if buffer.dtype.is_float else buffer.dtype)
        lasting = at_probe(rounding.outlasting(name, wanted, got, (old, new)))
        return lasting and Suspicion(binding, found, lasting if buffer.dtype.is_float else None)

    def _confirm(self, found: Suspicion, iterations: float) -> None:
        t = self.trials
        if iterations <= _MOST_ITERATIONS:
            t.suspicion = found
            t.run(t.before, found.binding, None)
        elif safety.is_always_defined(t.before):
            example = found.example(t.before.module.entry)
            raise Differs(example._replace(notes=(*example.notes, _NOT_RUN)))
