"""How the values of a loop's body, or of a vector expression, differ between lanes, and what vectors would gain."""

from __future__ import annotations

from collections import Counter
from enum import Enum, auto
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.integers.folding import DIVISIONS
from bufir.codegen.operators import may_round_twice
from bufir.codegen.vectors.calls import vector_gain
from bufir.ir import BOOL, FLOAT32, Buffer, Expr, IntImm, Load, Var

if TYPE_CHECKING:
    from bufir.codegen.vectors.speculation import Speculation

MAX_STRIDE = 1 << 20
MAX_SHUFFLED_STRIDE = 4
MAX_PERIOD = 4
_INTEGERS = [ir.dtype(f"{kind}{bits}") for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
_PLAIN_TYPES = {BOOL, FLOAT32, ir.FLOAT64, *_INTEGERS}


class Form(Enum):
    UNIFORM = auto()
    """The same in all lanes."""
    AFFINE = auto()
    """An integer that grows by a constant from lane to lane."""
    WHOLE = auto()
    """One vector operation on its operands."""
    BY_LANE = auto()
    """Scalar code for each lane. This serves for anything, and evaluates no more than the program does."""


class Variation:
    def __init__(self, speculation: Speculation, vector_math: bool) -> None:
        self.can_speculate = speculation
        self.vector_math = vector_math
        self.has_avx512 = speculation.planner.target.has_avx512
        # AVX-512 picks from two vectors in one instruction.
        self.max_step = MAX_SHUFFLED_STRIDE * (2 if self.has_avx512 else 1)
        self.index_types = (ir.INT32, ir.INT64) if self.has_avx512 else (ir.INT32,)
        self.strides: dict[Expr, int | None] = {}
        self.private: set[Buffer] = set()
        """Allocations of which each lane has its own."""
        self.columns: dict[Load, Load] = {}
        """Loads whose vectors are made ahead of the loop, each with the first of those that are the same."""
        self.gain = 0.0
        self.loss = 0.0
        """Both in scalar operations for one lane."""
        self.steps: Counter[int | None] = Counter()
        """How many loads and stores of whole vectors have each distance between lanes."""
        self.widest = 1
        """Bytes in a lane of the widest vector."""
        self._forms: dict[Expr, Form] = {}

    def stride(self, node: Expr) -> int | None:
        """How much `node` grows from one lane to the next, if that is a constant."""
        if node not in self.strides:
            stride = self._stride(node)
            self.strides[node] = stride if stride is None or abs(stride) <= MAX_STRIDE else None
        return self.strides[node]

    def _stride(self, node: Expr) -> int | None:
        if isinstance(node, ir.Let) and node.var.dtype.lanes == node.dtype.lanes == 1:
            self.strides[node.var] = self.stride(node.value)
        elif isinstance(node, (Var, ir.Let, ir.Shuffle, ir.Reinterpret)) and node.dtype.lanes > 1:
            return None
        elif isinstance(node, Load) and (node.buffer in self.private or node.buffer.dtype.lanes > 1):
            return None if node.buffer in self.private or node.dtype.lanes > 1 else 0
        elif isinstance(node, (ir.Let, ir.Shuffle, ir.Reinterpret)) and operands(node)[0].dtype.lanes > 1:
            return 0  # a scalar made of vectors, which only a vector expression holds
        strides = [self.stride(each) for each in operands(node)]
        is_exact = node.dtype.is_integer and not node.dtype.wraps
        match node, strides:
            case ir.Ramp(_, IntImm(step)), _ if is_exact:
                return step
            case ir.Ramp(), _:
                return None
            case _ if all(each == 0 for each in strides):
                return 0
            case ((ir.Add() | ir.Sub()), [int(a), int(b)]) if is_exact:
                return a + b if isinstance(node, ir.Add) else a - b
            case ir.Mul(left, right), [int(a), int(b)] if is_exact:
                factor = constant(right) if a else constant(left)
                return None if factor is None else factor * (a or b)
            case ir.Cast(value), [int(a)] if is_exact and value.dtype.bits <= node.dtype.bits:
                return a
        return None

    def step(self, access: ir.Access) -> int | None:
        """How many scalar elements apart the lanes of an access are, if that is a constant."""
        if access.predicate is not None or any(self.stride(each) != 0 for each in access.indices[:-1]):
            return None
        if access.buffer.dtype.lanes > 1:
            return 1 if all(each.dtype.lanes == 1 for each in access.indices) else None
        return self.stride(access.indices[-1]) if access.indices else 0

    def form(self, node: Expr) -> Form:
        if node not in self._forms:
            stride = self.stride(node)
            if stride is None:
                self._forms[node] = Form.WHOLE if self._has_vector_form(node) else Form.BY_LANE
            else:
                self._forms[node] = Form.AFFINE if stride else Form.UNIFORM
        return self._forms[node]

    def _has_vector_form(self, node: Expr) -> bool:
        if not all(map(has_vectors, (node.dtype, *[each.dtype for each in operands(node)]))):
            return False
        match node:
            case Load() if node in self.columns:
                return True
            case Load():
                step = self.step(node)
                return node.buffer in self.private or (step is not None and -1 <= step <= self.max_step and step != 0)
            case ir.Logical(a, b):
                return self.stride(a) == 0 or self.can_speculate(b, a, self.is_cheap)
            case ir.Binary(a, b) if a.dtype.is_bool:
                return isinstance(node, (ir.BitAnd, ir.BitOr, ir.BitXor))
            case ir.Binary(a, b) if isinstance(node, DIVISIONS):
                return isinstance(node, ir.Div) if a.dtype.is_float else (constant(b) or 0) > 0
            case ir.IfThenElse(test, then, otherwise):
                return self.stride(test) == 0 or all(
                    self.can_speculate(arm, test, self.is_cheap) for arm in (then, otherwise)
                )
            case ir.Cast(value):
                return not node.dtype.is_packed or not may_round_twice(value.dtype.scalar, node.dtype.scalar)
            case ir.Reinterpret(value):
                return value.dtype.lanes == node.dtype.lanes and not (value.dtype.is_bool or node.dtype.is_bool)
            case ir.Call():
                return vector_gain(node, self.vector_math) > 0
            case ir.Let(var):
                return var.dtype.lanes == node.dtype.lanes == 1
        return isinstance(node, (Var, ir.Binary, ir.Not, ir.Select))

    def has_vector_index(self, load: Load) -> bool:
        is_plain = load.predicate is None and load.dtype.lanes == 1 and load.buffer not in self.private
        if (
            not is_plain
            or len(load.indices) != 1
            or load.indices[0].dtype not in self.index_types
            or not has_vectors(load.dtype)
        ):
            return False
        return self.form(load.indices[0]) is Form.WHOLE and Periodic(self, MAX_PERIOD).step(load) is None

    def has_narrow_counters(self, node: Expr) -> bool:
        """Whether `node` casts or compares counters of 64 bits for which 32 will do, so that twice as many fit."""
        parts = operands(node) if isinstance(node, (ir.Cast, ir.Compare)) else ()
        if not parts or any(each.dtype is not ir.INT64 or self.stride(each) is None for each in parts):
            return False
        drops_the_rest = node.dtype.is_integer and node.dtype.bits <= 32
        return drops_the_rest or all(map(self.can_speculate.fits_int32, parts))

    def extreme_of(self, test: Expr, *arms: Expr) -> type[ir.Binary] | None:
        """`Min` or `Max`, if the last term of `test` picks the lesser or greater of two simple arms."""
        is_simple = all(isinstance(each, (Load, Var)) or self.stride(each) is not None for each in arms)
        if not is_simple or arms[0].dtype.is_bool or self.form(test) is not Form.WHOLE:
            return None
        if isinstance(test, ir.Logical) and self.stride(test.a) != 0:
            return self.extreme_of(test.b, *arms)
        if not isinstance(test, (ir.LT, ir.GT)):
            return None
        lesser_first = (test.a, test.b) if isinstance(test, ir.LT) else (test.b, test.a)
        if all(map(ir.structural_equal, lesser_first, arms)):
            return ir.Min
        return ir.Max if all(map(ir.structural_equal, lesser_first, arms[::-1])) else None

    def is_cheap(self, load: Load) -> bool:
        return self.form(load) is not Form.BY_LANE

    def survey(self, node: Expr, times: float) -> None:
        """Count one use of `node` as a vector."""
        form = self.form(node)
        self.widen(node.dtype)
        if isinstance(node, DIVISIONS) and form is Form.WHOLE:
            self.widen(ir.INT16)
        if isinstance(node, Load) and form is Form.BY_LANE and self.has_vector_index(node):
            self.survey(node.indices[0], times)
        if form is Form.BY_LANE:
            self.loss += times * (1 if isinstance(node, Load) and node.dtype.scalar.size > 1 else 2)
        elif form is Form.WHOLE and not isinstance(node, Var):
            self.gain += times * self._gain(node)
            if isinstance(node, Load) and node.buffer not in self.private:
                self.steps[self.step(node)] += int(times)
            if self.has_narrow_counters(node):
                self.widen(ir.INT32)
                return
            for each in () if isinstance(node, Load) else operands(node):
                self.survey(each, times)

    def survey_store(self, store: ir.Store, times: float) -> None:
        self.survey(store.value, times)
        if store.buffer not in self.private:
            self.steps[1] += int(times)
        if store.buffer in self.private or self.step(store) == 1:
            self.gain += times
        else:
            self.loss += 2 * times

    def widen(self, dtype: ir.DType) -> None:
        self.widest = max(self.widest, dtype.scalar.computed_in.size)

    def _gain(self, node: Expr) -> float:
        if isinstance(node, ir.Call):
            return vector_gain(node, self.vector_math)
        return 4 if isinstance(node, DIVISIONS) or (node.dtype.is_packed and not isinstance(node, Load)) else 1


class Periodic(Variation):
    """Compares each lane with the one `period` lanes on. So `i // 2` has a stride, and `i % 2` is uniform."""

    def __init__(self, lanes: Variation, period: int) -> None:
        super().__init__(lanes.can_speculate, lanes.vector_math)
        self.lanes, self.period = lanes, period

    def _stride(self, node: Expr) -> int | None:
        if (stride := self.lanes.stride(node)) is not None:
            return stride * self.period
        if isinstance(node, DIVISIONS) and (divisor := constant(node.b) or 0) > 0:
            stride = self.stride(node.a)
            floors = isinstance(node, (ir.FloorDiv, ir.FloorMod)) or self.can_speculate.is_nonnegative(node.a)
            if stride is not None and stride % divisor == 0 and floors:
                return stride // divisor if isinstance(node, (ir.Div, ir.FloorDiv)) else 0
        return None if isinstance(node, (Var, Load, ir.Let)) else super()._stride(node)


def has_vectors(dtype: ir.DType) -> bool:
    """Whether the lanes are numbers of C, or floats that become such."""
    lane = dtype.scalar
    return lane in _PLAIN_TYPES or (lane.is_float and lane.held_in is FLOAT32)


def constant(node: Expr) -> int | None:
    node = node.value if isinstance(node, ir.Broadcast) else node
    return node.value if isinstance(node, IntImm) else None


def operands(node: Expr) -> tuple[Expr, ...]:
    match node:
        case ir.Binary(a, b) | ir.Ramp(a, b) | ir.Let(_, a, b):
            return a, b
        case ir.Not(value) | ir.Conversion(value) | ir.Broadcast(value):
            return (value,)
        case ir.Conditional(test, then, otherwise):
            return test, then, otherwise
        case ir.Call():
            return node.args
        case ir.Shuffle():
            return node.vectors
        case Load():
            return node.indices if node.predicate is None else (*node.indices, node.predicate)
    return ()
