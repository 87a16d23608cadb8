"""Reading statements: control flow, `with`, and the calls that stand alone."""

import ast
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from bufir import codes, ir, seams
from bufir.errors import IRError, Span
from bufir.ir import Seq, Stmt
from bufir.limits import MAX_DEPTH, too_deep
from bufir.script.parser import assignments, loops, macros
from bufir.script.parser.added_fields import added_fields
from bufir.script.parser.annotations import annotations, constant, entries
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses, blocks
from bufir.script.parser.context import Context, OpenBlock
from bufir.script.parser.expressions import arguments, evaluate, invoke
from bufir.script.parser.phrases import Phrase
from bufir.script.parser.promotion import as_condition, as_expr, convert, type_of
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import Callee, Macro, Method, Symbol, Value, as_buffer, as_str, describe, unsupported

_DEVICE_ATTRS = ("thread_extent", "virtual_thread", "device_scope", "async_scope", "async_commit_queue_scope")
_KEYWORDS = {"ClassDef": "class", "ImportFrom": "import", "Delete": "del", "TryStar": "try"}


def run(context: Context, nodes: Sequence[ast.stmt]) -> None:
    """Read `nodes` into the body in hand."""
    context.depth += 1
    for node in nodes:
        context.has_loaded = False
        try:
            if context.depth > 2 * MAX_DEPTH:
                raise too_deep()
            if not _extension(context, node):
                _READERS.get(type(node), _refuse)(context, node)
        except IRError as error:
            error.span = error.span or span_of(node)
            raise
    context.depth -= 1


def body(context: Context, nodes: Sequence[ast.stmt], statements: list[Stmt] | None = None) -> Seq:
    """Read `nodes` as a body of their own, after any `statements`."""
    outer = context.statements, context.open_scopes
    context.statements, context.open_scopes = [] if statements is None else statements, []
    with context.scope:
        run(context, nodes)
    made = context.statements
    for start, wrap in reversed(context.open_scopes):
        made[start:] = [wrap(Seq(tuple(made[start:])))]
    context.statements, context.open_scopes = outer
    return Seq(tuple(made)) if made else ir.EMPTY


def _extension(context: Context, node: ast.stmt) -> bool:
    """Read `node` if the syntax of an extension claims it, and say whether one did."""
    call: ast.expr
    target: ast.expr | None = None
    if type(node) is ast.Expr:
        call = node.value
        if type(call) is ast.Call and type(call.func) is ast.Attribute and call.func.attr == "evaluate":
            call = call.args[0] if [*map(type, call.args)] == [ast.Call] and not call.keywords else call
    elif type(node) is ast.Assign and len(node.targets) == 1 and type(node.targets[0]) in (ast.Name, ast.Tuple):
        call, target = node.value, node.targets[0]
    elif type(node) is ast.For and not node.orelse:
        call, target = node.iter, node.target
    elif type(node) is ast.With and len(node.items) == 1:
        call, target = node.items[0].context_expr, node.items[0].optional_vars
    else:
        return False
    if type(call) is not ast.Call:
        return False
    callee = assignments.called(context, call)
    if not isinstance(callee, Symbol) or callee.path not in seams.STATEMENT_SYNTAX:
        return False
    opener = node if isinstance(node, (ast.For, ast.With)) else None
    with context.scope if opener else nullcontext():
        return Phrase(context, callee.path, call, target, opener).read_statement()


def _header_span(node: ast.stmt, last: ast.expr) -> Span:
    """From the keyword to the end of `last`, so that a message does not quote the whole body."""
    return Span(node.lineno, node.col_offset, last.end_lineno or last.lineno, last.end_col_offset or 0)


def _for(context: Context, node: ast.For) -> None:
    if node.orelse:
        raise unsupported("`else` after a loop")
    span = _header_span(node, node.iter)
    with context.scope:
        try:
            headers, extend = loops.headers(context, node)
        except IRError as error:
            error.span = error.span or span
            raise
        stepped = headers[-1].stepped
        inner = body(context, node.body, [stepped] if stepped else [])
    for each in reversed(headers):
        loop = ir.For(each.var, each.start, each.stop, inner, each.kind, each.annotations, span=span)
        inner = Seq((extend(loop),))
    context.statements += inner.stmts


def _while(context: Context, node: ast.While) -> None:
    if node.orelse:
        raise unsupported("`else` after a loop")
    with context.without_calls("the condition of a `while`"):
        condition = as_condition(evaluate(context, node.test))
    context.statements.append(ir.While(condition, body(context, node.body), span=_header_span(node, node.test)))


def _if(context: Context, node: ast.If) -> None:
    condition = as_condition(evaluate(context, node.test))
    then, otherwise = body(context, node.body), body(context, node.orelse) if node.orelse else ir.EMPTY
    context.statements.append(ir.If(condition, then, otherwise, span=_header_span(node, node.test)))


def _with(context: Context, node: ast.With) -> None:
    item, nodes = node.items[0], node.body
    if len(node.items) > 1:
        inner = ast.copy_location(ast.With(node.items[1:], node.body), node)
        run(context, [ast.copy_location(ast.With([item], [inner]), node)])
        return
    opener, span = item.context_expr, _header_span(node, item.context_expr)
    callee = evaluate(context, opener.func if isinstance(opener, ast.Call) else opener)
    path = callee.path if isinstance(callee, Symbol) and isinstance(opener, ast.Call) else ""
    if isinstance(opener, ast.Call) and path in ("T.block", "T.sblock", "T.init", "T.attr", "T.Assert"):
        if item.optional_vars:
            raise unsupported(f"`as` after `{path}`")
        _open(arguments(context, path, opener), nodes, span)
        return
    with context.scope:
        if not assignments.define(context, item.optional_vars or ast.Name("_"), opener):
            raise unsupported(f"`with` on {describe(callee)}", span=span)
        context.statements += body(context, nodes).stmts


def _open(call: Arguments, nodes: Sequence[ast.stmt], span: Span) -> None:
    context = call.context
    if call.name == "attr":
        context.statements.append(ir.Attr(_attr_annotations(call), body(context, nodes), span=span))
    elif call.name == "Assert":
        _assert_call(call)
        context.statements += body(context, nodes).stmts
    elif call.name == "init":
        call.take("")
        block = blocks.enclosing_block(context, call.path)
        if block.init is not None:
            raise IRError(codes.REDEFINITION, "this block has a `T.init` already", span)
        block.init = body(context, nodes)
    else:
        extend = added_fields(call, ir.Block)
        name, no_realize = call.take("name? no_realize?")
        if no_realize:
            raise unsupported("a block with `no_realize`")
        outer = context.block
        block = context.block = OpenBlock([])
        inner = body(context, nodes, block.statements)
        context.block = outer
        for match in block.matches:
            for var in match.binds:
                context.release(var)
        context.statements.append(extend(block.close(as_str(name or ""), inner, span)))


def _attr_annotations(call: Arguments) -> ir.Annotations:
    if len(call.positional) == 1:
        return annotations(call.context, call.take("attrs")[0])
    _, key, value = call.take("node attr_key value")
    if key in _DEVICE_ATTRS:
        raise unsupported(f"the device attribute `{key}`")
    return ((as_str(key), constant(call.context, value)),)


def _message(value: Value) -> str:
    match value:
        case None:
            return ""
        case (str(), tuple(parts)) | (tuple() as parts):
            return "".join([as_str(part) for part in parts])
    return as_str(value)


def _assert(context: Context, node: ast.Assert) -> None:
    condition = as_condition(evaluate(context, node.test))
    message = _message(node.msg and evaluate(context, node.msg))
    context.statements.append(ir.Assert(condition, message, span=span_of(node)))


def _assert_call(call: Arguments) -> None:
    condition, message, _ = call.take("condition message? error_kind?")
    call.context.statements.append(ir.Assert(as_condition(condition), _message(message), span=call.span))


def _return(context: Context, value: Value, span: Span) -> None:
    if value is not None and context.returns is None and context.definition and not context.definition.returns:
        context.returns = type_of(value)
    if value is not None and context.returns is not None and not isinstance(value, ir.Expr):
        value = convert(value, context.returns)
    context.statements.append(ir.Return(None if value is None else as_expr(value), span=span))


def _discard(context: Context, node: ast.expr) -> None:
    value = as_expr(evaluate(context, node))
    if value.dtype is ir.HANDLE:  # TVM's tests write `T.evaluate(A.data)`, and a handle can only be bound
        context.bind("unused", value, span_of(node))
    else:
        context.statements.append(ir.Evaluate(value, span=span_of(node)))


def _expression(context: Context, statement: ast.Expr) -> None:
    node = statement.value
    if isinstance(node, ast.Constant) and isinstance(node.value, (str, type(...))):
        return  # a remark
    if not isinstance(node, ast.Call):
        _discard(context, node)
        return
    callee = assignments.called(context, node)
    path = callee.path if isinstance(callee, Symbol) else ""
    if path in ("T.reads", "T.writes"):
        with context.without_calls("the header of a block"):
            blocks.declare_regions(context, path, node)
    elif path in blocks.HEADERS:
        with context.without_calls("the header of a block"):
            blocks.HEADERS[path](arguments(context, path, node))
    elif path in _CALLS:
        _CALLS[path](arguments(context, path, node))
    elif path == "T.evaluate" and len(node.args) == 1 and not node.keywords:
        run(context, [ast.copy_location(ast.Expr(node.args[0]), node)])
    elif isinstance(callee, Callee):
        invoke(context, callee, node, None)
    elif isinstance(callee, Macro):
        with macros.expansion(context, callee, node):
            run(context, callee.definition.body)
    elif isinstance(callee, Method) and callee.name == "vstore":
        accesses.vstore(as_buffer(callee.owner), arguments(context, "vstore", node))
    elif not assignments.define(context, ast.Name("_"), node):
        _discard(context, node)


def _jump(call: Arguments) -> None:
    call.take("")
    call.context.statements.append((ir.Break if "break" in call.name.lower() else ir.Continue)(span=call.span))


def _preflattened(call: Arguments) -> None:
    """It records the shape that a flattened parameter once had, and defines nothing."""
    as_buffer(call.positional[0] if call.positional else None)


def _static_assert(call: Arguments) -> None:
    condition, message = call.take("x message?")
    if not isinstance(condition, int) or not condition:
        raise IRError(codes.ASSERTION_FAILED, f"the static assertion does not hold: {_message(message)}")


def _set_name(call: Arguments) -> None:
    call.context.name = as_str(call.take("name")[0])


def _open_attr(call: Arguments) -> None:
    notes = _attr_annotations(call)
    call.context.open_scopes.append((len(call.context.statements), lambda rest: ir.Attr(notes, rest, span=call.span)))


def _refuse(context: Context, node: ast.stmt) -> None:
    kind = type(node).__name__
    raise unsupported(f"Python's `{_KEYWORDS.get(kind, kind.lower())}` statement")


_CALLS: dict[str, Callable[[Arguments], None]] = {
    "T.func_attr": lambda call: call.context.annotations.update(entries(call.context, call.take("attrs")[0])),
    "T.func_name": _set_name,
    "T.attr": _open_attr,
    "T.Assert": _assert_call,
    "T.preflattened_buffer": _preflattened,
    "T.static_assert": _static_assert,
    "T.masked_store": accesses.masked_store,
    "T.buffer_store": accesses.buffer_store,
    **dict.fromkeys(
        ("T.ret", "T.Return"), lambda call: _return(call.context, call.without_dtype().take("val?")[0], call.span)
    ),
    **dict.fromkeys(("T.break_loop", "T.continue_loop", "T.Break", "T.Continue"), _jump),
}

_READERS: dict[type[ast.stmt], Callable[[Context, Any], None]] = {
    ast.Assign: assignments.assign,
    ast.AugAssign: assignments.update,
    ast.AnnAssign: assignments.annotated,
    ast.Expr: _expression,
    ast.For: _for,
    ast.While: _while,
    ast.If: _if,
    ast.With: _with,
    ast.Assert: _assert,
    ast.Pass: lambda context, node: None,
    ast.Break: lambda context, node: context.statements.append(ir.Break(span=span_of(node))),
    ast.Continue: lambda context, node: context.statements.append(ir.Continue(span=span_of(node))),
    ast.Return: lambda context, node: _return(context, node.value and evaluate(context, node.value), span_of(node)),
    ast.FunctionDef: macros.define_local,
}
