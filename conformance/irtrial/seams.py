"""The harness's seams. This module imports next to nothing, so an extension pays only for the parts that are run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bufir.extension import Seam
from irtrial.extensions import BUILT_IN

if TYPE_CHECKING:
    from collections.abc import Callable

    from bufir import ir
    from bufir.codes import ErrorCode
    from irtrial.fuzz.generator.constructs.draft import Draft
    from irtrial.oracle import Machine, Monitor
    from irtrial.oracle.expansions import Run

MEANINGS: Seam[type[ir.Node], Callable[[Machine, Any], Any]] = Seam("meaning", BUILT_IN)
"""What a statement does, or what one lane of an expression is: `rule(machine, node)`."""

EXPANSIONS: Seam[type[ir.Node], Callable[[Any], ir.Expr | ir.Stmt | ir.Module | None]] = Seam("expansion", BUILT_IN)
"""Other nodes that a node means the same as: `expand(node)`. It comes before a meaning; None leaves it to that.

One for `ir.Module` is given the whole program, before any machine is.
"""

MONITORS: Seam[str, Callable[[Run], Monitor | None]] = Seam("monitor", BUILT_IN)
"""Makes a monitor for one run of the oracle, if the program needs it."""

OPERATORS: Seam[type[ir.Expr] | str, Callable[..., Any]] = Seam("operator", BUILT_IN)
"""One lane of a result from that lane of every operand: `rule(domain, operation, *operands)`.

The key is the class of a node, whose operands are its fields that are expressions, or the name of an intrinsic.
"""

OUTCOMES: Seam[ErrorCode, Callable[..., Any]] = Seam("outcome", BUILT_IN)
"""The value to go on with where the behaviour is otherwise undefined. These two codes can have one:

- `integer-overflow`: `outcome(domain, dtype, exact)`
- `uninitialised-read`, of memory or of `T.undef()`: `outcome(domain, dtype)`
"""

# How the fuzzer makes a node. The entries for a node add up, and each may decline by returning None.
FUZZ_STATEMENTS: Seam[type[ir.Stmt], Callable[[Draft], ir.Stmt | None]] = Seam("fuzz statements", BUILT_IN)
FUZZ_EXPRESSIONS: Seam[type[ir.Expr], Callable[[Draft, ir.DType], ir.Expr | None]] = Seam("fuzz expressions", BUILT_IN)
"""Given the scalar type that is wanted."""
FUZZ_ALIASES: Seam[type[ir.Stmt], Callable[[Draft, ir.Buffer], ir.Stmt | None]] = Seam("fuzz aliases", BUILT_IN)
"""Given a row-major buffer, a statement that defines another name for its memory."""
