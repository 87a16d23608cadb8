"""One case on its way to a verdict: all that comes before the compiler, and all that comes after."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bufir import codes
from bufir.codes import Phase, codes_in
from bufir.errors import IRError
from bufir.ir import Module
from irtrial import cases
from irtrial.cases import Case
from irtrial.cases.inputs.values import holds_floats
from irtrial.check.shown import Shown, sizes_text
from irtrial.runner.implementation import Implementation, Kernel, Translation
from irtrial.runner.judging.allowances import idle_allowances
from irtrial.runner.judging.compare import expected_difference
from irtrial.runner.judging.listings import diff_listing
from irtrial.runner.judging.preparation import Prepared, prepare
from irtrial.runner.judging.reference import ASSERTION_FAILED, Answer, Reference
from irtrial.runner.judging.references import references_for
from irtrial.runner.judging.stages import Cursor, Stop
from irtrial.runner.result import Failure, Kind, Listing, Result, Run, Status

_KERNEL_SECONDS = 10.0
"""A kernel is hung once it has taken this much longer than the oracle did."""

_RANK = {Kind.MALFORMED: -3, Kind.ENCODINGS_DIFFER: -2, Kind.WRONG_OUTPUT: -1, Kind.UNSUPPORTED: 1}
"""Which failure leads when a case has several. Otherwise the earliest does."""


class Variant(NamedTuple):
    """The program in one encoding, ready to compile for one target."""

    encoding: str
    target: str
    translation: Translation

    @property
    def key(self) -> tuple[str, str]:
        return self.target, self.translation.source


class Judgement:
    """`admit` and then `translate` leave `variants` to compile, and `run` takes their kernels. No step raises."""

    def __init__(self, index: int, case: Case, impl: Implementation) -> None:
        self.case = case
        self.impl = impl
        self.cursor = Cursor(index)
        self.variants: list[Variant] = []
        self._encodings = impl.options.encodings if impl.uses_passes else impl.options.encodings[:1]
        self._written: dict[str, Module] = {}
        self._admitted: dict[str, Prepared] = {}
        self._references: list[Reference] = []
        self._shown: Shown | None = None
        self._log = None
        if impl.options.notes_rewrites:
            from irtrial.runner.judging.rewrites import RewriteLog

            self._log = RewriteLog()
        self._failures: list[Failure] = []
        self._answers: dict[tuple[str, str], str] = {}
        self._seconds = 0.0

    @property
    def held_bytes(self) -> int:
        return 2 * sum(block.size for each in self._references for block in each.binding.blocks)

    def read_ahead(self) -> None:
        """Parse for `admit`, which meets any error again, in its turn."""
        self._attempt(self._read_ahead)

    def admit(self) -> None:
        self._attempt(self._admit_each)

    def translate(self) -> None:
        self._attempt(self._translate_each)

    def run(self, kernels: Mapping[tuple[str, str], Kernel | Exception]) -> None:
        for variant in self.variants:
            if variant.key not in self._answers:
                self._attempt(partial(self._run, variant, kernels[variant.key]))
        self._attempt(self._check_expected_outputs)

    def result(self) -> Result:
        self._attempt(self._check_allowances)
        runs = tuple(
            Run(
                variant.encoding if self.impl.uses_passes else self.impl.options.impl,
                variant.target,
                hashlib.sha256(variant.translation.source.encode()).hexdigest(),
                self._answers.get(variant.key) or None,
            )
            for variant in self.variants
        )
        if not self._failures:
            rewrites = self._log.rewrites if self._log else None
            return Result(self.case.id, Status.PASSED, None, runs, self._seconds, self._shown, rewrites)
        first, *rest = sorted(self._failures, key=lambda each: _RANK.get(each.kind, 0))
        also = [f"also, {self._where(each)}{each.message}" for each in rest]
        listings = dict.fromkeys(listing for each in (first, *rest) for listing in each.listings)
        if self.variants and not self.impl.uses_passes:
            listings[Listing(f"as given to {self.impl.options.impl}", self.variants[0].translation.source)] = None
        failure = replace(first, notes=(*first.notes, *also), listings=tuple(listings))
        return Result(self.case.id, failure.kind.status, failure, runs, self._seconds)

    def _where(self, failure: Failure) -> str:
        return f"in {failure.encoding} on `{failure.target}`, " if failure.target and len(self._answers) > 1 else ""

    def _attempt(self, step: Callable[[], None]) -> None:
        began = time.perf_counter()
        try:
            self._log.watch(step) if self._log else step()
        except Exception as error:
            self._failures.append(self.cursor.failure_of(error))
        self._seconds += time.perf_counter() - began

    def _stop(self, kind: Kind, message: str) -> Stop:
        return Stop(self.cursor.failure(kind, message))

    # Before the compiler

    def _read_ahead(self) -> None:
        cursor = self.cursor
        for cursor.encoding in () if self.case.expect.error else self._encodings:
            cursor.enter("parse")
            with suppress(Exception):
                self._written[cursor.encoding] = self.case.parse(cursor.encoding)
        cursor.encoding = ""

    def _admit_each(self) -> None:
        expected = self.case.expect.error
        if self.case.is_relax:
            raise self._stop(Kind.NOT_APPLICABLE, "a Relax function is not checked")
        if expected not in (None, ASSERTION_FAILED) and not self.impl.uses_passes:
            raise self._stop(Kind.NOT_APPLICABLE, f"a program that must be refused with `{expected}` is not compiled")
        prepared_programs = {}
        for encoding in self._encodings:
            self.cursor.encoding = encoding
            if prepared := self._admit():
                prepared_programs[encoding] = prepared
        self._admitted = prepared_programs

    def _translate_each(self) -> None:
        prepared_programs, self._admitted, self._written = self._admitted, {}, {}
        if self._log and prepared_programs:
            self._log.read_back(self.case, next(iter(prepared_programs.values())))
        for target in self.impl.targets if prepared_programs else ():
            self.cursor.target = target
            self._translate(prepared_programs)

    def _admit(self) -> Prepared | None:
        """The program in the cursor's encoding, or nothing if it is refused or undefined as the case expects."""
        case, cursor, expected = self.case, self.cursor, self.case.expect.error
        try:
            prepared = prepare(case, cursor, self._written.get(cursor.encoding), passes=self.impl.uses_passes)
        except IRError as error:
            if error.code != expected or cursor.stage not in ("parse", "schedule"):
                raise self._unexpected(error) from error
            if case.expect.ir or case.expect.analysis:
                raise self._stop(Kind.WRONG_IR, "the program is refused, so there is no IR to check") from error
            return None
        if expected and expected not in codes_in(Phase.RUN):
            cursor.enter("expect")
            message = f"the case expects a refusal with `{expected}`, but `{cursor.encoding}` accepts the program"
            raise Stop(cursor.failure(Kind.MISSING_ERROR, message, place=case.place_of("expect.error")))
        if self.impl.uses_passes:
            self._check_ir(prepared)
        if self._references and not expected:
            return prepared  # if the encodings give the same C, one oracle run speaks for all
        try:
            self._references, self._shown = references_for(case, prepared.written, self.impl.options, cursor)
        except IRError as error:
            if error.code != expected:
                raise self._unexpected(error) from error
            return None
        reference = self._references[0]
        stop = reference.answer.error
        if stop is None and expected:
            raise self._stop(Kind.MISSING_ERROR, f"the case expects `{expected}`, but the program runs to its end")
        if stop and (stop.code != expected or stop.code == codes.LIMIT_EXCEEDED):
            raise self._unexpected(stop, reference.seeding_notes())
        if stop and stop.code != ASSERTION_FAILED:
            return None
        if prepared.final is not prepared.written and self.impl.uses_passes:
            for number, each in enumerate(self._references):
                self._check_meaning(each, prepared, number)
        return prepared

    def _unexpected(self, error: IRError, notes: tuple[str, ...] = ()) -> Stop:
        failure, expected = replace(self.cursor.failure_of(error), notes=notes), self.case.expect.error
        if expected in (None, error.code):
            return Stop(failure)
        return Stop(replace(failure, message=f"the case expects `{expected}`, and not this: {failure.message}"))

    def _check_ir(self, prepared: Prepared) -> None:
        self.cursor.enter("expect")
        if self.case.expect.ir:
            self._note(Kind.WRONG_IR, "expect.ir", cases.ir_mismatch(self.case, prepared.written, prepared.final))
        if self.case.expect.analysis:
            self._note(Kind.WRONG_ANALYSIS, "expect.analysis", cases.analysis_mismatch(self.case, prepared.final))

    def _note(self, kind: Kind, part: str, mismatch: str | None) -> None:
        """Record an expectation that does not hold, once, and go on: what the program computes matters too."""
        if mismatch and not any(each.kind is kind for each in self._failures):
            message, _, detail = mismatch.partition("\n")
            listings = (Listing(part, detail),) if detail else ()
            place = self.case.place_of(part)
            self._failures.append(self.cursor.failure(kind, message.rstrip(":"), place=place, listings=listings))

    def _check_meaning(self, reference: Reference, prepared: Prepared, number: int) -> None:
        """Undefined behaviour that a case's own passes add may well go unseen in compiled code."""
        self.cursor.enter("oracle")
        if reference.sampled:
            return
        answer = reference.interpret(prepared.final)
        if answer.error and answer.error.code == codes.LIMIT_EXCEEDED:
            raise answer.error
        if fault := reference.fault_in(answer, self.cursor):
            raise Stop(self._on_input(replace(fault, stage="passes"), number))

    def _on_input(self, failure: Failure, number: int) -> Failure:
        sizes = sizes_text(self._shown.inputs[number]) if self._shown and self._shown.inputs else ""
        notes = [f"with {sizes}"] * bool(sizes) + ["on an input that was chosen to make a store run"] * bool(number)
        return replace(failure, input=number, notes=(*failure.notes, *notes))

    def _translate(self, prepared_programs: Mapping[str, Prepared]) -> None:
        cursor, variants = self.cursor, []
        for cursor.encoding, prepared in prepared_programs.items():
            cursor.enter("codegen")
            module = prepared.final if self.impl.uses_passes else prepared.written
            translation = self.impl.translate(self.case, module, cursor.target, cursor.enter)
            variants.append(Variant(cursor.encoding, cursor.target, translation))
        self.variants += variants
        first = variants[0]
        if other := next((each for each in variants if each.key != first.key), None):
            cursor.encoding = other.encoding
            listing = diff_listing(first.encoding, first.translation.source, other.encoding, other.translation.source)
            message = f"`{first.encoding}` and `{other.encoding}` give different C"
            self._failures.append(cursor.failure(Kind.ENCODINGS_DIFFER, message, listings=(listing,)))
        if self.impl.uses_passes and (self.case.expect.c_contains or self.case.expect.c_absent):
            cursor.enter("expect")
            self._note(Kind.WRONG_C, "expect.c", cases.c_mismatch(self.case, first.translation.source))

    # After the compiler

    def _run(self, variant: Variant, kernel: Kernel | Exception) -> None:
        cursor = self.cursor
        cursor.encoding, cursor.target = variant.encoding, variant.target
        self._answers[variant.key] = ""
        if isinstance(kernel, Exception):
            cursor.enter("compile")
            raise kernel
        for number in range(len(self._references)):
            self._run_on(number, variant, kernel)

    def _run_on(self, number: int, variant: Variant, kernel: Kernel) -> None:
        cursor, reference = self.cursor, self._references[number]
        cursor.enter("run", limit=_KERNEL_SECONDS + reference.seconds, stretch=reference.stretch)
        answer = reference.run(kernel)
        cursor.enter("run")
        if answer.error and answer.error.code == codes.COMPILE_FAILED:  # as when the library does not load
            cursor.enter("compile")
            raise answer.error
        both = self._answers[variant.key] + answer.sha256
        self._answers[variant.key] = hashlib.sha256(both.encode()).hexdigest() if number else both
        exact = self.impl.is_exact(variant.target)
        fault = reference.fault_in(answer, cursor, exact=exact)
        if fault and (excuses := self.impl.approximations(reference.module, variant.target)):
            exact, fault = False, self._fault_despite(excuses, reference, answer)
        if fault:
            raise Stop(self._on_input(fault, number))
        if not exact and self.case.expect.tolerance and not self._unmet(reference, reference.answer):
            self._failures += self._unmet(reference, answer, Kind.WRONG_OUTPUT)

    def _fault_despite(self, excuses: Sequence[str], reference: Reference, answer: Answer) -> Failure | None:
        """Float outputs that the case's tolerance covers are left to it. No other output is excused."""
        covered = reference.binding.expected if self.case.expect.tolerance and not answer.error else {}
        excused = {name: reference.answer.outputs[name] for name, wanted in covered.items() if holds_floats(wanted)}
        rest = answer._replace(outputs={**answer.outputs, **excused})
        fault = reference.fault_in(rest, self.cursor, exact=False)
        hint = "if that explains it, give the case expected outputs and a `tolerance`"
        return fault and replace(fault, notes=(*fault.notes, *excuses), hint=hint)

    def _check_expected_outputs(self) -> None:
        """Held against the oracle's answer, which each kernel has been held against in turn."""
        if self._references and self.variants:
            self.cursor.target = ""
            self.cursor.enter("expect")
            self._failures += self._unmet(self._references[0], self._references[0].answer)

    def _check_allowances(self) -> None:
        if self.case.allow and self._shown and not self._failures:
            self._failures += idle_allowances(self._references, self._shown.is_check, self.impl.options, self.cursor)

    def _unmet(self, reference: Reference, answer: Answer, kind: Kind = Kind.WRONG_EXPECTATION) -> list[Failure]:
        tolerance = self.case.expect.tolerance
        found = expected_difference(answer.outputs, reference.binding.expected, tolerance)
        if found is None:
            return []
        hint = f"it is not within rtol {tolerance.rtol:g} and atol {tolerance.atol:g}" if tolerance else ""
        seeded = reference.seeding_notes(found.name) if kind is Kind.WRONG_EXPECTATION else ()
        if not tolerance and not seeded and holds_floats(answer.outputs[found.name]):
            hint = "floats are compared exactly unless the case gives a `tolerance`"
        notes = (f"the expected value is at {self.case.place_of(f'expect.outputs.{found.name}')}", *seeded)
        span = reference.span_of(found.name)
        return [self.cursor.failure(kind, found.describe("the case expects"), span=span, notes=notes, hint=hint)]
