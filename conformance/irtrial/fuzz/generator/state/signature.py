"""The entry's parameters, which are added as the body asks for them, and their inputs.

The generator knows the value of each scalar and size, and the compiler does not.
"""

import math
from dataclasses import replace
from typing import Any

from bufir import ir
from bufir.ir import DType, Var, build
from irtrial.fuzz.generator.state.known_buffers import Array, Storage, bytes_of, shape_of, widest
from irtrial.fuzz.generator.state.style import Style
from irtrial.fuzz.generator.state.terms import Term, constant


class Signature:
    def __init__(self, style: Style) -> None:
        self.style = style
        self.dice = style.dice
        self.params: list[Var | ir.Buffer] = []
        self.inputs: dict[str, Any] = {}
        self.arrays: list[Array] = []
        """Those that any statement may use."""
        self.prologue: list[ir.Stmt] = []
        self._scalars: dict[tuple[DType, int], Term] = {}
        self._sizes: list[Var] = []

    def scalar(self, dtype: DType, value: int) -> Term:
        if (dtype, value) not in self._scalars:
            var = self._variable("s", dtype, bool(value) if dtype.is_bool else value)
            self._scalars[dtype, value] = Term(var, value, value)
        return self._scalars[dtype, value]

    def size(self, dtype: DType, value: int) -> Term:
        """A scalar that, if it is some buffer's extent or stride, may be left to that buffer to define."""
        term = self.scalar(dtype, value)
        if isinstance(term.expr, Var) and self.dice.chance(0.7):
            self._sizes.append(term.expr)
        return term

    def argument(self, dtype: DType) -> Term:
        """A new scalar or vector of any value."""
        lanes = self._numbers(dtype, dtype.lanes, widest(dtype), self.style.edges)
        var = self._variable("s", dtype, lanes if dtype.lanes > 1 else lanes[0])
        return Term(var) if dtype.is_float else Term(var, int(min(lanes)), int(max(lanes)))

    def buffer(
        self, dtype: DType, dims: tuple[Term, ...], storage: Storage, *, plain: bool = False, tame: bool = False
    ) -> Array:
        """A new buffer parameter. If `tame`, its integers start small whatever its storage allows."""
        buffer = build.new_buffer(self.style.name("A"), dtype, shape_of(dims))
        count = math.prod(dim.low for dim in dims) * dtype.lanes
        edges = 0 if tame else max(self.style.edges, 0.5 * (storage.is_punned and dtype.is_integer))
        values = self._numbers(dtype, count, storage, edges)
        array = Array(buffer, dims, storage, bytes_of(dtype, dims))
        layout = "plain" if plain or not (count and dims) else self.dice.weighted(_LAYOUTS)
        if layout == "handle":
            self.params.append(handle := Var(buffer.name.lower(), dtype=ir.HANDLE))
            self.inputs[handle.name] = {"dtype": dtype.scalar.name, "values": values}
            self.prologue.append(ir.DeclBuffer(declared := replace(buffer, data=handle)))
            return array._replace(buffer=declared)
        if layout == "strided":
            strides = gapped_strides(self.style, array.extents)
            terms = [self.size(ir.INT32, each) if self.dice.chance(0.2) else constant(each) for each in strides]
            array = array._replace(buffer=replace(buffer, strides=shape_of(tuple(terms))), room=0)
        elif layout == "offset":
            array = array._replace(buffer=replace(buffer, elem_offset=ir.IntImm(self.dice.randint(1, 5))), room=0)
        self.params.append(array.buffer)
        self.inputs[buffer.name] = values or 0
        return array

    def result(self, dtype: DType, dims: tuple[Term, ...]) -> ir.Buffer:
        """A buffer that only its maker writes, so that nothing hides what is left in it."""
        buffer = build.new_buffer(self.style.name("R"), dtype, shape_of(dims))
        self.params.append(buffer)
        self.inputs[buffer.name] = 7 if dtype.is_float else min(77, dtype.max_int)
        return buffer

    def can_overlap(self, owner: Array) -> bool:
        is_owner = owner.buffer in self.params and isinstance(self.inputs[owner.buffer.name], list)
        return is_owner and owner.is_plain and not self.style.noalias

    def overlapping(self, owner: Array, dtype: DType, dims: tuple[Term, ...], shift: int) -> Array:
        """A parameter that starts `shift` bytes into `owner`."""
        buffer = build.new_buffer(self.style.name("A"), dtype, shape_of(dims))
        self.params.append(buffer)
        self.inputs[buffer.name] = {"alias": owner.buffer.name, "byte_offset": shift}
        owner.storage.is_aliased = True
        return Array(buffer, dims, owner.storage, bytes_of(dtype, dims), math.gcd(shift, 8))

    def finished(self) -> tuple[Var | ir.Buffer, ...]:
        bare = [each for param in self.params if isinstance(param, ir.Buffer) for each in param.layout]
        return tuple(param for param in self.params if not (param in self._sizes and param in bare))

    def _variable(self, stem: str, dtype: DType, value: Any) -> Var:
        self.params.append(var := Var(self.style.name(stem), dtype=dtype))
        self.inputs[var.name] = value
        return var

    def _numbers(self, dtype: DType, count: int, storage: Storage, edges: float) -> list[Any]:
        if dtype.is_bool:
            return [self.dice.chance(0.5) for _ in range(count)]
        if dtype.is_float:
            return [self.dice.real(dtype.scalar, edges) for _ in range(count)]
        return [self.dice.integer(storage.low, storage.high, edges) for _ in range(count)]


_LAYOUTS = {"plain": 20, "strided": 2, "offset": 1, "handle": 1}


def gapped_strides(style: Style, extents: tuple[int, ...]) -> list[int]:
    """Strides that keep elements apart, in any order of axes and with gaps."""
    strides, step = [0] * len(extents), style.dice.one_of(1, 1, 2)
    for axis in style.dice.shuffled(range(len(extents))):
        strides[axis] = step
        step = step * extents[axis] + style.dice.one_of(0, 1, 3)
    return strides
