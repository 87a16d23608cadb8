"""`T.assume`: a promise that a condition holds. The oracle checks it, and compiled code does not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import codes, ir, seams
from bufir.errors import IRError
from bufir.extension import Extension

if TYPE_CHECKING:
    from bufir.analysis.verifying.rules import Surroundings
    from bufir.script import Phrase, StatementPrinter

EXTENSION = Extension("assume")


@ir.node
class Assume(ir.Stmt):
    """Promises that `condition` holds here. No pass relies on it."""

    condition: ir.Expr


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.assume")
def _read(phrase: Phrase) -> ir.Stmt:
    condition, _ = phrase.take("cond dtype?")
    return Assume(phrase.condition(condition))


@EXTENSION.provides(seams.STATEMENT_PRINTING, Assume)
def _print(node: Assume, out: StatementPrinter) -> None:
    out.line(f"T.assume({out.expr(node.condition)})")


@EXTENSION.provides(seams.VERIFIER_RULES, Assume)
def _verify(node: Assume, around: Surroundings) -> None:
    if node.condition.dtype is not ir.BOOL:
        raise IRError(codes.TYPE_MISMATCH, f"`T.assume` takes a scalar bool, not {node.condition.dtype}")


@EXTENSION.provides(seams.EFFECTS, Assume)
def _effects(node: Assume) -> ir.NodeEffects:
    """As an assertion's, so that passes keep it, and keep it where it holds."""
    return ir.NodeEffects(may_stop=True)


@EXTENSION.provides(seams.LOWERING, Assume)
def _lower(node: Assume, encoding: ir.Encoding) -> ir.Stmt:
    return ir.EMPTY
