"""Functions and modules as C."""

from bufir import ir
from bufir.codegen.names import identifier
from bufir.codegen.program import ENTRY, Parameter, Program, Signature
from bufir.codegen.scope import Memory, Variable
from bufir.codegen.statements import Callee, Statements, Unit
from bufir.codegen.support import Support
from bufir.codegen.syntax import memory_type, value_type
from bufir.codegen.threads import POOL
from bufir.ir import Buffer, Function, Module, Var
from bufir.ir.walk import statements
from bufir.target import DEFAULT_TARGET, Target


def emit(module: Module, target: Target | str = DEFAULT_TARGET) -> Program:
    """C for a module that is already lowered. Functions that the entry never reaches are left out."""
    target, entry = Target.of(target), module.entry
    unit = Unit(target, Support(target.vector_math))
    for function in _callees_first(module):
        name = ENTRY if function is entry else f"{ENTRY}_{identifier(function.name)}_{len(unit.defined)}"
        _emit_function(function, name, unit)

    parameters = tuple(
        Parameter(declared, each.memory.written, each.memory.alignment) if each.memory else Parameter(declared)
        for declared, each in zip(entry.params, unit.callees[entry.name].params, strict=True)
    )
    signature = Signature(entry.name, parameters, entry.size_vars, entry.returns, entry.noalias, tuple(unit.failures))
    support = unit.support.parts
    pool = POOL if "ir_parallel" in support else ""
    return Program(tuple(support.values()), "\n\n".join(unit.definitions), tuple(unit.defined), signature, pool)


def _callees_first(module: Module) -> list[Function]:
    if len(module.functions) == 1:
        return [module.entry]
    by_name = {function.name: function for function in module.functions}
    order: dict[str, Function] = {}

    def add(function: Function) -> None:
        for stmt in statements(function.body):
            if isinstance(stmt, ir.Invoke) and stmt.callee not in order:
                add(by_name[stmt.callee])
        order[function.name] = function

    add(module.entry)
    return list(order.values())


def _emit_function(function: Function, name: str, unit: Unit) -> None:
    body = Statements(function, unit)
    writer = body.writer
    # A raw handle may overlap anything, whatever the function promises of its buffers.
    exclusive = function.noalias and not any(param.dtype is ir.HANDLE for param in function.params)
    params = [_parameter(param, body, exclusive) for param in function.params]
    extras = [body.define(size) for size in function.size_vars]
    if (returns := function.returns) is not None:
        body.result = writer.variable("result", (value_type if returns.lanes == 1 else memory_type)(returns), True)
        extras.append(body.result)

    writer.indent = 0
    with writer.scope():
        body.seq(function.body)
    if not (function.body.stmts and isinstance(function.body.stmts[-1], ir.Return)):
        writer.lines.append("  return 0;")

    declarations = ", ".join(_declaration(each, each is body.result) for each in (*params, *extras)) or "void"
    unused = " ".join(f"(void){each.name};" for each in (*params, *extras) if not each.is_read)
    heading = f"{'' if name == ENTRY else 'static '}int {name}({declarations}) {{"
    unit.definitions.append("\n".join([heading, *([f"  {unused}"] if unused else []), *writer.lines, "}"]))
    unit.defined.append(name)
    unit.callees[function.name] = Callee(name, params, returns)


def _parameter(param: Var | Buffer, body: Statements, exclusive: bool) -> Variable:
    exprs = body.exprs
    if isinstance(param, Buffer):
        memory = Memory(exclusive, alignment=param.dtype.bits // 8)
        variable = body.writer.variable(param.name, memory_type(param.dtype), True, memory)
        exprs.buffers[param] = exprs.variables[param.data] = variable
    elif param.dtype is ir.HANDLE:
        variable = exprs.variables[param] = body.writer.variable(param.name, "void", True, Memory(exclusive=False))
    else:
        variable = body.define(param)
    return variable


def _declaration(variable: Variable, is_result: bool) -> str:
    if not variable.is_array:
        return f"{variable.ctype} {variable.name}"
    memory = variable.memory
    const = "" if is_result or (memory and memory.written) else "const "
    return f"{const}{variable.ctype} *{'restrict ' if memory and memory.exclusive else ''}{variable.name}"
