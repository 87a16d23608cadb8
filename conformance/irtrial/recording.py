"""What `irtrial record` would write into a case."""

from dataclasses import replace
from typing import Any

from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes.manager import run_passes
from bufir.schedule import apply_steps
from irtrial import oracle
from irtrial.cases import UNCHANGED, Binding, Case, CaseError, Expect, bind, ir_mismatch
from irtrial.cases.inputs.values import Array
from irtrial.cases.model import RETURN
from irtrial.runner.judging.compare import as_expected, exact_difference
from irtrial.runner.judging.reference import written_names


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


def outputs_change(case: Case, max_steps: int | None) -> dict[str, Any]:
    """New values for the outputs that the case lists, or else for all that its program writes."""
    module = case.parse()
    try:
        binding = bind(case, module)
    except CaseError:  # the old values may be of an old shape
        binding = bind(replace(case, expect=Expect(dict.fromkeys(case.expect.outputs, 0))), module)
        binding = replace(binding, expected={})
    outputs = _run(module, binding, max_steps)
    own_name = {buffer.data.name: buffer.name for buffer in module.entry.buffer_params} | {n: n for n in outputs}
    written = _written(module)
    stale = {
        key: outputs[name]
        for key in case.expect.outputs or written
        if (name := own_name[key]) not in binding.expected
        or not as_expected(outputs[name], binding.expected[name], case.expect.tolerance).all()
    }
    if not stale:
        return {}
    # Recorded outputs are only as lasting as their inputs, so seeded inputs are written down too.
    given = {own_name.get(key, key) for key in case.inputs}
    seeded = {name: value for name, value in binding.inputs().items() if name not in given}
    needed = {name: value for name, value in seeded.items() if name not in written}
    if len(needed) < len(seeded):
        other = bind(replace(case, inputs={**case.inputs, **needed}, expect=Expect()), module, seed=1)
        if not _gives(module, other, max_steps, outputs):
            needed = seeded
    return ({"inputs": needed} if needed else {}) | {"expect": {"outputs": stale}}


def _written(module: Module) -> list[str]:
    names = written_names(module)
    return [*names, RETURN] if module.entry.returns else names


def _run(module: Module, binding: Binding, max_steps: int | None) -> dict[str, Array]:
    arguments = binding.arguments()
    return binding.outputs(arguments, oracle.interpret(module, arguments, max_steps=max_steps or oracle.MAX_STEPS))


def _gives(module: Module, binding: Binding, max_steps: int | None, outputs: dict[str, Array]) -> bool:
    try:
        got = _run(module, binding, max_steps)
    except IRError:
        return False
    return all(got[name].shape == outputs[name].shape for name in outputs) and not exact_difference(got, outputs)
