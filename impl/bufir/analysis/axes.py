"""Block axes as what they stand for."""

from bufir.analysis.size import size
from bufir.ir import Block, Expr, Var, substitute
from bufir.ir.layout import fits_layout

MAX_COPIED = 64
"""Nodes in a value that is written out at each use of its variable. Values that use each other could double."""


def axis_values(block: Block) -> dict[Var, Expr]:
    """The value of each axis that can be written outside the block and mean the same."""
    values: dict[Var, Expr] = {}
    for axis in block.axes:
        value = substitute(axis.value, values)
        if not fits_layout(value) or size(value) > MAX_COPIED:
            break  # a later axis may use this one
        values[axis.var] = value
    return values
