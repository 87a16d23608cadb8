"""Reading one `@T.prim_func`."""

import ast

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import Var
from bufir.ir.walk import accesses, subexpressions
from bufir.limits import too_deep
from bufir.script.parser import statements
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import buffers
from bufir.script.parser.context import Context, Unit
from bufir.script.parser.expressions import arguments, evaluate
from bufir.script.parser.text.dialect import assigned_again
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import Callee, Symbol, Value, as_dtype, as_items, unsupported

_BUFFER_TYPES = (Symbol("T.Buffer"), Symbol("T.buffer"), Symbol("T.Tensor"))


def read_function(unit: Unit, callee: Callee) -> ir.Function:
    node = callee.definition
    span = Span(node.lineno, node.col_offset, node.lineno, node.col_offset + len(f"def {node.name}"))
    context = Context(unit, callee.position, node)
    try:
        private = _is_private(context, node)
        _read_signature(context, node)
        context.assigned_again = assigned_again(node.body)
        root = context.root
        body = statements.body(context, node.body, root.statements)
        _require_definitions(context, body)
        if root.allocs or root.matches or root.reads or root.writes or root.annotations:
            body = ir.Seq((root.close("root", body, span),))
    except IRError as error:
        error.span = error.span or span
        raise
    except RecursionError:
        raise too_deep(span) from None
    notes = context.annotations
    noalias = any([notes.pop("tir.noalias", False), notes.pop("tirx.noalias", False)])
    return ir.Function(
        context.name,
        tuple(context.params.values()),
        body,
        unit.encoding,
        context.returns,
        noalias,
        private,
        tuple(sorted(notes.items())),
        span=span,
    )


def _require_definitions(context: Context, body: ir.Seq) -> None:
    """The verifier would refuse these too, but cannot say what the text lacks."""
    if context.unbound:
        layouts = [each for param in context.params.values() if isinstance(param, ir.Buffer) for each in param.layout]
        for var in (each for extent in layouts for each in subexpressions(extent) if isinstance(each, Var)):
            if var in context.unbound:
                hint = f"let `{var.name}` stand alone as an extent, or make it a parameter"
                raise IRError(codes.UNDEFINED_NAME, f"no argument gives `{var.name}` its value", var.span, hint)
    for access in accesses(body) if context.announced else ():
        if access.buffer in context.announced:
            message = f"`{access.buffer.name}` has no memory, since its `T.Buffer` has no `data`"
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, access.span, "allocate it with `T.alloc_buffer`")


def _is_private(context: Context, node: ast.FunctionDef) -> bool:
    private = False
    for decorator in node.decorator_list:
        path = context.unit.source.path_of(decorator, context.position)
        if path not in ("T.prim_func", "staticmethod"):
            raise unsupported(f"the decorator `{path or 'here'}`", span=span_of(decorator))
        if isinstance(decorator, ast.Call):
            private = bool(arguments(context, path, decorator).take("private? check_well_formed? s_tir?")[0])
    return private


def _read_signature(context: Context, node: ast.FunctionDef) -> None:
    signature = node.args
    if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.posonlyargs or signature.defaults:
        raise unsupported("a parameter with a default, `*` or `/`")
    for generic in getattr(node, "type_params", ()):
        context.size_vars[generic.name] = context.declare(generic.name, ir.INT64, span_of(generic))
        context.scope.define(generic.name, context.size_vars[generic.name])
    if node.returns and not (isinstance(node.returns, ast.Constant) and node.returns.value is None):
        returns = evaluate(context, node.returns)
        context.returns = None if returns == Symbol("T.void") else as_dtype(returns)
    # Scalars first, since a shape may name one that comes later.
    params = {param.arg: _scalar_parameter(context, param) for param in signature.args}
    if len(params) != len(signature.args):
        raise IRError(codes.REDEFINITION, "two parameters have the same name")
    for name, var in params.items():
        if var is not None:
            context.scope.define(name, var)
    for param in signature.args:
        if var := params[param.arg]:
            context.params[var] = var
        else:
            buffer = _buffer_parameter(context, param)
            context.params[buffer.data] = buffer
            context.scope.define(param.arg, buffer)


def _scalar_parameter(context: Context, param: ast.arg) -> Var | None:
    annotation, span = param.annotation, span_of(param)
    if annotation is None:
        raise IRError(codes.SYNTAX_ERROR, f"the parameter `{param.arg}` needs a type", span, "such as `T.int32`")
    head = annotation.func if isinstance(annotation, ast.Call) else annotation
    head = head.value if isinstance(head, ast.Subscript) else head
    kind = evaluate(context, head)
    if kind in _BUFFER_TYPES and head is not annotation:
        return None
    try:
        if kind == Symbol("T.Ptr"):
            return Var(param.arg, dtype=ir.HANDLE, span=span)
        if isinstance(kind, Symbol) and kind.path in ("int", "float", "bool"):
            return Var(param.arg, dtype=as_dtype(kind.path), span=span)
        return Var(param.arg, dtype=as_dtype(evaluate(context, annotation)), span=span)
    except IRError as error:
        error.span = error.span or span
        raise


def _buffer_parameter(context: Context, param: ast.arg) -> ir.Buffer:
    annotation, span = param.annotation, span_of(param)
    try:
        if isinstance(annotation, ast.Call):
            return buffers.parameter(arguments(context, "T.Buffer", annotation), param.arg)
        assert isinstance(annotation, ast.Subscript)
        items = as_items(evaluate(context, annotation.slice))
        # `T.Buffer[(4, 4)]` and `T.Buffer[4, 4]` are one and the same to Python.
        given: list[Value] = list(items) if len(items) == 2 and isinstance(items[1], (str, Symbol)) else [items]
        return buffers.parameter(Arguments(context, "T.Buffer", span, given, {}), param.arg)
    except IRError as error:
        error.span = error.span or span
        raise
