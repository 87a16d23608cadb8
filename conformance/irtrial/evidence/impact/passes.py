"""Each existing pass on the programs that exercise a change: where it stops firing, and where it goes wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bufir import ir, seams
from bufir.passes import PASSES, lower_nodes, run_passes, trace_passes
from bufir.passes.pipeline import pass_names
from bufir.schedule import apply_steps
from irtrial.cases import Case, Expect
from irtrial.evidence.designs.design import TODAY, Design, for_each, isolated
from irtrial.evidence.designs.manifest import is_new_node
from irtrial.evidence.experiments import Session

_ALONE, _LOWERING = "alone", "c -O3"
Firing = frozenset[tuple[str, str]]
"""Each pass that changed a program, and in which company."""


class Sweep(NamedTuple):
    held_back: dict[str, list[Case]]
    """By pass, the programs that it changes only without the change."""
    trials: list[Case]
    """Each program with each one pass that changes it, for the oracle to judge."""


def optimisations() -> list[str]:
    """A pass of the plain lowering has no choice: it is idle only where there is nothing to lower."""
    return [name for name in PASSES.standard() if name not in pass_names("c -O2")]


def sweep(session: Session, design: Design, cases: Sequence[Case]) -> Sweep:
    existing = optimisations()

    def firings(under: Design, work: partial[Firing]) -> list[Firing | None]:
        def run(new: list[Case]) -> list[Firing | None]:
            return isolated(under, lambda: for_each(work, new, session.workers_for(new)))

        return session.for_cases((under, work.func), cases, run)

    now, today = (firings(each, partial(_firing_of, existing)) for each in (design, TODAY))
    stand_ins = firings(design, partial(_firing_without_new_nodes, existing)) if None in today else today
    held_back, trials = defaultdict(list), []
    for case, after, before, stand_in in zip(cases, now, today, stand_ins, strict=True):
        if after is None:
            continue
        for name in sorted({name for name, _ in ((stand_in or frozenset()) if before is None else before) - after}):
            held_back[name].append(case)
        bare = replace(by_outputs(case), schedule=())
        for name in [name for name in existing if (name, _ALONE) in after and (name,) != case.passes]:
            trials.append(replace(bare, id=f"{case.id} with {name}", passes=(name,)))
    return Sweep({name: held_back[name] for name in existing if name in held_back}, trials)


def by_outputs(case: Case) -> Case:
    """Without what it expects of its IR and its C, so that it can be given other passes."""
    return replace(case, expect=Expect(case.expect.outputs, case.expect.tolerance, case.expect.error))


def _firing_of(existing: Sequence[str], case: Case) -> Firing:
    module = case.parse()
    own = _changing(apply_steps(module, case.schedule), [name for name in case.passes if name in PASSES])
    lowering = _changing(module, pass_names(_LOWERING))
    fired = [*((name, "own") for name in own), *((name, _LOWERING) for name in lowering)]
    return _alone(existing, module) | frozenset(each for each in fired if each[0] in existing)


def _firing_without_new_nodes(existing: Sequence[str], case: Case) -> Firing:
    """For a program that today's parser refuses: the passes that fire with its new nodes lowered, and left out.

    Either alone would mislead: a lowering brings lets to inline, and leaving a node out leaves dead code to remove.
    """
    module = case.parse()
    fired = _alone(existing, lower_nodes(module, *filter(is_new_node, seams.LOWERING)))
    return fired & _alone(
        existing, ir.updated(module, functions=tuple(map(_Omitter().visit_function, module.functions)))
    )


class _Omitter(ir.Mutator):
    """Leaves out the new statements, and the loops and branches that held nothing else."""

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        new = super().visit_stmt(node)
        is_emptied = new is not node and isinstance(new, (ir.For, ir.If)) and not any(e.stmts for e in ir.bodies(new))
        return ir.EMPTY if is_emptied else new

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        node = super().visit_extension_stmt(node)
        return ir.Seq(tuple(ir.bodies(node))) if is_new_node(type(node)) and not ir.definitions(node) else node


def _alone(existing: Sequence[str], module: ir.Module) -> Firing:
    def fires(name: str) -> bool:
        try:
            return run_passes(module, [name]) is not module
        except Exception:
            return True  # so that it is judged, and its fault is reported

    return frozenset((name, _ALONE) for name in existing if fires(name))


def _changing(module: ir.Module, names: Sequence[str]) -> list[str]:
    return [step.name for step in trace_passes(module, names) if step.after is not step.before]
