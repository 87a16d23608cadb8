"""The verdict on one kernel: runs come first, then a proof, and then a search for an input that tells the two apart."""

import math
from functools import partial

from bufir import ir
from bufir.recursion import deep_recursion
from irtrial.cases import CaseError
from irtrial.check import Trial
from irtrial.check.kinds import lines_of
from irtrial.check.shown import on_lines, sizes_text
from irtrial.equiv import proofs, safety, witnesses
from irtrial.equiv.flows import SAME_FLOW, Flows
from irtrial.equiv.pair import Side, signature_difference
from irtrial.equiv.proof.solver import Effort
from irtrial.equiv.search import Search
from irtrial.equiv.trials import COMPARED, Differs, Example, Outcome, Trials
from irtrial.equiv.verdicts import Comparison, Options, Verdict
from irtrial.oracle import expanded
from irtrial.oracle.limits import likely_iterations

_LARGE = 1 << 20
"""Iterations, or elements of a buffer, with every open size at 1."""
_EQUAL = "they are equal as real numbers"
_REORDERED = f"{_EQUAL}, at every size: only the order within a reduction differs"
_MOST_FINGERPRINTED_SIZES = 6
_WORK_ON_SIZES = 1_000_000
"""Products of sizes are either quick for the solver or hopeless."""
_FEW_SAMPLES = 40
_RACE_SAMPLES = 8
"""Two stores of one value are no race, and on one input they may be so by chance."""
_TOO_LONG = "use smaller shapes, or raise --max-steps"


@deep_recursion
def compare_kernels(name: str, before: Side, after: Side, options: Options) -> Comparison:
    if mismatch := signature_difference(before.module.entry, after.module.entry):
        return Comparison(name, Verdict.DIFFERENT, mismatch)
    trials = Trials(before, after, options)
    flows = Flows(trials)
    try:
        try:
            return _without_runs(name, flows) or _Comparer(name, flows).verdict()
        except Differs as found:
            return _showing(name, trials, Verdict.DIFFERENT, found.example)
    except CaseError as error:
        return Comparison(name, Verdict.UNDECIDED, f"they cannot be run\n{error}")


def _without_runs(name: str, flows: Flows) -> Comparison | None:
    """Even one run of a large kernel takes longer than a proof, or than working out an element that differs."""
    t = flows.trials
    if t.options.overlap or not _are_large(t):
        return None
    proof = proofs.by_text(t.before.module, t.after.module) or (SAME_FLOW if flows.are_same else None)
    if not (proof or flows.are_reordered):
        flows.search()
    elif safety.is_always_defined(t.before) or safety.passes_check(t.before, t.options.seed):
        verdict, reason = (Verdict.PROVED, proof.method) if proof else (Verdict.ROUNDING, _REORDERED)
        return Comparison(name, verdict, reason)
    return None


def _are_large(t: Trials) -> bool:
    entries = [expanded(side.module).entry for side in (t.before, t.after)]
    shapes = [[n.value for n in buffer.shape if isinstance(n, ir.IntImm)] for buffer in entries[0].buffer_params]
    return max([*[likely_iterations(each.body) for each in entries], *map(math.prod, shapes)]) > _LARGE


def _showing(name: str, t: Trials, verdict: Verdict, example: Example, *notes: str) -> Comparison:
    witness = witnesses.as_case(name, t.after, example, t.tolerance)
    lines = tuple(witnesses.input_lines(example.binding))
    return Comparison(name, verdict, example.message, (*example.notes, *notes), lines, witness)


class _Comparer:
    def __init__(self, name: str, flows: Flows) -> None:
        t = flows.trials
        self.name, self.trials, self.options, self.flows = name, t, t.options, flows
        self.showing = partial(_showing, name, t)
        self.is_open = proofs.has_open_sizes(t.before.module.entry)
        effort = Effort(work=_WORK_ON_SIZES) if self.is_open else Effort()
        self.prover = proofs.Prover(t.before.module, t.after.module, t.options.seed, t.max_steps, effort)
        self.search = Search(t, self.prover)
        self.notes: list[str] = []

    def verdict(self) -> Comparison:
        t = self.trials
        first = self.search.first()
        self.search.cover(t.before, first)
        is_too_long = first.is_too_long or bool(t.counts[Outcome.AFTER_TOO_LONG])
        if not is_too_long:
            self.search.sample(self.options.inputs, until_compared=True)
        works = self._does_its_work(first)
        proof = self._proof(first) if works and not self._has_differed else None
        if proof and not self.options.overlap:
            return self._comparison(Verdict.PROVED, proof.method)
        if works and not (proof or self.options.overlap) and self._is_reordered():
            self.notes.insert(0, t.first[Outcome.ROUNDED].message)
            return self._comparison(Verdict.ROUNDING, _REORDERED if self.is_open else _EQUAL)
        if t.sized:
            self._look_further()
        if proof:
            self.notes.append("it is proved for arguments that do not overlap")
        elif ((self.is_open and t.sized) or is_too_long) and (fault := safety.fault_too_large_to_run(t)):
            message = f"AFTER is undefined, where BEFORE is safe\n{t.after.explain(fault.error)}"
            return Comparison(self.name, Verdict.DIFFERENT, message, fault.notes)
        return self._obstacle() or self._acceptance()

    @property
    def _has_differed(self) -> bool:
        return any(self.trials.counts[each] for each in COMPARED if each is not Outcome.AGREE)

    # Proving

    def _does_its_work(self, first: Trial) -> bool:
        """Any rewrite of a BEFORE that is undefined wherever it would store can be proved, and that shows nothing."""
        t = self.trials
        if not t.sized:
            return first.is_too_long and safety.passes_check(t.before, t.options.seed)
        if self.search.missing(t.before) and not t.counts[Outcome.UNDEFINED]:
            self.search.sample(_FEW_SAMPLES)
        return not (self.search.missing(t.before) and t.counts[Outcome.UNDEFINED])

    def _proof(self, first: Trial) -> proofs.Proof | None:
        """One for all sizes."""
        t, prover = self.trials, self.prover
        if proof := proofs.by_text(t.before.module, t.after.module):
            return proof
        if t.sized and not self.is_open and not (_are_large(t) and self.flows.are_same):
            proof = prover.by_fingerprints(first.binding, t.before.module.entry)
        if not proof and self.flows.are_same:
            return SAME_FLOW
        if not proof and self._is_reordered():
            return None
        proof = proof or prover.by_solver(first.binding, {}, partial(self.search.try_model, {}))
        if proof and not self._keeps_promises(proof.depends_on_data):
            self.notes.append("the results are proved the same, but not that AFTER keeps its promises on every input")
            return None
        return proof

    def _is_reordered(self) -> bool:
        """Whether they are proved equal as real numbers at all sizes, and some input shows other bits."""
        t = self.trials
        if not (t.sized and self.flows.are_reordered):
            return False
        while not t.counts[Outcome.ROUNDED] and (done := self.search.sampled) < _FEW_SAMPLES:
            self.search.sample(done + 1)
            if self.search.sampled == done:
                break
        return bool(t.counts[Outcome.ROUNDED])

    def _keeps_promises(self, depends_on_data: bool) -> bool:
        """Whether AFTER does on every input. It has on those that were run."""
        t = self.trials
        if not proofs.may_break_promises(t.after.module, t.always_broken):
            return True
        if t.sized and not t.is_long:
            self.search.sample(_RACE_SAMPLES)
        return not depends_on_data or safety.keeps_promises(t)

    def _prove_at(self, example: Example, *, asks_solver: bool) -> bool:
        fixed = self.search.sizes(example.binding)
        proof = self.prover.by_fingerprints(example.binding, example.like)
        refute = partial(self.search.try_model, fixed)
        return bool(proof or (asks_solver and self.prover.by_solver(example.binding, fixed, refute)))

    def _is_as_defined(self, example: Example) -> bool:
        """For two that are equal as real numbers: whether AFTER is defined on all data for which BEFORE is."""
        equalities, fixed = self.trials.rounding.equalities.values(), self.search.sizes(example.binding)
        if not all(each.is_defined for each in equalities if each.holds):
            refute = partial(self.search.try_model, fixed)
            if not self.prover.by_solver(example.binding, fixed, refute, compares_results=False):
                return False
        return self._keeps_promises(any(each.depends_on_data for each in equalities))

    # Searching

    def _look_further(self) -> None:
        t = self.trials
        self.search.cover(t.after)
        if self.is_open and not t.is_long:
            self.flows.search()
        if t.counts[Outcome.ROUNDED] and self._is_equal_throughout and not self.options.overlap:
            self.search.sample(0 if t.is_long else _FEW_SAMPLES)
            return
        self.search.sample(self.options.inputs)
        if self.options.overlap or (self.is_open and t.is_long):
            return
        self.search.past_constants()
        deadline, proved = t.seconds + self.options.seconds, list[str]()
        examples = [each for each in t.sized.values() if each.like is t.before.module.entry]
        for number, example in enumerate(examples[:_MOST_FINGERPRINTED_SIZES]):
            if self.is_open and not self._has_differed and self._prove_at(example, asks_solver=not number):
                proved.append(sizes_text((var.name, n) for var, n in self.search.sizes(example.binding).items()))
            elif not t.rounding.equality(example.binding, example.like).holds:
                self.search.sharpen(example, deadline)
            if t.seconds > deadline:
                break
        if proved:
            self.notes.append(f"it is proved for all data at {'; '.join(proved) if all(proved) else 'one size'}")

    @property
    def _is_equal_throughout(self) -> bool:
        equalities = self.trials.rounding.equalities.values()
        return not self.is_open and bool(equalities) and all(e.holds and e.is_for_all_data for e in equalities)

    # Concluding

    @property
    def _tally(self) -> str:
        return ", ".join(f"{self.trials.counts[each]} {each}" for each in Outcome if self.trials.counts[each])

    def _obstacle(self) -> Comparison | None:
        """What stands in the way of accepting the two."""
        t = self.trials
        if t.counts[Outcome.SPECIAL] and not (t.counts[Outcome.ROUNDED] or t.counts[Outcome.TOLERATED]):
            return self.showing(Verdict.DIFFERENT, t.first[Outcome.SPECIAL])
        if t.counts[Outcome.AFTER_TOO_LONG] and not (t.is_long and t.sized):
            return self.showing(Verdict.UNDECIDED, t.first[Outcome.AFTER_TOO_LONG], f"if it is only long, {_TOO_LONG}")
        if not t.sized:
            cause = next((each.message for each in t.first.values() if each.message), "")
            reason = f"no input could be compared ({self._tally})\n{cause}".rstrip()
            return Comparison(self.name, Verdict.UNDECIDED, reason, (_TOO_LONG,) * bool(t.counts[Outcome.TOO_LONG]))
        if t.counts[Outcome.UNEXPLAINED]:
            note = "rounding may explain this, but they are not proved equal as real numbers; --rtol allows it"
            return self.showing(Verdict.UNDECIDED, t.first[Outcome.UNEXPLAINED], note)
        for label, side in (("BEFORE", t.before), ("AFTER", t.after)):
            if missing := self.search.missing(side):
                lines = on_lines(lines_of(side.case, missing))
                reason = f"no input that could be compared runs a store of {label} ({lines})"
                return self._comparison(Verdict.UNDECIDED, reason)
        example = t.first.get(Outcome.ROUNDED)
        if example and example.like is t.before.module.entry and not self._is_as_defined(example):
            reason = "they are equal as real numbers, but AFTER may be undefined where BEFORE is not"
            return self._comparison(Verdict.UNDECIDED, reason)
        return None

    def _acceptance(self) -> Comparison:
        t = self.trials
        tried = f"{t.counts.total()} input{'s' * (t.counts.total() > 1)} ({self._tally})"
        if example := t.first.get(Outcome.ROUNDED) or t.first.get(Outcome.TOLERATED):
            self.notes.insert(0, example.message)
            if self._is_equal_throughout:
                return self._comparison(Verdict.ROUNDING, _EQUAL)
            why = "within the tolerance, or equal" if t.counts[Outcome.TOLERATED] else "equal"
            return self._comparison(Verdict.ROUNDING, f"they are {why} as real numbers, on {tried}")
        if self._is_equal_throughout:
            self.notes.append("they are proved equal as real numbers")
        obstacles = {**self.prover.obstacles, **({} if self.flows.are_same else {"dataflow": self.flows.obstacle})}
        self.notes += [f"no proof by {method}: {why}" for method, why in obstacles.items()]
        if self.search.sampled < self.options.inputs:
            self.notes.append(f"stopped after about {self.options.seconds:g} s of work; raise --seconds to try more")
        return self._comparison(Verdict.AGREE, f"no difference found on {tried}")

    def _comparison(self, verdict: Verdict, reason: str) -> Comparison:
        notes = [*self.notes, *[f"BEFORE breaks a promise: {each}" for each in self.trials.broken.values()]]
        if example := self.trials.first.get(Outcome.UNDEFINED):
            notes.append(f"BEFORE is undefined on some inputs, of which nothing is claimed: {example.message}")
        return Comparison(self.name, verdict, reason, tuple(notes))
