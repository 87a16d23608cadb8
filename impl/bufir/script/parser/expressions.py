"""Evaluating the phrases of a program to nodes, constants and the other values that names can have."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from bufir import codes, ir, seams
from bufir.errors import IRError, Span, suggestion
from bufir.ir import HANDLE, Buffer, Expr, Node, Var
from bufir.ir.build import is_const
from bufir.limits import MAX_DEPTH, too_deep
from bufir.script.parser import literals
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses, python
from bufir.script.parser.calls.functions import FUNCTIONS, builder, intrinsic
from bufir.script.parser.context import Context
from bufir.script.parser.names import attribute, dotted, lookup
from bufir.script.parser.promotion import as_condition, as_expr, binary, choose, convert, holds, literal, type_of
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import (
    Callee,
    Macro,
    Method,
    Scalar,
    Slice,
    Symbol,
    Value,
    as_int,
    describe,
    expected,
    unsupported,
)

_TESTS = (ast.In, ast.NotIn, ast.Is, ast.IsNot)
_SMALL = 1 << 30
_MAX_NESTING = 2 * MAX_DEPTH
_LAZY = "an operand that may not be evaluated"


def evaluate(context: Context, node: ast.expr) -> Value:
    """The value of `node`. A mutable scalar is read."""
    if type(node) is ast.Name:  # most phrases are a variable, a buffer or a small integer
        value = context.scope.names.get(node.id)
        if type(value) is Var or type(value) is Buffer:
            return value
    elif type(node) is ast.Constant and type(node.value) is int and node.value < _SMALL:
        return node.value
    context.depth += 1
    try:
        if context.depth > _MAX_NESTING:
            raise too_deep()
        value = _EVALUATORS.get(type(node), _refuse)(context, node)
        if type(value) is Scalar:
            return accesses.load(context, value.buffer, (), span_of(node))
        return value
    except IRError as error:
        error.span = error.span or span_of(node)
        raise
    finally:
        context.depth -= 1


def reference(context: Context, node: ast.expr) -> Value:
    """Like `evaluate`, but a mutable scalar stands for its buffer."""
    known = context.scope.names.get(node.id) if type(node) is ast.Name else None
    return known if type(known) is Buffer else known.buffer if type(known) is Scalar else evaluate(context, node)


def evaluate_all(context: Context, nodes: Sequence[ast.expr]) -> list[Value]:
    values: list[Value] = []
    for node in nodes:
        if type(node) is ast.Starred:
            items = evaluate(context, node.value)
            if type(items) is not tuple:
                raise expected("a tuple after `*`", items)
            context.expand(len(items))
            values += items
        else:
            values.append(evaluate(context, node))
    return values


def arguments(context: Context, path: str, node: ast.Call) -> Arguments:
    given = evaluate_all(context, node.args)
    return Arguments(context, path, span_of(node), given, keywords(context, node) if node.keywords else {})


def keywords(context: Context, node: ast.Call) -> dict[str, Value]:
    values = {}
    for keyword in node.keywords:
        if keyword.arg is None:
            raise unsupported("`**` in a call")
        if keyword.arg in values:
            raise IRError(codes.SYNTAX_ERROR, f"the argument `{keyword.arg}` is given twice", span_of(keyword))
        values[keyword.arg] = evaluate(context, keyword.value)
    return values


def operate(context: Context, operator: ast.AST, a: Value, b: Value, span: Span) -> Value:
    kind = type(operator)
    if kind not in literals.OPERATORS:
        if kind in _TESTS:
            return literals.tested(kind, a, b)
        raise unsupported(f"the operator `{kind.__name__}`")
    if not isinstance(a, Node) and not isinstance(b, Node):
        return literals.fold(kind, a, b)
    _, made = literals.OPERATORS[kind]
    if made is None:
        return intrinsic("pow", [a, b], Arguments(context, "**", span, [], {}))
    result = binary(made, a, b, span)
    if kind is ast.Div and type_of(a).kind == type_of(b).kind == "int":
        hint = "write `//` to round down, or `T.truncdiv` to round towards zero"
        raise IRError(codes.TYPE_MISMATCH, "`/` does not take two signed integers", span, hint)
    return result if context.unit.wordings is None else context.record(result, made.symbol, (a, b))


def _unary(context: Context, node: ast.UnaryOp) -> Value:
    value, span = evaluate(context, node.operand), span_of(node)
    if isinstance(node.op, ast.Not):
        return not value if isinstance(value, (int, float)) else ir.Not(as_condition(value), span=span)
    if isinstance(node.op, ast.UAdd):
        return value if isinstance(value, (int, float)) else as_expr(value)
    if isinstance(node.op, ast.Invert):
        if isinstance(value, int):
            return ~int(value)
        return ir.Call("bitwise_not", (as_expr(value),), dtype=type_of(value), span=span)
    if isinstance(value, (int, float)):
        return -value
    return context.record(_negated(as_expr(value), span), "-", (value,))


def _negated(expr: Expr, span: Span) -> Expr:
    if isinstance(expr, (ir.IntImm, ir.FloatImm)) and not expr.dtype.is_bool and holds(expr.dtype, -expr.value):
        return literal(-expr.value, expr.dtype)
    return ir.Mul(expr, literal(expr.dtype.max_int if expr.dtype.kind == "uint" else -1, expr.dtype), span=span)


def _binary(context: Context, node: ast.BinOp) -> Value:
    return operate(context, node.op, evaluate(context, node.left), evaluate(context, node.right), span_of(node))


def _connect(operator: type[ir.Logical], a: Value, b: Value, span: Span) -> Value:
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return (a and b) if operator is ir.And else (a or b)
    return binary(operator, a, b, span)


def _logical(context: Context, node: ast.BoolOp) -> Value:
    operator, span = ir.And if isinstance(node.op, ast.And) else ir.Or, span_of(node)
    result = evaluate(context, node.values[0])
    with context.without_calls(_LAZY):
        for operand in node.values[1:]:
            result = _connect(operator, result, evaluate(context, operand), span)
    return result


def _compare(context: Context, node: ast.Compare) -> Value:
    span, left, right = span_of(node), evaluate(context, node.left), evaluate(context, node.comparators[0])
    result = operate(context, node.ops[0], left, right, span)
    for operator, operand in zip(node.ops[1:], node.comparators[1:], strict=True):
        with context.without_calls(_LAZY):
            left, right = context.copy(right) if isinstance(right, Expr) else right, evaluate(context, operand)
        result = _connect(ir.And, result, operate(context, operator, left, right, span), span)
    return result


def _choice(context: Context, node: ast.IfExp) -> Value:
    condition = evaluate(context, node.test)
    if isinstance(condition, (int, float)):
        return evaluate(context, node.body if condition else node.orelse)
    with context.without_calls(_LAZY):
        then, otherwise = evaluate(context, node.body), evaluate(context, node.orelse)
    chosen = choose(ir.IfThenElse, condition, then, otherwise, span_of(node))
    return context.record(chosen, "T.if_then_else", (condition, then, otherwise))


def _subscript(context: Context, node: ast.Subscript) -> Value:
    owner, index = reference(context, node.value), evaluate(context, node.slice)
    if isinstance(owner, Buffer):
        return accesses.load(context, owner, index, span_of(node))
    if type(owner) is not tuple:
        raise expected("a buffer", owner)
    try:
        if isinstance(index, Slice):
            return owner[slice(*[None if end is None else as_int(end) for end in index])]
        return owner[as_int(index)]
    except (IndexError, ValueError):
        raise IRError(codes.RANK_MISMATCH, f"this index does not fit a tuple of {len(owner)} items") from None


def _slice(context: Context, node: ast.Slice) -> Value:
    return Slice(*[end and evaluate(context, end) for end in (node.lower, node.upper, node.step)])


def _dictionary(context: Context, node: ast.Dict) -> Value:
    entries = {}
    for key, value in zip(node.keys, node.values, strict=True):
        name = key and evaluate(context, key)
        if not isinstance(name, str):
            raise expected("a string for a key", name)
        entries[name] = evaluate(context, value)
    return entries


def _let(context: Context, node: ast.Call) -> Value:
    """`T.Let(body, where={x: value})`, or the early `T.let(x, value, body)`."""
    operands = [*node.args, *[keyword.value for keyword in node.keywords]]
    match operands, [keyword.arg for keyword in node.keywords]:
        case ([scope, ast.Dict([ast.Name(name)], [bound])], [] | ["where"]) | ([ast.Name(name), bound, scope], []):
            value = evaluate(context, bound)
        case _:
            raise unsupported("this form of `T.Let`", "write `T.Let(body, where={x: value})`")
    declared = context.scope.names.get(name)
    dtype = declared.dtype if isinstance(declared, Var) else type_of(value)
    if isinstance(declared, Var) and context.unbound.pop(declared, 0):
        var = declared
    else:
        var = Var(name, dtype=dtype, span=span_of(node))
    with context.scope, context.without_calls("the body of `T.Let`"):
        context.scope.define(name, var)
        body = as_expr(evaluate(context, scope))
    context.release(var)
    return ir.Let(var, convert(value, dtype), body, span=span_of(node))


def invoke(context: Context, callee: Callee, node: ast.Call, result_name: str | None) -> Var | None:
    """Call a function of the module, ahead of the statement in hand."""
    function, span, loaded_before = context.unit.function(callee), span_of(node), context.has_loaded
    if context.calls_barred:
        raise unsupported(f"a call of `{function.name}` in {context.calls_barred}", "call it in a statement")
    wanted = [HANDLE if isinstance(param, Buffer) else param.dtype for param in function.params]
    if loaded_before and HANDLE in wanted:
        raise unsupported(f"a call of `{function.name}` after a load in one statement", "bind its result first")
    call = arguments(context, function.name, node)
    names = [param.arg for param in callee.definition.args.args]
    args = [_argument(call, value, dtype) for value, dtype in zip(call.take(" ".join(names)), wanted, strict=True)]
    result = None
    if result_name is not None:
        if function.returns is None:
            raise call.misused("returns nothing")
        result = Var(result_name, dtype=function.returns, span=span)
    context.statements.append(ir.Invoke(function.name, tuple(args), result, span=span))
    context.has_loaded, context.block.has_lets = loaded_before, True
    return result


def _argument(call: Arguments, value: Value, dtype: ir.DType) -> Expr:
    if isinstance(value, Buffer) and dtype is HANDLE:
        if value.strides or value in call.context.windows or not is_const(value.elem_offset, 0):
            raise unsupported(f"passing `{value.name}`, whose layout the callee cannot know", "pass its `data`")
        return value.data
    given = type_of(value)
    if isinstance(value, Expr) or dtype is HANDLE or (given.is_float and not dtype.is_float):
        return as_expr(value)
    return convert(value, dtype)


def _attribute(context: Context, node: ast.Attribute) -> Value:
    return dotted(context, node) or attribute(reference(context, node.value), node.attr)


def _call(context: Context, node: ast.Call) -> Value:
    callee = dotted(context, node.func) or evaluate(context, node.func)
    if type(callee) is Symbol:
        return _call_symbol(context, callee.path, node)
    if isinstance(callee, Callee):
        return invoke(context, callee, node, f"{callee.definition.name}_result")
    if isinstance(callee, Method):
        return _call_method(callee, arguments(context, callee.name, node))
    if isinstance(callee, Macro):
        from bufir.script.parser.macros import macro_value

        return macro_value(context, callee, node)
    raise unsupported(f"calling {describe(callee)}")


def _call_symbol(context: Context, path: str, node: ast.Call) -> Value:
    if path in seams.EXPRESSION_SYNTAX:
        from bufir.script.parser.phrases import Phrase

        if expr := Phrase(context, path, node).read_expression():
            return expr
    if path in ("T.Let", "T.let"):
        return _let(context, node)
    if path in ("T.if_then_else", "T.And", "T.Or", "T.all", "T.any") and node.args:
        first = evaluate_all(context, node.args[:1])
        with context.without_calls(_LAZY):
            rest, named = evaluate_all(context, node.args[1:]), keywords(context, node)
        return _built(FUNCTIONS[path], Arguments(context, path, span_of(node), first + rest, named))
    if build := builder(path):
        return _built(build, arguments(context, path, node))
    known = [*FUNCTIONS, *(f"T.{name}" for name in ir.INTRINSICS)]
    raise unsupported(f"`{path}`", suggestion(path, known, cutoff=0.8))  # the `T.` alone makes names look alike


def _built(build: Callable[[Arguments], Value], call: Arguments) -> Value:
    made = build(call)
    if call.context.unit.wordings is None or call.keywords or not call.path.startswith("T."):
        return made
    return call.context.record(made, call.path, call.positional)


def _text(context: Context, node: ast.JoinedStr) -> Value:
    """An f-string, as in the name of a block or of a type."""
    parts = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue) and part.format_spec:
            raise unsupported("a format in an f-string")
        value = evaluate(context, part.value if isinstance(part, ast.FormattedValue) else part)
        if not isinstance(value, (int, float, str)):
            raise expected("a constant", value)
        parts.append(str(value))
    return literals.checked("".join(parts))


def _call_method(method: Method, call: Arguments) -> Value:
    match method.owner, method.name:
        case Buffer() as buffer, "vload":
            return accesses.vload(buffer, call)
        case Buffer() as buffer, "access_ptr":
            return accesses.access_ptr(buffer, call)
        case Buffer(scope=scope), "scope":
            call.take("")
            return scope
        case Expr() as value, "astype":
            call.path, call.positional = "T.cast", [value, *call.positional]
            return FUNCTIONS["T.cast"](call)
    raise unsupported(f"`.{method.name}(...)` in an expression")


def _refuse(context: Context, node: ast.expr) -> Value:
    raise unsupported(f"Python's `{type(node).__name__}` expression")


_EVALUATORS: dict[type[ast.expr], Callable[[Context, Any], Value]] = {
    ast.Constant: lambda context, node: literals.checked(node.value),
    ast.Name: lookup,
    ast.Attribute: _attribute,
    ast.Tuple: lambda context, node: tuple(evaluate_all(context, node.elts)),
    ast.List: lambda context, node: tuple(evaluate_all(context, node.elts)),
    **dict.fromkeys((ast.ListComp, ast.GeneratorExp), partial(python.comprehension, evaluate=evaluate)),
    ast.JoinedStr: _text,
    ast.Dict: _dictionary,
    ast.Slice: _slice,
    ast.Subscript: _subscript,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.BoolOp: _logical,
    ast.Compare: _compare,
    ast.IfExp: _choice,
    ast.Call: _call,
}
