"""What the verifier asks of threads, and what passes may assume of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bufir import codes, ir, seams
from bufir.errors import IRError, suggestion
from bufir.extensions.thread_names import EXTENSION, ORDERS_MEMORY
from bufir.extensions.threads import kernels
from bufir.extensions.threads.nodes import (
    BLOCK_TAGS,
    COLLECTIVES,
    THREAD_TAGS,
    VIRTUAL_TAGS,
    WARP_SIZE,
    ActiveMask,
    AllReduce,
    Launch,
    Operand,
    ThreadLoop,
    WarpShuffle,
)
from bufir.ir.access import access_type
from bufir.ir.walk import statements, subexpressions

if TYPE_CHECKING:
    from bufir.analysis.verifying.rules import Surroundings

_TAGS = (*BLOCK_TAGS, *THREAD_TAGS, *VIRTUAL_TAGS)
_BARRIER_SCOPES = ("shared", "shared.dyn", "warp")
_SCOPES = ("global", "local", *_BARRIER_SCOPES)
_MEETINGS = (ir.Barrier, *COLLECTIVES)

for _class in (ThreadLoop, Launch, *COLLECTIVES):
    EXTENSION.provide(seams.EFFECTS, _class, lambda node: ORDERS_MEMORY)
EXTENSION.provide(seams.EFFECTS, Operand, lambda node: ir.NodeEffects())
EXTENSION.provides(seams.CONCURRENCY, ThreadLoop, Launch)("GPU threads")


def _invalid(message: str, node: ir.Node, hint: str = "") -> IRError:
    return IRError(codes.INVALID_KERNEL, message, node.span, hint)


def _unsupported(what: str, node: ir.Node, hint: str = "") -> IRError:
    return IRError(codes.UNSUPPORTED_CONSTRUCT, f"{what} is not supported", node.span, hint)


def _expect(holds: bool, message: str) -> None:
    if not holds:
        raise IRError(codes.TYPE_MISMATCH, message)


def _is_index(expr: ir.Expr) -> bool:
    return expr.dtype.is_integer and expr.dtype.lanes == 1


def _loops_around(around: Surroundings) -> list[ThreadLoop]:
    return [each for each in around.ancestors[:-1] if isinstance(each, ThreadLoop)]


@EXTENSION.provides(seams.VERIFIER_RULES, ThreadLoop)
def _thread_loop(loop: ThreadLoop, around: Surroundings) -> None:
    if loop.tag not in _TAGS:
        raise _unsupported(f"the thread tag `{loop.tag}`", loop, suggestion(loop.tag, _TAGS))
    _expect(_is_index(loop.var) and loop.extent.dtype is loop.var.dtype, "the extent of threads is a scalar integer")
    if loop.is_launched and loop.annotations:
        raise _invalid("`T.launch_thread` has no annotations", loop)
    if not _loops_around(around):
        _check_extents(loop)
        _check_statements(loop, around)
        _check_jumps(loop.body, None)
        host = [each for each in around.ancestors[:-1] if isinstance(each, ir.Stmt) and not isinstance(each, ir.Seq)]
        for reduction in kernels.reductions(loop, tuple(host)):
            _check_reduced(loop, [each.tag for each in reduction.threads], reduction.block)


def _check_extents(kernel: ThreadLoop) -> None:
    inner = {each for stmt in statements(kernel) for each in ir.definitions(stmt)}
    extents = kernels.extents(kernel)
    for loop in kernels.thread_loops(kernel):
        if any(part in inner or isinstance(part, ir.Load) for part in subexpressions(loop.extent)):
            raise _invalid(f"the extent of `{loop.tag}` must be known before the kernel starts", loop, "bind it ahead")
        if loop.is_launched and not _are_equal(loop.extent, extents.get(loop.tag, loop.extent)):
            raise _invalid(f"`{loop.tag}` is launched with two different extents", loop)


def _are_equal(a: ir.Expr, b: ir.Expr) -> bool:
    return a.value == b.value if isinstance(a, ir.IntImm) and isinstance(b, ir.IntImm) else ir.structural_equal(a, b)


def _check_statements(kernel: ThreadLoop, around: Surroundings) -> None:
    for stmt in statements(kernel):
        if isinstance(stmt, ir.Barrier) and stmt.scope not in _BARRIER_SCOPES:
            raise _unsupported(f"a barrier of scope `{stmt.scope}`", stmt)
        if isinstance(stmt, ir.Store) and stmt.buffer.scope not in _SCOPES:
            raise _unsupported(f"the scope `{stmt.buffer.scope}` of `{stmt.buffer.name}`, in a kernel,", stmt)
        if isinstance(stmt, AllReduce):
            tags = {loop.var: loop.tag for loop in kernels.thread_loops(kernel)}
            _check_reduced(kernel, [tags[each] for each in stmt.threads if isinstance(each, ir.Var)], stmt)
        if isinstance(stmt, ir.Invoke):
            called = _called(stmt.callee, around, set())
            if any(isinstance(each, (ThreadLoop, *_MEETINGS)) for each in called):
                raise _unsupported(f"calling `{stmt.callee}`, which has threads or barriers, from a kernel", stmt)


def _called(name: str, around: Surroundings, seen: set[str]) -> Iterator[ir.Stmt]:
    if name in seen:
        return
    seen.add(name)
    for stmt in statements(around.functions[name].body):
        yield stmt
        if isinstance(stmt, ir.Invoke) and stmt.callee in around.functions:
            yield from _called(stmt.callee, around, seen)


def _check_reduced(kernel: ThreadLoop, tags: list[str], node: ir.Node) -> None:
    extents = kernels.extents(kernel)
    for tag in tags:
        if not isinstance(extents[tag], ir.IntImm):
            raise _invalid(f"a reduction across `{tag}` needs a constant extent", node)


def _check_jumps(body: ir.Seq, loop: ir.Stmt | None) -> None:
    """Threads go through a loop in step if they may meet in it, which leaves none a way out of its own."""
    for stmt in body.stmts:
        if isinstance(stmt, ir.Break | ir.Continue) and loop and any(map(_may_meet, statements(loop))):
            what = f"`{type(stmt).__name__.lower()}` in a loop whose threads meet, or store to shared memory,"
            raise _unsupported(what, stmt, "use a condition")
        for inner in ir.bodies(stmt):
            _check_jumps(inner, stmt if isinstance(stmt, ir.For | ir.While) else loop)


def _may_meet(stmt: ir.Stmt) -> bool:
    is_shared = isinstance(stmt, ir.Store) and stmt.buffer.scope in _BARRIER_SCOPES
    return is_shared or isinstance(stmt, (ThreadLoop, *_MEETINGS))


def _require_kernel(node: ir.Stmt, around: Surroundings) -> None:
    if not _loops_around(around):
        raise _invalid("only the threads of a kernel can exchange values", node, "bind a loop around it to a thread")


@EXTENSION.provides(seams.VERIFIER_RULES, AllReduce)
def _all_reduce(node: AllReduce, around: Surroundings) -> None:
    _require_kernel(node, around)
    types = [each.dtype for each in node.values]
    _expect(bool(types) and all(each.lanes == 1 and each is not ir.HANDLE for each in types), "it reduces scalars")
    _expect(node.condition.dtype is ir.BOOL, "the condition of an all-reduce is a scalar bool")
    for each in node.results:
        if len(each.indices) != len(each.buffer.shape) or not all(map(_is_index, each.indices)):
            raise IRError(codes.RANK_MISMATCH, f"a result must be one element of `{each.buffer.name}`")
    results = [access_type(each.buffer, each.indices) for each in node.results]
    for what, parts in (("combiner", node.combiner), ("identity", node.identities)):
        _expect([each.dtype for each in parts] == types == results, f"values, results and {what} differ in type")
        if not all(map(kernels.is_closed, parts)):
            raise _unsupported(f"a reducer whose {what} uses a variable or memory", node)
    indices = [loop.var for loop in _loops_around(around) if loop.tag in THREAD_TAGS]
    if not all(each in indices or isinstance(each, ir.IntImm) for each in node.threads):
        raise _invalid("an all-reduce goes across variables that are bound to `threadIdx`", node)


@EXTENSION.provides(seams.VERIFIER_RULES, Operand)
def _operand(node: Operand, around: Surroundings) -> None:
    at, owner = max([(at, each) for at, each in enumerate(around.ancestors) if isinstance(each, ir.Stmt)])
    is_placed = isinstance(owner, AllReduce) and around.ancestors[at + 1] in owner.combiner
    types = [each.dtype for each in owner.values] if is_placed and isinstance(owner, AllReduce) else []
    _expect(types[node.place : node.place + 1] == [node.dtype], "an operand stands for a value of its all-reduce")


@EXTENSION.provides(seams.VERIFIER_RULES, WarpShuffle)
def _shuffle(node: WarpShuffle, around: Surroundings) -> None:
    _require_kernel(node, around)
    _expect(node.result.dtype is node.value.dtype is not ir.HANDLE, "a shuffle gives a number of its value's type")
    _expect(node.mask.dtype is ir.UINT32 and _is_index(node.lane), "a shuffle takes a uint32 mask and an integer lane")
    if node.warp_size != WARP_SIZE:
        raise _unsupported(f"a warp of {node.warp_size} threads", node, f"a warp has {WARP_SIZE}")
    if node.width <= 0 or WARP_SIZE % node.width:
        raise _invalid(f"the width of a shuffle must divide {WARP_SIZE}, and {node.width} does not", node)


@EXTENSION.provides(seams.VERIFIER_RULES, ActiveMask)
def _active_mask(node: ActiveMask, around: Surroundings) -> None:
    _require_kernel(node, around)
    _expect(node.result.dtype is ir.UINT32, "a mask of lanes is a uint32")


@EXTENSION.provides(seams.VERIFIER_RULES, Launch)
def _launch(node: Launch, around: Surroundings) -> None:
    is_call = [isinstance(each, ir.Invoke) and each.result is None for each in node.body.stmts] == [True]
    _expect(is_call and len(node.tags) == len(node.extents), "a launch holds one call, and an extent for each tag")
    _expect(all(map(_is_index, node.extents)), "the extent of threads is a scalar integer")
    callee = around.functions[node.call.callee]
    found = list(kernels.kernels_in(callee.body))
    if len(found) > 1:
        raise _invalid(f"`{callee.name}` is launched as one kernel, but holds {len(found)}", node)
