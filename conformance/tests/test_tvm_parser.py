"""Generated phrases of mixed types and bare literals, read by our parser and by TVM's."""

import itertools
import random

import pytest

from bufir import ir, parse

tvm = pytest.importorskip("tvm")

from irtrial.plugins.tvm.building import parsed  # noqa: E402

SCALARS = {"b": "bool", "h": "float16", "f": "float32", "d": "float64", "bf": "bfloat16"}
SCALARS |= {f"{kind[0]}{bits}": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)}
SIGNATURE = ", ".join(f"{name}: T.{dtype}" for name, dtype in SCALARS.items())
INTEGERS = [name for name, dtype in SCALARS.items() if "int" in dtype]
# None is 0 or 1, which TVM would fold away.
LITERALS = ["3", "-7", "100", "200", "70000", "0x80000000", "0xFFFFFFFF", "0.1", "-2.5", "1e-9", "3.0"]

FORMS = [
    f"({{}} {symbol} {{}})"
    for symbol in ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<<", ">>", "<", "<=", ">", ">=", "==", "!="]
]
FORMS += [f"T.{name}({{}}, {{}})" for name in ("min", "max", "pow", "truncdiv", "truncmod", "floordiv", "bitwise_and")]
FORMS += ["T.if_then_else(b, {}, {})", "({} if b else {})", "T.Select(b, {}, {})"]


def program(statement, signature=SIGNATURE):
    return f"@T.prim_func\ndef main({signature}):\n    {statement}\n    T.evaluate(1)\n"


def ours(expr):
    """The type of each node in order, with the value of each constant."""
    if isinstance(expr, (ir.IntImm, ir.FloatImm)):
        return [(expr.dtype.name, expr.value)]
    return [expr.dtype.name, *[each for operand in operands(expr) for each in ours(operand)]]


def operands(expr):
    match expr:
        case ir.Binary(a, b):
            return [a, b]
        case ir.Conditional(condition, then, otherwise):
            return [condition, then, otherwise]
        case ir.Cast(value):
            return [value]
    return expr.args if isinstance(expr, ir.Call) else []


def theirs(expr):
    dtype = str(expr.ty.dtype)
    if isinstance(expr, tvm.tirx.FloatImm):
        return [(dtype, ir.dtype(dtype).nearest_float(expr.value))]
    if isinstance(expr, tvm.tirx.IntImm):
        return [(dtype, expr.value)]
    fields = [getattr(expr, name, None) for name in ("a", "b", "condition", "true_value", "false_value", "value")]
    inner = expr.args if isinstance(expr, tvm.ir.Call) else [each for each in fields if each is not None]
    return [dtype, *[each for operand in inner for each in theirs(operand)]]


def read_by_both(text):
    """The first statement as each reads it, or None if TVM refuses the text. We may not refuse what it reads."""
    try:
        their_statement = parsed(text).body[0]
    except tvm.error.DiagnosticError:
        return None
    return parse(text).entry.body.stmts[0], their_statement


def phrase(dice, depth):
    if depth == 0:
        return dice.choice(list(SCALARS))
    first = phrase(dice, depth - 1)
    others = LITERALS if dice.random() < 0.6 else [name for name in SCALARS if name != first]  # TVM folds `max(x, x)`
    pair = [first, dice.choice(others)]
    return dice.choice(FORMS).format(*dice.sample(pair, 2))


def is_cut_by_tvm(text):
    """TVM cuts the literal of a bit operation to 32 bits even beside an int64, which is a fault that we do not copy."""
    return (
        "0x" in text
        and "64" in str(parse(text).entry.body.stmts[0].value)
        and any(symbol in text for symbol in ("&", "|", "^", "<<", ">>", "bitwise"))
    )


def test_a_phrase_has_the_same_types_and_constants():
    count, dice, compared, different = 600, random.Random(0), 0, []
    for number in range(count):
        typed = phrase(dice, 1 + number % 3 // 2)
        text = program(f"x: T.let = {typed}")
        if (both := read_by_both(text)) and not is_cut_by_tvm(text):
            compared += 1
            if ours(both[0].value) != theirs(both[1].value):
                different.append((typed, ours(both[0].value), theirs(both[1].value)))
    assert different == []
    assert compared > count // 3


def test_a_loop_counts_in_the_same_type():
    bounds = [*INTEGERS, "3"]
    headers = [f"{loop}({stop})" for loop in ("range", "T.serial", "T.parallel", "T.grid") for stop in bounds]
    headers += [f"range({start}, {stop})" for start, stop in itertools.product(bounds, bounds)]
    for header in headers:
        our_loop, their_loop = read_by_both(program(f"for i in {header}: T.evaluate(i)"))
        assert our_loop.var.dtype.name == str(their_loop.loop_var.ty.dtype), header


def test_importing_relax_does_not_change_a_comparison():
    text = program("x: T.let = h < 0.1")
    assert str(parsed(text).body[0].value.a.ty.dtype) == "float16"
    assert str(tvm.script.from_source(text).body[0].value.a.ty.dtype) == "float32"
