"""How the fuzzer makes an assumption. It is always true."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import ir
from bufir.extension import Extension
from bufir.extensions.assume import Assume
from irtrial.seams import FUZZ_STATEMENTS

if TYPE_CHECKING:
    from irtrial.fuzz import Draft

EXTENSION = Extension("fuzz-assume")


@EXTENSION.provides(FUZZ_STATEMENTS, Assume)
def make_assumption(g: Draft) -> ir.Stmt:
    most = g.dice.randint(0, 8)
    return Assume(ir.LE(g.integer(0, most, ir.INT32), ir.IntImm(most)))
