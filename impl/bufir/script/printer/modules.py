"""Modules and functions as text that reads back as an equal module."""

from collections.abc import Mapping

from bufir import ir
from bufir.ir import HANDLE, INT32, Buffer, Expr, Function, Var
from bufir.ir.build import is_const
from bufir.ir.walk import subexpressions
from bufir.script.printer.spelling import Names, annotations_text, quoted
from bufir.script.printer.statements import StatementPrinter

_MAX_SIGNATURE_NODES = 40


def to_script(node: ir.Node) -> str:
    if isinstance(node, (ir.Module, Function)):
        return _module(node.functions if isinstance(node, ir.Module) else (node,))
    survey, macros = _Survey(), list[str]()
    if isinstance(node, ir.Stmt):
        survey.visit_stmt(node)
    printer = StatementPrinter(Names(), {}, survey.scalars, macros)
    if isinstance(node, ir.Stmt):
        printer.statements(ir.as_seq(node))
    elif isinstance(node, Expr):
        printer.line(printer.expr(node))
    elif isinstance(node, ir.Region):
        printer.line(printer.region(node))
    elif isinstance(node, Buffer):
        printer.line(f"T.Buffer({printer.layout(node, with_dtype=True)})")
    else:
        raise TypeError(f"TVMScript has no spelling for a {type(node).__name__} on its own")
    return "\n".join([*macros, *printer.lines]) or "pass"


def _module(functions: tuple[Function, ...]) -> str:
    names, macros = Names(), list[str]()
    callees = {function.name: names.fresh(function.name) for function in functions}
    in_class = len(functions) > 1
    text = "\n\n".join([_function(function, callees, macros, int(in_class)) for function in functions])
    return "\n\n".join([*macros, f"@I.ir_module\nclass Module:\n{text}" if in_class else text]) + "\n"


class _Survey(ir.Visitor):
    """What has to be known of a body before its first line is printed."""

    def __init__(self) -> None:
        self.has_blocks = False
        self.scalars: set[Buffer] = set()
        """The buffers that can be written as mutable scalars: only ever loaded and stored, whole."""
        self.pointees: dict[Var, Buffer] = {}
        self._owners: dict[Var, Buffer] = {}

    def visit_stmt(self, node: ir.Stmt) -> None:
        self.has_blocks |= isinstance(node, ir.Block)
        if isinstance(node, ir.AllocBuffer):
            buffer = node.buffer
            at_origin = is_const(buffer.elem_offset, 0) and buffer.elem_offset.dtype is INT32
            is_plain = at_origin and not buffer.axis_separators and type(buffer) is Buffer
            if not buffer.shape and buffer.scope == "local" and is_plain:
                self.scalars.add(buffer)
                self._owners[buffer.data] = buffer
        elif isinstance(node, ir.DeclBuffer):
            self.pointees.setdefault(node.buffer.data, node.buffer)
            self.visit_var(node.buffer.data)
        super().visit_stmt(node)

    def visit_var(self, node: Var) -> None:
        if node in self._owners:
            self.scalars.discard(self._owners[node])

    def visit_load(self, node: ir.Load) -> None:
        if node.indices or node.predicate is not None:
            super().visit_load(node)

    def visit_store(self, node: ir.Store) -> None:
        if node.indices or node.predicate is not None:
            super().visit_store(node)
        else:
            self.visit_expr(node.value)

    def visit_buffer_use(self, buffer: Buffer) -> None:
        self.scalars.discard(buffer)


def _function(function: Function, callees: Mapping[str, str], macros: list[str], indent: int) -> str:
    survey = _Survey()
    survey.visit_seq(function.body)
    printer = StatementPrinter(Names(), callees, survey.scalars, macros)
    printer.indent = indent
    flags = ["private=True"] * function.private + ["s_tir=True"] * survey.has_blocks
    printer.line(f"@T.prim_func({', '.join(flags)})" if flags else "@T.prim_func")
    params, handles = _parameters(function, printer, survey)
    returns = f" -> T.{function.returns}" if function.returns else ""
    printer.line(f"def {callees[function.name]}({', '.join(params)}){returns}:")
    printer.indent += 1
    count = len(printer.lines)
    if callees[function.name] != function.name:
        printer.line(f"T.func_name({quoted(function.name)})")
    annotations = dict(function.annotations) | ({"tirx.noalias": True} if function.noalias else {})
    if annotations:
        printer.line(f"T.func_attr({annotations_text(tuple(sorted(annotations.items())))})")
    for var in function.size_vars:
        printer.declare(var)
    for buffer, handle in handles.items():
        printer.line(printer.definition(buffer, "match_buffer", f"{handle}, {printer.layout(buffer, with_dtype=True)}"))
    match function.body.stmts:
        case [ir.Block("root", inner, (), None, allocs, (), (), (), ir.Seq(()), ()) as root] if (
            allocs and type(root) is ir.Block
        ):
            printer.line('# with T.sblock("root"):')
            printer.allocations(root)
            printer.statements(inner)
        case _:
            printer.statements(function.body)
    if len(printer.lines) == count:
        printer.line("pass")
    return "\n".join(printer.lines)


def _parameters(function: Function, printer: StatementPrinter, survey: _Survey) -> tuple[list[str], dict[Buffer, str]]:
    """The signature, and the handle of each buffer whose layout has to wait for the body."""
    names, params, handles = printer.names, [], {}
    for param in function.params:
        if isinstance(param, Var):
            annotation = f"T.{param.dtype}"
            if param.dtype is HANDLE and (pointee := survey.pointees.get(param)):
                annotation += f"({quoted(pointee.dtype.name)}, {quoted(pointee.scope)})"
            params.append(f"{names.define(param)}: {annotation}")
            continue
        parts = [part for each in param.layout for part in subexpressions(each)]
        if len(parts) <= _MAX_SIGNATURE_NODES and all(part in names.of for part in parts if isinstance(part, Var)):
            layout = printer.layout(param, with_dtype=True)
            params.append(f"{printer.name_buffer(param)}: T.Buffer({layout})")
        else:
            handles[param] = names.fresh(f"{param.name}_handle" if param.data.name == param.name else param.data.name)
            params.append(f"{handles[param]}: T.handle")
    return params, handles
