"""Makes atoms, one for each thing. The identities used here hold for all integers, whatever their range."""

from itertools import count
from math import gcd

from bufir.analysis.integers.linear import Atom, Interval, Linear
from bufir.ir import Binary, FloorDiv, FloorMod, Max, Min, Mul, Var


class Atoms:
    """No operand given to these methods may be opaque."""

    def __init__(self) -> None:
        self._serials = count()
        self._operators: dict[tuple[type[Binary], tuple[Linear, ...]], Atom] = {}

    def variable(self, var: Var, values: Interval) -> Atom:
        serial = next(self._serials)
        return Atom((serial, serial), var=var, range=values, variables=frozenset((var,)))

    def opaque(self, values: Interval) -> Linear:
        serial = next(self._serials)
        return Linear.of(Atom((serial, serial), range=values, is_opaque=True))

    def product(self, a: Linear, b: Linear) -> Linear:
        total = a * b.constant + Linear(b.terms) * a.constant
        for left, left_factor in a.terms.items():
            for right, right_factor in b.terms.items():
                factors = sorted([*_factors(left), *_factors(right)], key=lambda factor: factor.latest.order)
                total += Linear({self._operator(Mul, *factors): left_factor * right_factor})
        return total

    def extreme(self, op: type[Min | Max], a: Linear, b: Linear) -> Linear:
        atom = self._operators.get((op, (b, a))) or self._operator(op, a, b)
        form = Linear.of(atom)
        atom.constraints = (a - form, b - form) if op is Min else (form - a, form - b)
        return form

    def quotient(self, a: Linear, b: Linear) -> Linear:
        """`a // b`."""
        divisor = b.value
        if divisor is None or divisor <= 0:
            return Linear.of(self._operator(FloorDiv, a, b))
        whole, rest = a.split(divisor)
        if not rest.terms:
            return whole
        if (common := gcd(divisor, *rest.terms.values())) > 1:
            return whole + self.quotient(rest.split(common)[0], Linear.of(divisor // common))
        if inner := divided(rest.atom, FloorDiv):
            dividend, first = inner
            return whole + self.quotient(dividend + rest.constant * first, b * first)
        if (inner := divided(rest.atom, FloorMod)) and inner[1] % divisor == 0 and not rest.constant:
            return whole + self.remainder(self.quotient(inner[0], b), Linear.of(inner[1] // divisor))
        atom = self._operator(FloorDiv, rest, b)
        left_over = rest - Linear({atom: divisor})
        atom.constraints = (left_over, -left_over + (divisor - 1))
        return whole + Linear.of(atom)

    def remainder(self, a: Linear, b: Linear) -> Linear:
        """`a % b`."""
        divisor = b.value
        if divisor is not None and divisor > 0:
            a = a.split(divisor)[1]
            if not a.terms:
                return a
            if (common := gcd(divisor, *a.terms.values())) > 1:
                whole, rest = a.split(common)
                return self.remainder(whole, Linear.of(divisor // common)) * common + rest
            if (inner := divided(a.atom, FloorMod)) and inner[1] % divisor == 0:
                return self.remainder(inner[0] + a.constant, b)
        multiple = self.product(self.quotient(a, b), b)
        atom = self._operator(FloorMod, a, b)
        atom.multiple = multiple if multiple.terms else None
        return Linear.of(atom)

    def _operator(self, op: type[Binary], *operands: Linear) -> Atom:
        if (op, operands) not in self._operators:
            rank = max([each.latest.order[0] for each in operands if each.terms], default=0)
            self._operators[op, operands] = Atom(
                (rank, next(self._serials)),
                op=op,
                operands=operands,
                variables=frozenset().union(*[each.variables for each in operands]),
                size=1 + sum([each.size for each in operands]),
            )
        return self._operators[op, operands]


def divided(atom: Atom | None, op: type[FloorDiv | FloorMod]) -> tuple[Linear, int] | None:
    """The dividend and the divisor, if `atom` is this operator by a positive constant."""
    if atom is not None and atom.op is op and (divisor := atom.operands[1].value) is not None and divisor > 0:
        return atom.operands[0], divisor
    return None


def _factors(atom: Atom) -> tuple[Linear, ...]:
    return atom.operands if atom.op is Mul else (Linear.of(atom),)
