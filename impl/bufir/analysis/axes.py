"""Block axes as what they stand for."""

from bufir.ir import Block, Expr, Var, substitute
from bufir.ir.layout import fits_layout


def axis_values(block: Block) -> dict[Var, Expr]:
    """The value of each axis that can be written outside the block and mean the same."""
    values: dict[Var, Expr] = {}
    for axis in block.axes:
        if not fits_layout(axis.value):
            break  # a later axis may use this one
        values[axis.var] = substitute(axis.value, values)
    return values
