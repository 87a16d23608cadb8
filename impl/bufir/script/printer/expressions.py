"""Expressions as text."""

from typing import NamedTuple

from bufir import ir, seams
from bufir.ir import INT32, Buffer, Expr
from bufir.script.printer.spelling import Names, float_text, quoted

_OR, _AND, _NOT, _COMPARE, _BIT_OR, _BIT_XOR, _BIT_AND, _SHIFT, _SUM, _PRODUCT, _UNARY, _ATOM = range(12)
_PRECEDENCE: dict[type[Expr], int] = {
    ir.Or: _OR,
    ir.And: _AND,
    **dict.fromkeys((ir.EQ, ir.NE, ir.LT, ir.LE, ir.GT, ir.GE), _COMPARE),
    ir.BitOr: _BIT_OR,
    ir.BitXor: _BIT_XOR,
    ir.BitAnd: _BIT_AND,
    **dict.fromkeys((ir.ShiftLeft, ir.ShiftRight), _SHIFT),
    **dict.fromkeys((ir.Add, ir.Sub), _SUM),
    **dict.fromkeys((ir.Mul, ir.Div, ir.FloorDiv, ir.FloorMod), _PRODUCT),
}
_MAX_NESTING = 50
"""Python reads only so many nested brackets, so a deeper operand is named by a `T.meta_var` first."""


class Text(NamedTuple):
    text: str
    precedence: int = _ATOM


def is_bare(expr: Expr) -> bool:
    """Whether `expr` prints as a literal that would take the type of its neighbour."""
    return isinstance(expr, ir.IntImm) and expr.dtype is INT32


class ExpressionPrinter:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.scalars: set[Buffer] = set()
        self.prelude: list[str] = []
        """Lines that have to come before the statement being printed."""
        self._nesting = 0

    def __call__(self, expr: Expr, at_least: int = _OR) -> str:
        return self.operand(expr, at_least)

    def operand(self, expr: Expr, at_least: int = _OR) -> str:
        """Recursion comes here, since calling an instance goes through C, whose stack is short."""
        outer = self._nesting
        spills = outer >= _MAX_NESTING and not isinstance(expr, (ir.Var, ir.IntImm, ir.FloatImm))
        self._nesting = 0 if spills else outer + 1
        text, precedence = self.spell(expr)
        self._nesting = outer
        if spills:
            name = self.names.temporary()
            self.prelude.append(f"{name} = T.meta_var({text})")
            return name
        return text if precedence >= at_least else f"({text})"

    def typed(self, expr: Expr) -> str:
        return f"T.int32({self.operand(expr)})" if is_bare(expr) else self.operand(expr)

    def each(self, exprs: tuple[Expr, ...]) -> list[str]:
        return [self.operand(expr) for expr in exprs]

    def element(self, buffer: Buffer, indices: tuple[Expr, ...]) -> str:
        name = self.names[buffer]
        return name if buffer in self.scalars else f"{name}[{', '.join(self.each(indices)) or '()'}]"

    def ends(self, start: Expr, stop: Expr) -> list[str]:
        spell = self if start.dtype is stop.dtype is INT32 else self.typed
        return [spell(start), spell(stop)]

    def region(self, region: ir.Region) -> str:
        parts = [
            self(each.start) if each.stop is None else ":".join(self.ends(each.start, each.stop))
            for each in region.ranges
        ]
        return f"{self.names[region.buffer]}[{', '.join(parts) or '()'}]"

    def spell(self, expr: Expr) -> Text:
        match expr:
            case ir.Var():
                return Text(self.names[expr])
            case ir.IntImm(value, dtype):
                if dtype is INT32:
                    return Text(str(value), _UNARY)
                return Text(f"T.{dtype}({bool(value) if dtype.is_bool else value})")
            case ir.FloatImm(real, dtype):
                return Text(f"T.{dtype}({float_text(real, dtype)})")
            case ir.Binary():
                return self._binary(expr)
            case ir.Not(operand):
                return Text(f"not {self.operand(operand, _NOT)}", _NOT)
            case ir.Load(buffer, indices, None):
                return Text(self.element(buffer, indices))
        if write := seams.EXPRESSION_PRINTING.for_class(type(expr)):
            return Text(write(expr, self))
        name, arguments = self._as_call(expr)
        return Text(f"T.{name}({', '.join(arguments)})")

    def _binary(self, expr: ir.Binary) -> Text:
        precedence = _PRECEDENCE.get(type(expr))
        if precedence is None or (isinstance(expr, ir.Div) and not expr.dtype.is_float):
            name = "truncdiv" if isinstance(expr, ir.Div) else expr.symbol
            return Text(f"T.{name}({self.operand(expr.a)}, {self.operand(expr.b)})")
        if is_bare(expr.a) and is_bare(expr.b):
            left = self.typed(expr.a)  # or Python would do the arithmetic
        else:
            left = self.operand(expr.a, precedence + (precedence == _COMPARE))
        return Text(f"{left} {expr.symbol} {self.operand(expr.b, precedence + 1)}", precedence)

    def _as_call(self, expr: Expr) -> tuple[str, list[str]]:
        dtype = quoted(expr.dtype.name)
        match expr:
            case ir.Load(buffer, indices, Expr() as predicate):
                return "masked_load", [dtype, self.names[buffer], *self.each((*indices, predicate))]
            case ir.Conversion(value):
                return "Cast" if isinstance(expr, ir.Cast) else "reinterpret", [dtype, self.operand(value)]
            case ir.Conditional(condition, then, otherwise):
                name = "Select" if isinstance(expr, ir.Select) else "if_then_else"
                return name, self.each((condition, then, otherwise))
            case ir.Call(args=args) if expr.intrinsic.cast_to not in (None, expr.dtype.scalar if args else expr.dtype):
                return expr.name, [*self.each(expr.args), f"dtype={dtype}"]
            case ir.Call():
                return expr.name, self.each(expr.args)
            case ir.Let(var, value, body):
                bound, name = self.operand(value), self.names.define(var)
                self.prelude.append(f"{name} = T.{var.dtype}()")
                return "Let", [self.operand(body), f"where={{{name}: {bound}}}"]
            case ir.Ramp(base, stride, lanes):
                return "Ramp", [self.operand(base), self.operand(stride), str(lanes)]
            case ir.Broadcast(value, lanes):
                return "Broadcast", [self.operand(value), str(lanes)]
            case ir.Shuffle(vectors, picks):
                return "Shuffle", [f"[{', '.join(self.each(vectors))}]", str(list(picks))]
        # What is left is a location, from an encoding that makes it an expression.
        location = {name: getattr(expr, name) for name in ir.field_names(type(expr))}
        return "access", [self.element(location["buffer"], location["indices"])]
