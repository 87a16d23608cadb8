"""A virtual thread is a loop around each statement that depends on it [virtual-threads]."""

from dataclasses import replace

from bufir import ir
from bufir.extensions.threads.nodes import AllReduce, ThreadLoop
from bufir.ir.build import cast
from bufir.ir.node_effects import handles_passed
from bufir.ir.walk import statements
from irtrial.extensions.threads.grid import Grid, seq, zero
from irtrial.extensions.threads.ownership import Scopes
from irtrial.extensions.threads.phases import Phases, closure, opened
from irtrial.extensions.threads.steps import Frame
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites.nodes import Portion, number
from irtrial.oracle.rewrites.uses import Name, names, own_names


def without_virtual_threads(body: ir.Seq, scopes: Scopes, grid: Grid, rules: Rules) -> ir.Seq:
    class Expander(ir.Mutator):
        def visit_expr(self, node: ir.Expr) -> ir.Expr:
            return node

        def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
            new = super().visit_extension_stmt(node)
            return _VirtualThreads(new, scopes, grid, rules).cut_up(new.body) if isinstance(new, ThreadLoop) else new

    return Expander().visit_seq(body)


class _VirtualThreads(Phases):
    def __init__(self, loop: ThreadLoop, scopes: Scopes, grid: Grid, rules: Rules) -> None:
        super().__init__(grid, scopes)
        self.loop, self.rules = loop, rules
        flows: list[tuple[set[Name], list[Name]]] = []
        for stmt in statements(loop.body):
            match stmt:
                case ir.Block():
                    flows += [(self.reached(names(axis.value)), [axis.var]) for axis in stmt.axes]
                    flows += [(self.reached(own_names(stmt)), ir.definitions(each)) for each in stmt.matches]
                case Portion(buffer, pool):
                    flows += [
                        (self.reached(own_names(stmt)), [buffer.data]),
                        ({buffer.data}, [pool.data] if pool else []),
                    ]
                case _:
                    flows.append(
                        (self.reached(own_names(stmt)), [*ir.definitions(stmt), *map(rules.root, _written(stmt))])
                    )
        self.varying = closure([loop.var], flows)

    def reached(self, used: set[Name]) -> set[Name]:
        return used | set(map(self.rules.root, used))

    def depends(self, used: set[Name]) -> bool:
        return not self.varying.isdisjoint(self.reached(used))

    def for_each(self, body: ir.Stmt) -> ir.Stmt:
        var = replace(self.loop.var)
        return ir.For(var, zero(var), self.loop.extent, seq(ir.Bind(self.loop.var, var), body), span=self.loop.span)

    def allocate(self, stmt: ir.AllocBuffer) -> None:
        count = cast(self.loop.extent, ir.INT64)
        count = count if isinstance(count, ir.IntImm) and count.value > 0 else ir.Max(count, number(0))
        self.pool(stmt, {self.loop.var: count}, self.varying)

    def add_all(self, body: ir.Seq) -> None:
        for stmt in body.stmts:
            self.add(stmt)
            self.cut()

    def add(self, stmt: ir.Stmt) -> None:
        is_header_free = not self.depends(own_names(stmt))
        allocates = [each.buffer.data for each in statements(stmt) if isinstance(each, ir.AllocBuffer)]
        if not self.depends(names(stmt).union(allocates)):
            self.done.append(stmt)
        elif type(stmt) is ir.AllocBuffer:
            self.allocate(stmt)
        elif isinstance(stmt, Frame):
            self.done.append(self.cut_up(stmt.body, replace(stmt, body=ir.EMPTY)))
        elif isinstance(stmt, ir.Block):
            self.done.append(self.cut_up(opened(stmt)))
        elif (isinstance(stmt, ir.For) and is_header_free) or (isinstance(stmt, ir.While | ir.Attr) and is_header_free):
            self.done.append(replace(stmt, body=self.cut_up(stmt.body)))
        elif isinstance(stmt, ir.If) and is_header_free:
            self.done.append(replace(stmt, then=self.cut_up(stmt.then), otherwise=self.cut_up(stmt.otherwise)))
        elif ir.definitions(stmt) and not ir.bodies(stmt):
            self.define(stmt)
        else:
            self.run(stmt)


def _written(stmt: ir.Stmt) -> list[Name]:
    match stmt:
        case ir.Store(buffer):
            return [buffer]
        case AllReduce(results=results):
            return [each.buffer for each in results]
        case ir.Invoke():
            return [*handles_passed(stmt)]
    return [each for each in ir.declared_effects(stmt).writes if each is not ir.ANY_MEMORY]
