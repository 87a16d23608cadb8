"""A verified module as TVMScript that TVM 0.27 reads, with the same meaning."""

from dataclasses import replace

from bufir import ir
from bufir.ir import HANDLE, INT64, Buffer, Function, Module, Var
from bufir.ir.build import cast, const, is_const, mul, new_buffer
from bufir.script.parser.values import Wordings
from irtrial.plugins.tvm.statements import Statements
from irtrial.runner.implementation import Unsupported

_NAMED_LANES = (1, 2, 4, 8, 16, 32, 64)


def to_tvm(module: Module, *, aligned: bool = True, wordings: Wordings | None = None) -> str:
    """The entry is always `main`. Unless `aligned`, TVM is told not to count on arguments at multiples of 64 bytes.

    A node that has one of the `wordings` is printed as that, which leaves its casts and its expansion to TVM.
    """
    wordings = wordings or {}
    others = [function for function in module.functions if function is not module.entry]
    callees = {function.name: (f"callee_{number}", function) for number, function in enumerate(others)}
    lines = _entry(module.entry, Statements(callees, int(bool(callees)), wordings), aligned)
    for name, function in callees.values():
        lines += ["", *_callee(name, function, Statements(callees, 1, wordings))]
    return "\n".join(["@I.ir_module", "class Module:", *lines] if callees else lines) + "\n"


def _entry(function: Function, printer: Statements, aligned: bool) -> list[str]:
    scalars = [param.dtype for param in function.params if isinstance(param, Var)]
    if any(dtype and dtype.lanes > 1 for dtype in (*scalars, function.returns)):
        raise Unsupported("TVM's calling convention has no vector argument or result")
    handles = _signature("main", function, printer, [], f" -> T.{function.returns}" if function.returns else "")
    if function.noalias and HANDLE not in scalars:  # TVM's promise would cover raw handles too
        printer.line('T.func_attr({"tirx.noalias": True})')
    for var in function.size_vars:
        printer.expr.variable(var)
    for buffer, handle in handles.items():
        extras = [] if aligned else [f"align={buffer.dtype.scalar.size}"]
        printer.define(buffer, f"T.match_buffer({handle}, {printer.layout(_in_one_type(buffer), *extras)})")
    printer.body(function.body)
    return printer.lines


def _in_one_type(param: Buffer) -> Buffer:
    """TVM checks an argument's strides and offset in the type of its first extent."""
    if not param.strides and is_const(param.elem_offset, 0):
        return param
    types = {each.dtype for each in param.layout if not isinstance(each, ir.IntImm)} or {param.layout[0].dtype}
    if len(types) > 1:
        raise Unsupported(f"TVM needs the extents, strides and offset of `{param.name}` in one type")
    (dtype,) = types
    shape, strides = (tuple(cast(each, dtype) for each in part) for part in (param.shape, param.strides))
    return replace(param, shape=shape, strides=strides, elem_offset=cast(param.elem_offset, dtype))


def _callee(name: str, function: Function, printer: Statements) -> list[str]:
    if function.returns:
        printer.result = new_buffer("result", function.returns, (ir.IntImm(1),))
    handles = _signature(name, function, printer, [printer.result] if printer.result else [], " -> T.int32")
    for buffer, handle in handles.items():
        if not is_const(buffer.elem_offset, 0):  # the handle is that of the first element
            shift = mul(cast(buffer.elem_offset, INT64), const(-buffer.dtype.size, INT64))
            handle = f"T.handle_add_byte_offset({handle}, {printer.expr(shift)})"
        printer.names.of[buffer.data] = handle
        printer.declare(buffer, handle)
    ends_in_return = function.body.stmts and isinstance(function.body.stmts[-1], ir.Return)
    printer.body(function.body if ends_in_return else ir.Seq((function.body, ir.Return())))
    return printer.lines


def _signature(
    name: str, function: Function, printer: Statements, extra: list[Buffer], returns: str
) -> dict[Buffer, str]:
    """Write the head of a function. Gives the handle that stands for each buffer parameter."""
    params, handles = [], {}
    for param in (*function.params, *extra):
        if isinstance(param, Buffer):
            handles[param] = printer.names.fresh(f"{param.name}_handle")
            params.append(f"{handles[param]}: T.handle")
        elif param.dtype.lanes not in _NAMED_LANES or (param.dtype.is_bool and param.dtype.lanes > 1):
            raise Unsupported(f"TVMScript cannot annotate a parameter as {param.dtype}")
        else:
            params.append(f"{printer.names.define(param)}: T.{param.dtype}")
    printer.line(f"@T.prim_func(s_tir=True{'' if name == 'main' else ', private=True'})")
    printer.line(f"def {name}({', '.join(params)}){returns}:")
    printer.indent += 1
    return handles
