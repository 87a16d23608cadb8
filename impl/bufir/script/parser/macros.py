"""`@T.macro` and `@T.inline` functions, whose bodies are read again at each call."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from bufir.script.parser.context import Context, Scope
from bufir.script.parser.expressions import arguments, evaluate
from bufir.script.parser.names import inlined
from bufir.script.parser.text.dialect import assigned_again
from bufir.script.parser.text.source import Source, span_of
from bufir.script.parser.values import Macro, Scalar, Value, unsupported


def macro(source: Source, definition: ast.FunctionDef, position: int) -> Macro:
    if len(definition.decorator_list) != 1 or source.kind_of(definition, position) != "macro":
        raise unsupported(f"the Python function `{definition.name}`", "decorate it with `@T.inline`")
    match definition.decorator_list[0]:
        case ast.Call(_, [], [ast.keyword("hygienic", ast.Constant(hygienic))]):
            return Macro(definition, position, {} if hygienic else None)
        case ast.Call(_, args, keywords) if args or keywords:
            raise unsupported(f"this argument of the decorator of `{definition.name}`")
    return Macro(definition, position, {})


def define_local(context: Context, node: ast.FunctionDef) -> None:
    local, names = macro(context.unit.source, node, context.position), context.scope.names
    if local.closure is not None:
        local.closure = {
            each.id: names[each.id] for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in names
        }
    context.scope.define(node.name, local)


@contextmanager
def expansion(context: Context, callee: Macro, node: ast.Call, gives_value: bool = False) -> Iterator[None]:
    """The scope in which to read the body of `callee`."""
    definition, signature = callee.definition, callee.definition.args
    if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.posonlyargs:
        raise unsupported(f"`*` or `/` among the parameters of `{definition.name}`")
    nodes = list(ast.walk(definition))
    context.expand(len(nodes) // 2)
    if callee.closure is not None and not gives_value:
        for each in nodes:
            if isinstance(each, ast.Return):
                raise unsupported("`return` in a macro's statements", span=span_of(each))
    names = [param.arg for param in signature.args]
    required = len(names) - len(signature.defaults)
    call = arguments(context, definition.name, node)
    for index, argument in enumerate(node.args[: len(call.positional)]):
        if isinstance(argument, ast.Starred):
            break
        if isinstance(argument, ast.Name) and isinstance(scalar := context.scope.names.get(argument.id), Scalar):
            call.positional[index] = scalar
    values = call.take(" ".join([*names[:required], *[f"{name}?" for name in names[required:]]]))
    immutable = {name for name, value in zip(names, values, strict=True) if not isinstance(value, Scalar)}
    for each in nodes:
        if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store) and each.id in immutable:
            raise unsupported(f"assigning the parameter `{each.id}`", "pass a declared mutable scalar", span_of(each))
    context.assigned_again.update(assigned_again(definition.body))
    outer = context.scope, context.position
    if callee.closure is not None:
        context.scope, context.position = Scope(), callee.position
        context.scope.names.update(callee.closure)
    with context.scope:
        for index, (name, value) in enumerate(zip(names, values, strict=True)):
            given = evaluate(context, signature.defaults[index - required]) if value is None else value
            context.scope.define(name, inlined(given))
        yield
    context.scope, context.position = outer


def macro_value(context: Context, callee: Macro, node: ast.Call) -> Value:
    match callee.definition.body:
        case [ast.Return(ast.expr() as value)] | [ast.Expr(ast.Constant(str())), ast.Return(ast.expr() as value)]:
            with expansion(context, callee, node, gives_value=True):
                return evaluate(context, value)
    raise unsupported(f"the macro `{callee.definition.name}` in an expression", "its body must be one `return`")
