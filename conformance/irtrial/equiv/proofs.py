"""Proving two programs the same by their text, by fingerprints or by the solver. None of these looks at promises."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from bufir import ir
from irtrial.cases import Binding
from irtrial.cases.inputs.arguments import Slot
from irtrial.equiv.proof import runs
from irtrial.equiv.proof.fingerprints import Fingerprints
from irtrial.equiv.proof.solver import Effort, Model, Question
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import expanded, promises


class Proof(NamedTuple):
    method: str
    depends_on_data: bool = True
    """False if it is known that every run makes the same accesses."""


SAME_TEXT = Proof("they are the same program, up to names")


def has_open_sizes(function: ir.Function) -> bool:
    """A raw handle may point to any amount of memory."""
    layouts = [each for buffer in function.buffer_params for each in (*buffer.shape, *buffer.strides)]
    offsets = ir.walk.variables(*[buffer.elem_offset for buffer in function.buffer_params])
    is_open = ir.walk.variables(*layouts) or any(var not in function.size_vars for var in offsets)
    return bool(is_open) or any(param.dtype is ir.HANDLE for param in function.params)


def by_text(before: ir.Module, after: ir.Module) -> Proof | None:
    old, new = before.entry, after.entry
    if len(before.functions) == len(after.functions) == 1:
        is_same = ir.structural_equal(old, ir.updated(new, name=old.name, private=old.private))
    else:
        is_same = ir.structural_equal(before, after)
    return SAME_TEXT if is_same else None


def may_break_promises(module: ir.Module, allow: Collection[str]) -> bool:
    """False if a cheap look settles them all. It does not see races within a block of threads."""
    return expanded(module) is not module or bool(promises.Plan(module, allow))


class Prover:
    def __init__(self, before: ir.Module, after: ir.Module, seed: int, max_steps: int, effort: Effort) -> None:
        self.before, self.after, self.seed, self.max_steps, self.effort = before, after, seed, max_steps, effort
        self.obstacles: dict[str, str] = {}
        """Why each method gave no proof."""

    def by_fingerprints(self, binding: Binding, like: ir.Function) -> Proof | None:
        """For all data, at the sizes of `binding`."""
        old, new = Fingerprints(self.seed), Fingerprints(self.seed)
        try:
            wanted = runs.run(self.before, like, binding, old, self.max_steps).digest()
            run = runs.run(self.after, like, binding, new, self.max_steps)
            if run.digest() != wanted:
                raise Unprovable("they compute other terms")
            if not new.needs_no_more_than(old):
                raise Unprovable("AFTER can be undefined in other ways")
        except Unprovable as reason:
            self.obstacles["fingerprints"] = str(reason)
            return None
        return Proof("every output has the same fingerprint", run.machine.depends_on_data)

    def may_store(self, module: ir.Module, binding: Binding) -> Collection[ir.Node] | None:
        """The stores that run for some data, and perhaps others, at the sizes of `binding`."""
        with suppress(Unprovable):
            return runs.run(module, self.before.entry, binding, Fingerprints(self.seed), self.max_steps).machine.stored
        return None

    def by_solver(
        self,
        binding: Binding,
        fixed: Mapping[ir.Var, int],
        refute: Callable[[Model], object],
        *,
        compares_results: bool = True,
    ) -> Proof | None:
        """For all data, and all sizes but the `fixed` ones. `refute` gets each input that may tell them apart."""
        pairs = zip(self.before.entry.params, binding.slots, strict=True)
        types = [(slot if isinstance(slot, Slot) else param).dtype.scalar for param, slot in pairs]
        for question in self._questions(types, fixed, self.effort._replace(compares_results=compares_results)):
            with suppress(Unprovable):
                answer = question.answer()
                if answer is True:
                    return Proof(
                        "by induction on their loops"
                        if question.has_cuts
                        else "the solver finds no input that tells them apart"
                    )
                self.obstacles["the solver"] = "it cannot tell"
                if isinstance(answer, Model):
                    refute(answer)
        return None

    def _questions(self, types: list[ir.DType], fixed: Mapping[ir.Var, int], effort: Effort) -> Iterator[Question]:
        for unrolls in (False, True):
            try:
                question = Question(self.before, self.after, types, fixed, effort, unrolls=unrolls)
            except Unprovable as reason:
                self.obstacles["the solver"] = str(reason)
                continue
            yield question
            if not question.has_cuts:
                return
