"""Copy a heavy entry as a noalias function, for calls whose arrays do not overlap [pass-specialise-disjoint]."""

from dataclasses import replace

from bufir.analysis.cost import HEAVY, CostTable
from bufir.ir import EMPTY, HANDLE, Function, Module, structural_equal

_MARK = "bufir.disjoint_version_of"


def specialise_disjoint(module: Module) -> Module:
    """Nothing calls the copy. Later passes can do more with it, and the code generator lets the arguments choose."""
    # A marked function may be stale, or be one that the program's author wrote, so only a fresh copy is trusted.
    marked = [function for function in module.functions if _MARK in dict(function.annotations)]
    copies = _copies(module)
    if len(marked) == len(copies) and all(
        structural_equal(old, replace(new, name=old.name)) for old, new in zip(marked, copies, strict=True)
    ):
        return module
    functions = [_unmarked(function) if function in marked else function for function in module.functions]
    return replace(module, functions=(*functions, *copies))


def _copies(module: Module) -> list[Function]:
    """One copy of the entry, or none if it would not pay."""
    public = [function for function in module.functions if not function.private]
    entry = next((each for each in public if each.name == "main" or len(public) == 1), None)
    if entry is None or not could_be_noalias(entry) or not CostTable(entry.body).may_reach(entry.body, HEAVY):
        return []
    name, taken = f"{entry.name}_disjoint", {function.name for function in module.functions}
    while name in taken:
        name += "_"
    return [replace(entry, name=name, noalias=True, private=True, annotations=((_MARK, entry.name),))]


def _unmarked(function: Function) -> Function:
    return replace(function, annotations=tuple([each for each in function.annotations if each[0] != _MARK]))


def could_be_noalias(function: Function) -> bool:
    has_handles = any(param.dtype is HANDLE for param in function.params)
    return not function.noalias and not has_handles and len(function.buffer_params) > 1


def disjoint_version(module: Module) -> Function | None:
    """The copy of the entry that this pass made. Ask only of a module that the pass has seen."""
    entry = module.entry
    for each in module.functions:
        if (_MARK, entry.name) in each.annotations:
            same = replace(entry, params=each.params, returns=each.returns, body=EMPTY)
            return each if structural_equal(same, replace(entry, body=EMPTY)) else None
    return None
