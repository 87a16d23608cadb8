"""What the oracle says when an obligation fails: from the values of its terms, and back to them."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from bufir import ir
from bufir.errors import IRError
from irtrial.cases import Case
from irtrial.oracle import Place, Value
from irtrial.symbolic import Obligation, Term
from irtrial.symbolic.floats import as_float
from irtrial.symbolic.terms import Sort, all_of

_MARK = 10**99
"""Stands for a term in a message. No integer of a program has so many digits."""
_MARKED = re.compile(r"(?<!\d)10{90}\d{9}(?!\d)")


def message_of(case: Case, obligation: Obligation, model: Callable[[Term], Any]) -> str:
    return obligation.message.format(*[_shown(case, each, model) for each in obligation.shown])


def operands_in(case: Case, obligation: Obligation, error: IRError) -> Value | None:
    """That the terms which `obligation` shows have the values that `error` reports. None if it is worded otherwise."""
    terms: list[Term] = []

    def mark(term: Term) -> int:
        terms.append(term)
        return _MARK + len(terms) - 1

    pattern = re.escape(message_of(case, obligation, mark))
    order = [terms[int(each) - _MARK] for each in _MARKED.findall(pattern)]
    found = re.match(_MARKED.sub(lambda _: r"(-?\d+)", pattern), error.message)
    if found is None or any(term.sort is not Sort.INT for term in order):
        return None
    return all_of(term == int(value) for term, value in zip(order, found.groups(), strict=True))


def _shown(case: Case, value: Any, model: Callable[[Term], Any]) -> Any:
    match value:
        case Term():
            number = model(value)
            return as_float(number) if isinstance(number, Fraction) else number
        case ir.Stmt() | ir.Expr():
            return f" on line {case.locate(value.span).line}" if value.span else ""
        case Place():
            return value._replace(indices=_shown(case, value.indices, model))
        case tuple() if hasattr(value, "_make"):
            return value._make([each if isinstance(each, ir.Node) else _shown(case, each, model) for each in value])
        case tuple() | list():
            return type(value)([_shown(case, each, model) for each in value])
    return value
