"""What `irtrial record` would write into a case."""

from dataclasses import replace
from typing import Any

from bufir.errors import IRError
from bufir.ir import Module, Node
from bufir.passes.manager import run_passes
from bufir.schedule import apply_steps
from irtrial import oracle
from irtrial.cases import UNCHANGED, Binding, Case, CaseError, Expect, bind, ir_mismatch
from irtrial.cases.inputs.values import Array
from irtrial.cases.model import RETURN
from irtrial.check import Finding, Trial, covering_inputs, try_in_oracle
from irtrial.check.kinds import shown_by_test
from irtrial.runner.judging.compare import as_expected, exact_difference
from irtrial.runner.judging.reference import written_names

_MOST_WRITTEN_BYTES = 1 << 18
_QUICK_STEPS = 20_000_000


def ir_change(case: Case) -> dict[str, Any]:
    written = case.parse()
    final = run_passes(apply_steps(written, case.schedule), case.passes, verify_each=True)
    try:
        if case.expect.ir and not ir_mismatch(case, written, final):
            return {}
    except CaseError:
        pass  # what is there does not parse, and is about to be replaced
    idle = (case.passes or case.schedule) and written == final
    return {"expect": {"ir": UNCHANGED if idle else f"{str(final).rstrip()}\n"}}


def best_inputs(case: Case, module: Module, binding: Binding, max_steps: int | None) -> list[Trial]:
    """Inputs that between them run every store that can be run, from the one that runs most. `binding` is seeded."""
    run = try_in_oracle(module, case.allow, max_steps)
    try:
        trials = covering_inputs(case, module, run, run(binding, None))
    except Finding as finding:
        raise finding.error from None
    if trials[0].error:
        raise trials[0].error
    kept: list[Trial] = []
    for trial in sorted(trials, key=lambda each: -len(each.stored)):
        if not kept or not {node for each in kept for node in each.stored}.issuperset(trial.stored):
            kept.append(trial)
    return kept


def further_cases(case: Case) -> list[Case]:
    """One for each input that it takes, beyond the one that `case` would be recorded with, to run every store."""
    module = case.parse()
    try:
        binding = bind(case, module)
        is_small = sum(block.size for block in binding.blocks) <= _MOST_WRITTEN_BYTES
        trials = best_inputs(case, module, binding, _QUICK_STEPS) if is_small else []
    except (IRError, CaseError):  # a run of `case` will report it
        return []
    return [
        replace(
            case,
            id=f"{case.id}/input-{number}",
            description="Runs stores that the cases above do not.",
            inputs=trial.binding.inputs(),
        )
        for number, trial in enumerate(trials[1:], 2)
    ]


def outputs_change(case: Case, max_steps: int | None) -> tuple[dict[str, Any], list[str]]:
    """New values for the outputs that the case lists, or else for all that its program writes, and notes on them."""
    module = case.parse()
    try:
        binding = bind(case, module)
    except CaseError:  # the old values may be of an old shape
        binding = bind(replace(case, expect=Expect(dict.fromkeys(case.expect.outputs, 0))), module)
        binding = replace(binding, expected={})
    if not case.expect.outputs:
        binding = best_inputs(case, module, binding, max_steps)[0].binding
    stored: set[Node] = set()
    outputs = _run(case, module, binding, max_steps, stored)
    notes = shown_by_test(case, module, Trial(binding, None, stored)).sentences()
    own_name = {buffer.data.name: buffer.name for buffer in module.entry.buffer_params} | {n: n for n in outputs}
    written = written_names(module) + ([RETURN] if module.entry.returns else [])
    stale = {
        key: outputs[name]
        for key in case.expect.outputs or written
        if (name := own_name[key]) not in binding.expected
        or not as_expected(outputs[name], binding.expected[name], case.expect.tolerance).all()
    }
    if not stale:
        return {}, []
    # Recorded outputs are only as lasting as their inputs, so seeded inputs are written down too.
    given = {own_name.get(key, key) for key in case.inputs}
    seeded = {name: value for name, value in binding.inputs().items() if name not in given}
    needed = {name: value for name, value in seeded.items() if name not in written}
    if len(needed) < len(seeded):
        other = bind(replace(case, inputs={**case.inputs, **needed}, expect=Expect()), module, seed=1)
        if not _gives(case, module, other, max_steps, outputs):
            needed = seeded
    return ({"inputs": needed} if needed else {}) | {"expect": {"outputs": stale}}, notes


def _run(
    case: Case, module: Module, binding: Binding, max_steps: int | None, stored: set[Node] | None = None
) -> dict[str, Array]:
    arguments = binding.arguments()
    steps = max_steps or oracle.MAX_STEPS
    return binding.outputs(
        arguments, oracle.interpret(module, arguments, max_steps=steps, stored=stored, allow=case.allow)
    )


def _gives(case: Case, module: Module, binding: Binding, max_steps: int | None, outputs: dict[str, Array]) -> bool:
    try:
        got = _run(case, module, binding, max_steps)
    except IRError:
        return False
    return all(got[name].shape == outputs[name].shape for name in outputs) and not exact_difference(got, outputs)
