"""Operators and comparisons on linear forms, as sharp as the ranges of their atoms allow."""

from bufir import ir
from bufir.analysis.integers.atoms import Atoms
from bufir.analysis.integers.bounds import Solver, operator_range
from bufir.analysis.integers.folding import wrap
from bufir.analysis.integers.linear import Interval, Linear

MAX_FORM_SIZE = 32
"""Atoms in a form, nested ones included. Past it a value is known only by its range."""


class Arithmetic:
    """The half of `Facts` that knows nothing of expressions."""

    def __init__(self) -> None:
        self._atoms = Atoms()
        self._solver = Solver(self._atoms)

    def rough(self, form: Linear) -> Interval:
        """Bounds from the range of each atom alone: quicker than `bounds`, and less sharp."""
        return self._solver.rough(form)

    def is_nonnegative(self, form: Linear) -> bool:
        return self._solver.is_nonnegative(form)

    def fits(self, form: Linear, dtype: ir.DType) -> bool:
        return self.is_nonnegative(form - dtype.min_int) and self.is_nonnegative(-form + dtype.max_int)

    def is_nonzero(self, form: Linear) -> bool:
        step = Linear(form.terms).divisor
        if step and form.constant % step:
            return True
        return self.is_nonnegative(form - 1) or self.is_nonnegative(-form - 1)

    def decide_sign(self, op: type[ir.Binary], difference: Linear) -> bool | None:
        """The value of `op(difference, 0)`, if it is known."""
        if op is ir.NE:
            equal = self.decide_sign(ir.EQ, difference)
            return None if equal is None else not equal
        constraints = constraints_of(op, difference)
        if all(map(self.is_nonnegative, constraints)):
            return True
        refuted = self.is_nonzero(difference) if op is ir.EQ else self.is_nonnegative(-constraints[0] - 1)
        return False if refuted else None

    def product(self, a: Linear, b: Linear) -> Linear:
        if not (a.terms and b.terms):
            return a * b.constant if a.terms else b * a.constant
        if a.is_opaque or b.is_opaque or a.size * b.size > MAX_FORM_SIZE:
            return self._atoms.opaque(operator_range(ir.Mul, self._solver.bounds(a), self._solver.bounds(b)))
        return self._atoms.product(a, b)

    def apply(self, op: type[ir.Binary], a: Linear, b: Linear, dtype: ir.DType) -> Linear | Interval | None:
        """The exact result of an arithmetic operator, which may not fit `dtype`, or its range, or nothing."""
        match op:
            case ir.Add:
                return a + b
            case ir.Sub:
                return a - b
            case ir.Mul if not (a.terms and b.terms and (a.is_opaque or b.is_opaque)):
                return self.product(a, b)
            case ir.Mul:
                return operator_range(op, self._solver.bounds(a), self._solver.bounds(b))
            case ir.Min | ir.Max:
                return self._extreme(ir.Min if op is ir.Min else ir.Max, a, b)
            case ir.Div | ir.Mod | ir.FloorDiv | ir.FloorMod if b.value == 0:
                return None
            case ir.FloorDiv | ir.FloorMod:
                return self._divide(op, a, b)
            case ir.Div | ir.Mod if self.is_nonnegative(a) and self.is_nonnegative(b):
                return self._divide(ir.FloorDiv if op is ir.Div else ir.FloorMod, a, b)
            case ir.ShiftRight if b.value is not None and 0 <= b.value < dtype.bits:
                return self._divide(ir.FloorDiv, a, Linear.of(1 << b.value))
            case ir.ShiftLeft if b.value is not None and 0 <= b.value < dtype.bits:
                return self._wrapped(a * (1 << b.value), dtype)
            case ir.BitAnd if b.value is not None and b.value >= 0:
                is_mask = b.value & (b.value + 1) == 0
                return self._divide(ir.FloorMod, a, b + 1) if is_mask else Interval(0, b.value)
        return None

    def _wrapped(self, form: Linear, dtype: ir.DType) -> Linear | None:
        if form.value is not None:
            return Linear.of(wrap(form.value, dtype))
        return form if self.fits(form, dtype) else None

    def _extreme(self, op: type[ir.Min | ir.Max], a: Linear, b: Linear) -> Linear | Interval:
        for lesser, greater in ((a, b), (b, a)):
            if self.is_nonnegative(greater - lesser):
                return lesser if op is ir.Min else greater
        if a.is_opaque or b.is_opaque:
            return operator_range(op, self._solver.bounds(a), self._solver.bounds(b))
        return self._atoms.extreme(op, a, b)

    def _divide(self, op: type[ir.Binary], a: Linear, b: Linear) -> Linear | Interval:
        divisor = b.value
        if divisor is not None and divisor > 0:
            # If `a` is `whole * step + rest` with `0 <= rest < step`, then `rest` cannot carry into the quotient.
            for step in sorted({divisor, *[abs(k) for k in a.terms.values() if divisor % k == 0]} - {1})[::-1]:
                whole, rest = a.split(step)
                low, high = self._solver.rough(rest)
                if low // step == high // step:
                    whole, rest = whole + low // step, rest - low // step * step
                    part = self._divide(op, whole, Linear.of(divisor // step))
                    if isinstance(part, Linear):
                        return part if op is ir.FloorDiv else part * step + rest
            if divisor == 1:
                return a if op is ir.FloorDiv else Linear.of(0)
        if self.is_nonnegative(b - a - 1) and self.is_nonnegative(a):
            return Linear.of(0) if op is ir.FloorDiv else a
        if a.is_opaque or b.is_opaque:
            return operator_range(op, self._solver.bounds(a), self._solver.bounds(b))
        return self._atoms.quotient(a, b) if op is ir.FloorDiv else self._atoms.remainder(a, b)


def constraints_of(op: type[ir.Binary], difference: Linear) -> tuple[Linear, ...]:
    """Forms that are all non-negative just when `op(difference, 0)` holds. `op` is a comparison other than `NE`."""
    if op is ir.EQ:
        return difference, -difference
    oriented = difference if op in (ir.GT, ir.GE) else -difference
    return (oriented - 1 if op in (ir.GT, ir.LT) else oriented,)
