"""What the text of a kernel declares: its extents and its reductions. Like the nodes, all of it is common ground."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from bufir.extensions.threads.nodes import THREAD_TAGS, Operand, ThreadLoop
from bufir.ir.build import is_const
from bufir.ir.substitute import Replacer
from bufir.ir.walk import statements, subexpressions, variables

_DEVICE_MARKS = ("tirx.kernel_launch_params", "tir.kernel_launch_params", "tirx.is_global_func", "tir.is_global_func")
_IDENTITIES: dict[type[ir.Expr], int | None] = {ir.Add: 0, ir.Mul: 1, ir.Min: None, ir.Max: None}


def kernels_in(root: ir.Stmt) -> Iterator[ThreadLoop]:
    if isinstance(root, ThreadLoop):
        yield root
        return
    for part in root.stmts if isinstance(root, ir.Seq) else ir.bodies(root):
        yield from kernels_in(part)


def is_device_kernel(function: ir.Function) -> bool:
    """Whether TVM has split it from its host, and so will add no barrier."""
    notes = dict(function.annotations)
    return notes.get("calling_conv") == 2 or any(notes.get(mark) for mark in _DEVICE_MARKS)


def extents(kernel: ThreadLoop) -> dict[str, ir.Expr]:
    """Of each tag that is bound: that of the loop which ends first [thread-indices]."""
    found: dict[str, ir.Expr] = {}

    def visit(stmt: ir.Stmt) -> None:
        for part in stmt.stmts if isinstance(stmt, ir.Seq) else ir.bodies(stmt):
            visit(part)
        if isinstance(stmt, ThreadLoop):
            found.setdefault(stmt.tag, stmt.extent)

    visit(kernel)
    return found


class Reduction(NamedTuple):
    """A block with an init whose reduce axes span threads [thread-reductions]."""

    block: ir.Block
    loops: tuple[ir.For | ThreadLoop, ...]
    """From the outermost loop that it reduces over, down to the block."""
    reduced: frozenset[ir.Var]
    """The variables of the loops that it reduces over."""
    stores: tuple[ir.Store, ...]
    identities: tuple[ir.Expr, ...]
    combiner: tuple[ir.Expr, ...]

    @property
    def threads(self) -> list[ThreadLoop]:
        return [loop for loop in self.loops if isinstance(loop, ThreadLoop) and loop.var in self.reduced]


def reductions(root: ir.Stmt, around: tuple[ir.Stmt, ...] = ()) -> list[Reduction]:
    """It refuses those that TVM cannot compile. One may also go over loops of the host, which then join its kernel."""
    return [each for stmt in ir.as_seq(root).stmts for each in _reductions(stmt, around)]


def _reductions(root: ir.Stmt, path: tuple[ir.Stmt, ...]) -> Iterator[Reduction]:
    if isinstance(root, ir.Block) and root.init.stmts:
        reduced = frozenset(variables(*[axis.value for axis in root.axes if axis.kind is ir.AxisKind.REDUCE]))
        if any(isinstance(each, ThreadLoop) and each.var in reduced for each in path):
            yield _reduction(root, path, reduced)
    for body in ir.bodies(root):
        for stmt in body.stmts:
            yield from _reductions(stmt, (*path, root))


def _reduction(block: ir.Block, path: Sequence[ir.Stmt], reduced: frozenset[ir.Var]) -> Reduction:
    def refuse(why: str) -> IRError:
        return IRError(codes.INVALID_KERNEL, f"block `{block.name}` reduces across threads, but {why}", block.span)

    first = next(at for at, each in enumerate(path) if isinstance(each, ir.For | ThreadLoop) and each.var in reduced)
    loops = tuple([each for each in path[first:] if isinstance(each, ir.For | ThreadLoop)])
    if len(loops) < len(path) - first or block.matches:
        raise refuse("more than loops stand between it and the outermost loop that it reduces over")
    on_host = takewhile(lambda each: not isinstance(each, ThreadLoop), path)
    if any(each in loops and len(ir.bodies(each)[0].stmts) > 1 for each in on_host):
        raise refuse("it also reduces over a loop outside its kernel, which holds more than that")
    spatial = variables(*[axis.value for axis in block.axes if axis.kind is not ir.AxisKind.REDUCE])
    for loop in loops:
        if isinstance(loop, ThreadLoop) and loop.var in reduced and loop.tag not in THREAD_TAGS:
            raise refuse(f"a reduce axis cannot be bound to `{loop.tag}`")
        is_one = isinstance(loop, ir.For) and is_const(loop.start, 0) and is_const(loop.stop, 1)
        is_index = isinstance(loop, ThreadLoop) and loop.var not in reduced
        if loop.var in spatial and not (is_one or is_index):
            raise refuse(f"a spatial axis depends on `{loop.var.name}`, which runs within the reduction")
        if any(ir.definitions(stmt) and not ir.bodies(stmt) for stmt in loop.body.stmts):
            raise refuse(f"the loop over `{loop.var.name}` defines names beside it")
    lets = tuple([stmt for stmt in block.body.stmts if isinstance(stmt, ir.Bind)])
    stores = tuple([stmt for stmt in block.body.stmts[len(lets) :] if isinstance(stmt, ir.Store)])
    identities = _identities(block.init, stores)
    combiner = identities and len(lets) + len(stores) == len(block.body.stmts) and _combiner(lets, stores, identities)
    if not identities or not combiner:
        raise refuse("it is no sum, product, minimum, maximum or choice by `T.Select` that starts from its identity")
    return Reduction(block, loops, reduced & {loop.var for loop in loops}, stores, identities, combiner)


def _is_element_of(store: ir.Store, node: ir.Node) -> bool:
    if not isinstance(node, ir.Access) or node.buffer is not store.buffer or node.predicate is not None:
        return False
    return all(map(ir.structural_equal, node.indices, store.indices))


def _identities(init: ir.Seq, stores: Sequence[ir.Store]) -> tuple[ir.Expr, ...]:
    firsts = [[each for each in init.stmts if _is_element_of(store, each)] for store in stores]
    values = [each.value for found in firsts for each in found[:1] if isinstance(each, ir.Store)]
    is_whole = len(values) == len(init.stmts) == len({store.buffer for store in stores}) == len(stores)
    return tuple(values) if is_whole and all(map(is_closed, values)) else ()


def _combiner(lets: Sequence[ir.Bind], stores: Sequence[ir.Store], firsts: Sequence[ir.Expr]) -> tuple[ir.Expr, ...]:
    known: dict[ir.Var, ir.Expr] = {}
    for let in lets:
        known[let.var] = ir.substitute(let.value, known)
    values = [ir.substitute(store.value, known) for store in stores]
    operands = {}
    for place, (store, value, first) in enumerate(zip(stores, values, firsts, strict=True)):
        if isinstance(value, ir.Select):
            parties = [value.then, value.otherwise]
        elif isinstance(value, ir.Binary) and type(value) in _IDENTITIES:
            parties, identity = [value.a, value.b], _IDENTITIES[type(value)]
            if identity is not None and not (isinstance(first, ir.IntImm | ir.FloatImm) and first.value == identity):
                return ()
        else:
            return ()
        own, other = sorted(parties, key=lambda party: not _is_element_of(store, party))
        if not _is_element_of(store, own) or _is_element_of(store, other) or value.dtype.lanes > 1:
            return ()
        operands[ir.structural_key(other)] = Operand(True, place, dtype=other.dtype)
        operands[ir.structural_key(own)] = Operand(False, place, dtype=own.dtype)
    combiner = Replacer(lambda node: operands.get(ir.structural_key(node))).visit_exprs(tuple(values))
    return combiner if all(map(is_closed, combiner)) else ()


def is_closed(expr: ir.Expr) -> bool:
    """Whether it names no variable and no memory."""
    return not any(isinstance(part, ir.Var | ir.Load) for part in subexpressions(expr))


def tags(kernel: ThreadLoop) -> list[str]:
    """In the order in which they are first bound, which is how TVM nests them around the kernel."""
    return list(dict.fromkeys([loop.tag for loop in thread_loops(kernel)]))


def thread_loops(kernel: ir.Stmt) -> list[ThreadLoop]:
    return [each for each in statements(kernel) if isinstance(each, ThreadLoop)]
