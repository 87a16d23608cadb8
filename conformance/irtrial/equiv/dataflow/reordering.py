"""Whether two terms are the same but for the order within their sums, maxima and minima of floats."""

import math
import operator
from typing import Any, NamedTuple

from irtrial.equiv.dataflow.algebra import Context, times
from irtrial.equiv.dataflow.equality import Equality, unguarded
from irtrial.equiv.dataflow.values import new_index
from irtrial.oracle import Value
from irtrial.symbolic import Role, Substitution, Term
from irtrial.symbolic.terms import bounds, choice, is_op, negation
from irtrial.symbolic.traversal import applications, mentions, subterms

Key = tuple[Any, ...]
_A_SIZE = 1009


class _Part(NamedTuple):
    """Operands of a reduction: `value`, for all counters below their trips, where `guard` holds."""

    value: Value
    guard: Value = True
    loops: tuple[tuple[Term, Value], ...] = ()


class Reordering(Equality):
    """No operand moves from one reduction to another, so each is rounded in the same type."""

    def of_decided(self, a: Value, b: Value, context: Context) -> bool:
        if a is not b and (key := _operation(a, context) or _operation(b, context)):
            ours, theirs = _parts(a, key, context), _parts(b, key, context)
            if any(each.loops for each in ours) and self._match(ours, theirs, _neutral(key, context)[0], context):
                return True
        return super().of_decided(a, b, context)

    def _match(self, ours: list[_Part], theirs: list[_Part], neutral: Value, context: Context) -> bool:
        if len(ours) != len(theirs):
            return False
        for part in ours:
            partner = next((at for at, each in enumerate(theirs) if self._pairs(part, each, neutral, context)), None)
            if partner is None:
                return False
            del theirs[partner]
        return True

    def _pairs(self, a: _Part, b: _Part, neutral: Value, context: Context) -> bool:
        """Both are taken in the order of the elements that they read."""
        parts = [_by_address(_in_digits(each, context), context) for each in (a, b)]
        loops = [loop for each in parts for loop in each.loops]
        if any(mentions(trips, [each for each, _ in loops]) or not context.implies(trips >= 0) for _, trips in loops):
            return False
        totals = [_product([trips for _, trips in each.loops]) for each in parts]
        number, operands = new_index("operand", max(bounds(each)[1] for each in totals)), []
        for part, total in zip(parts, totals, strict=True):
            within, digits, rest = context.given(number < total), {}, number
            for at, (counter, _) in enumerate(part.loops):
                place = _product([trips for _, trips in part.loops[at + 1 :]])
                digits[counter] = within.quotient(rest, place)
                rest -= times(digits[counter], place)
            operand = within.rewritten(choice(part.guard, part.value, neutral), digits)
            operands.append(choice(number < total, operand, neutral))
        return self.holds(operands[0], operands[1], context.given((number < totals[0]) | (number < totals[1])))


def _product(factors: list[Value]) -> Value:
    return times(factors[0], _product(factors[1:])) if factors else 1


def _operation(value: Value, context: Context) -> Key | None:
    """The last that is done to it, if that is one whose order does not matter to real numbers."""
    if fold := context.algebra.fold_of(value):
        return _operation(unguarded(fold.step, fold.held)[1], context)
    key = context.algebra.values.key_of(value)
    key = key[1] if key[0] == "join" else key
    return key if key[0] in ("add", "extreme") else None


def _neutral(key: Key, context: Context) -> list[Value]:
    values, dtype = context.algebra.values, key[1]
    sign = -1 if key[-1] is operator.gt else 1
    numbers = (0.0, -0.0) if key[0] == "add" else (sign * dtype.format.largest, sign * math.inf)
    return [*[values.literal(dtype, each) for each in numbers], values.nothing]


def _parts(value: Value, key: Key, context: Context) -> list[_Part]:
    def guarded(parts: list[_Part], guard: Value, *loops: tuple[Term, Value]) -> list[_Part]:
        return [_Part(each.value, guard & each.guard, (*loops, *each.loops)) for each in parts]

    if any(value is each for each in _neutral(key, context)):
        return []
    if is_op(value, "choice"):
        condition, (then, otherwise) = value.args[0], [_parts(each, key, context) for each in value.args[1:]]
        if not (then and otherwise):
            return guarded(then, condition) + guarded(otherwise, negation(condition))
    elif _operation(value, context) == key:
        if not (fold := context.algebra.fold_of(value)):
            return [part for each in value.args for part in _parts(each, key, context)]
        guard, inner = unguarded(fold.step, fold.held)
        parts = _parts(inner, key, context)
        added = [each for each in parts if each.value is not fold.held or each.guard is not True or each.loops]
        added = guarded(added, guard, (fold.counter, fold.trips))
        used = [term for each in added for term in (each.value, each.guard, *[trips for _, trips in each.loops])]
        if len(added) == len(parts) - 1 and not any(mentions(each, [fold.held]) for each in used):
            return _parts(fold.first, key, context) + added
    return [_Part(value)]


def _in_digits(part: _Part, context: Context) -> _Part:
    """Loops that have been fused are apart again."""
    for at, (counter, trips) in enumerate(part.loops):
        found = [each.args for each in subterms(part.value) if each.op == "quotient" and each.args[0] is counter]
        widths = [width for _, width in found if isinstance(width, int) and width > 1]
        if widths and isinstance(trips, int) and trips % (width := min(widths)) == 0:
            row, column = new_index("row", trips // width), new_index("column", width)
            value, guard = (context.rewritten(each, {counter: row * width + column}) for each in part[:2])
            loops = (*part.loops[:at], (row, trips // width), (column, width), *part.loops[at + 1 :])
            if not any(mentions(each, [counter]) for _, each in loops):
                return _in_digits(_Part(value, guard, loops), context)
    return part


def _by_address(part: _Part, context: Context) -> _Part:
    """With the loop that takes the longest strides outermost."""
    reads = [each.args[::-1] for each in context.algebra.values.data_in(part.value)]
    addresses = [sum(at * _A_SIZE**axis for axis, at in enumerate(index)) for index in reads]
    unknowns = [each for each in applications(*addresses) if not each.args]
    origin = {each: min(each.high, _A_SIZE) if each.data.role is Role.SIZE else 0 for each in unknowns}

    def stride(loop: tuple[Term, Value]) -> int:
        start, moved = Substitution(origin), Substitution({**origin, loop[0]: 1})
        return sum(abs(bounds(moved(each) - start(each))[1]) for each in addresses)

    return part._replace(loops=tuple(sorted(part.loops, key=stride, reverse=True)))
