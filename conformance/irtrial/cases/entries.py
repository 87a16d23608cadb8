"""A module that TVM prints for a whole model has many kernels and no `main`. Each can be an entry."""

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir.walk import statements


def _callees(function: ir.Function) -> list[str]:
    return [stmt.callee for stmt in statements(function.body) if isinstance(stmt, ir.Invoke)]


def uncalled(module: ir.Module) -> list[str]:
    called = {name for function in module.functions for name in _callees(function)}
    return [function.name for function in module.functions if function.name not in called]


def with_entry(module: ir.Module, name: str) -> ir.Module:
    """Just this function and those that it calls."""
    functions = {function.name: function for function in module.functions}
    reached, pending = {name: None}, [name]
    while pending:
        fresh = dict.fromkeys(callee for callee in _callees(functions[pending.pop()]) if callee not in reached)
        reached |= fresh
        pending += fresh
    if "main" in reached and name != "main":
        raise IRError(codes.NO_ENTRY, f"`{name}` calls `main`, which is always the entry", functions[name].span)
    return ir.Module(tuple(ir.updated(functions[each], private=each != name) for each in reached))
