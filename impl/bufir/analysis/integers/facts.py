"""What is known of the integers at a point in a function.

Every answer about an expression holds where that expression is evaluated without undefined behaviour.
Nothing is ever known of memory: a load is any value of its type.
"""

from contextlib import AbstractContextManager
from typing import TypeAlias

from bufir import ir
from bufir.analysis.integers.arithmetic import MAX_FORM_SIZE, Arithmetic, constraints_of
from bufir.analysis.integers.bounds import Assumptions, operator_range
from bufir.analysis.integers.linear import Interval, Linear
from bufir.ir import Expr, Var

# These keep the cost of a question constant. Past them a value is known only by its range.
MAX_LOOK_DEPTH = 24
MAX_CLAUSES = 16

Checkpoint: TypeAlias = Assumptions | None

NEGATED: dict[type[ir.Binary], type[ir.Binary]] = {
    ir.LT: ir.GE,
    ir.LE: ir.GT,
    ir.EQ: ir.NE,
    ir.GE: ir.LT,
    ir.GT: ir.LE,
    ir.NE: ir.EQ,
}
"""For integers only: with a NaN, both `a < b` and `a >= b` are false."""


def is_integral(expr: Expr) -> bool:
    return expr.dtype.kind in ("int", "uint", "bool")


class Facts(Arithmetic):
    """Definitions last, since a variable has only one. Assumptions end with their `scope`."""

    def __init__(self) -> None:
        super().__init__()
        self._variables: dict[Var, Linear] = {}
        self._forms: dict[Expr, Linear | Interval] = {}

    # Definitions

    def enter_function(self, function: ir.Function) -> None:
        for var in (*function.params, *function.size_vars):
            if isinstance(var, Var) and is_integral(var):
                self.variable(var)
        for buffer in function.buffer_params:
            for extent in buffer.shape:
                if not isinstance(extent, ir.IntImm):
                    self.assume_nonnegative(self.linear(extent))

    def bind(self, var: Var, value: Expr) -> None:
        if is_integral(var) and var.dtype.lanes == 1:
            form = self.linear(value)
            if form.is_opaque:
                form = Linear.of(self._atoms.variable(var, self._bounds_in(form, var.dtype)))
            self._define(var, form)

    def bind_loop(self, var: Var, start: Expr, stop: Expr) -> None:
        first, last = self.linear(start), self.linear(stop) - 1
        low, high = self._bounds_in(first, var.dtype).low, self._bounds_in(last + 1, var.dtype).high - 1
        atom = self._atoms.variable(var, Interval(low, max(low, high)))
        form = Linear.of(atom)
        if first.terms or last.terms:
            atom.constraints = tuple([c for c in (form - first, last - form) if len(c.terms) > 1 and not c.is_opaque])
        self._define(var, form)

    def _define(self, var: Var, form: Linear) -> None:
        if var in self._variables:  # a pass is walking the same code again
            self._forms = {}
        self._variables[var] = form

    # Assumptions

    def checkpoint(self) -> Checkpoint:
        return self._solver.assumptions

    def at(self, checkpoint: Checkpoint) -> AbstractContextManager[None]:
        """Opens a `with`: answer with the assumptions of an earlier place, then go back to the present ones."""
        scope = self.scope()
        self.restore(checkpoint)
        return scope

    def scope(self) -> AbstractContextManager[None]:
        return _Scope(self)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go to another place and stay. It costs as much as the assumptions there differ from the present ones."""
        if checkpoint is not self._solver.assumptions:
            self._solver.restore(checkpoint)
            self._forms = {}

    def assuming(self, condition: Expr, holds: bool = True) -> AbstractContextManager[None]:
        scope = self.scope()
        self.assume(condition, holds)
        return scope

    def assume(self, condition: Expr, holds: bool = True) -> None:
        """Take in what can be used of a condition. One on vectors says nothing."""
        pending = [(condition, holds)] if condition.dtype.lanes == 1 else []
        for _ in range(2 * MAX_CLAUSES):
            match pending.pop() if pending else None:
                case None:
                    return
                case ir.Call(args=(inner,), intrinsic=ir.Intrinsic(is_hint=True)), truth:
                    pending.append((inner, truth))
                case ir.Not(inner), truth:
                    pending.append((inner, not truth))
                case (ir.And(a, b), True as truth) | (ir.Or(a, b), False as truth):
                    pending += [(a, truth), (b, truth)]
                case ir.Compare(a, b) as compare, truth if is_integral(a):
                    op = type(compare) if truth else NEGATED[type(compare)]
                    self._assume_sign(op, self.linear(a) - self.linear(b))
                case Var() as flag, truth:
                    self._assume_sign(ir.EQ, self.variable(flag) - int(truth))

    def _assume_sign(self, op: type[ir.Binary], difference: Linear) -> None:
        if op is not ir.NE:
            for constraint in constraints_of(op, difference):
                self.assume_nonnegative(constraint)
        elif self.is_nonnegative(difference):
            self.assume_nonnegative(difference - 1)
        elif self.is_nonnegative(-difference):
            self.assume_nonnegative(-difference - 1)

    def assume_nonnegative(self, form: Linear) -> None:
        before = self.checkpoint()
        self._solver.assume_nonnegative(form)
        if self.checkpoint() is not before:
            self._forms = {}

    # Questions

    def bounds(self, value: Expr | Linear) -> Interval:
        if isinstance(value, Linear):
            return self._solver.bounds(value)
        return self._bounds_in(self.linear(value), value.dtype)

    def _bounds_in(self, form: Linear, dtype: ir.DType) -> Interval:
        values = self._solver.bounds(form) if form.terms else Interval(form.constant, form.constant)
        return values.narrowed(Interval.of(dtype))

    def in_bounds(self, access: ir.Access) -> bool:
        """Whether each index, in every lane, lies within its own axis."""
        for index, extent in zip(access.indices, access.buffer.shape, strict=True):
            form = self.linear(index)
            if not (self.is_nonnegative(form) and self.is_nonnegative(self.linear(extent) - form - 1)):
                return False
        return True

    def proves(self, condition: Expr) -> bool:
        return self.decide(condition) is True

    def decide(self, condition: Expr) -> bool | None:
        """The value of a bool expression, if it is known and the same in all lanes."""
        value = self.linear(condition).value
        return None if value is None else bool(value)

    # Expressions as forms

    def variable(self, var: Var) -> Linear:
        if var.dtype.lanes > 1:
            return self._atoms.opaque(Interval.of(var.dtype))
        if var not in self._variables:
            self._variables[var] = Linear.of(self._atoms.variable(var, Interval.of(var.dtype)))
        return self._variables[var]

    def linear(self, expr: Expr, _depth: int = 0) -> Linear:
        """The value of an integer or bool expression; of a vector, the value of any one lane."""
        if type(expr) is Var:
            return self.variable(expr)
        if type(expr) is ir.IntImm:
            return Linear({}, expr.value)
        form = self._forms.get(expr)
        if form is None:
            if _depth >= MAX_LOOK_DEPTH:
                return self._atoms.opaque(Interval.of(expr.dtype))
            form = self._form_or_range(expr, _depth + 1)
            # An opaque atom stands for one evaluation, so a range is kept in its place.
            if isinstance(form, Interval) or not form.is_opaque:
                self._forms[expr] = form
        if type(form) is Linear:
            return form
        return Linear.of(form.low) if form.is_point else self._atoms.opaque(form)

    def _form_or_range(self, expr: Expr, depth: int) -> Linear | Interval:
        form = self._translate(expr, depth)
        if isinstance(form, Linear):
            if form.size <= MAX_FORM_SIZE:
                return form
            form = self._solver.rough(form)
        values = Interval.of(expr.dtype)
        return form.narrowed(values) if form and (form.within(values) or not expr.dtype.wraps) else values

    def _translate(self, expr: Expr, depth: int) -> Linear | Interval | None:
        """The form of `expr`, or failing that its range before any wrapping."""
        if isinstance(expr, ir.Binary) and expr.dtype.is_integer:  # ahead of the `match`, which is slow
            return self._operated(expr, depth)
        match expr:
            case ir.Compare(a, b) if is_integral(a):
                answer = self.decide_sign(type(expr), self.linear(a, depth) - self.linear(b, depth))
                return None if answer is None else Linear.of(int(answer))
            case ir.Logical(a, b):
                op = ir.Min if isinstance(expr, ir.And) else ir.Max
                return operator_range(op, *[self._solver.rough(self.linear(each, depth)) for each in (a, b)])
            case ir.Binary() if is_integral(expr.a):
                return self._operated(expr, depth)
            case ir.Cast(value, dtype) if is_integral(value) and dtype.is_integer:
                form = self.linear(value, depth)
                return form if Interval.of(value.dtype).within(Interval.of(dtype)) else self._wrapped(form, dtype)
            case ir.Broadcast(value) | ir.Call(args=(value,), intrinsic=ir.Intrinsic(is_hint=True)):
                return self.linear(value, depth)
            case ir.Not(value):
                return -self.linear(value, depth) + 1
            case ir.Ramp(base, stride, lanes):
                lane = self._atoms.opaque(Interval(0, lanes - 1))
                form = self.linear(base, depth) + self.product(lane, self.linear(stride, depth))
                return self._wrapped(form, expr.dtype) if expr.dtype.wraps else form
            case ir.Conditional(condition, then, otherwise):
                if (chosen := self.linear(condition, depth).value) is not None:
                    return self.linear(then if chosen else otherwise, depth)
                arms = [self.bounds(self.linear(arm, depth)) for arm in (then, otherwise)]
                return Interval.around(*arms[0], *arms[1])
        return None

    def _operated(self, expr: ir.Binary, depth: int) -> Linear | Interval | None:
        form = self.apply(type(expr), self.linear(expr.a, depth), self.linear(expr.b, depth), expr.dtype)
        return self._wrapped(form, expr.dtype) if expr.dtype.wraps and isinstance(form, Linear) else form


class _Scope:
    """Takes back what is assumed after it is made. A generator would take five times as long."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._outer = facts, facts.checkpoint()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._facts.restore(self._outer)
