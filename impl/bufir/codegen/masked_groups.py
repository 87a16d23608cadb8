"""Keeping gcc from a wrong vectorization.

With AVX, gcc 12 can turn the conditional loads of neighbouring elements into one masked load that is wrong, as in
`for i in range(4): for j in range(3): T[i, j] = 0 if B[j] <= i else A[i, j]`. It takes a loop whose body, once short
inner loops are unrolled, stores to neighbouring elements or holds a reduction. Such a loop is kept scalar.
"""

from bufir import ir
from bufir.analysis.cost import trips
from bufir.ir.walk import statements, subexpressions
from bufir.target import Target

MOST_UNROLLED = 16


def may_have_masks(target: Target) -> bool:
    return target.level == 3 or any(word.startswith("-m") for word in (*target.compiler, *target.flags))


def is_conditional(stmt: ir.Stmt) -> bool:
    """Any condition counts, since the C compiler moves loads into the arm that uses them."""
    if not isinstance(stmt, (ir.Store, ir.Bind)):
        return isinstance(stmt, ir.If)
    parts = (stmt, *subexpressions(stmt))
    return any(
        isinstance(each, (ir.Conditional, ir.Logical)) or (isinstance(each, ir.Access) and each.predicate is not None)
        for each in parts
    )


def forms_no_groups(loop: ir.For, is_simd: bool) -> bool:
    """Whether `loop` stays an innermost loop, in which no two stores are neighbours and nothing is reduced."""
    from bufir.analysis.memory.nests import accumulations, has_loops

    if has_loops(loop.body) or not (is_simd or (trips(loop) or MOST_UNROLLED + 1) > MOST_UNROLLED):
        return False
    stmts = [each for each in statements(loop.body) if isinstance(each, (ir.Store, ir.Bind))]
    written = [each.buffer.data for each in stmts if isinstance(each, ir.Store)]
    is_scalar = all(each.value.dtype.lanes == 1 for each in stmts)
    return is_scalar and len(set(written)) == len(written) and not accumulations(loop)
