"""Assignments: stores, lets, mutable scalars, and the names that calls of `T` define."""

import ast

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import HANDLE, Buffer, Expr, Var
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses, blocks, buffers
from bufir.script.parser.calls.python import define_all
from bufir.script.parser.context import MISSING, Context
from bufir.script.parser.expressions import arguments, evaluate, evaluate_all, invoke, keywords, operate, reference
from bufir.script.parser.names import dotted, inlined
from bufir.script.parser.promotion import as_expr, convert
from bufir.script.parser.text.dialect import Dialect
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import (
    Callee,
    Method,
    Scalar,
    Symbol,
    Value,
    as_buffer,
    as_dtype,
    as_items,
    as_name,
    unpacked,
    unsupported,
)

_LETS = ("T.bind", "T.Bind", "T.LetStmt")
_META = ("T.meta_var", "I.meta_var")


def assign(context: Context, node: ast.Assign) -> None:
    if len(node.targets) != 1:
        raise unsupported("an assignment with two `=`")
    target, span = node.targets[0], span_of(node)
    if isinstance(target, ast.Subscript):
        value = evaluate(context, node.value)
        buffer = as_buffer(reference(context, target.value))
        accesses.store(context, buffer, evaluate(context, target.slice), value, span)
    elif not define(context, target, node.value):
        _assign_names(context, target, evaluate(context, node.value), span)


def update(context: Context, node: ast.AugAssign) -> None:
    target, span = node.target, span_of(node)
    if isinstance(target, ast.Subscript):
        buffer, index = as_buffer(reference(context, target.value)), evaluate(context, target.slice)
        old = accesses.load(context, buffer, index, span_of(target))
        assert isinstance(old, ir.Load)
        value = operate(context, node.op, old, evaluate(context, node.value), span)
        accesses.store(context, buffer, tuple([context.copy(each) for each in old.indices]), value, span)
    else:
        value = operate(context, node.op, evaluate(context, target), evaluate(context, node.value), span)
        _assign_names(context, target, value, span)


def annotated(context: Context, node: ast.AnnAssign) -> None:
    """`x: T.let[T.int32] = e`, `x: T.int32 = e`, `x: T.int32` or `x: T.float32[4]`."""
    if not isinstance(node.target, ast.Name):
        raise unsupported("an annotation on anything but a name")
    name, span, annotation = node.target.id, span_of(node), node.annotation
    is_subscript = isinstance(annotation, ast.Subscript)
    head = evaluate(context, annotation.value if isinstance(annotation, ast.Subscript) else annotation)
    inner = evaluate(context, annotation.slice) if isinstance(annotation, ast.Subscript) else None
    is_let = head == Symbol("T.let")
    if is_let:
        dtype = as_dtype(inner) if is_subscript else None
    else:
        dtype = HANDLE if head == Symbol("T.Ptr") else as_dtype(head)
    if is_subscript and not is_let and dtype is not HANDLE:
        if node.value is not None:
            raise unsupported("an initial value for an array")
        call = Arguments(context, "T.alloc_local", span, [as_items(inner), dtype], {})
        context.scope.define(name, buffers.DEFINERS[call.path](call, name))
    elif node.value is None:
        if dtype is None or is_let:
            raise IRError(codes.SYNTAX_ERROR, "a let needs a value")
        context.scope.define(name, buffers.new_scalar(context, name, dtype, span))
    else:
        result = None
        if isinstance(node.value, ast.Call) and isinstance(callee := called(context, node.value), Callee):
            result = invoke(context, callee, node.value, name)
        value = result or evaluate(context, node.value)
        expr = as_expr(value) if dtype is None else convert(value, dtype)
        _define_scalar(context, node.target, expr, span, is_let, expr is result)


def called(context: Context, node: ast.Call) -> Value:
    """What is called, if a dotted name says so: that can be evaluated twice."""
    if known := dotted(context, node.func):
        return known
    owner = node.func
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    return evaluate(context, node.func) if isinstance(owner, ast.Name) else None


def define(context: Context, target: ast.expr, node: ast.expr) -> bool:
    """Define `target` if `node` is one of the calls that define a name, and say whether it was."""
    if not isinstance(node, ast.Call):
        return False
    callee = called(context, node)
    path = callee.path if isinstance(callee, Symbol) else ""
    if path == "T.axis.remap":
        names = [as_name(each).id for each in (target.elts if isinstance(target, (ast.Tuple, ast.List)) else [target])]
        with context.without_calls("the header of a block"):
            for var in blocks.remap(arguments(context, path, node), names):
                context.scope.define(var.name, var)
        return True
    if path in _META:
        with context.without_calls(f"`{path}`"):
            define_all(context, target, inlined(arguments(context, path, node).take("value")[0]))
        return True
    value: Value
    if path in blocks.AXIS_KINDS:
        with context.without_calls("the header of a block"):
            value = blocks.axis(arguments(context, path, node), as_name(target).id)
    elif path == "T.match_buffer" and node.args:
        with context.without_calls("the header of a block"):
            given = [blocks.region_or_value(context, node.args[0]), *evaluate_all(context, node.args[1:])]
            call = Arguments(context, path, span_of(node), given, keywords(context, node))
        value = buffers.DEFINERS[path](call, as_name(target).id)
    elif path in buffers.DEFINERS:
        value = buffers.DEFINERS[path](arguments(context, path, node), as_name(target).id)
    elif path == "T.let" and len(node.args) == 2:
        call = arguments(context, path, node)
        call.keywords["var"] = call.positional.pop(0)
        value = let(call, as_name(target).id)
    elif path in _LETS:
        value = let(arguments(context, path, node), as_name(target).id)
    elif isinstance(callee, Method) and callee.name == "view":
        value = buffers.reshaped(as_buffer(callee.owner), arguments(context, "view", node), as_name(target).id)
    elif isinstance(callee, Callee) and isinstance(target, ast.Name):
        result = invoke(context, callee, node, target.id)
        _assign_name(context, target, result, span_of(node), is_new_variable=True)
        return True
    else:
        return False
    context.scope.define(as_name(target).id, value)
    return True


def let(call: Arguments, name: str) -> Var:
    """`T.bind(e)` or `T.LetStmt(e)`. With `var=x`, it binds the declared variable `x`."""
    context = call.context
    value, dtype, var = call.take("value type_annotation? var?")
    if isinstance(var, Var):
        bound = context.bind(var.name, convert(value, var.dtype), call.span)
        context.scope.define(var.name, bound)
        return bound
    if var is not None:
        raise call.misused("takes a variable for `var`")
    return context.bind(name, as_expr(value) if dtype is None else convert(value, as_dtype(dtype)), call.span)


def _assign_names(context: Context, target: ast.expr, value: Value, span: Span) -> None:
    if not isinstance(target, (ast.Tuple, ast.List)):
        _assign_name(context, as_name(target), value, span)
        return
    for each, item in unpacked(target, value):
        if isinstance(context.scope.names.get(as_name(each).id), Scalar):
            raise unsupported("assigning a mutable scalar as part of a tuple", "assign one name at a time")
        _assign_names(context, each, item, span)


def _assign_name(context: Context, target: ast.Name, value: Value, span: Span, is_new_variable: bool = False) -> None:
    name = target.id
    current = context.scope.names.get(name, MISSING)
    if isinstance(value, Var) and not value.name and value in context.unbound:
        context.scope.define(name, _declared(context, name, value))
    elif not isinstance(value, (int, float, ir.Node)) or isinstance(value, Buffer):
        context.scope.define(name, inlined(value))
    elif isinstance(current, Scalar):
        accesses.store(context, current.buffer, (), value, span)
    else:
        if isinstance(current, Buffer) and context.dialect is not Dialect.OLD:
            raise unsupported(f"assigning a value to the buffer `{name}`", f"write `{name}[0] = ...`")
        if isinstance(current, Var) and context.scope.is_innermost(name) and context.dialect is Dialect.NEW:
            hint = "use a new name, or declare a mutable scalar"
            raise IRError(codes.REDEFINITION, f"`{name}` is immutable, and cannot be assigned again", hint=hint)
        _define_scalar(context, target, as_expr(value), span, False, is_new_variable)


def _declared(context: Context, name: str, var: Var) -> Var:
    """`n = T.int32()`. It may restate a size variable of the signature."""
    del context.unbound[var]
    known = context.size_vars.get(name)
    if known is None:
        return context.declare(name, var.dtype, var.span)
    if known.dtype is not var.dtype:
        raise IRError(codes.TYPE_MISMATCH, f"the signature makes `{name}` {known.dtype}, not {var.dtype}")
    return known


def _define_scalar(context: Context, target: ast.Name, value: Expr, span: Span, is_let: bool, is_new: bool) -> None:
    """A let, or a mutable scalar if the name is assigned again in a program that means that."""
    name = target.id
    is_let = is_let or value.dtype is HANDLE
    again = None if is_let else context.assigned_again.get(target)
    if again and context.dialect is None:
        message = f"`{name}` is assigned again: TVM 0.27 would overwrite it, and TVM 0.19 would make a new variable"
        hint = f"declare `{name}: T.{value.dtype}` first to overwrite it, or import `tirx` or `tir` as `T`"
        raise IRError(codes.AMBIGUOUS_DIALECT, message, span_of(again), hint)
    is_memory = not is_let and name in context.memory_names and context.dialect is not Dialect.OLD
    if is_memory or (again and context.dialect is Dialect.NEW):
        scalar = buffers.new_scalar(context, name, value.dtype, span)
        accesses.store(context, scalar.buffer, (), value, span)
        context.scope.define(name, scalar)
    else:
        context.scope.define(name, value if is_new else context.bind(name, value, span))
