"""The compiler's seams. Those of the oracle and the fuzzer are in `irtrial.seams`.

A seam that is keyed by node class also serves its subclasses.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bufir.extension import Seam

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from bufir.analysis.integers.linear import Linear
    from bufir.analysis.verifying.rules import Surroundings
    from bufir.ir import Encoding, Expr, Module, Node, NodeEffects, Stmt
    from bufir.schedule import ReplaceBuffer
    from bufir.script.parser.phrases import Phrase
    from bufir.script.printer.expressions import ExpressionPrinter
    from bufir.script.printer.statements import StatementPrinter

STATEMENT_SYNTAX: Seam[str, Callable[[Phrase], Stmt | None]] = Seam("syntax of a statement")
"""By dotted name. It reads a call that stands alone, is assigned, or opens a `with` or a `for`. None declines."""

EXPRESSION_SYNTAX: Seam[str, Callable[[Phrase], Expr | None]] = Seam("syntax of an expression")

STATEMENT_PRINTING: Seam[type[Stmt], Callable[[Any, StatementPrinter], None]] = Seam("printing of a statement")

EXPRESSION_PRINTING: Seam[type[Expr], Callable[[Any, ExpressionPrinter], str]] = Seam("printing of an expression")
"""The text must stand as an operand without brackets, as a call does."""

VERIFIER_RULES: Seam[type[Node], Callable[[Any, Surroundings], None]] = Seam("verifier rule")
"""Each raises an `IRError` or returns. All the rules of a class run, once its children have been checked."""

EFFECTS: Seam[type[Node], Callable[[Any], NodeEffects]] = Seam("effects")
"""A node that declares none may do anything."""

CONCURRENCY: Seam[type[Stmt], str] = Seam("concurrency")
"""Statements that start threads. Passes reason about one thread, so they leave alone a function that holds any."""

LOWERING: Seam[type[Node], Callable[[Any, Encoding], Node]] = Seam("lowering")
"""The node in other nodes, with its children already lowered. One for a built-in node changes how that is compiled."""

FIELDS: Seam[type[Node], type[Node]] = Seam("added fields")
"""A subclass of `Buffer`, `For` or `Block`, whose further fields are plain data, spelt as keyword arguments."""

REPRESENTATION: Seam[str, Callable[[Module], Module]] = Seam("representation")
"""Rewrites every module as it is parsed, before anything else sees it."""

PASSES: Seam[str, Callable[[Module], Module]] = Seam("pass")

SCHEDULE_STEPS: Seam[str, Callable[..., ReplaceBuffer]] = Seam("schedule step")
"""Checks a step and makes the mutator that carries it out: `step(function, buffer, argument)`."""

PIPELINE: Seam[str, Callable[[Sequence[str]], Sequence[str]]] = Seam("pipeline")
"""Edits the list of passes that is run ahead of code generation."""

ENCODINGS: Seam[str, Encoding] = Seam("encoding")

ANALYSES: Seam[str, Callable[..., bool | Sequence[str]]] = Seam("analysis")
"""A question about a function that a case's `expect.analysis` can ask. A built-in one gets what it is asked of."""

PROVERS: Seam[str, Callable[[Linear, Sequence[Linear]], bool]] = Seam("prover")
"""Whether a form is never negative where none of the others is. It is asked where the built-in search fails."""
