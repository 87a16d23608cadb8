"""Comparing a module before and after each pass, within the user's own `tvm.compile`. This module imports TVM."""

from typing import Any

import tvm
from tvm.ir.instrument import pass_instrument

from irtrial.cases import CaseError
from irtrial.equiv.pair import Side
from irtrial.equiv.pipeline import Step, compare_step, culprit, readable
from irtrial.equiv.programs import Program, load_program
from irtrial.equiv.verdicts import Options, Verdict


@pass_instrument
class CheckPasses:
    """`steps` has each pass that changed a kernel, under TVM's name for it. The keywords are those of `Options`."""

    def __init__(self, **options: Any) -> None:
        self.options = Options(**options)
        self.steps: list[Step] = []
        self._seen: list[dict[Any, Any]] = []
        """For each pass under way, its kernels as they were when it began, or when a pass within it last ended."""
        self._names: list[str] = []

    def enter_pass_ctx(self) -> None:
        self._seen, self._names = [], []

    def run_before_pass(self, mod: Any, info: Any) -> None:
        kernels = _kernels(mod)
        if self._seen:
            self._compare(self._names[-1], self._seen[-1], kernels)
        self._seen.append(kernels)
        self._names.append(str(info.name))

    def run_after_pass(self, mod: Any, info: Any) -> None:
        kernels = _kernels(mod)
        self._compare(self._names.pop(), self._seen.pop(), kernels)
        if self._seen:
            self._seen[-1] = kernels

    def _compare(self, name: str, before: dict[Any, Any], after: dict[Any, Any]) -> None:
        """A pass may add and drop kernels, as fusion does. It is held to those that it keeps."""
        if all(var not in after or after[var].same_as(kernel) for var, kernel in before.items()):
            return
        old, new = readable(_read(before, f"<before {name}>"), _read(after, f"<after {name}>"))
        old = Program({key: kernel for key, kernel in old.kernels.items() if _is_changed(kernel, new.kernels.get(key))})
        if old.kernels:
            new = Program({key: new.kernels[key] for key in old.kernels})
            self.steps.append(compare_step((f"before {name}", name), old, new, self.options))

    def report(self) -> str:
        lines = [f"{step.verdict:<9}  {step.after}" for step in self.steps] or ["no pass changed a kernel"]
        if blamed := culprit(self.steps, self.options):
            lines += ["", blamed.blame()]
        return "\n".join(lines)

    def check(self) -> None:
        """Raises `AssertionError` if a pass is wrong, or if no pass could be compared. One that is undecided passes."""
        __tracebackhide__ = True
        if culprit(self.steps, self.options) or all(step.verdict is Verdict.UNDECIDED for step in self.steps):
            raise AssertionError(self.report())


def _kernels(module: Any) -> dict[Any, Any]:
    return {var: each for var, each in module.functions.items() if isinstance(each, tvm.tirx.PrimFunc)}


def _read(kernels: dict[Any, Any], label: str) -> Program | CaseError:
    try:
        return load_program(tvm.IRModule(kernels), label)
    except CaseError as error:
        return error


def _is_changed(old: Side | CaseError, new: Side | CaseError | None) -> bool:
    """A kernel that could not be read before is named once, by the pass that made it so."""
    return isinstance(old, Side) and new is not None and not (isinstance(new, Side) and old.module == new.module)
