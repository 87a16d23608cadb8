"""The oracle's answer to a case, and holding another answer against it."""

import hashlib
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

from bufir.errors import IRError, Span
from bufir.ir import Module, Store, Visitor
from irtrial import oracle
from irtrial.cases import Case, bind
from irtrial.runner.compare import Difference, Outputs, difference, exact_difference, output_hash
from irtrial.runner.memory import Memory
from irtrial.runner.options import Options
from irtrial.runner.result import Failure, Kind
from irtrial.runner.stages import Cursor

ASSERTION_FAILED = "assertion-failed"


class Answer(NamedTuple):
    """How a run ended: with outputs, or stopped by an error."""

    memory: Memory
    outputs: Outputs
    error: IRError | None = None

    @property
    def sha256(self) -> str:
        # Memory is unspecified after a stop, so the stop itself is the output.
        return hashlib.sha256(self.error.code.encode()).hexdigest() if self.error else output_hash(self.outputs)


class Reference:
    """A program as written, its arguments, and what the oracle makes of them."""

    def __init__(self, case: Case, module: Module, options: Options, cursor: Cursor) -> None:
        cursor.enter("inputs")
        self.module = module
        self.binding = bind(case, module)
        self._max_steps = options.max_steps or oracle.MAX_STEPS
        cursor.enter("oracle")
        began = time.perf_counter()
        self.answer = self.interpret(module)
        self.seconds = time.perf_counter() - began

    def interpret(self, module: Module) -> Answer:
        return self.run(lambda *arguments: oracle.interpret(module, arguments, max_steps=self._max_steps))

    def run(self, kernel: Callable[..., Any]) -> Answer:
        memory = Memory(self.binding)
        try:
            returned = kernel(*memory.arguments)
        except IRError as error:
            return Answer(memory, {}, error)
        return Answer(memory, self.binding.outputs(memory.arguments, returned))

    def fault_in(self, got: Answer, cursor: Cursor, *, exact: bool = True) -> Failure | None:
        """What is wrong with another answer. Every argument is compared, whether or not it is an output."""
        wanted, wrong = self.answer, partial(cursor.failure, Kind.WRONG_OUTPUT)
        if got.error and not (wanted.error and wanted.error.code == got.error.code):
            message = f"stopped with `{got.error.code}`, where the program as written does not: {got.error.message}"
            return wrong(message, span=got.error.span)
        if wanted.error and not got.error:
            message = f"ran to the end, but the oracle stops with `{wanted.error.code}`: {wanted.error.message}"
            return cursor.failure(Kind.MISSING_ERROR, message, span=wanted.error.span)
        if got.error:
            return None  # memory is unspecified after a failed assert
        if missing := wanted.outputs.keys() - got.outputs.keys():
            return wrong(f"gave no `{min(missing)}` value")
        found = exact_difference(got.outputs, wanted.outputs)
        if found and not exact:
            mismatch = found.describe("the oracle computes")
            try:
                found = self._beyond_bounds(got.outputs)
            except IRError as error:
                message = f"{mismatch}, and the spec sets no bound: {error.message}"
                return cursor.failure(Kind.UNSUPPORTED, message, error.code, span=error.span)
        if found:
            return wrong(found.describe("the oracle computes"), span=self.span_of(found.name))
        if stray := got.memory.stray_write(wanted.memory):
            return cursor.failure(Kind.STRAY_WRITE, f"wrote {stray}")
        return None

    def span_of(self, output: str) -> Span | None:
        """The last store to an output, to point at when it is wrong."""
        stores = _Stores()
        stores.visit_function(self.module.entry)
        return stores.spans.get(output)

    @cached_property
    def _bounds(self) -> dict[str, Any]:
        return oracle.math_bounds(self.module, self.binding.arguments(), max_steps=self._max_steps)

    def _beyond_bounds(self, got: Outputs) -> Difference | None:
        for name, wanted in self.answer.outputs.items():
            if exact_difference(got, {name: wanted}):
                found = difference(name, got[name], wanted, self._bounds[name].admits(got[name]))
                if found:
                    return found
        return None


class _Stores(Visitor):
    def __init__(self) -> None:
        self.spans: dict[str, Span | None] = {}

    def visit_store(self, node: Store) -> None:
        self.spans[node.buffer.name] = node.span
