"""The interface through which a node says how it is generated."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from bufir import ir
from bufir.extension import Seam, on_change
from bufir.ir import DType, build
from irtrial.fuzz.generator.constructs import buffers, conditions, expressions, places, statements
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.known_buffers import Array, Place, bytes_of, shape_of, widest
from irtrial.fuzz.generator.state.terms import Grade, Term, apply, cast, constant, fit, unknown

_USUAL_REPEATS = 4
"""How often a body is taken to run, in the count that keeps programs quick."""
_MOST_COUNTER_VALUES = 16


class Element(NamedTuple):
    """An initialised element, in bounds."""

    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]

    def load(self) -> ir.Expr:
        return ENCODING.load(self.buffer, self._fresh_indices())

    def store(self, value: ir.Expr) -> ir.Stmt:
        return ENCODING.store(self.buffer, self._fresh_indices(), value)

    def _fresh_indices(self) -> tuple[ir.Expr, ...]:
        return tuple(ir.substitute(each, {}) for each in self.indices)


class _NoMemoryError(Exception):
    """A callee was given no buffer that will do, and cannot add a parameter."""


class Draft:
    """The parts for one node. Each is defined wherever, and however often, the node evaluates it."""

    def __init__(self, builder: Builder, budget: int) -> None:
        self.builder = builder
        self.budget = budget
        self.dice = builder.dice
        self._known: dict[ir.Var | ir.Buffer, Term | Array] = {}
        self._defined: list[ir.Var | ir.Buffer] = []

    def dtype(self, accepts: Callable[[DType], bool] = lambda _: True) -> DType:
        """A scalar type, most often one that the program already uses."""
        usual = self.builder.style.dtype()
        return usual if accepts(usual) else self.dice.choice([each for each in usual_types() if accepts(each)])

    def integer(self, low: int, high: int, dtype: DType = ir.INT32) -> ir.Expr:
        """From `low` to `high`, both included."""
        if self.dice.chance(0.5):
            number = self.dice.randint(low, high)
            return (self.builder.hidden if self.dice.chance(0.3) else constant)(number, dtype).expr
        return fit(self.dice, expressions.value(self.builder, dtype, self.dice.randint(0, 1)), low, high).expr

    def value(self, dtype: DType, *seeing: ir.Var) -> ir.Expr:
        """Any value of the type. It may use the variables `seeing`."""
        inner = self.builder.inner()
        inner.terms += [known for each in seeing if isinstance(known := self._known[each], Term)]
        return expressions.exact(inner, dtype, self.dice.randint(0, 2 if self.budget > 1 else 1)).expr

    def condition(self) -> ir.Expr:
        return conditions.fork(self.builder).condition

    def array(self, dtype: DType, shape: tuple[int, ...] | None = None, *, update: bool = False) -> ir.Buffer:
        """An initialised buffer to read. With `update`, the node may also leave any value in it."""
        return self._array(dtype, shape, update).buffer

    def element(self, dtype: DType, *, update: bool = False) -> Element:
        """An element of such a buffer."""
        b, array = self.builder, self._array(dtype, None, update)
        b.places.append(place := Place(array, tuple(places.index(b, extent).expr for extent in array.extents)))
        return Element(array.buffer, places.again(place).indices)

    def variable(self, dtype: DType = ir.INT32, bounds: tuple[int, int] | None = None) -> ir.Var:
        """For the node to define: with any value, or with one within `bounds`, both included."""
        var = ir.Var(self.builder.style.name("t"), dtype=dtype)
        self._known[var] = Term(var, *bounds) if bounds else unknown(var)
        return var

    def buffer(self, dtype: DType, shape: tuple[int, ...] | None = None) -> ir.Buffer:
        """For the node to allocate. It is filled where it comes into scope."""
        b = self.builder
        array = buffers.temporary(b, dtype, self._dims(shape), b.style.storage(dtype))
        self._known[array.buffer] = array
        return array.buffer

    def alias(self, source: ir.Buffer) -> tuple[ir.Buffer, ir.Expr]:
        """A buffer that fits in `source`, and its aligned offset in bytes. It is in scope after the node."""
        b = self.builder
        owner = next(each for each in reversed(b.usable()) if each.buffer is source)
        owner = owner._replace(room=min(owner.room, bytes_of(owner.dtype, owner.dims)))
        dtype, offset, dims = buffers.part_of(b, owner, pure=False)
        buffer = build.new_buffer(b.style.name("V"), dtype, shape_of(dims), source.scope)
        alignment = math.gcd(owner.alignment, dtype.size)
        self._known[buffer] = Array(buffer, dims, owner.storage, bytes_of(dtype, dims), alignment)
        self.define(buffer)
        return buffer, apply(ir.Mul, cast(offset, b.style.index_type), dtype.size).expr

    def body(self, *seeing: ir.Var | ir.Buffer, once: bool = False) -> ir.Seq:
        """Statements that may run any number of times, with `seeing` in scope.

        If they run exactly `once`, they may jump out of the node.
        """
        inner = self.builder.inner()
        counters = {each: term for each in seeing if not once and (term := _as_counter(self._known[each]))}
        for term in counters.values():
            inner = inner.looping(term)
        for each in seeing:
            if each not in counters:
                self._bring_in(inner, each)
        if not once:
            inner.repeats = max(inner.repeats, self.builder.repeats * _USUAL_REPEATS)
            inner.can_break = inner.can_return = False
        return statements.scope(inner, self.budget)

    def define(self, *defined: ir.Var | ir.Buffer) -> None:
        """Have these in scope after the statement."""
        self._defined += defined

    def invite(self, *passes: str) -> None:
        """Make it likely that the program is put through these."""
        self.builder.invite(*passes)

    def _bring_in(self, b: Builder, defined: ir.Var | ir.Buffer) -> None:
        known = self._known[defined]
        if isinstance(known, Term):
            b.terms.append(known)
            b.unobserved.append(known)
        elif known.storage.is_aliased:
            b.arrays.append(known)
        else:
            buffers.introduce(b, known)

    def _dims(self, shape: tuple[int, ...] | None) -> tuple[Term, ...]:
        return tuple(map(constant, (self.dice.randint(1, 8),) if shape is None else shape))

    def _array(self, dtype: DType, shape: tuple[int, ...] | None, update: bool) -> Array:
        b = self.builder
        fitting = [each for each in b.usable() if each.dtype is dtype and each.storage.grade is not Grade.ROUGH]
        fitting = [each for each in fitting if shape is None or _has_shape(each, shape)]
        fitting = [each for each in fitting if not update or _takes_anything(each)]
        if fitting and (b.signature is None or self.dice.chance(0.8)):
            array = self.dice.recent(fitting)
        elif b.signature:
            array = b.signature.buffer(dtype, self._dims(shape), widest(dtype), plain=True)
            b.signature.arrays.append(array)
        else:
            raise _NoMemoryError
        array.storage.is_aliased = True  # so that a schedule may refuse to change its layout
        return array


def _as_counter(known: Term | Array) -> Term | None:
    """A variable of few values is treated as a loop's: it indexes buffers, and results are kept for each value."""
    is_integer = isinstance(known, Term) and known.dtype.is_integer and known.dtype.lanes == 1
    return known if isinstance(known, Term) and is_integer and known.high - known.low < _MOST_COUNTER_VALUES else None


def _has_shape(array: Array, shape: tuple[int, ...]) -> bool:
    return array.extents == shape and all(isinstance(dim.expr, ir.IntImm) for dim in array.dims)


def _takes_anything(array: Array) -> bool:
    storage, most = array.storage, widest(array.dtype)
    is_wide = (storage.low, storage.high, storage.grade) == (most.low, most.high, most.grade)
    return is_wide and storage.is_writable and not storage.is_punned


@cache
def makers(seam: Seam[Any, Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(maker for node in seam for maker in seam.all_for_class(node)))


on_change(makers.cache_clear)


def add_statement(b: Builder, make: Callable[..., ir.Stmt | None], budget: int, *given: object) -> bool:
    """False if `make` declined."""
    draft = Draft(b, budget)
    try:
        stmt = make(draft, *given)
    except _NoMemoryError:
        return False
    if stmt is None:
        return False
    b.emit(stmt)
    for each in draft._defined:
        draft._bring_in(b, each)
    return True


def expression(b: Builder, make: Callable[[Draft, DType], ir.Expr | None], dtype: DType, depth: int) -> Term | None:
    try:
        expr = make(Draft(b, depth), dtype)
    except _NoMemoryError:
        return None
    return None if expr is None else unknown(expr)
