"""What every domain of arrays shares: integers, bools, and checks under a mask. Floats are left to a subclass."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from bufir import ir
from bufir.codes import ErrorCode
from bufir.errors import IRError
from irtrial.oracle import ranges
from irtrial.oracle.arrays.integers import Array, Integers, array_of, carrier, ends, multiplied_out, of_array
from irtrial.oracle.domain import Domain, Operation, Value


class ArrayDomain(Domain):
    """A bool is an array of bools, an integer is `Integers`, and either may be Python's own if all lanes agree.

    All arrays of a batch have one rank, with extent 1 along the axes that they do not depend on. Any other value has a
    method `rearranged`, as `Integers` does.
    """

    def __init__(self) -> None:
        self.active: Array | None = None
        """The lanes that are at work, or None for all. The others hold any value, and never fail a check."""

    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if holds is True:
            return
        if holds is False or not (np.all(holds) or (self.active is not None and np.all(holds | ~self.active))):
            raise IRError(code, message.format(*shown), hint=hint)

    def choose(self, dtype: ir.DType, condition: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(condition, int):
            return then if condition else otherwise
        if dtype.is_float:
            return self.choose_float(dtype, condition, then, otherwise)
        if dtype.is_bool:
            return np.where(condition, then, otherwise)
        low, high = ranges.hull(ends(then), ends(otherwise))
        held_in = carrier(low, high)
        return of_array(np.where(condition, array_of(then, held_in), array_of(otherwise, held_in)), low, high)

    @abstractmethod
    def choose_float(self, dtype: ir.DType, condition: Array, then: Value, otherwise: Value) -> Value: ...

    def fits(self, dtype: ir.DType, value: Value) -> Value:
        if isinstance(value, Integers):
            if dtype.min_int <= value.low and value.high <= dtype.max_int:
                return True
            value.tighten()
        return super().fits(dtype, value)

    def wrap(self, dtype: ir.DType, value: Value) -> Value:
        if not isinstance(value, Integers):
            return super().wrap(dtype, value)
        if dtype.min_int <= value.low <= value.high <= dtype.max_int:
            return value
        if dtype.is_packed or any(atom.array.dtype == object for atom in value.terms):
            wrapped = array_of(super().wrap(dtype, value), dtype.computed_in.numpy)
        else:
            wrapped = multiplied_out(value.constant, value.terms, dtype.numpy)
        return of_array(wrapped, dtype.min_int, dtype.max_int)

    def fold(self, op: Operation, first: Value, operands: Value, active: Array | None) -> Value | None:
        """A quick way to `op(op(first, operands[0]), operands[1])` and so on, or None.

        `op` has its built-in rule. `operands` and `active` have one more axis, the first, along which the steps go.
        """
        return None

    def can_scan(self, op: Operation) -> bool:
        return False

    def scan(self, op: Operation, first: Value, operands: Value, axis: int, shape: tuple[int, ...]) -> Value:
        """Like `fold`, along `axis` of lanes in `shape`, but it gives the value after every step."""
        raise NotImplementedError


def rearranged(value: Value, arrange: Callable[[Array], Array]) -> Value:
    """`value` with its lanes moved, repeated or picked out by `arrange`."""
    if isinstance(value, int | float):
        return value
    return arrange(value) if isinstance(value, np.ndarray) else value.rearranged(arrange)
