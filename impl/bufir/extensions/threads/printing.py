"""Threads as text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import seams
from bufir.extensions.thread_names import EXTENSION
from bufir.extensions.threads.nodes import ActiveMask, AllReduce, Launch, Operand, ThreadLoop, WarpShuffle

if TYPE_CHECKING:
    from bufir.script import ExpressionPrinter, StatementPrinter


@EXTENSION.provides(seams.STATEMENT_PRINTING, ThreadLoop)
def _thread_loop(loop: ThreadLoop, out: StatementPrinter) -> None:
    extent, tag = out.expr(loop.extent), out.constant(loop.tag)
    notes = f", annotations={out.annotations(loop.annotations)}" if loop.annotations else ""
    with out.names:
        name = out.names.define(loop.var)
        if loop.is_launched:
            out.opening(f"with T.launch_thread({tag}, {extent}) as {name}:", loop.body)
        else:
            out.opening(f"for {name} in T.thread_binding({extent}, thread={tag}{notes}):", loop.body)


@EXTENSION.provides(seams.EXPRESSION_PRINTING, Operand)
def _operand(operand: Operand, out: ExpressionPrinter) -> str:
    return f"{'xy'[operand.is_right]}{operand.place}"


@EXTENSION.provides(seams.STATEMENT_PRINTING, AllReduce)
def _all_reduce(node: AllReduce, out: StatementPrinter) -> None:
    count = len(node.values)
    parameters = ", ".join([f"{side}{place}" for side in "xy" for place in range(count)])
    combiner, identities = [", ".join(out.expr.each(each)) for each in (node.combiner, node.identities)]
    reducer = f"T.comm_reducer(lambda {parameters}: {f'({combiner})' if count > 1 else combiner}, [{identities}])"
    out.line(f'with T.attr({reducer}, "reduce_scope", 0):')
    results = [out.expr.element(each.buffer, each.indices) for each in node.results]
    operands = [*out.expr.each((*node.values, node.condition)), *results, *out.expr.each(node.threads)]
    out.indent += 1
    out.line(f"T.tvm_thread_allreduce(T.uint32({count}), {', '.join(operands)})")
    out.indent -= 1


@EXTENSION.provides(seams.STATEMENT_PRINTING, WarpShuffle)
def _shuffle(node: WarpShuffle, out: StatementPrinter) -> None:
    operands = ", ".join(out.expr.each((node.mask, node.value, node.lane)))
    call = f"T.tvm_warp_shuffle{node.mode}({operands}, {node.width}, {node.warp_size})"
    out.line(f"{out.names.define(node.result)} = {call}")


@EXTENSION.provides(seams.STATEMENT_PRINTING, ActiveMask)
def _active_mask(node: ActiveMask, out: StatementPrinter) -> None:
    out.line(f"{out.names.define(node.result)} = T.tvm_warp_activemask()")


@EXTENSION.provides(seams.STATEMENT_PRINTING, Launch)
def _launch(node: Launch, out: StatementPrinter) -> None:
    name = out.constant(out.callees.get(node.call.callee, node.call.callee))
    operands = ", ".join([name, *out.expr.each((*node.call.args, *node.extents))])
    out.line(f"T.call_ffi_kernel({operands}, launch_params=[{', '.join(map(out.constant, node.tags))}])")
