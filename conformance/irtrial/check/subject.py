"""A kernel under examination: its trace, and its obligations sorted by who answers for them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.cases import Binding, Case, CaseError, bind
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.inputs.binding import given_by
from irtrial.cases.inputs.samples import Samples
from irtrial.check import blame
from irtrial.check.findings import Finding, fault_of
from irtrial.check.inputs import InputSolver
from irtrial.check.kinds import counts_of
from irtrial.check.messages import operands_in
from irtrial.check.narrowing import holds, names_in
from irtrial.check.obligations import Obligations
from irtrial.check.trials import Runner, Trial
from irtrial.oracle import Value
from irtrial.symbolic import Model, Obligation, Role, Solver, Substitution
from irtrial.symbolic.terms import all_of, negation
from irtrial.symbolic.traversal import applications, is_exact

SEARCH_STEPS = 20_000_000
"""For a run that looks for something, and is not the kernel's ordinary one."""
SAMPLE_STEPS = 1_500_000
SAMPLES = 40
_SEARCH_EFFORT = 16_000_000
_SAMPLE_EFFORT = 12_000_000
"""Steps, after which no further run of that kind is begun."""


class Suspect(NamedTuple):
    """The kernel is at fault wherever `fails` holds."""

    obligation: Obligation
    fails: Value


class Subject:
    """`run` is the oracle. `first` is its run on the seeded input."""

    def __init__(self, case: Case, module: ir.Module, run: Runner, first: Trial, assumed: tuple[str, ...] = ()) -> None:
        self.case, self.module, self._run, self.first = case, module, run, first
        self._steps = 0
        self.given, self._counts = given_by(case, module), counts_of(module.entry)
        self.assumed = tuple([text for text in assumed if names_in(text) <= self._counts.keys()])
        obligations = Obligations(module, self.given, case.allow)
        self.trace = trace = obligations.trace
        self.solver = Solver([*trace.premises, *self._stated_of_sizes()])
        self.inputs = InputSolver(case, trace, self.solver)
        self.conditions: list[Obligation] = []
        """What the caller answers for."""
        self.suspects: list[Suspect] = []
        """What the kernel answers for, and the solver has not proved."""
        self._sampled: dict[int, Trial | None] = {}
        stated = set(trace.preconditions)
        for each in obligations.listed(has_run=self.first.error is None, stored=first.stored):
            if each in stated or blame.is_plainly_callers(each):
                self._leave_to_caller(each)
            elif self.solver.refutes(each.fails):
                continue
            elif blame.is_callers(each, self.solver):
                self._leave_to_caller(each)
            else:
                self.suspects.append(Suspect(each, each.fails))

    def _stated_of_sizes(self) -> list[Value]:
        """What is assumed or asserted of sizes and scalars holds throughout, wherever the program says it."""
        values: dict[ir.Var, Any] = {**self.given.values, **self.trace.sizes, **self.trace.scalars}
        named = {name: values.get(var, 0) for name, var in self._counts.items()}
        stated = [negation(each.fails) for each in self.trace.preconditions]
        plain = [s for s in stated if all(not at.args and at.data.role is not Role.COUNTER for at in applications(s))]
        return [*[holds(text, named) for text in self.assumed], *plain]

    def _leave_to_caller(self, obligation: Obligation) -> None:
        self.conditions.append(obligation)
        if obligation.code != codes.INTEGER_OVERFLOW:
            self.inputs.meet(obligation)
        elif (within := list(blame.overflows_within_buffer(obligation))) and is_exact(obligation.holds):
            # It is no fault of the kernel's if the caller's numbers have overflowed already, on the way here.
            before = [
                negation(each.fails)
                for each in self.conditions[:-1]
                if each.code == codes.INTEGER_OVERFLOW
                if each.point.shared_depth(obligation.point) == len(each.point.loops)
            ]
            ways = [way for way in within if not self.solver.refutes(way, *before)]
            self.suspects += [Suspect(obligation, all_of([way, *filter(is_exact, before)])) for way in ways]

    def run(self, binding: Binding, max_steps: int | None) -> Trial:
        trial = self._run(binding, max_steps)
        self._steps += trial.steps
        return trial

    @property
    def has_searched_long(self) -> bool:
        """Then only a fault that is sure to show is worth another run."""
        return self._steps > _SEARCH_EFFORT

    def admits(self, binding: Binding) -> bool:
        """Whether its sizes and scalars are among those that the check is about."""
        values: dict[str, Any] = {**binding.sizes, **dict(zip(binding.names, binding.slots, strict=True))}
        unknowns = {**self.trace.sizes, **self.trace.scalars}
        at = {unknowns[var]: values[name] for name, var in self._counts.items() if var in unknowns and name in values}
        in_range = all(term.low <= value <= term.high for term, value in at.items())
        return in_range and Substitution(at)(all_of(self.solver.premises)) is not False

    def shows_fault(self, trial: Trial) -> bool:
        """Whether the run stopped where nothing that the caller passes is to blame."""
        error = trial.error
        if error is None or trial.is_too_long or error.code == codes.ASSERTION_FAILED:
            return False
        if not self.admits(trial.binding):
            return False
        if any(stops_at(error, each) for each in self.conditions):
            return any(self._breaks(error, each.obligation) for each in self.suspects)
        if not self.trace.gaps or any(stops_at(error, each.obligation) for each in self.suspects):
            return True
        # Beyond a node that could not be followed, only a stop that other data repeats is known to be the kernel's.
        other = self.run(bind(self.case, self.module, seed=1, values=self.sizes_of(trial.binding)), SEARCH_STEPS).error
        return other is not None and other.args == error.args

    def _breaks(self, error: IRError, obligation: Obligation) -> bool:
        """An access may fail by the kernel's fault in one index and the caller's in another. The message says which."""
        if not stops_at(error, obligation) or obligation in self.conditions:
            return False
        operands = operands_in(self.case, obligation, error)
        if operands is None or not isinstance(self.solver.solve(operands), Model):
            return False
        return self.solver.refutes(operands, obligation.holds)

    def sizes_of(self, binding: Binding) -> dict[ir.Var, Any]:
        values = {**dict(zip(binding.names, binding.slots, strict=True)), **binding.sizes}
        return {var: values[var.name] for var in self.trace.sizes if var.name in values}

    def attempt(self, binding: Binding, max_steps: int | None) -> Trial | None:
        """None if the check is not about this input. Raises the fault that it shows, if it does."""
        if not self.admits(binding):
            return None
        trial = self.run(binding, max_steps)
        if self.shows_fault(trial):
            raise self.finding(self._shrunk(trial))
        return trial

    def _shrunk(self, trial: Trial) -> Trial:
        """The same fault at smaller sizes, by bisecting each in turn and keeping what fits of the data."""
        for var, term in self.trace.sizes.items():
            low = int(term.low)
            while low < (size := (sizes := self.sizes_of(trial.binding)).get(var, 0)):
                smaller = self._cropped(trial.binding, sizes | {var: (low + size) // 2})
                again = self.run(smaller, SEARCH_STEPS) if smaller and self.admits(smaller) else None
                if (
                    again
                    and again.error
                    and trial.error
                    and again.error.span == trial.error.span
                    and self.shows_fault(again)
                ):
                    trial = again
                else:
                    low = (low + size) // 2 + 1
        return trial

    def _cropped(self, binding: Binding, sizes: dict[ir.Var, Any]) -> Binding | None:
        params = zip(self.module.entry.params, binding.slots, strict=True)
        scalars: dict[Any, Any] = {param: slot for param, slot in params if not isinstance(slot, Slot)}
        try:
            smaller = bind(self.case, self.module, values=scalars | sizes)
        except CaseError:
            return None
        for old, new in zip(binding.slots, smaller.slots, strict=True):
            if isinstance(old, Slot) and isinstance(new, Slot):
                common = tuple(map(slice, map(min, old.shape, new.shape)))
                new.view(smaller.blocks)[common] = old.view(binding.blocks)[common]
        return smaller

    def finding(self, trial: Trial, *, solved: list[str] | None = None) -> Finding:
        return fault_of(trial, self.sizes_of(trial.binding), solved, is_seeded=trial is self.first)

    def varied(self, count: int) -> Iterator[Binding]:
        """Edge sizes and edge values."""
        return (self._samples[number] for number in range(1, count + 1))

    def sampled(self) -> Iterator[Trial | None]:
        """The runs on those, each of which is made once."""
        most_steps = min(max(SAMPLE_STEPS, 2 * self.first.steps), SEARCH_STEPS)
        for number in range(1, SAMPLES + 1):
            if number not in self._sampled:
                if sum([each.steps for each in self._sampled.values() if each]) > _SAMPLE_EFFORT:
                    return
                self._sampled[number] = self.attempt(self._samples[number], most_steps)
            yield self._sampled[number]

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self.case, self.module)


def stops_at(error: IRError, obligation: Obligation) -> bool:
    spans = [point.node.span for point in (obligation.point, obligation.partner) if point]
    return error.code == obligation.code and (error.span in spans or None in spans)
