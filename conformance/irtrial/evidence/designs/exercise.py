"""Whether a program exercises a design: holds its node, takes its rule, or is changed by its pass."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from bufir import codes, ir, seams
from bufir.errors import IRError
from bufir.extension import Entry, Extension
from bufir.ir.fields import added_values
from bufir.passes import run_passes, trace_passes
from bufir.passes.pipeline import pass_names
from bufir.schedule import apply_steps
from irtrial import oracle
from irtrial import seams as harness
from irtrial.cases import Case, bind
from irtrial.evidence.designs.design import TODAY, Design, for_each, isolated
from irtrial.evidence.designs.manifest import FUZZER, ORACLE, is_new_node, key_name
from irtrial.evidence.findings import counted
from irtrial.fuzz.fields import descendants

Uses = frozenset[str]
"""Each completes "the program ...", as in "held `Atomic`"."""

_ORACLE_STEPS = 500_000
_ANSWERING = (seams.STATEMENT_SYNTAX, seams.EXPRESSION_SYNTAX, seams.PROVERS, harness.EXPANSIONS, harness.MONITORS)
"""An entry of these may decline, and has then done nothing."""
_BY_PRESENCE = (seams.STATEMENT_PRINTING, seams.EXPRESSION_PRINTING, seams.EFFECTS, harness.OPERATORS)
_SETTLED_BY_PARSING = (seams.STATEMENT_SYNTAX, seams.EXPRESSION_SYNTAX, seams.REPRESENTATION, codes.PHASES, *FUZZER)
"""No built-in pass brings these into play, nor makes a new node."""
_RING = (ir.Add, ir.Sub, ir.Mul)
_SILENT = (codes.PHASES, seams.PIPELINE, *FUZZER)


class Spy:
    """Stands over a design's own entries, and notes in `uses` which of them come into play."""

    def __init__(self, design: Design) -> None:
        entries = [entry for layer in design.own for entry in layer.load().entries]
        self.uses: set[str] = set()
        self.needs_oracle = False
        self.edits_pipeline = any(entry.seam is seams.PIPELINE for entry in entries)
        self.needs_passes = not all(is_new_node(key) or seam in _SETTLED_BY_PARSING for seam, key, _ in entries)
        self.needs_lowering = self.edits_pipeline or any(
            seam not in (*_SETTLED_BY_PARSING, *ORACLE, seams.VERIFIER_RULES, seams.ANALYSES, seams.SCHEDULE_STEPS)
            and not is_new_node(key)
            and (seam is not seams.PASSES or key in pass_names("c -O3"))
            for seam, key, _ in entries
        )
        self._adds_nodes = any(is_new_node(entry.key) for entry in entries)
        self._signs: list[tuple[Callable[[ir.Node], object], str]] = []
        self._extension = Extension("spy")
        for entry in entries:
            if entry.seam not in _SILENT:
                self._watch(entry)
        self._extension.provide(seams.VERIFIER_RULES, ir.Function, lambda function, _: self.look_at(function))

    def activated(self) -> Any:
        return self._extension.activated()

    def look_at(self, root: ir.Node) -> None:
        if signs := [(is_sign, use) for is_sign, use in self._signs if use not in self.uses]:
            nodes = descendants(root)
            self.uses.update(use for is_sign, use in signs if any(map(is_sign, nodes)))

    def _watch(self, entry: Entry) -> None:
        seam, key, value = entry
        held = f"held `{key_name(key)}`"
        if is_new_node(key) or (seam in _BY_PRESENCE and isinstance(key, type)):
            self._signs.append((lambda node: isinstance(node, key), held))
        elif seam is ir.INTRINSICS or seam is harness.OPERATORS:
            self._signs.append((lambda node: isinstance(node, ir.Call) and node.name == key, held))
        elif seam is ir.TYPES:
            self._signs.append((lambda node: getattr(getattr(node, "dtype", None), "scalar", None) is value, held))
        elif seam is ir.WRAPPING:
            use = f"held arithmetic in `{key}`"
            self._signs.append((lambda node: isinstance(node, _RING) and node.dtype.scalar is key, use))
        elif seam is seams.FIELDS:
            use = f"set a new field of `{key_name(key)}`"
            self._signs.append((lambda node: isinstance(node, value) and added_values(node, key), use))
        elif seam is seams.ENCODINGS:
            use = f"held an access in `{key}`"
            self._signs.append((partial(_holds_access_in, value), use))
        elif callable(value):
            self.needs_oracle |= seam in (*ORACLE, harness.MONITORS)
            self._extension.provide(seam, key, partial(self._call, entry))

    def _call(self, entry: Entry, *args: Any, **keywords: Any) -> Any:
        try:
            result = entry.value(*args, **keywords)
        except Exception:
            if entry.seam is not harness.OUTCOMES:  # which raises to leave the behaviour undefined
                self.uses.add(f"failed in `{entry.key}`" if entry.seam is seams.PASSES else _use(entry))
            raise
        if self._did_something(entry, args, result):
            self.uses.add(_use(entry))
        return result

    def _did_something(self, entry: Entry, args: Sequence[Any], result: Any) -> bool:
        if entry.seam in (seams.PASSES, seams.REPRESENTATION):
            return bool(result is not args[0] and result != args[0])
        if entry.seam is seams.LOWERING:
            return result is not args[0]
        if entry.seam is seams.VERIFIER_RULES:
            # Beside a new node, a rule for an old one is about the new node. Most programs meet it idly.
            return not self._adds_nodes
        if entry.seam is harness.OUTCOMES and entry.key == codes.INTEGER_OVERFLOW:
            domain, dtype, exact = args  # it is asked ahead of every sum, in case that overflows
            return not np.all(domain.fits(dtype, exact))
        return entry.seam not in _ANSWERING or bool(result)


def _holds_access_in(encoding: ir.Encoding, node: ir.Node) -> bool:
    is_in = isinstance(node, ir.Function) and node.encoding is encoding
    return is_in and any(isinstance(each, (ir.Load, ir.Store)) for each in descendants(node))


def _use(entry: Entry) -> str:
    seam, name = entry.seam, key_name(entry.key)
    if seam in (seams.PASSES, seams.REPRESENTATION):
        return f"changed under `{name}`"
    if seam in (seams.STATEMENT_SYNTAX, seams.EXPRESSION_SYNTAX):
        return f"used `{name}`"
    if seam is seams.LOWERING:
        return "took its lowering"
    return f"took its {'rule' if seam in ORACLE else seam.name} for `{name}`"


def uses_of(
    design: Design, cases: Sequence[Case], encodings: Sequence[str], targets: Sequence[str], workers: int
) -> list[Uses]:
    """How each case exercises what `design` itself changes."""

    def run() -> list[Uses]:
        old_pipelines = [pass_names(target) for target in targets]
        with design.activated():
            spy = Spy(design)
            pipelines = dict(zip(map(pass_names, targets), old_pipelines, strict=True))
            # Encodings differ only in their accesses, so one speaks for all but the design's own.
            own = {key for layer in design.own for seam, key, _ in layer.load().entries if seam is seams.ENCODINGS}
            chosen = [name for name in encodings if name in own] or encodings[:1]
            with spy.activated():
                found = for_each(partial(_follow, spy, chosen, pipelines), cases, workers)
        return [each or frozenset() for each in found]

    return isolated(design.base or TODAY, run)


def _follow(spy: Spy, encodings: Sequence[str], pipelines: dict[tuple[str, ...], tuple[str, ...]], case: Case) -> Uses:
    """Take the case as far as it goes. What went wrong on the way is for its verdict to say."""
    spy.uses = set()
    for encoding in encodings:
        with suppress(Exception):
            written = case.parse(encoding)
            if not spy.needs_passes:
                continue
            _interpret(spy, case, written)
            final = _through(spy, apply_steps(written, case.schedule), case.passes)
            if case.expect.analysis:
                from irtrial.cases import analysis_mismatch

                analysis_mismatch(case, final)
            if final is not written:
                _interpret(spy, case, final)
            for new, old in pipelines.items() if spy.needs_lowering else ():
                lowered = _through(spy, final, new)
                if spy.edits_pipeline and not spy.uses and lowered != run_passes(final, old):
                    spy.uses.add("came out of its lowering otherwise")
    return frozenset(spy.uses)


def _through(spy: Spy, module: ir.Module, passes: Sequence[str]) -> ir.Module:
    for _, before, module, _ in trace_passes(module, passes):  # noqa: B020
        if module is not before:
            spy.look_at(module)
    return module


def _interpret(spy: Spy, case: Case, module: ir.Module) -> None:
    if spy.needs_oracle:
        with suppress(IRError):
            arguments = bind(case, module).arguments()
            oracle.interpret(module, arguments, max_steps=_ORACLE_STEPS, batches=None, allow=case.allow)


def exercised_by(uses: Iterable[Uses], what: str, noun: str = "program") -> str:
    """A sentence for evidence.md."""
    exercising = [each for each in uses if each]
    if not exercising:
        return f"No {noun} exercised {what}."
    counts = Counter(use for each in exercising for use in each)
    # A node's syntax is worth a word only where it did not lead to the node.
    holds = any(use.startswith("held ") for use in counts)
    shown = [use for use in counts if not (holds and use.startswith("used "))]
    ways = ", ".join(f"{counts[use]} {use}" for use in sorted(shown, key=lambda use: (-counts[use], use)))
    return f"{counted(len(exercising), noun)} exercised {what}: {ways}."
