"""Two programs on one input."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from irtrial import oracle
from irtrial.cases import Binding, Case, Tolerance
from irtrial.cases.inputs.layouts import value_of
from irtrial.cases.inputs.values import Array, with_lanes
from irtrial.cases.model import RETURN
from irtrial.runner.judging.compare import exact_difference, expected_difference

ASSERTION_FAILED = codes.ASSERTION_FAILED
_ONLY_ZEROS = "only signs of zeros differ here, which --atol allows, as does a case that expects 0.0"


class Verdict(StrEnum):
    AGREE = "agree"
    EMPTY = "agree on empty buffers"
    BOTH_STOP = "fail an assertion in both"
    UNDEFINED = "make BEFORE undefined"
    TOO_LONG = "take BEFORE past the oracle's limit"
    AFTER_TOO_LONG = "take AFTER past the oracle's limit"
    DIFFER = "differ"


class Outcome(NamedTuple):
    verdict: Verdict
    message: str = ""
    outputs: dict[str, Array] | None = None
    """BEFORE's, where the two differ and it ran to its end."""


class Side(NamedTuple):
    case: Case
    module: ir.Module

    def explain(self, error: IRError) -> str:
        return f"{self.case.locate(error.span)}: error[{error.code}]: {error.message}"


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


@dataclass(frozen=True)
class Pair:
    before: Side
    after: Side
    tolerance: Tolerance | None
    max_steps: int

    def judge(self, binding: Binding, before_steps: int) -> Outcome:
        wanted = run(self.before.module, binding, before_steps)
        if isinstance(wanted, IRError) and wanted.code != ASSERTION_FAILED:
            verdict = Verdict.TOO_LONG if wanted.code == codes.LIMIT_EXCEEDED else Verdict.UNDEFINED
            return Outcome(verdict, self.before.explain(wanted))
        got = run(self.after.module, binding, self.max_steps, like=self.before.module.entry)
        if isinstance(wanted, IRError):
            if isinstance(got, IRError) and got.code == ASSERTION_FAILED:
                return Outcome(Verdict.BOTH_STOP, self.before.explain(wanted))
            return Outcome(Verdict.DIFFER, f"BEFORE stops, and AFTER does not\n{self.before.explain(wanted)}")
        if isinstance(got, IRError):
            what = {
                ASSERTION_FAILED: "stops",
                codes.BAD_ARGUMENT: "refuses the input",
                codes.LIMIT_EXCEEDED: "does not finish",
            }
            message = f"AFTER {what.get(got.code, 'is undefined')}, where BEFORE runs\n{self.after.explain(got)}"
            return Outcome(
                Verdict.AFTER_TOO_LONG if got.code == codes.LIMIT_EXCEEDED else Verdict.DIFFER, message, wanted
            )
        found = expected_difference(got, wanted, self.tolerance) if self.tolerance else exact_difference(got, wanted)
        if found:
            note = "" if expected_difference(got, wanted, self.tolerance) else f"\n{_ONLY_ZEROS}"
            return Outcome(Verdict.DIFFER, f"in AFTER, {found.describe('in BEFORE it is')}{note}", wanted)
        return Outcome(Verdict.AGREE if all(each.size for each in wanted.values()) else Verdict.EMPTY)


def run(
    module: ir.Module, binding: Binding, max_steps: int, like: ir.Function | None = None
) -> dict[str, Array] | IRError:
    """The outputs, by the names and in the shapes of the function that `binding` was made for, which is `like`."""
    arguments = passed = binding.arguments()
    if like:
        passed = [_reshaped(*each) for each in zip(arguments, like.params, module.entry.params, strict=True)]
    try:
        return binding.outputs(arguments, oracle.interpret(module, passed, max_steps=max_steps))
    except IRError as error:
        return error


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
