"""What `T.assume` means [assume], and how the fuzzer makes one that is true."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import codes, ir
from bufir.extension import Extension
from bufir.extensions.assume import Assume
from irtrial.seams import FUZZ_STATEMENTS, MEANINGS

if TYPE_CHECKING:
    from irtrial.fuzz import Draft
    from irtrial.oracle import Machine

EXTENSION = Extension("assume")

_HINT = f"mend it or the inputs; a case that breaks it on purpose says `allow: [{codes.FALSE_ASSUMPTION}]`"


@EXTENSION.provides(MEANINGS, Assume)
def assume(m: Machine, node: Assume) -> None:
    if codes.FALSE_ASSUMPTION not in m.allowed:
        with m.unobserved():
            holds = m.value(node.condition)
        m.require(holds, codes.FALSE_ASSUMPTION, "the condition of `T.assume` is false", hint=_HINT)


@EXTENSION.provides(FUZZ_STATEMENTS, Assume)
def make_assumption(g: Draft) -> ir.Stmt:
    most = g.dice.randint(0, 8)
    return Assume(ir.LE(g.integer(0, most, ir.INT32), ir.IntImm(most)))
