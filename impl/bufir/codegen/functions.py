"""Functions and modules as C."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.cost import HEAVY
from bufir.codegen.loops import LoopPlanner
from bufir.codegen.names import identifier
from bufir.codegen.program import ENTRY, Call, Parameter, Program, Signature
from bufir.codegen.scope import Memory, Variable
from bufir.codegen.statements import Statements
from bufir.codegen.support import Support
from bufir.codegen.syntax import memory_type, value_type
from bufir.codegen.threads import thread_pool
from bufir.codegen.unit import Callee, Unit
from bufir.collector import collector_paused
from bufir.ir import Buffer, Function, Module, Var
from bufir.ir.walk import statements
from bufir.passes.memory.specialise_disjoint import could_be_noalias, disjoint_version
from bufir.passes.pipeline import pass_names
from bufir.recursion import deep_recursion
from bufir.target import DEFAULT_TARGET, Target


@collector_paused()
@deep_recursion
def emit(module: Module, target: Target | str = DEFAULT_TARGET) -> Program:
    """C for a module that is already lowered. Functions that the entry never reaches are left out."""
    target, entry = Target.of(target), module.entry
    unit = Unit(target, Support(module, target))
    # Callers seldom pass overlapping arrays, but a loop can be reordered only where that is known.
    disjoint = LoopPlanner(replace(entry, noalias=True), target) if could_be_noalias(entry) else None
    if disjoint and disjoint.may_reorder_loops():
        copy = disjoint_version(module) if "specialise-disjoint" in pass_names(target) else None
        versions = [
            _emit_entry(LoopPlanner(entry, target), f"{ENTRY}_overlapping", module, unit),
            _emit_entry(LoopPlanner(copy, target) if copy else disjoint, f"{ENTRY}_disjoint", module, unit),
        ]
        heading = _emit_choice(versions[0], versions[1], unit)
    else:
        versions = [_emit_entry(LoopPlanner(entry, target), ENTRY, module, unit)]
        heading = versions[0].heading

    parameters = []
    for declared, *variables in zip(entry.params, *[version.params for version in versions], strict=True):
        uses = [each.memory for each in variables if each.memory]
        alignment = max((use.alignment for use in uses), default=1)
        parameters.append(Parameter(declared, any(use.written for use in uses), alignment))
    signature = Signature(
        entry.name,
        tuple(parameters),
        entry.size_vars,
        entry.returns,
        entry.noalias,
        len(versions) > 1,
        tuple(unit.failures),
    )
    support = unit.support.parts
    pool = thread_pool() if "ir_parallel" in support else ""
    call = Call(heading, _arguments(versions[0], signature.takes_overlap))
    parts = tuple(support.values()), "\n\n".join(unit.definitions), tuple(unit.defined)
    return Program(*parts, pool, call, signature, is_light=unit.is_light)


def _emit_entry(planner: LoopPlanner, name: str, module: Module, unit: Unit) -> Callee:
    """One call runs only one version of the entry, so each has the stack that the callees leave."""
    functions = {each.name: (position, each) for position, each in enumerate(module.functions)}
    _emit_callees(planner.function, functions, unit)
    left = unit.stack_left
    version = _emit_function(planner, name, unit)
    unit.stack_left = left
    return version


def _emit_callees(function: Function, functions: dict[str, tuple[int, Function]], unit: Unit) -> None:
    for stmt in statements(function.body) if len(functions) > 1 else ():
        if isinstance(stmt, ir.Invoke) and stmt.callee not in unit.callees:
            position, callee = functions[stmt.callee]
            _emit_callees(callee, functions, unit)
            name = f"{ENTRY}_{position}_{identifier(callee.name)}"
            unit.callees[callee.name] = _emit_function(LoopPlanner(callee, unit.target, is_entry=False), name, unit)


def _emit_choice(overlapping: Callee, disjoint: Callee, unit: Unit) -> str:
    variables = [*overlapping.params, *overlapping.extras]
    params = ", ".join(f"{'void *' if each.is_array else each.ctype + ' '}{each.name}" for each in variables)
    args = ", ".join(each.name for each in variables)
    body = f"return ir_overlap ? {overlapping.name}({args}) : {disjoint.name}({args});"
    heading = f"int {ENTRY}({params}, int ir_overlap)"
    unit.definitions.append(f"{heading} {{\n  {body}\n}}")
    unit.defined.append(ENTRY)
    return heading


def _arguments(entry: Callee, takes_overlap: bool) -> str:
    """The words hold the parameters, the result, the sizes and then whether arrays overlap."""
    sizes = entry.extras[: len(entry.extras) - (entry.returns is not None)]
    slots = {each: slot for slot, each in enumerate([*entry.params, *entry.extras[len(sizes) :], *sizes])}
    words = [_word(each, slots[each]) for each in (*entry.params, *entry.extras)]
    return ", ".join([*words, *([f"(int)words[{len(slots)}]"] if takes_overlap else [])])


def _word(variable: Variable, slot: int) -> str:
    if variable.ctype in ("float", "double") and not variable.is_array:
        return f"({variable.ctype})((const double *)words)[{slot}]"
    return f"({'void *' if variable.is_array else variable.ctype})words[{slot}]"


def _emit_function(planner: LoopPlanner, name: str, unit: Unit) -> Callee:
    function, is_entry, body = planner.function, planner.is_entry, Statements(planner, unit)
    writer = body.writer
    unit.is_light = unit.is_light and unit.target.level == 2 and not planner.work.may_reach(function.body, HEAVY)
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
    # Inlined side by side, the two versions of an entry could take twice the stack.
    linkage = "" if name == ENTRY else "__attribute__((noinline)) static " if is_entry else "static "
    heading = f"{linkage}int {name}({declarations})"
    unit.definitions.append("\n".join([f"{heading} {{", *([f"  {unused}"] if unused else []), *writer.lines, "}"]))
    unit.defined.append(name)
    return Callee(name, params, extras, returns, heading)


def _parameter(param: Var | Buffer, body: Statements, exclusive: bool) -> Variable:
    exprs = body.exprs
    if isinstance(param, Buffer):
        memory = Memory(exclusive, alignment=param.dtype.scalar.size)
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
