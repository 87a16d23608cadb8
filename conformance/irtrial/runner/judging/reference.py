"""The oracle's answer to a case, and holding another answer against it."""

import hashlib
import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

from bufir import codes
from bufir.analysis.memory.effects import written_params
from bufir.errors import IRError, Span
from bufir.ir import Buffer, Module, Node, Store, Visitor
from irtrial import oracle
from irtrial.cases import Binding, Case, bind
from irtrial.cases.inputs.values import Array
from irtrial.oracle.limits import Batches, likely_iterations
from irtrial.runner.judging.compare import Difference, Outputs, difference, exact_difference, identical, output_hash
from irtrial.runner.judging.guard_bands import Memory
from irtrial.runner.judging.progress import oracle_progress
from irtrial.runner.judging.stages import Cursor, Stop
from irtrial.runner.options import Options
from irtrial.runner.result import Failure, Kind
from irtrial.runner.workers.worker import make_room

ASSERTION_FAILED = codes.ASSERTION_FAILED
_SMALL_BYTES = 16 << 10
"""Arguments up to this size are worth a further run of the oracle."""
_QUICK_SECONDS = 1.0
_COPIES = 5
"""Of a case's arguments, at most, that are held at one time."""
_ITERATIONS_PER_LIMIT = 10**9
_CROSS_CHECK_STEPS = 5_000_000


def written_names(module: Module) -> list[str]:
    """The parameters that the entry may write."""
    entry = module.entry
    written = written_params(module)[entry.name]
    return [each.name for each in entry.params if (each.data if isinstance(each, Buffer) else each) in written]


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

    def __init__(
        self,
        case: Case,
        module: Module,
        options: Options,
        cursor: Cursor,
        binding: Binding | None = None,
        max_steps: int | None = None,
    ) -> None:
        cursor.enter("inputs")
        self.case, self.module = case, module
        self.binding = binding or bind(case, module)
        make_room(_COPIES * sum(block.size for block in self.binding.blocks))
        self._max_steps, self._timeout = options.max_steps or oracle.MAX_STEPS, options.timeout
        self.sampled: Outputs | None = None
        """After `take_sample`, for each array the elements that the answer holds."""
        self.stretch = 1.0
        """How many times the time limit a compiled kernel gets, which runs what a sample has left out."""
        cursor.enter("oracle")
        began = time.perf_counter()
        self.stored: set[Node] = set()
        self.budgets: list[oracle.Budget] = []
        self.answer = self.interpret(module, stored=self.stored, budgets=self.budgets, max_steps=max_steps)
        self.seconds = time.perf_counter() - began

    def make_strict(self, options: Options, cursor: Cursor) -> None:
        """For one that kernels are to be held to."""
        if self.sampled:
            return
        self._expose_missing_stores()
        if options.verify_each:
            self._cross_check(cursor)

    def _cross_check(self, cursor: Cursor) -> None:
        """Hold the oracle's batches to its iterations one by one, even where they are too small to be worth it."""
        steps = min(self._max_steps, _CROSS_CHECK_STEPS)

        def answer(batches: Batches | None) -> Answer:
            return self.run(partial(self._interpret, self.module, max_steps=steps, batches=batches))

        is_at_hand = all(each.is_one_by_one and each.spent <= steps for each in self.budgets)
        single, batched = self.answer if is_at_hand else answer(None), answer(oracle.WHEREVER_POSSIBLE)
        errors = [each.error for each in (single, batched)]
        if any(error and error.code == codes.LIMIT_EXCEEDED for error in errors):
            return
        if str(single.error) != str(batched.error):
            message = f"it ends in {batched.error or 'no error'}, but one by one in {single.error or 'no error'}"
        elif found := exact_difference(batched.outputs, single.outputs):
            message = found.describe("one by one it is")
        else:
            return
        raise Stop(cursor.failure(Kind.INTERNAL_ERROR, f"when the oracle runs iterations in batches, {message}"))

    def take_sample(self) -> tuple[int, int]:
        """For a program that is too long to run and is known to be defined: answer with some of its results.

        Other answers are then compared in those alone. Gives how many elements of the written arrays that is, and of
        how many.
        """
        memory = self.answer.memory  # a run that stops leaves its arguments alone
        with oracle_progress(self.case.id) as progress:
            known = oracle.sample(self.module, memory.arguments, max_steps=self._max_steps, progress=progress)
        outputs, before = self.binding.outputs(memory.arguments), self.binding.outputs(self.binding.views())
        changed = {name for name in known if _has_changed(outputs[name], before[name], known[name])}
        if not changed:
            message = "the program is too long to run, and no result can be computed from a part of it"
            raise IRError(codes.LIMIT_EXCEEDED, message, hint="use smaller sizes, or raise `--max-steps`")
        names = [name for name in known if name in changed or not known[name].all()]
        self.answer, self.sampled, self.seconds = Answer(memory, outputs), known, self._timeout
        self.stretch = max(likely_iterations(oracle.expanded(self.module).entry.body) / _ITERATIONS_PER_LIMIT, 1.0)
        return sum(int(known[name].sum()) for name in names), sum(known[name].size for name in names)

    def _expose_missing_stores(self) -> None:
        """Start each output from another value than its result, wherever the result does not depend on that."""
        binding, outputs = self.binding, self.answer.outputs
        masks = binding.coincidences({name: each for name, each in outputs.items() if name not in binding.expected})
        if not masks or sum(block.size for block in binding.blocks) > _SMALL_BYTES:
            return
        masks = {name: masks[name] for name in written_names(self.module) if name in masks}
        for _ in range(2):  # the second time, without the elements that turn out not to be written
            if not any(mask.any() for mask in masks.values()):
                return
            flipped = binding.flipped(masks)
            budgets: list[oracle.Budget] = []
            answer = self.interpret(self.module, flipped, budgets=budgets)
            if answer.error:
                return
            if not exact_difference(answer.outputs, outputs):
                self.binding, self.answer, self.budgets = flipped, answer, budgets
                return
            masks = {name: mask & identical(answer.outputs[name], outputs[name]) for name, mask in masks.items()}

    def seeding_notes(self, output: str = "") -> tuple[str, ...]:
        """Says so if an output, or else the stop, comes of values that the case never chose."""
        if output in self.binding.names and output not in written_names(self.module):
            return (f"the program has no store to `{output}`",)
        if not self.binding.seeded or self.seconds > _QUICK_SECONDS:
            return ()
        ours, other = self.answer, self.interpret(self.module, bind(self.case, self.module, seed=1))
        if ours.error:
            same = other.error and other.error.args == ours.error.args and ours.error.code != ASSERTION_FAILED
        else:
            same = not other.error and not exact_difference(other.outputs, {output: ours.outputs[output]})
        names = ", ".join(f"`{name}`" for name in self.binding.seeded)
        return () if same else (f"this comes of seeded values; to choose your own, give {names} under `inputs`",)

    def interpret(
        self, module: Module, binding: Binding | None = None, max_steps: int | None = None, **more: Any
    ) -> Answer:
        steps = min(max_steps or self._max_steps, self._max_steps)
        with oracle_progress(self.case.id) as progress:
            return self.run(partial(self._interpret, module, max_steps=steps, progress=progress, **more), binding)

    def _interpret(self, module: Module, *arguments: Any, **options: Any) -> Any:
        return oracle.interpret(module, arguments, allow=self.case.allow, line_of=self.case.line_of, **options)

    def run(self, kernel: Callable[..., Any], binding: Binding | None = None) -> Answer:
        memory = Memory(binding or self.binding)
        try:
            returned = kernel(*memory.arguments)
        except IRError as error:
            # Its frames would keep the oracle's copy of the arguments.
            error.__context__ = None
            return Answer(memory, {}, error.with_traceback(None))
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
        found = exact_difference(got.outputs, wanted.outputs, self.sampled)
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


def _has_changed(after: Array, before: Array, known: Array) -> bool:
    same = identical(after, before)
    return not same.all() and bool((known & ~same).any())


class _Stores(Visitor):
    def __init__(self) -> None:
        self.spans: dict[str, Span | None] = {}

    def visit_store(self, node: Store) -> None:
        self.spans[node.buffer.name] = node.span
