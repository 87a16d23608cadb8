"""What a case's passes did, noted as it is judged so that the fuzzer need not run them again."""

from collections.abc import Callable

from bufir import seams
from bufir.errors import IRError
from bufir.ir import Module
from bufir.passes.manager import recorded_steps
from bufir.script import parse
from irtrial.runner.judging.preparation import Prepared
from irtrial.runner.result import Rewrites


def reads_back(module: Module, text: str | None = None) -> bool:
    """`text` is the module's, if that is at hand."""
    try:
        again = parse(text or str(module), module.encoding)
        for _, represent in seams.REPRESENTATION.items():  # as the parser has done to the text
            module = represent(module)
        return again == module
    except IRError:
        return False


class RewriteLog:
    def __init__(self) -> None:
        self._changed: set[str] = set()
        self._reads_back = False

    def watch(self, work: Callable[[], None]) -> None:
        with recorded_steps() as steps:
            work()
        self._changed.update([step.name for step in steps if step.after is not step.before])

    def read_back(self, prepared: Prepared) -> None:
        self._reads_back = prepared.final is prepared.written or reads_back(prepared.final)

    @property
    def rewrites(self) -> Rewrites:
        return Rewrites(frozenset(self._changed), self._reads_back)
