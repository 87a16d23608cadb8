"""The verdict on one kernel: runs come first, then a proof, and then a search for an input that tells the two apart."""

import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import islice

from bufir import codes, ir
from bufir.recursion import deep_recursion
from irtrial.cases import Binding, CaseError, bind
from irtrial.cases.inputs.samples import Samples
from irtrial.check import Finding, Trial, examine, try_in_oracle
from irtrial.check.coverage import Coverage
from irtrial.check.faults import doubts_of
from irtrial.check.kinds import lines_of
from irtrial.check.shown import on_lines
from irtrial.check.subject import Subject
from irtrial.check.trials import not_among, stores_of
from irtrial.equiv import proofs, rounding, witnesses
from irtrial.equiv.pair import Side, signature_difference
from irtrial.equiv.proof.solver import Effort, Model
from irtrial.equiv.trials import COMPARED, Differs, Example, Outcome, Trials
from irtrial.equiv.verdicts import Comparison, Options, Verdict
from irtrial.oracle import UNDEFINED_CODES
from irtrial.symbolic import Obligation

_MOST_FINGERPRINTED_SIZES = 6
_MOST_SHARPENINGS = 64
_BRIEF_STEPS = 2_000_000
_WORK_ON_SIZES = 1_000_000
"""Products of sizes are either quick for the solver or hopeless."""
_RACE_SAMPLES = 8
"""Two stores of one value are no race, and on one input they may be so by chance."""


@deep_recursion
def compare_kernels(name: str, before: Side, after: Side, options: Options) -> Comparison:
    if mismatch := signature_difference(before.module.entry, after.module.entry):
        return Comparison(name, Verdict.DIFFERENT, mismatch)
    try:
        comparer = _Comparer(name, before, after, options)
    except CaseError as error:
        return Comparison(name, Verdict.UNDECIDED, f"no input can be made\n{error}")
    try:
        return comparer.verdict()
    except CaseError as error:
        return Comparison(name, Verdict.UNDECIDED, f"one of them cannot be run\n{error}")
    except Differs as found:
        return comparer.showing(Verdict.DIFFERENT, found.example)


class _Comparer:
    def __init__(self, name: str, before: Side, after: Side, options: Options) -> None:
        self.name, self.before, self.after, self.options = name, before, after, options
        self.trials = Trials(before, after, options)
        self.samples = Samples(before.case, before.module, after.module, seed=options.seed, overlap=options.overlap)
        self.is_open = proofs.has_open_sizes(before.module.entry)
        effort = Effort(work=_WORK_ON_SIZES) if self.is_open else Effort()
        self.prover = proofs.Prover(before.module, after.module, options.seed, self.trials.max_steps, effort)
        self.unreachable: set[ir.Store] = set()
        self.notes: list[str] = []
        self._sampled = 1

    def verdict(self) -> Comparison:
        t = self.trials
        first = t.ordinary(self.samples.ordinary)
        if self.is_open and (first.is_too_long or t.counts[Outcome.AFTER_TOO_LONG]):
            first = self._smallest() or first
        self._cover(self.before, first)
        proof = None if self._has_differed else self._proof(first)
        if proof and not self.options.overlap:
            return self._comparison(Verdict.PROVED, proof.method)
        if t.sized or not (first.is_too_long or t.counts[Outcome.AFTER_TOO_LONG]):
            self._search()
        if proof:
            self.notes.append("it is proved for arguments that do not overlap")
        elif self.is_open and t.sized and (fault := self._fault_at_large_sizes()):
            return fault
        return self._conclusion()

    @property
    def _has_differed(self) -> bool:
        return any(self.trials.counts[each] for each in COMPARED if each is not Outcome.AGREE)

    def _smallest(self) -> Trial | None:
        with suppress(CaseError):
            binding = bind(
                self.before.case,
                self.before.module,
                values=dict.fromkeys(self._sizes(self.samples.ordinary, extents=True), 1),
            )
            self.trials.counts.clear()
            return self.trials.ordinary(binding)
        return None

    def _sizes(self, binding: Binding, *, extents: bool = False) -> dict[ir.Var, int]:
        function = self.before.module.entry
        values = {**binding.sizes, **dict(zip(binding.names, binding.slots, strict=True))}
        parts = [each for buffer in function.buffer_params for each in (buffer.shape if extents else buffer.layout)]
        return {var: size for var in ir.walk.variables(*parts) if isinstance(size := values.get(var.name), int)}

    # Running every store

    def _missing(self, side: Side) -> list[ir.Store]:
        stores = stores_of(side.module)
        ran = self.trials.stored.difference(stores_of((self.after if side is self.before else self.before).module)) | (
            self.trials.stored & set(stores)
        )
        return [store for store in not_among(stores, ran) if store not in self.unreachable]

    def _cover(self, side: Side, first: Trial | None = None) -> None:
        """Try the inputs that a check of one side would choose."""
        t = self.trials
        if (t.sized and not self._missing(side)) or (first and first.is_too_long):
            return
        # A fault of this side's own ends its search. If it is not BEFORE's too, the run has raised `Differs`.
        with suppress(Finding, CaseError):
            first = first or t.run(side, bind(side.case, side.module, seed=self.options.seed), t.sample_steps)
            self.unreachable.update(Coverage(Subject(side.case, side.module, partial(t.run, side), first)).unreachable)
        if t.sized and not self.is_open and (missing := self._missing(side)):
            stored = self.prover.may_store(side.module, self.samples.ordinary)
            self.unreachable.update(() if stored is None else not_among(missing, stored, stores_of(side.module)))

    def _sample(self, count: int, deadline: float) -> None:
        """However slow a kernel of fixed size is, it gets one input with edge values."""
        t = self.trials
        while self._sampled < count and (time.monotonic() < deadline or (self._sampled == 1 and not self.is_open)):
            self._sampled += 1
            t.run(self.before, self.samples[self._sampled - 1], t.sample_steps)

    # Proving

    def _proof(self, first: Trial) -> proofs.Proof | None:
        """One for all sizes, of a BEFORE that is seen to do its work."""
        t, prover = self.trials, self.prover
        if not t.sized and not (first.is_too_long and self._passes_check(first)):
            self._sample(self.options.inputs, time.monotonic() + self.options.seconds)
            if not t.sized or self._has_differed:
                return None
        if self._missing(self.before) and (t.counts[Outcome.UNDEFINED] or self._sample_for_undefined()):
            return None
        proof = proofs.by_text(self.before.module, self.after.module)
        if proof:
            return proof
        if t.sized and not self.is_open:
            proof = prover.by_fingerprints(first.binding, self.before.module.entry)
        proof = proof or prover.by_solver(first.binding, {}, partial(self._try_model, {}))
        return proof if proof and self._keeps_promises(proof) else None

    def _sample_for_undefined(self) -> bool:
        self._sample(
            min(self.options.inputs, 5 * _RACE_SAMPLES),
            time.monotonic() + self.options.seconds * bool(self.trials.sized),
        )
        return bool(self.trials.sized and self._missing(self.before) and self.trials.counts[Outcome.UNDEFINED])

    def _try_model(self, fixed: Mapping[ir.Var, int], model: Model) -> None:
        for binding in witnesses.bindings_of(model, self.before, fixed):
            self.trials.run(self.before, binding, self.trials.sample_steps)

    def _keeps_promises(self, proof: proofs.Proof) -> bool:
        """Whether AFTER does on every input. It has on those that were run."""
        t = self.trials
        if not proofs.may_break_promises(self.after.module, set(t.broken) - t.sometimes_kept):
            return True
        if t.sized and not t.is_long:
            self._sample(_RACE_SAMPLES, time.monotonic() + self.options.seconds)
        if not proof.depends_on_data:
            return True
        subject = self._proved_safe(self.after)
        if subject and not any(each.code in codes.PROMISES for each in _unstated(subject)):
            return True
        self.notes.append("the results are proved the same, but not that AFTER keeps its promises on every input")
        return False

    # Asking what a check would

    def _subject(self, side: Side) -> Subject:
        """Its runs are kept short. Where the kernel is short too, they are of both sides."""
        t = self.trials
        alone = try_in_oracle(side.module, side.case.allow, _BRIEF_STEPS)

        def run(binding: Binding, max_steps: int | None) -> Trial:
            return alone(binding, max_steps) if t.is_long else t.run(side, binding, min(t.sample_steps, _BRIEF_STEPS))

        return Subject(side.case, side.module, run, run(bind(side.case, side.module, seed=self.options.seed), None))

    def _proved_safe(self, side: Side) -> Subject | None:
        with suppress(Finding, CaseError):
            subject = self._subject(side)
            return None if doubts_of(subject) or subject.trace.gaps else subject
        return None

    def _passes_check(self, first: Trial) -> bool:
        """Of a BEFORE that is too long to run."""
        with suppress(Finding, CaseError):
            run = try_in_oracle(self.before.module, most_steps=_BRIEF_STEPS)
            return not examine(self.before.case, self.before.module, run, first).shown.doubts
        return False

    def _fault_at_large_sizes(self) -> Comparison | None:
        """One of AFTER's whose witness is too large to run, where BEFORE is proved to have none."""
        try:
            with suppress(CaseError):
                doubts_of(self._subject(self.after))
        except Finding as finding:
            subject = finding.error.code in (*UNDEFINED_CODES, *codes.PROMISES) and self._proved_safe(self.before)
            if subject and not subject.trace.preconditions:
                message = f"AFTER is undefined, where BEFORE is safe\n{self.after.explain(finding.error)}"
                return Comparison(self.name, Verdict.DIFFERENT, message, finding.notes)
        return None

    # Searching

    def _search(self) -> None:
        t, deadline = self.trials, time.monotonic() + self.options.seconds
        self._cover(self.after)
        is_settled = not self.is_open and t.counts[Outcome.ROUNDED] and not self.options.overlap
        is_settled = is_settled and all(each.is_for_all_data for each in t.rounding.equalities.values())
        if not (is_settled and t.is_long):
            self._sample(min(self.options.inputs, 5 * _RACE_SAMPLES) if is_settled else self.options.inputs, deadline)
        if is_settled or self.options.overlap:
            return
        deadline, proved = time.monotonic() + self.options.seconds, []
        for example in self._some_sizes() if not (self.is_open and t.is_long) else ():
            if time.monotonic() > deadline:
                break
            if self.is_open and not self._has_differed and self._prove_at(example):
                proved.append(example)
            elif not t.rounding.equality(example.binding, example.like).holds:
                self._sharpen(example, deadline)
        if proved:
            sizes = [", ".join(f"{var.name} = {n}" for var, n in self._sizes(e.binding).items()) for e in proved]
            self.notes.append(f"it is proved for all data at {'; '.join(sizes) if all(sizes) else 'one size'}")

    def _some_sizes(self) -> list[Example]:
        mine = [each for each in self.trials.sized.values() if each.like is self.before.module.entry]
        return mine[:_MOST_FINGERPRINTED_SIZES]

    def _prove_at(self, example: Example) -> bool:
        fixed, is_first = self._sizes(example.binding), example is self._some_sizes()[0]
        if self.prover.by_fingerprints(example.binding, example.like):
            return True
        return is_first and bool(self.prover.by_solver(example.binding, fixed, partial(self._try_model, fixed)))

    def _sharpen(self, example: Example, deadline: float) -> None:
        if not rounding.has_floats(self.before.module):
            return
        for binding in islice(self.trials.rounding.sharpened(example.binding, example.like), _MOST_SHARPENINGS):
            self.trials.run(self.before, binding, None)
            if time.monotonic() > deadline:
                break

    # Concluding

    def _conclusion(self) -> Comparison:
        t = self.trials
        tally = ", ".join(f"{t.counts[each]} {each}" for each in Outcome if t.counts[each])
        if t.counts[Outcome.SPECIAL] and not t.counts[Outcome.ROUNDED]:
            return self.showing(Verdict.DIFFERENT, t.first[Outcome.SPECIAL])
        if t.counts[Outcome.AFTER_TOO_LONG] and not (t.is_long and t.sized):
            self.notes.append("if it is only long, use smaller shapes, or raise --max-steps")
            return self.showing(Verdict.UNDECIDED, t.first[Outcome.AFTER_TOO_LONG])
        if not t.sized:
            self.notes += ["use smaller shapes, or raise --max-steps"] * bool(t.counts[Outcome.TOO_LONG])
            cause = next((each.message for each in t.first.values() if each.message), "")
            return Comparison(
                self.name,
                Verdict.UNDECIDED,
                f"no input could be compared ({tally})\n{cause}".rstrip(),
                tuple(self.notes),
            )
        if t.counts[Outcome.UNEXPLAINED]:
            self.notes.append(
                "rounding may explain this, but they are not proved equal as real numbers; --rtol allows it"
            )
            return self.showing(Verdict.UNDECIDED, t.first[Outcome.UNEXPLAINED])
        for label, side in (("BEFORE", self.before), ("AFTER", self.after)):
            if missing := self._missing(side):
                lines = on_lines(lines_of(side.case, missing))
                return self._comparison(
                    Verdict.UNDECIDED, f"no input that could be compared runs a store of {label} ({lines})"
                )
        tried = f"{t.counts.total()} input{'s' * (t.counts.total() > 1)} ({tally})"
        if example := t.first.get(Outcome.ROUNDED) or t.first.get(Outcome.TOLERATED):
            self.notes.insert(0, example.message)
            if t.counts[Outcome.TOLERATED]:
                return self._comparison(
                    Verdict.ROUNDING,
                    f"no difference past the tolerance, other than by the order of operations, on {tried}",
                )
            is_whole = not self.is_open and all(each.is_for_all_data for each in t.rounding.equalities.values())
            scope = "" if is_whole else f" at the sizes and the integers of {tried}"
            return self._comparison(Verdict.ROUNDING, f"they are equal as real numbers{scope}")
        self.notes += [f"no proof by {method}: {why}" for method, why in self.prover.obstacles.items()]
        if self._sampled < self.options.inputs:
            self.notes.append(f"stopped after {self.options.seconds:g} s; raise --seconds to try more")
        return self._comparison(Verdict.AGREE, f"no difference found on {tried}")

    def _comparison(self, verdict: Verdict, reason: str) -> Comparison:
        notes = [*self.notes, *[f"BEFORE breaks a promise: {each}" for each in self.trials.broken.values()]]
        if example := self.trials.first.get(Outcome.UNDEFINED):
            notes.append(f"BEFORE is undefined on some inputs, of which nothing is claimed: {example.message}")
        return Comparison(self.name, verdict, reason, tuple(notes))

    def showing(self, verdict: Verdict, example: Example) -> Comparison:
        notes = (*example.notes, *(self.notes if verdict is Verdict.UNDECIDED else ()))
        witness = witnesses.as_case(self.name, self.after, example, self.trials.tolerance)
        return Comparison(
            self.name, verdict, example.message, notes, tuple(witnesses.input_lines(example.binding)), witness
        )


def _unstated(subject: Subject) -> list[Obligation]:
    """The conditions on its caller that a kernel does not assert or assume."""
    return [each for each in subject.conditions if each not in subject.trace.preconditions]
