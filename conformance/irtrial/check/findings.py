"""Why a check does not pass."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from bufir import ir
from bufir.errors import IRError, Span
from irtrial.check.shown import sizes_text
from irtrial.check.trials import Trial
from irtrial.errors import NOT_CHECKED

if TYPE_CHECKING:
    from irtrial.symbolic import Model, Obligation

_MOST_WRITTEN_VALUES = 100_000


class Finding(Exception):
    """`inputs` are a witness, as a case would give them. With the code `not-checked`, no fault has been found."""

    def __init__(self, error: IRError, notes: Iterable[str] = (), inputs: Mapping[str, Any] | None = None) -> None:
        super().__init__(error)
        self.error, self.notes, self.inputs = error, tuple(notes), inputs


def not_checked(message: str, span: Span | None, hint: str = "", notes: Iterable[str] = ()) -> Finding:
    return Finding(IRError(NOT_CHECKED, message, span, hint), notes)


def fault_of(trial: Trial, sizes: Mapping[ir.Var, int], solved: list[str] | None, *, is_seeded: bool) -> Finding:
    """`solved` is the data that the solver chose, if the input is its own."""
    assert trial.error
    notes = [_witness(sizes, solved or [], is_smallest=solved is not None)]
    if solved is None and not is_seeded and trial.binding.seeded:
        notes.append("the data was chosen to look for a fault; `--witnesses FILE` saves it")
    inputs = {name: value for name, value in trial.binding.inputs().items() if _count(value) <= _MOST_WRITTEN_VALUES}
    return Finding(trial.error, filter(None, notes), inputs)


def fault_by_proof(
    obligation: Obligation, message: str, model: Model, values: Mapping[ir.Var, Any], solved: list[str]
) -> Finding:
    """One whose witness is too large to run. The message is the oracle's own, with the solver's values."""
    point = obligation.point
    loops = [f"{loop.var.name} = {model(loop.counter)}" for loop in point.loops if loop.var]
    message += f", reached with {', '.join(loops)}" if loops and not obligation.partner else ""
    notes = [_witness(values, solved, is_smallest=True), "the solver proves this; the witness is too large to run"]
    error = IRError(obligation.code, message, point.node.span, obligation.hint)
    return Finding(error, filter(None, notes), {var.name: value for var, value in values.items()})


def _witness(sizes: Mapping[ir.Var, int], solved: list[str], *, is_smallest: bool) -> str:
    text = sizes_text((var.name, size) for var, size in sizes.items())
    if text and is_smallest:
        text = f"the smallest size{'s that fail are' if len(sizes) > 1 else ' that fails is'} {text}"
    elif text:
        text = f"this happens with {text}"
    data = ", ".join(solved)
    return f"{text}, with {data}" if text and data else f"this happens with {data}" if data else text


def _count(value: Any) -> int:
    return int(np.size(value.get("values", 0) if isinstance(value, dict) else value))
