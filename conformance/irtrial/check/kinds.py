"""Telling a test from a check. A test needs no more than this, so it pays for no solver."""

from collections.abc import Iterable
from dataclasses import replace

from bufir import ir
from bufir.ir.walk import subexpressions, variables
from irtrial.cases import Binding, Case, Expect
from irtrial.cases.inputs.binding import given_by
from irtrial.check.narrowing import Narrowing
from irtrial.check.shown import Shown
from irtrial.check.trials import Trial, not_among, stores_of


def is_check(case: Case, module: ir.Module, binding: Binding) -> bool:
    """A case that expects nothing, and that leaves open a size or an input that its program looks at."""
    entry = module.entry
    if case.expect != Expect():
        return False
    if not case.inputs:
        return True
    extents = variables(*[each for buffer in entry.buffer_params for each in buffer.shape])
    if any(var.name not in case.inputs for var in extents) and not extents <= given_by(case, module).values.keys():
        return True
    if not binding.seeded:
        return False
    nodes = subexpressions(entry.body)
    loaded = {each.buffer for each in nodes if isinstance(each, ir.Load)}
    named = {*nodes, *[buffer.data for buffer in loaded]}
    has_other_names = not loaded <= set(entry.params)
    left_out = [param for param in entry.params if param.name in binding.seeded]
    return any(has_other_names or (p.data if isinstance(p, ir.Buffer) else p) in named for p in left_out)


def counts_of(function: ir.Function) -> dict[str, ir.Var]:
    """The sizes and the integer parameters, by name."""
    scalars = [each for each in (*function.size_vars, *function.params) if isinstance(each, ir.Var)]
    return {var.name: var for var in scalars if var.dtype.is_integer and var.dtype.lanes == 1}


def narrowed(case: Case, module: ir.Module, narrowing: Narrowing) -> Case:
    """With the sizes of `narrowing`, where the case leaves them open."""
    named = counts_of(module.entry) if narrowing.sizes else {}
    sizes = {name: size for name, size in narrowing.sizes if name in named}
    if not sizes:
        return case
    settled = given_by(case, module).values
    return replace(case, inputs={**case.inputs, **{n: size for n, size in sizes.items() if named[n] not in settled}})


def shown_by_test(case: Case, module: ir.Module, trial: Trial) -> Shown:
    stores = stores_of(module)
    unrun = [] if trial.error else not_among(stores, trial.stored)
    return Shown(is_check=False, stores=len(stores), not_run=lines_of(case, unrun))


def lines_of(case: Case, nodes: Iterable[ir.Node]) -> tuple[int, ...]:
    return tuple([case.locate(node.span).line for node in nodes])
