"""The harness's seams. This module imports next to nothing, so an extension pays only for the parts that are run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir.extension import Seam

if TYPE_CHECKING:
    from collections.abc import Callable

    from bufir import ir
    from irtrial.fuzz.generator.constructs.draft import Draft

# How the fuzzer makes a node. The entries for a node add up, and each may decline by returning None.
FUZZ_STATEMENTS: Seam[type[ir.Stmt], Callable[[Draft], ir.Stmt | None]] = Seam("fuzz statements")
FUZZ_EXPRESSIONS: Seam[type[ir.Expr], Callable[[Draft, ir.DType], ir.Expr | None]] = Seam("fuzz expressions")
"""Given the scalar type that is wanted."""
FUZZ_ALIASES: Seam[type[ir.Stmt], Callable[[Draft, ir.Buffer], ir.Stmt | None]] = Seam("fuzz aliases")
"""Given a row-major buffer, a statement that defines another name for its memory."""
