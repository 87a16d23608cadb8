"""Edits to what is round a program: its schedule and passes, its parameters, and its inputs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bufir import ir
from bufir.ir import build
from bufir.ir.walk import subexpressions, variables
from bufir.passes import run_passes
from bufir.schedule import apply_steps
from irtrial.fuzz.reducer.candidate import Candidate
from irtrial.fuzz.reducer.program_edits import smaller_numbers
from irtrial.fuzz.reducer.rewriting import Edit, replacing, with_entry
from irtrial.oracle.rewrites.uses import names

_MOST_BUFFER_ELEMENTS = 64
"""Past this, the elements of an input are not simplified one by one."""


def _with_case(candidate: Candidate, **fields: Any) -> Candidate:
    return candidate._replace(case=replace(candidate.case, **fields))


def steps(candidate: Candidate) -> Iterator[Edit]:
    """Drop steps, passes and allowances, or else make what the passes produce the program."""
    schedule, passes = candidate.case.schedule, candidate.case.passes
    yield partial(_with_case, candidate, schedule=(), passes=())
    for name in dict.fromkeys(passes):
        yield partial(_with_case, candidate, schedule=(), passes=(name,))
    for at in reversed(range(len(passes))):
        yield partial(_with_case, candidate, passes=passes[:at] + passes[at + 1 :])
    for at in reversed(range(len(schedule))):
        yield partial(_with_case, candidate, schedule=schedule[:at] + schedule[at + 1 :])
    for code in candidate.case.allow:
        yield partial(_with_case, candidate, allow=tuple([each for each in candidate.case.allow if each != code]))
    innocent = passes.index(candidate.guilty) if candidate.guilty in passes else len(passes)
    for count in range(innocent, -1, -1) if candidate.guilty != "schedule" else ():
        yield partial(_advanced, candidate, count)


def _advanced(candidate: Candidate, count: int) -> Candidate:
    case = candidate.case
    module = run_passes(apply_steps(candidate.module, case.schedule), case.passes[:count])
    # Through text, so that no two places share a node.
    case = replace(case, program=str(module), schedule=(), passes=case.passes[count:])
    return candidate._replace(module=case.parse(), case=case)


def parameters(candidate: Candidate) -> Iterator[Edit]:
    entry, given = candidate.module.entry, candidate.case.inputs
    named = names(entry.body) | set(variables(*[each for buffer in entry.buffer_params for each in buffer.layout]))
    used = [each for each in entry.params if (each.data if isinstance(each, ir.Buffer) else each) in named]
    yield partial(with_entry, candidate, params=tuple(used))
    for param in entry.params:
        yield partial(with_entry, candidate, params=tuple(each for each in entry.params if each is not param))
    yield partial(with_entry, candidate, noalias=False, annotations=())
    for var in (*entry.size_vars, *entry.params):
        if isinstance(var, ir.Var) and isinstance(value := given.get(var.name), int | float):
            yield replacing(candidate, {var: build.const(value, var.dtype)})
    for buffer in entry.buffer_params:
        yield replacing(candidate, {buffer: replace(buffer, strides=(), elem_offset=ir.IntImm(0), axis_separators=())})
        if (name := buffer.name.rstrip("0123456789")) not in given and name not in ("T", "I"):
            renamed = replace(buffer, name=name, data=replace(buffer.data, name=name))
            yield replacing(candidate, {buffer: renamed}, **{name: given[buffer.name]})


def sizes(candidate: Candidate) -> Iterator[Edit]:
    """An extent is written in several places, which have to shrink together. A parameter's can also shrink alone."""
    entry = candidate.module.entry
    extents = [each for buffer in entry.buffer_params for each in buffer.shape if isinstance(each, ir.IntImm)]
    numbers = [*extents, *(each for each in subexpressions(entry.body) if isinstance(each, ir.IntImm))]
    for value in sorted({each.value for each in extents}, reverse=True):
        for smaller in filter(None, smaller_numbers(value)):
            alike = {each: ir.IntImm(smaller, dtype=each.dtype) for each in numbers if each.value == value}
            yield replacing(candidate, alike)
    for extent in extents:
        for smaller in filter(None, smaller_numbers(extent.value)):
            yield replacing(candidate, {extent: ir.IntImm(smaller, dtype=extent.dtype)})


def inputs(candidate: Candidate) -> Iterator[Edit]:
    for name, value in candidate.case.inputs.items():
        for simpler in _simpler_inputs(value):
            yield partial(candidate.using, candidate.module, {**candidate.case.inputs, name: simpler})


def _simpler_inputs(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [1] if "alias" in value else []
    if isinstance(value, np.ndarray):
        few = value.size <= _MOST_BUFFER_ELEMENTS
        return [0, 1, *dict.fromkeys(value.ravel().tolist()[:4] if few else [])]
    return list(smaller_numbers(value)) if isinstance(value, int) else [0, 1, 2]
