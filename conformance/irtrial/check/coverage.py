"""Choosing inputs: one on which the program is defined, and then more until every store has run."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from bufir import codes, ir
from irtrial.cases import Binding, CaseError, bind
from irtrial.check import blame
from irtrial.check.findings import Finding, not_checked
from irtrial.check.inputs import MOST_REPLAYS
from irtrial.check.subject import SEARCH_STEPS, Subject, stops_at
from irtrial.check.trials import Trial, not_among, stores_of
from irtrial.check.unrolled import unrolled_inputs
from irtrial.oracle import Value
from irtrial.symbolic import Trace
from irtrial.symbolic.terms import any_of
from irtrial.symbolic.traversal import is_closed, is_exact

_MOST_SOUGHT = 500
"""Stores that chance does not reach. Each is a question as long as its path, so more are not checked."""
_MOST_INPUTS = 200
_MOST_MISSES = 60
"""Solved inputs that do not reach the store which they were solved for. Then the solver is of no help here."""
_DOUBLINGS = range(7, 17)
_MOST_DOUBLED_BYTES = 16 << 20


def defined_input(subject: Subject) -> Trial:
    """The seeded one if it will do. It may be too long to run, if even the smallest is."""
    first = subject.first
    if subject.shows_fault(first):
        raise subject.finding(first)
    is_admitted = subject.admits(first.binding)
    if is_admitted and (first.error is None or (first.is_too_long and not subject.trace.sizes)):
        return first
    broken = [each for each in subject.conditions if first.error and stops_at(first.error, each)]
    for each in broken:
        subject.inputs.meet(each, with_floats=True)
    patterns = subject.inputs.patterns(first.binding, blame.inputs_of(broken))
    if first.is_too_long:
        candidates: Iterable[Binding] = islice(_solved(subject, True), 1)
    else:
        candidates = chain(patterns, _solved(subject, True, first.binding), _solved(subject, True), subject.varied(8))
    for binding in candidates:
        trial = subject.attempt(binding, None)
        if trial and (trial.error is None or (trial.is_too_long and first.is_too_long)):
            return trial
    if first.is_too_long and is_admitted:
        return first
    raise _no_input(subject)


def _no_input(subject: Subject) -> Finding:
    first, is_impossible = subject.first, subject.inputs.is_impossible()
    if first.error and is_impossible and not subject.assumed:
        finding = subject.finding(first)
        notes = ["no values of the inputs that are left out avoid this"] * bool(
            first.binding.seeded or subject.trace.sizes
        )
        return Finding(finding.error, [*finding.notes, *notes], finding.inputs)
    where = f" where {' and '.join(subject.assumed)}" if subject.assumed else ""
    message = f"{'there is no input' if is_impossible else 'no input was found'}{where} on which the program is defined"
    notes = [f"the seeded one stops with `{first.error.code}`: {first.error.message}"] if first.error else []
    return not_checked(message, first.error.span if first.error else None, "give valid values under `inputs`", notes)


def _solved(subject: Subject, goal: Value, at_least: Binding | None = None) -> Iterator[Binding]:
    solutions = subject.inputs.solutions(goal, at_least=at_least)
    return islice(chain.from_iterable(map(subject.inputs.bindings, solutions)), MOST_REPLAYS)


class Coverage:
    """Each of `trials` after the first runs a store that those before it do not."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.stores, self._misses = subject, stores_of(subject.module), 0
        self._reached = _reached(subject.trace, self.stores)
        self.trials = [defined_input(subject)]
        self.is_too_long = self.trials[0].is_too_long
        self.missing = not_among(self.stores, () if self.is_too_long else self.trials[0].stored)
        indices = [each for each in subject.conditions if each.code == codes.INDEX_OUT_OF_BOUNDS]
        patterns = subject.inputs.patterns(self.trials[0].binding, blame.inputs_of(indices))
        self._run_until(None, self._attempts(islice(patterns, 0 if self.is_too_long else 1)))
        self._questions_left = _MOST_SOUGHT
        self.unreachable = [store for store in self.missing if self._is_unreachable(store)]
        dead = set(self.unreachable)
        self.missing = [store for store in self.missing if store not in dead]
        self.out_of_reach: list[ir.Stmt] = []
        """Those that only a run too long to make would reach."""
        for store in list(self.missing):
            if (
                store in self.missing
                and len(self.trials) <= _MOST_INPUTS
                and (self.is_too_long or self._questions_left >= 0)
            ):
                self._reach(store)
        if not self.is_too_long:
            self._run_until(None, subject.sampled())
            self._run_until(None, chain.from_iterable(map(self._doubling, reversed(subject.trace.sizes))))

    def _is_unreachable(self, store: ir.Stmt) -> bool:
        reached = self._reached[store]
        # The trace ends where the run is sure to stop, which may be a fault for which no witness was found.
        is_cut_off = reached is False and any(each.obligation.holds is False for each in self.subject.suspects)
        if self.subject.trace.gaps or is_cut_off:
            return False
        if reached is True or reached is False or (not self.is_too_long and is_closed(reached)):
            return reached is not True
        self._questions_left -= 1
        return self._questions_left >= 0 and self.subject.solver.refutes(reached)

    def _reach(self, store: ir.Stmt) -> None:
        subject, goal = self.subject, self._reached[store]
        if goal is False:
            return
        if not self.is_too_long and self._misses < _MOST_MISSES:
            roomy = islice(_solved(subject, goal, self.trials[0].binding), 2) if subject.trace.sizes else ()
            unrolled = unrolled_inputs(subject, goal, lambda trace: _reached(trace, self.stores)[store])
            self._run_until(store, self._attempts(chain(roomy, _solved(subject, goal), unrolled)))
        if store in self.missing and not subject.trace.gaps and self._needs_long_run(goal):
            self.missing.remove(store)
            self.out_of_reach.append(store)

    def _needs_long_run(self, goal: Value) -> bool:
        """Whether the solver proves it reachable, but by no run that can be made."""
        if self.is_too_long and goal is True:
            return True
        solution = next(self.subject.inputs.solutions(goal), None)
        if solution is None or not solution.is_whole or not is_exact(goal, rounding=True):
            return False
        binding = None if self.is_too_long else next(self.subject.inputs.bindings(solution), None)
        return binding is None or self.subject.run(binding, SEARCH_STEPS).is_too_long

    def _attempts(self, bindings: Iterable[Binding]) -> Iterator[Trial | None]:
        return (self.subject.attempt(binding, SEARCH_STEPS) for binding in bindings)

    def _doubling(self, size: ir.Var) -> Iterator[Trial | None]:
        """A sort or a scan adds a stage each time its length doubles, by a logarithm that the solver cannot follow."""
        subject = self.subject
        least = {var: int(term.low) for var, term in subject.trace.sizes.items()}
        for bits in _DOUBLINGS:
            try:
                binding = bind(subject.case, subject.module, values=least | {size: (1 << bits) + 1})
            except CaseError:
                return
            if sum(block.size for block in binding.blocks) > _MOST_DOUBLED_BYTES:
                return
            yield (trial := subject.attempt(binding, SEARCH_STEPS))
            if trial and trial.error:
                return

    def _run_until(self, store: ir.Stmt | None, trials: Iterable[Trial | None]) -> None:
        """Until `store` has run, or with None until all have."""
        for trial in trials if self.missing else ():
            if trial and not trial.error:
                missing = not_among(self.missing, trial.stored, self.stores)
                self.trials += [trial] * (missing != self.missing)
                self.missing = missing
            self._misses += store in self.missing
            if not self.missing or (store and store not in self.missing):
                break


def _reached(trace: Trace, stores: list[ir.Stmt]) -> dict[ir.Stmt, Value]:
    """Where each store runs, or a copy of it in an expansion."""
    ways: dict[Any, list[Value]] = {}
    written = set(stores)
    for access in trace.accesses:
        if access.is_store:
            node = access.point.node
            ways.setdefault(node if node in written else node.span, []).append(access.point.reached)
    return {store: any_of([*ways.get(store, ()), *ways.get(store.span, ())]) for store in stores}
