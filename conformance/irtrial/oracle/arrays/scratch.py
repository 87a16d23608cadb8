"""A small buffer that every iteration fills afresh, though it is allocated outside the loop.

Each lane gets an uninitialised copy, so an iteration that reads what an earlier one left does not go unnoticed. The
last lane's copy is then written back.
"""

from typing import NamedTuple

from bufir import ir
from bufir.ir import walk


class Scratch(NamedTuple):
    buffer: ir.Buffer
    body: ir.Stmt
    """Of the innermost loop that holds all its accesses in the nest."""
    loops: frozenset[ir.Var]
    """That loop, and those around it."""
    accesses: list[ir.Load | ir.Store]


def scratch_in(var: ir.Var, body: ir.Stmt, buffer: ir.Buffer) -> Scratch:
    def accesses_in(stmt: ir.Stmt) -> list[ir.Load | ir.Store]:
        return [access for access in walk.accesses(stmt) if access.buffer is buffer]

    accesses = accesses_in(body)
    around = [
        each for each in walk.statements(body) if isinstance(each, ir.For) and accesses_in(each.body) == accesses != []
    ]
    return Scratch(
        buffer, around[-1].body if around else body, frozenset([var, *[each.var for each in around]]), accesses
    )
