"""Proving what a pass made of a program that has been run already. It spends little, and searches for nothing."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from bufir import codes, ir
from bufir.recursion import deep_recursion
from irtrial.cases import Binding, Case, CaseError, bind
from irtrial.equiv import proofs, witnesses
from irtrial.equiv.pair import Side, signature_difference
from irtrial.equiv.proof.solver import Effort, Model
from irtrial.runner.judging.compare import exact_difference

_STEPS = 1_000_000
_EFFORT = Effort(steps=4_000, work=300_000)


class Standing(StrEnum):
    PROVED = "proved"
    AT_ITS_SIZES = "proved at the case's sizes"
    TESTED = "only tested"
    WRONG = "wrong"


class Witness(NamedTuple):
    """An input on which BEFORE is defined, and AFTER does something else."""

    binding: Binding
    error: str | None
    """The code of the assertion, if BEFORE fails one."""


class Rewrite(NamedTuple):
    standing: Standing
    witness: Witness | None = None


class _Refuted(Exception):
    def __init__(self, witness: Witness) -> None:
        self.witness = witness


@deep_recursion
def prove_rewrite(case: Case, before: ir.Module, after: ir.Module) -> Rewrite:
    """`before` is what has become of the case's program, which is defined on the case's input."""
    if signature_difference(before.entry, after.entry):
        return Rewrite(Standing.TESTED)
    if proofs.by_text(before, after):
        return Rewrite(Standing.PROVED)
    try:
        with suppress(CaseError):
            return Rewrite(_standing(case, Side(case, before), Side(case, after)))
    except _Refuted as refuted:
        return Rewrite(Standing.WRONG, refuted.witness)
    return Rewrite(Standing.TESTED)


def _standing(case: Case, before: Side, after: Side) -> Standing:
    like, unbound = before.module.entry, Side(Case(case.id, case.program), before.module)
    binding, prover = bind(case, before.module), proofs.Prover(before.module, after.module, 0, _STEPS, _EFFORT)

    def replay(binding: Binding) -> None:
        wanted = before.run(binding, like, _STEPS, case.allow)
        if wanted.code in (None, codes.ASSERTION_FAILED):
            got = after.run(binding, like, _STEPS, case.allow)
            if got.code != codes.LIMIT_EXCEEDED and (
                got.code != wanted.code or exact_difference(got.outputs, wanted.outputs)
            ):
                raise _Refuted(Witness(binding, wanted.code))

    def attempts() -> Iterator[tuple[Standing, proofs.Proof | None]]:
        def refute(model: Model) -> None:
            for each in witnesses.bindings_of(model, unbound, {}):
                replay(each)

        is_open = proofs.has_open_sizes(like)
        if not is_open:
            yield Standing.PROVED, prover.by_fingerprints(binding, like)
        yield Standing.PROVED, prover.by_solver(binding, {}, refute)
        if is_open:
            yield Standing.AT_ITS_SIZES, prover.by_fingerprints(binding, like)

    for standing, proof in attempts():
        if proof and not proofs.may_break_promises(after.module, case.allow):
            return standing
        if proof and not proof.depends_on_data and not after.run(binding, like, _STEPS, case.allow).error:
            return standing
    return Standing.TESTED
