"""What a case's passes did, noted as it is judged so that the fuzzer need not run them again."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

from bufir import seams
from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes.manager import recorded_steps
from bufir.script import parse
from irtrial.cases import Case
from irtrial.runner.judging.preparation import Prepared
from irtrial.runner.result import Rewrites


@dataclass(frozen=True, slots=True)
class Printed(Case):
    """A case with the module that its text was printed from. Only a forked worker sees that."""

    module: Module | None = None

    @classmethod
    def of(cls, case: Case, module: Module | None) -> Self:
        return cls(*_values(case), module)  # type: ignore[call-arg]

    def __reduce__(self) -> tuple[type[Case], tuple[Any, ...]]:
        return Case, _values(self)


def _values(case: Case) -> tuple[Any, ...]:
    return tuple([getattr(case, each.name) for each in fields(Case)])


def reads_back(module: Module, text: str | None = None) -> bool:
    """`text` is the module's, if that is at hand."""
    try:
        return _is_reading_of(module, parse(text or str(module), module.encoding))
    except IRError:
        return False


def _is_reading_of(module: Module, again: Module) -> bool:
    for _, represent in seams.REPRESENTATION.items():  # as the parser has done to the text
        module = represent(module)
    return again == module


class RewriteLog:
    def __init__(self) -> None:
        self._changed: set[str] = set()
        self._reads_back = self._reads_as_printed = False

    def watch(self, work: Callable[[], None]) -> None:
        with recorded_steps() as steps:
            work()
        self._changed.update([step.name for step in steps if step.after is not step.before])

    def read_back(self, case: Case, prepared: Prepared) -> None:
        if isinstance(case, Printed) and case.module:
            self._reads_as_printed = _is_reading_of(case.module, prepared.written)
        self._reads_back = prepared.final is prepared.written or reads_back(prepared.final)

    @property
    def rewrites(self) -> Rewrites:
        return Rewrites(frozenset(self._changed), self._reads_back, self._reads_as_printed)
