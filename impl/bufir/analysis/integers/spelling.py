"""From a linear form back to an expression."""

from collections.abc import Container
from functools import reduce

from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.linear import Atom, Linear
from bufir.analysis.integers.speculation import cannot_fail
from bufir.ir import Add, DType, Expr, IntImm, Mul, Sub
from bufir.ir.build import cast
from bufir.ir.walk import subexpressions


def express(form: Linear, dtype: DType, facts: Facts, computed: Container[Linear] = ()) -> Expr | None:
    """A scalar expression for `form` that is defined wherever `facts` hold, if the plain one is.

    A step that might overflow is allowed if its value is among those already `computed` in this type.
    """
    if form.is_opaque:
        return None
    expr = _spell(form, dtype)
    for step in subexpressions(expr):
        if isinstance(step, IntImm) and not dtype.min_int <= step.value <= dtype.max_int:
            return None
        if facts.linear(step) not in computed and not cannot_fail(step, facts):
            return None
    return expr if facts.linear(expr) == form else None  # it differs if a cast or a step may wrap


def spelt_size(form: Linear) -> int:
    """The number of nodes that `express` needs, casts aside."""
    total = 2 if form.constant or all(factor < 0 for factor in form.terms.values()) else 0
    for atom, factor in form.terms.items():
        total += 1 + (1 if atom.var else sum([1 + spelt_size(each) for each in atom.operands]) - 1)
        total += 0 if abs(factor) == 1 else 2
    return total - 1


def _spell(form: Linear, dtype: DType) -> Expr:
    # Outer loops first, so that their part of the sum can be hoisted.
    terms = sorted(form.terms.items(), key=lambda term: term[0].order)
    added = [_spell_term(atom, factor, dtype) for atom, factor in terms if factor > 0]
    taken = [_spell_term(atom, -factor, dtype) for atom, factor in terms if factor < 0]
    if form.constant > 0 or not added:
        added.append(IntImm(form.constant, dtype=dtype))
    elif form.constant < 0:
        taken.append(IntImm(-form.constant, dtype=dtype))
    return reduce(Sub, taken, reduce(Add, added))


def _spell_term(atom: Atom, factor: int, dtype: DType) -> Expr:
    if atom.var is not None:
        value = cast(atom.var, dtype)
    else:
        assert atom.op is not None
        value = reduce(atom.op, [_spell(each, dtype) for each in atom.operands])
    return value if factor == 1 else Mul(value, IntImm(factor, dtype=dtype))
