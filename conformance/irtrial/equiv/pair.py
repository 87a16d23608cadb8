"""One of the two programs, and how its parameters answer to the other's."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from irtrial import oracle
from irtrial.cases import Binding, Case, CaseError
from irtrial.cases.inputs.layouts import value_of
from irtrial.cases.inputs.values import Array, with_lanes
from irtrial.cases.model import RETURN

Outputs = dict[str, Array]


class Result(NamedTuple):
    outputs: Outputs
    error: IRError | None
    stored: Collection[ir.Node]
    steps: int
    broken: tuple[IRError, ...] = ()
    """The promises that it was let off."""

    @property
    def code(self) -> str | None:
        return self.error.code if self.error else None


class Side(NamedTuple):
    case: Case
    module: ir.Module

    def explain(self, error: IRError) -> str:
        return f"{self.case.locate(error.span)}: error[{error.code}]: {error.message}"

    def run(self, binding: Binding, like: ir.Function, max_steps: int, allow: Collection[str] = ()) -> Result:
        """The outputs have the names and the shapes of the function that `binding` was made for, which is `like`."""
        arguments, stored, budgets = binding.arguments(), set[ir.Node](), list[oracle.Budget]()
        passed = [_reshaped(*each) for each in zip(arguments, like.params, self.module.entry.params, strict=True)]
        try:
            returned = oracle.interpret(
                self.module,
                passed,
                max_steps=max_steps,
                stored=stored,
                budgets=budgets,
                allow=allow,
                line_of=self.case.line_of,
            )
        except IRError as error:
            if error.code == codes.FOREIGN_NODE:
                raise CaseError(f"error[{error.code}]: {error.message}", self.case.locate(error.span)) from None
            return Result({}, error.with_traceback(None), stored, sum(each.spent for each in budgets))
        return Result(binding.outputs(arguments, returned), None, stored, sum(each.spent for each in budgets))

    def run_leniently(self, binding: Binding, like: ir.Function, max_steps: int) -> Result:
        """On past each promise that it breaks, other than an assumption."""
        broken: list[IRError] = []
        while True:
            result = self.run(binding, like, max_steps, [each.code for each in broken])
            if not result.error or result.code not in codes.PROMISES or result.code == codes.FALSE_ASSUMPTION:
                return result._replace(broken=tuple(broken))
            broken.append(result.error)


def signature_difference(before: ir.Function, after: ir.Function) -> str | None:
    """Names may differ, a buffer may be flattened, and it may become a raw handle."""
    if len(before.params) != len(after.params):
        return f"BEFORE has {len(before.params)} parameters, and AFTER has {len(after.params)}"
    if before.returns is not after.returns:
        return f"BEFORE returns {before.returns or 'nothing'}, and AFTER returns {after.returns or 'nothing'}"
    for old, new in zip(before.params, after.params, strict=True):
        kinds = [isinstance(each, ir.Buffer) or each.dtype is ir.HANDLE for each in (old, new)]
        if kinds[0] != kinds[1] or (
            old.dtype.scalar is not new.dtype.scalar and ir.HANDLE not in (old.dtype, new.dtype)
        ):
            return f"`{old.name}` is {_kind(old)} in BEFORE, and `{new.name}` is {_kind(new)} in AFTER"
    return None


def _kind(param: ir.Var | ir.Buffer) -> str:
    return f"a buffer of {param.dtype}" if isinstance(param, ir.Buffer) else str(param.dtype)


def _reshaped(argument: Any, old: ir.Var | ir.Buffer, new: ir.Var | ir.Buffer) -> Any:
    """The same memory, for a parameter whose rank or lanes have changed."""
    if not isinstance(new, ir.Buffer) or not argument.flags.c_contiguous:
        return argument
    if isinstance(old, ir.Buffer) and len(old.shape) == len(new.shape) and old.dtype is new.dtype:
        return argument
    shape = [-1 if (extent := value_of(each, {})) is None else extent for each in new.shape]
    try:
        return np.reshape(argument, with_lanes(tuple(shape), new.dtype))
    except ValueError:
        return argument  # the oracle will say how it does not fit


def renamed(values: dict[str, Any], before: ir.Function, after: ir.Function) -> dict[str, Any]:
    """A case's values for `before`, as `after` names and shapes them."""
    partners = {old.name: (old, new) for old, new in zip(before.params, after.params, strict=True)}
    kept = {RETURN, *(var.name for var in after.size_vars)}
    result = {name: value for name, value in values.items() if name in kept and name not in partners}
    for name, (old, new) in partners.items():
        value = values.get(name)
        if isinstance(value, np.ndarray):
            result[new.name] = _reshaped(value, old, new)
        elif isinstance(value, dict) and "alias" in value:
            result[new.name] = value | {"alias": partners[value["alias"]][1].name}
        elif value is not None:
            result[new.name] = value
    return result
