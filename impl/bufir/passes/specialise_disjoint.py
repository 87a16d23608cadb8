"""Copy a heavy entry as a noalias function, for calls whose arrays do not overlap [pass-specialise-disjoint]."""

from dataclasses import replace

from bufir.analysis.work import WorkTable
from bufir.ir import EMPTY, HANDLE, Function, Module, structural_equal

_MARK = "bufir.disjoint_version_of"


def specialise_disjoint(module: Module) -> Module:
    """Nothing calls the copy. Later passes can do more with it, and the code generator lets the arguments choose."""
    public = [function for function in module.functions if not function.private]
    entry = next((each for each in public if each.name == "main" or len(public) == 1), None)
    if entry is None or not could_be_noalias(entry) or not WorkTable().may_be_heavy(entry.body):
        return module
    name = f"{entry.name}_disjoint"
    if any(function.name == name for function in module.functions):
        return module
    copy = replace(entry, name=name, noalias=True, private=True, annotations=((_MARK, entry.name),))
    return replace(module, functions=(*module.functions, copy))


def could_be_noalias(function: Function) -> bool:
    has_handles = any(param.dtype is HANDLE for param in function.params)
    return not function.noalias and not has_handles and len(function.buffer_params) > 1


def disjoint_version(module: Module) -> Function | None:
    """The copy of the entry that this pass made."""
    entry = module.entry
    for each in module.functions:
        if (_MARK, entry.name) in each.annotations:
            same = replace(entry, params=each.params, returns=each.returns, body=EMPTY)
            return each if structural_equal(same, replace(entry, body=EMPTY)) else None
    return None
