"""Edits to statements and expressions. None needs to keep the meaning, or even to give a valid program."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bufir import ir
from bufir.ir import build
from bufir.ir.walk import statements, subexpressions
from irtrial.fuzz.fields import parts
from irtrial.fuzz.reducer.candidate import Candidate
from irtrial.fuzz.reducer.rewriting import Edit, replacing, unused_name, with_entry

_LEAVES = (ir.Var, ir.IntImm, ir.FloatImm)


def _statements(candidate: Candidate) -> list[ir.Stmt]:
    return [each for function in candidate.module.functions for each in statements(function.body)]


def _expressions(candidate: Candidate) -> list[ir.Expr]:
    found = [each for function in candidate.module.functions for each in subexpressions(function.body)]
    return [each for each in dict.fromkeys(found) if each.dtype is not ir.HANDLE]


def deletions(candidate: Candidate) -> Iterator[Edit]:
    """Long runs first, and later statements ahead of the definitions that they use."""
    module = candidate.module
    for function in module.functions:
        if function is not module.entry:
            others = tuple(each for each in module.functions if each is not function)
            yield partial(candidate.using, ir.Module(others), candidate.case.inputs)
    nested = [body for stmt in _statements(candidate) for body in ir.bodies(stmt)]
    for body in (*(function.body for function in module.functions), *nested):
        size = len(body.stmts)
        while size:
            for end in range(len(body.stmts), 0, -size):
                yield replacing(candidate, dict.fromkeys(body.stmts[max(end - size, 0) : end], ir.EMPTY))
            size = size // 2 if size > 3 else int(size > 1)


def unwrappings(candidate: Candidate) -> Iterator[Edit]:
    for stmt in _statements(candidate):
        for replacements in _simpler_statements(stmt):
            yield replacing(candidate, replacements)
        if isinstance(stmt, ir.Invoke):
            yield partial(_inlined, candidate, stmt)


def _simpler_statements(stmt: ir.Stmt) -> Iterator[dict[Any, Any]]:
    match stmt:
        case ir.For(var, start, stop, body):
            one = build.const(1, var.dtype)
            for value in (start, build.sub(stop, one), build.add(start, one), build.add(start, build.add(one, one))):
                yield {stmt: body, var: value}
            yield {stmt: replace(stmt, kind=ir.LoopKind.SERIAL, annotations=())}
        case ir.Block():
            allocations = [ir.AllocBuffer(each) for each in stmt.allocs]
            values = {axis.var: axis.value for axis in stmt.axes}
            yield {stmt: ir.Seq((*allocations, stmt.body)), **values}
            yield {stmt: ir.Seq((*allocations, stmt.init, stmt.body)), **values}
            yield {stmt: replace(stmt, reads=(), writes=(), annotations=())}
            yield from ({stmt: replace(stmt, where=None)}, {stmt: replace(stmt, allocs=())})
            for axis in stmt.axes:
                rest = tuple(each for each in stmt.axes if each is not axis)
                yield {stmt: replace(stmt, axes=rest), axis.var: axis.value}
        case ir.Store(buffer, indices, _, ir.Expr()):
            yield {stmt: stmt.relocated(buffer, indices, None)}
        case _:
            variables = [
                each for each in ir.definitions(stmt) if isinstance(each, ir.Var) and each.dtype is not ir.HANDLE
            ]
            for body in ir.bodies(stmt):
                yield {stmt: body, **{var: build.const(0, var.dtype) for var in variables}}


def _inlined(candidate: Candidate, call: ir.Invoke) -> Candidate:
    callee = candidate.module[call.callee]
    stmts: list[ir.Stmt] = []
    for param, arg in zip(callee.params, call.args, strict=True):
        stmts += (
            [ir.Bind(param, arg)] if isinstance(param, ir.Var) else [ir.Bind(param.data, arg), ir.DeclBuffer(param)]
        )
    stmts += callee.body.stmts
    if stmts and isinstance(last := stmts[-1], ir.Return):
        stmts[-1] = ir.Bind(call.result, last.value) if call.result and last.value else ir.EMPTY
    module, case, _ = replacing(candidate, {call: ir.Seq(tuple(stmts))})()
    return candidate.using(ir.Module(tuple(each for each in module.functions if each.name != call.callee)), case.inputs)


def definitions(candidate: Candidate) -> Iterator[Edit]:
    """A let gives way to its value, and a local buffer to a parameter, which needs no filling and is an output."""
    for stmt in _statements(candidate):
        match stmt:
            case ir.Bind(ir.Var(_, ir.HANDLE)):
                yield partial(_without_handle, candidate, stmt)
            case ir.Bind(var, value):
                yield replacing(candidate, {stmt: ir.EMPTY, var: value})
            case ir.Block():
                for buffer in stmt.allocs:
                    rest = tuple(each for each in stmt.allocs if each is not buffer)
                    yield partial(_as_parameter, candidate, buffer, {stmt: replace(stmt, allocs=rest)})
                for match in stmt.matches:
                    others = tuple(each for each in stmt.matches if each is not match)
                    yield partial(_as_parameter, candidate, match.buffer, {stmt: replace(stmt, matches=others)})
            case _:
                for buffer in [each for each in ir.definitions(stmt) if isinstance(each, ir.Buffer)]:
                    yield partial(_as_parameter, candidate, buffer, {stmt: ir.Seq(tuple(ir.bodies(stmt)))})
                    plain = replace(buffer, strides=(), elem_offset=ir.IntImm(0), axis_separators=())
                    yield replacing(candidate, {buffer: plain})


def _without_handle(candidate: Candidate, let: ir.Bind) -> Candidate:
    """A declared buffer names its handle, so only another handle can stand in."""
    root = next(each for each in subexpressions(let.value) if isinstance(each, ir.Var))
    uses = [each.buffer for each in _statements(candidate) if isinstance(each, ir.DeclBuffer)]
    moved = {each: replace(each, data=root) for each in uses if each.data is let.var}
    return replacing(candidate, {let: ir.EMPTY, let.var: root, **moved})()


def _as_parameter(candidate: Candidate, buffer: ir.Buffer, removal: dict[Any, Any]) -> Candidate:
    extents = [each.value if isinstance(each, ir.IntImm) else 9 for each in buffer.shape]
    name = unused_name(candidate, buffer.name)
    param = build.new_buffer(name, buffer.dtype, tuple(map(ir.IntImm, extents)))
    is_declared = any(isinstance(each, ir.DeclBuffer) and each.buffer is buffer for each in removal)
    param = param if is_declared else replace(param, data=buffer.data)
    shape = [*extents, buffer.dtype.lanes] if buffer.dtype.lanes > 1 else extents
    values = (np.arange(np.prod(shape, dtype=int)) * 5 % 7 + 2 * (not buffer.dtype.is_bool)).reshape(shape)
    return replacing(candidate, {**removal, buffer: param}, [param], **{name: values.astype(buffer.dtype.numpy)})()


def observations(candidate: Candidate) -> Iterator[Edit]:
    """A statement gives way to a store of one of its expressions, where the outputs show it directly."""
    entry = candidate.module.entry
    for stmt in statements(entry.body):
        operands = [each for part in parts(stmt) for each in (part, *parts(part)) if isinstance(each, ir.Expr)]
        inner = dict.fromkeys(
            each for part in operands for each in subexpressions(part) if not isinstance(each, _LEAVES)
        )
        for expr in [each for each in inner if each.dtype is not ir.HANDLE]:
            result = build.new_buffer(unused_name(candidate, "Out"), expr.dtype, (ir.IntImm(1),))
            store = entry.encoding.store(result, (ir.IntImm(0),), expr)
            edit = replacing(candidate, {stmt: store}, [result], **{result.name: 1 if expr.dtype.is_bool else 77})
            yield partial(_returning_nothing, edit) if isinstance(stmt, ir.Return) else edit
    if entry.returns:
        returns = [each for each in statements(entry.body) if isinstance(each, ir.Return)]
        yield partial(_returning_nothing, replacing(candidate, dict.fromkeys(returns, ir.EMPTY)))


def _returning_nothing(edit: Edit) -> Candidate:
    return with_entry(edit(), returns=None)


def expressions(candidate: Candidate) -> Iterator[Edit]:
    for expr in _expressions(candidate):
        if isinstance(expr, _LEAVES):
            continue
        dtype = expr.dtype
        for value in (0, 1):
            yield replacing(candidate, {expr: build.const(value, dtype)})
        for inner in [each for each in subexpressions(expr)[1:] if each.dtype is dtype][:4]:
            yield replacing(candidate, {expr: inner})
        if isinstance(expr, ir.Binary):
            yield replacing(candidate, {expr: expr.b})
        elif isinstance(expr, ir.Let):
            yield replacing(candidate, {expr: expr.body, expr.var: expr.value})
        elif isinstance(expr, ir.Conditional):
            yield from (replacing(candidate, {expr: arm}) for arm in (expr.then, expr.otherwise))
        elif isinstance(expr, ir.Load) and expr.predicate:
            yield replacing(candidate, {expr: expr.relocated(expr.buffer, expr.indices, None)})
        # Unlike a constant, a parameter keeps the compiler from folding what is round it.
        var = ir.Var(unused_name(candidate, "p"), dtype=dtype)
        for value in (0, 1) if dtype.is_bool else (3, -3) if dtype.kind != "uint" else (3,):
            yield replacing(candidate, {expr: var}, [var], **{var.name: value})


def constants(candidate: Candidate) -> Iterator[Edit]:
    for expr in _expressions(candidate):
        if isinstance(expr, ir.FloatImm):
            yield from (replacing(candidate, {expr: build.const(value, expr.dtype)}) for value in (1, 2))
        elif isinstance(expr, ir.IntImm):
            for value in smaller_numbers(expr.value):
                yield replacing(candidate, {expr: ir.IntImm(value, dtype=expr.dtype)})


def smaller_numbers(value: int) -> list[int]:
    sign = -1 if value < 0 else 1
    choices = (0, 1, 2 * sign, abs(value) // 2 * sign, *[value - sign] * (abs(value) < 10))
    return [each for each in dict.fromkeys(choices) if abs(each) < abs(value)]
