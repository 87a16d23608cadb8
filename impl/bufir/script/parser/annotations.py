"""The annotations of functions, loops and blocks, which are kept as plain data."""

from bufir import ir
from bufir.script.parser.context import Context
from bufir.script.parser.values import Symbol, Value, expected


def entries(context: Context, value: Value) -> dict[str, ir.Constant]:
    if not isinstance(value, dict):
        raise expected("a dictionary", value)
    return {key: constant(context, item) for key, item in value.items()}


def annotations(context: Context, value: Value) -> ir.Annotations:
    return () if value is None else tuple(sorted(entries(context, value).items()))


def constant(context: Context, value: Value) -> ir.Constant:
    """An annotation changes no meaning, so a value that is no constant is kept only as its text."""
    context.expand(1)
    match value:
        case None | bool() | int() | float() | str():
            return value
        case ir.IntImm(number, dtype):
            return bool(number) if dtype.is_bool else number
        case ir.FloatImm(real):
            return real
        case tuple():
            return tuple([constant(context, item) for item in value])
        case dict():
            return annotations(context, value)
        case ir.Buffer(name) | Symbol(name):
            return name
        case ir.Expr():
            from bufir.script.printer.modules import to_script

            return to_script(value)
    raise expected("a constant", value)
