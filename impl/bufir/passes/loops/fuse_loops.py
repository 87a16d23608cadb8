"""Join a loop with the next one that reads its results, while they are still in cache [pass-fuse-loops]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.effects import effects
from bufir.analysis.memory.nests import has_loops, is_plain
from bufir.ir import For, Function, LoopKind, Seq, Stmt, instantiate, structural_equal
from bufir.ir.layout import fits_layout
from bufir.passes.manager import function_pass

MAX_ATTEMPTS = 64
"""In one function. Each analyses all that is defined ahead of the two loops."""


@function_pass
def fuse_loops(function: Function) -> Function:
    """If the joined loop's iterations are independent, each sees just what it saw in the two loops."""
    stmts: list[Stmt] = []
    attempts = 0
    for stmt in function.body.stmts:
        stmts.append(stmt)
        # A joined loop may read what the one before it writes, although its first part does not.
        while len(stmts) > 1 and attempts < MAX_ATTEMPTS and (joined := _joined(*stmts[-2:])):
            attempts += 1
            definitions = [each for each in stmts if not isinstance(each, (For, ir.Store))]
            if not Dependences(replace(function, body=Seq((*definitions, joined)))).is_independent(joined):
                break
            stmts[-2:] = [joined]
    return function if len(stmts) == len(function.body.stmts) else replace(function, body=Seq(tuple(stmts)))


def _joined(first: Stmt, second: Stmt) -> For | None:
    if not (isinstance(first, For) and isinstance(second, For) and is_plain(first) and is_plain(second)):
        return None
    kinds = {first.kind, second.kind}
    bounds = (first.start, second.start), (first.stop, second.stop)
    if (
        not kinds <= {LoopKind.SERIAL, LoopKind.PARALLEL, LoopKind.VECTORIZED}
        or not all(fits_layout(a) and structural_equal(a, b) for a, b in bounds)
        or not (has_loops(first.body) or has_loops(second.body))
        or not effects(first).writes & effects(second).reads
    ):
        return None
    body = Seq((first.body, instantiate(second.body, {second.var: first.var})))
    joined = replace(first, body=body, kind=LoopKind.PARALLEL if LoopKind.PARALLEL in kinds else LoopKind.SERIAL)
    return joined if is_plain(joined) else None
