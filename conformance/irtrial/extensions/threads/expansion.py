"""The steps from a kernel to plain loops."""

from dataclasses import replace

from bufir import codes, ir
from bufir.extensions.threads import kernels
from bufir.extensions.threads.nodes import BLOCK_TAGS, THREAD_TAGS, Launch, ThreadLoop
from bufir.ir.build import all_of, cast
from irtrial.extensions.threads import detector  # noqa: F401  (it fills a seam)
from irtrial.extensions.threads.barriers import with_barriers
from irtrial.extensions.threads.exchanges import with_exchanges
from irtrial.extensions.threads.grid import Grid, seq, zero
from irtrial.extensions.threads.lockstep import in_lockstep
from irtrial.extensions.threads.ownership import in_tiles, of_one_thread, with_buffers_moved_in
from irtrial.extensions.threads.reductions import with_all_reduces
from irtrial.extensions.threads.rivals import find_rivals
from irtrial.extensions.threads.steps import EVERY_THREAD, MEMORIES, Epoch, Kernel, Require, Watch
from irtrial.extensions.threads.survey import Survey
from irtrial.extensions.threads.unwritten import with_unwritten_values
from irtrial.extensions.threads.virtual import without_virtual_threads
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites.nodes import number


def without_threads(module: ir.Module) -> ir.Module:
    functions = []
    for function in module.functions:
        function = with_buffers_moved_in(with_all_reduces(function))
        functions.append(ir.updated(function, body=_Expander(module, function).visit_seq(function.body)))
    return replace(module, functions=tuple(functions))


class _Expander(ir.Mutator):
    def __init__(self, module: ir.Module, function: ir.Function) -> None:
        super().__init__()
        self.module, self.function = module, function

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if isinstance(node, ThreadLoop):
            return self.kernel(node)
        return self.launch(node) if isinstance(node, Launch) else super().visit_extension_stmt(node)

    def kernel(self, node: ThreadLoop) -> ir.Stmt:
        function, grid = self.function, Grid(node, self.function)
        body, scopes = of_one_thread(node, grid)
        body = in_tiles(body, scopes, grid)
        body = without_virtual_threads(body, scopes, grid, Rules(replace(function, body=seq(function.body, body))))
        rules = Rules(replace(function, body=seq(function.body, body)))
        body = with_exchanges(*with_unwritten_values(body, scopes, grid, rules), grid)
        survey, watch = Survey(body, scopes, grid, rules), Watch(grid)
        body = with_barriers(body, survey, function)
        find_rivals(body, survey, watch)
        start = Epoch((), ir.EMPTY, watch, MEMORIES), ir.Bind(watch.thread, number(EVERY_THREAD))
        body = seq(*start, in_lockstep(body, scopes, rules, watch))
        if open_extents := [n for tag in grid.threads if not _is_positive(n := grid.extents[tag])]:
            body = seq(ir.If(all_of([ir.GT(n, zero(n)) for n in open_extents]), body))
        for tag in reversed(grid.blocks):
            var, notes = grid.indices[tag], (("thread", tag),)
            body = seq(ir.For(var, zero(var), grid.extents[tag], body, ir.LoopKind.PARALLEL, notes, span=node.span))
        return Kernel((), body, watch, span=node.span)

    def launch(self, node: Launch) -> ir.Stmt:
        """The grid is what the host says, so it must be what the kernel expects [launches]."""
        kernel = self.module[node.call.callee]
        given = dict(zip(node.tags, node.extents, strict=True))
        passed = {p: arg for p, arg in zip(kernel.params, node.call.args, strict=True) if isinstance(p, ir.Var)}
        for stmt in kernel.body.stmts:
            if isinstance(stmt, ir.Bind):
                passed[stmt.var] = ir.substitute(stmt.value, passed)
        wanted = {tag: n for each in kernels.kernels_in(kernel.body) for tag, n in kernels.extents(each).items()}
        checks = []
        for tag in (*BLOCK_TAGS, *THREAD_TAGS):
            both = given.get(tag, number(1)), ir.substitute(wanted.get(tag, number(1)), passed)
            message = f"`{kernel.name}` is launched with {{}} for `{tag}`, but expects {{}}"
            same = ir.EQ(*[cast(each, ir.INT64) for each in both])
            if tag in given or tag in wanted:
                checks.append(Require(same, codes.INVALID_KERNEL, message, both, span=node.span))
        return seq(*checks, node.body)


def _is_positive(extent: ir.Expr) -> bool:
    return isinstance(extent, ir.IntImm) and extent.value > 0
