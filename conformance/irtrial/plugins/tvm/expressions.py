"""Expressions in TVM's own TVMScript, where it differs from the one that we print."""

import math

from bufir import ir
from bufir.ir import INT32, INT64, Expr
from bufir.ir.build import const, is_const
from bufir.script.parser.promotion import FLOAT32_MAX
from bufir.script.parser.values import Number, Wording, Wordings
from bufir.script.printer.expressions import ExpressionPrinter, Text, is_bare
from bufir.script.printer.spelling import Names
from irtrial.runner.implementation import Unsupported

_LOOSEST, _ATOM = 0, Text("").precedence


class Expressions(ExpressionPrinter):
    def __init__(self, names: Names, wordings: Wordings) -> None:
        super().__init__(names)
        self.wordings = wordings

    def spell(self, expr: Expr) -> Text:
        _require_support(expr)
        if (wording := self.wordings.get(expr)) and not _is_respelt(expr):
            return self._worded(wording)
        text = self._respelt(expr)
        return super().spell(expr) if text is None else Text(text)

    def as_typed(self, operand: Expr | Number, is_enclosed: bool = True) -> str:
        """An operand of a wording: a bare literal stays bare, and TVM gives it its type."""
        if isinstance(operand, Expr):
            return self.typed(operand) if is_enclosed or is_bare(operand) else self.operand(operand, _ATOM)
        return f'float("{operand}")' if isinstance(operand, float) and not math.isfinite(operand) else repr(operand)

    def _worded(self, wording: Wording) -> Text:
        is_call = wording.form.startswith("T.")
        operands = [self.as_typed(each, is_call) for each in wording.operands]
        if is_call:
            return Text(f"{wording.form}({', '.join(operands)})")
        return Text(f" {wording.form} ".join(operands) if len(operands) > 1 else wording.form + operands[0], _LOOSEST)

    def _respelt(self, expr: Expr) -> str | None:
        match expr:
            case ir.FloatImm(value, dtype) if FLOAT32_MAX < abs(value) < math.inf:  # too much for `T.float64`
                return f'T.FloatImm("{dtype}", {value!r})'
            case ir.FloatImm(value, dtype):
                # Every digit, since TVM folds constants as doubles without first rounding them to their type.
                return f"T.{dtype}({value!r})" if math.isfinite(value) else f'T.{dtype}("{value}")'
            case ir.IntImm(value, dtype) if value > INT64.max_int:
                return f'T.reinterpret("{dtype}", T.int64({value - (1 << 64)}))'
            case ir.Load(predicate=Expr()):
                return self._masked_load(expr)
            case ir.Call(name="undef"):  # a defined program never evaluates it
                return self(const(0, expr.dtype))
            case ir.Call(name="clz"):
                count = f"T.clz({self.typed(expr.args[0])})"
                return count if expr.dtype is INT32 else f'T.Cast("{expr.dtype}", {count})'
            case ir.Call(name, operands):
                return f"T.{name}({', '.join([self.typed(each) for each in operands])})"
            case ir.Let(var, value, body):
                bound = self.typed(value)
                name = self.variable(var)
                return f"T.Let({self.typed(body)}, where={{{name}: {bound}}})"
        return None

    def variable(self, var: ir.Var) -> str:
        """Make a variable that something other than a statement will bind."""
        name = self.names.define(var)
        self.prelude.append(f'{name} = T.Var("{name}", "{var.dtype}")')
        return name

    def _masked_load(self, load: ir.Load) -> str:
        assert load.predicate is not None
        zero = self.typed(const(0, load.dtype))
        if load.dtype.lanes == 1:
            return f"T.if_then_else({self(load.predicate)}, {self.element(load.buffer, load.indices)}, {zero})"
        if load.dtype.is_bool:
            raise Unsupported("TVM cannot give a value to the lanes that it masks off in a vector of bools")
        # The lanes that TVM masks off hold no value, and ours hold zero. The mask is written twice since TVM cannot
        # compile a let of it, and the load stays out of the select, in whose arm TVM would take the mask to be true.
        place = f"{self.names[load.buffer]}, {self.masked_indices(load)}"
        lanes = f'T.masked_load("{load.dtype}", {place}, {self(load.predicate)})'
        name = self.variable(ir.Var("lanes", dtype=load.dtype))
        return f"T.Let(T.Select({self(load.predicate)}, {name}, {zero}), where={{{name}: {lanes}}})"

    def masked_indices(self, access: ir.Load | ir.Store) -> str:
        last, strides = access.indices[-1] if access.indices else None, access.buffer.strides
        is_run = isinstance(last, ir.Ramp) and is_const(last.stride, 1) and (not strides or is_const(strides[-1], 1))
        if not is_run or access.buffer.dtype.lanes > 1:
            raise Unsupported("TVM masks only a run of adjacent scalar elements")
        return ", ".join(self.each(access.indices))


def _require_support(expr: Expr) -> None:
    match expr:
        case ir.IfThenElse(condition) if condition.dtype.lanes > 1:
            raise Unsupported("TVM's `if_then_else` takes no vector condition")
        case ir.Shuffle(vectors, picks) if len(picks) > sum(each.dtype.lanes for each in vectors):
            raise Unsupported("TVM's `Shuffle` gives no more lanes than it takes")
        case ir.Call(name="clz") if expr.dtype.lanes > 1:
            raise Unsupported("TVM's `clz` takes no vector")


def _is_respelt(expr: Expr) -> bool:
    """Whether it is translated however it was typed."""
    match expr:
        case ir.Var() | ir.Call(name="undef"):
            return True
        case ir.FloatImm(value):
            return FLOAT32_MAX < abs(value) < math.inf
    return expr.dtype is ir.HANDLE  # an address depends on how its buffer is translated
