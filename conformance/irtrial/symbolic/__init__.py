"""Running a program on unknowns. It is the oracle's own rules over another domain, and a solver for what they ask.

A statement of an extension runs here by its meaning or its expansion. One that loops calls `machine.loop`, and is then
the `node` of a `Loop` around every access in it.
"""

from irtrial.symbolic.entry import Given, trace
from irtrial.symbolic.machine import SymbolicMachine
from irtrial.symbolic.records import Access, Always, Loop, Obligation, Point, Trace
from irtrial.symbolic.solver import Answer, Model, Solver
from irtrial.symbolic.terms import Role, Symbol, Term
from irtrial.symbolic.traversal import Substitution

__all__ = [
    "Access",
    "Always",
    "Answer",
    "Given",
    "Loop",
    "Model",
    "Obligation",
    "Point",
    "Role",
    "Solver",
    "Substitution",
    "Symbol",
    "SymbolicMachine",
    "Term",
    "Trace",
    "trace",
]
