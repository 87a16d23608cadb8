"""Keeping gcc from a wrong gather.

When gcc 12 vectorizes a load of bytes whose index is a truth value, as in `A[T.Cast("int32", P[i])]`, it takes the
lanes of the comparison's mask for the indices, and reads `A[-1]`. Such an index is hidden from it.
"""

from functools import cached_property

from bufir import ir
from bufir.ir.walk import statements, subexpressions


class ByteGathers:
    def __init__(self, module: ir.Module) -> None:
        self.module = module

    def is_at_risk(self, access: ir.Access) -> bool:
        if not isinstance(access, ir.Load) or access.dtype.bits != 8:
            return False
        return any(_may_hold_truth(index, self._suspects) for index in access.indices)

    @cached_property
    def _suspects(self) -> set[ir.Var]:
        """The variables whose values may come from a truth value."""
        found: set[ir.Var] = set()
        for function in self.module.functions:
            if function is not self.module.entry:  # gcc inlines it, and with it the arguments
                found.update(param for param in function.params if isinstance(param, ir.Var))
            for stmt in statements(function.body):
                if isinstance(stmt, ir.Bind) and _may_hold_truth(stmt.value, found):
                    found.add(stmt.var)
                elif isinstance(stmt, ir.Invoke) and stmt.result:
                    found.add(stmt.result)
            found.update(each.var for each in subexpressions(function.body) if isinstance(each, ir.Let))
        return found


def _may_hold_truth(expr: ir.Expr, suspects: set[ir.Var]) -> bool:
    # A load counts, since gcc forwards stores to it.
    return any(each.dtype.is_bool or isinstance(each, ir.Load) or each in suspects for each in subexpressions(expr))
