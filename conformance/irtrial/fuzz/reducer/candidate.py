"""A case together with its module, and the order in which one is simpler than another."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bufir import ir
from bufir.ir.walk import statements, subexpressions
from irtrial.cases import Case, bind
from irtrial.cases.inputs.layouts import value_of


class Candidate(NamedTuple):
    module: ir.Module
    case: Case
    guilty: str = ""
    """The stage to blame, which an edit must not run: it may crash or hang."""

    @classmethod
    def of(cls, module: ir.Module, case: Case, guilty: str = "") -> "Candidate":
        """With every input written out, since seeded ones would change with the program."""
        bare = Case(
            case.id, str(module), schedule=case.schedule, passes=case.passes, expect=case.expect, allow=case.allow
        )
        return cls(module, bare, guilty).using(module, bind(case, module).inputs())

    def using(self, module: ir.Module, inputs: Mapping[str, Any]) -> "Candidate":
        program = self.case.program if module is self.module else str(module)
        return Candidate(module, replace(self.case, program=program, inputs=_fitted(module.entry, inputs)), self.guilty)

    def weight(self) -> tuple[float, ...]:
        """An edit must lower it, so the search ends."""
        case, functions = self.case, self.module.functions
        exprs = [each for function in functions for each in subexpressions(function.body)]
        exprs += [each for param in self.module.entry.buffer_params for each in param.layout]
        return (
            len(case.passes) + len(case.schedule) + len(case.allow),
            len(functions),
            sum(1 for function in functions for _ in statements(function.body)),
            sum(1 for each in exprs if not isinstance(each, (ir.IntImm, ir.FloatImm, ir.Var))),
            case.program.count("\n"),
            len(case.inputs),
            sum(isinstance(each, ir.Var) for each in exprs),
            sum(abs(each.value) for each in exprs if isinstance(each, ir.IntImm)),
            len(case.program),
            sum(_input_weight(each) for each in case.inputs.values()),
        )


def _input_weight(value: Any) -> float:
    if isinstance(value, Mapping):
        return 1e9 if "alias" in value else _input_weight(value["values"])
    if isinstance(value, np.ndarray):
        return 1e3 + float(np.count_nonzero(value))
    return min(abs(value), 100) if isinstance(value, int) else len(repr(value))


def _fitted(entry: ir.Function, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """The inputs that `entry` still takes, cropped to its shapes."""
    variables = [each for each in (*entry.size_vars, *entry.params) if isinstance(each, ir.Var)]
    sizes = {var: inputs[var.name] for var in variables if isinstance(inputs.get(var.name), int)}
    fitted = {each.name: inputs.get(each.name, 1) for each in (*entry.size_vars, *entry.params)}
    for buffer in entry.buffer_params:
        value = fitted[buffer.name]
        if isinstance(value, Mapping) and value.get("alias") not in fitted:
            fitted[buffer.name] = 1
        elif isinstance(value, np.ndarray):
            crop = tuple(slice(value_of(extent, sizes)) for extent in buffer.shape[: value.ndim])
            fitted[buffer.name] = _compact(value[(*crop, ...)])
    return fitted


def _compact(array: np.ndarray[Any, Any]) -> Any:
    """One number, if it fills the array."""
    if not array.size:
        return 0
    first = array.flat[0]
    return first.item() if array.tobytes() == first.tobytes() * array.size else array
