"""Python's own functions and comprehensions, which are worked out over constants and tuples as a program is read."""

import ast
import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from bufir import ir
from bufir.ir import Expr
from bufir.script.parser import literals
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.context import Context
from bufir.script.parser.names import inlined
from bufir.script.parser.promotion import binary, convert
from bufir.script.parser.values import Value, as_name, expected, unpacked, unsupported

_MATH = "sqrt isqrt exp log log2 log10 floor ceil trunc pow fabs sin cos tan tanh gcd lcm"
_ON_CONSTANTS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (min, max, abs, int, float, bool, round, divmod, all, any, sorted, range)},
    **{f"math.{name}": getattr(math, name) for name in _MATH.split()},
    "pow": lambda a, b: literals.fold(ast.Pow, a, b),
}
_ON_TUPLES: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (len, tuple, list, reversed, zip, enumerate)
}
"""They only count and arrange, so the items may be anything."""

_FOLDS: dict[str, tuple[type[ast.operator], type[ir.Binary], int]] = {
    "sum": (ast.Add, ir.Add, 0),
    **dict.fromkeys(("math.prod", "np.prod", "numpy.prod"), (ast.Mult, ir.Mul, 1)),
}
FUNCTIONS = (*_ON_CONSTANTS, *_ON_TUPLES, *_FOLDS)


def called(call: Arguments) -> Value:
    if call.path in _FOLDS:
        return _folded(call)
    operands = [_constant(each) for each in call.positional]
    if call.path in _ON_TUPLES:
        operands, function = call.positional, _ON_TUPLES[call.path]
        is_known = all(type(each) in (tuple, int, str) for each in operands)
    else:
        function, is_known = _ON_CONSTANTS[call.path], not any(each is None for each in operands)
    if call.path == "round" and any(isinstance(digits, int) and abs(digits) > 400 for digits in operands[1:]):
        is_known = False  # Python would work out the power of ten
    try:
        if is_known and call.keywords.keys() <= {"reverse", "start", "strict"}:
            result = function(*operands, **call.keywords)
            if isinstance(result, (range, list, Iterator)):
                call.context.expand(len(result) if isinstance(result, range) else 1)
                result = tuple(result)
            return literals.checked(result)
    except (TypeError, ValueError, ArithmeticError):
        pass
    raise unsupported(f"`{call.path}` of these arguments", "it takes constants; use the function of `T`")


def _constant(value: Value) -> Value:
    """As Python would hold it, or None if only a run would tell."""
    if type(value) is tuple:
        items = tuple([_constant(each) for each in value])
        return None if None in items else items
    if isinstance(value, ir.IntImm):
        return value.value
    return value if isinstance(value, (int, float, str)) else None


def _folded(call: Arguments) -> Value:
    on_constants, on_nodes, identity = _FOLDS[call.path]
    items, start = call.take("iterable start?")
    if type(items) is not tuple:
        raise expected("a tuple", items)

    def combined(a: Value, b: Value) -> Value:
        if isinstance(a, ir.IntImm) and isinstance(b, ir.IntImm) and a.dtype is b.dtype:  # the extents of a shape
            return convert(literals.fold(on_constants, a.value, b.value), a.dtype)
        if isinstance(a, Expr) or isinstance(b, Expr):
            return binary(on_nodes, a, b, call.span)
        return literals.fold(on_constants, a, b)

    if start is None and items and isinstance(items[0], ir.IntImm):
        start = convert(identity, items[0].dtype)
    return reduce(combined, items, identity if start is None else start)


def comprehension(
    context: Context, node: ast.ListComp | ast.GeneratorExp, evaluate: Callable[[Context, ast.expr], Value]
) -> Value:
    def is_kept(test: ast.expr) -> bool:
        value = _constant(evaluate(context, test))
        if value is None:
            raise unsupported("a condition in a comprehension that is no constant")
        return bool(value)

    def items(clauses: list[ast.comprehension]) -> Iterator[Value]:
        if not clauses:
            yield evaluate(context, node.elt)
            return
        sequence = evaluate(context, clauses[0].iter)
        if type(sequence) is not tuple:
            raise unsupported("a comprehension over anything but a tuple or a constant range", "write a `for` loop")
        for item in sequence:
            context.expand(cost)
            with context.scope:
                define_all(context, clauses[0].target, inlined(item))
                if all(map(is_kept, clauses[0].ifs)):
                    yield from items(clauses[1:])

    cost = sum(isinstance(each, ast.expr) for each in ast.walk(node))
    return literals.checked(tuple(items(node.generators)))


def define_all(context: Context, target: ast.expr, value: Value) -> None:
    """Let each name in `target` stand for its part of `value`."""
    if isinstance(target, (ast.Tuple, ast.List)):
        for each, item in unpacked(target, value):
            define_all(context, each, item)
    else:
        context.scope.define(as_name(target).id, value)
