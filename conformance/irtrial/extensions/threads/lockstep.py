"""The threads of a block take turns, each running up to the next place where they meet.

What is the same in all of them runs once. Under a condition that is not, those that fail it sit each phase out.
"""

from dataclasses import replace
from functools import cache

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir.build import FALSE, TRUE, cast, is_const
from bufir.ir.walk import statements
from irtrial.extensions.threads.grid import seq, zero
from irtrial.extensions.threads.ownership import Scopes
from irtrial.extensions.threads.phases import Phases, closure, in_context, opened
from irtrial.extensions.threads.steps import EVERY_THREAD, Epoch, Frame, Meeting, Require, Watch
from irtrial.oracle.limits import IN_ORDER
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.rewrites.nodes import Portion, bookkeeping, number
from irtrial.oracle.rewrites.uses import Name, allocations, names, own_accesses, own_names

_DIVERGENT = "only some threads of the block reach {}: thread {{}} and thread 0 go different ways"
_DIVERGENT_HINT = "move it out of the branch or the loop that depends on the thread"


def in_lockstep(body: ir.Seq, scopes: Scopes, rules: Rules, watch: Watch) -> ir.Seq:
    return _Lockstep(body, scopes, rules, watch).cut_up(body)


class _Lockstep(Phases):
    def __init__(self, body: ir.Seq, scopes: Scopes, rules: Rules, watch: Watch) -> None:
        super().__init__(watch.grid, scopes)
        self.rules, self.watch = rules, watch
        self.indices = [self.grid.indices[tag] for tag in self.grid.threads]
        self.crowded = {each.first for each in watch.rivals if each.first is each.second}
        """Stores that several threads may make to one element. Batches cannot take them, so they go by themselves."""
        self.meets = cache(self._meets)
        self.has_meetings = any(map(self.meets, body.stmts))
        self.has_while = any(isinstance(each, ir.While) for each in statements(body))
        self.uniform_cells = set(self.counters(body)) if self.has_meetings else set()
        private = {each.data for each in allocations(body) if self.owners(each)} - self.uniform_cells
        self.varying = closure([*self.indices, *private], self.flows(body, set()))
        self.uniform_cells -= self.varying

    # What is the same in all threads

    def owners(self, buffer: ir.Buffer) -> list[str]:
        return self.grid.owners(self.scopes.get(buffer.data, buffer.scope))

    def _meets(self, stmt: ir.Stmt) -> bool:
        """Whether it holds anything that the threads do together."""
        allocated = [stmt.buffer] if type(stmt) is ir.AllocBuffer else getattr(stmt, "allocs", ())
        if any(self.owners(each) != self.grid.threads for each in allocated):
            return True
        return isinstance(stmt, Meeting) or any(self.meets(each) for body in ir.bodies(stmt) for each in body.stmts)

    def counters(self, body: ir.Seq) -> list[ir.Var]:
        """The numbers in memory that may steer loops in which threads meet. One copy will do, if all agree."""
        found = []
        for stmt in body.stmts:
            if type(stmt) is ir.AllocBuffer and self.owners(stmt.buffer):
                may_steer = self.has_while or not stmt.buffer.dtype.is_float
                found += [stmt.buffer.data] * (may_steer and all(is_const(each, 1) for each in stmt.buffer.shape))
            elif not isinstance(stmt, Meeting) and self.meets(stmt):
                found += [each for inner in ir.bodies(stmt) for each in self.counters(inner)]
        return found

    def flows(self, body: ir.Seq, control: set[Name]) -> list[tuple[set[Name], list[Name]]]:
        found: list[tuple[set[Name], list[Name]]] = []
        for stmt in body.stmts:
            used = own_names(stmt) | control
            sinks: list[Name] = [] if type(stmt) is ir.AllocBuffer else ir.definitions(stmt)
            inner = used
            if isinstance(stmt, ir.Store):
                sinks = [stmt.buffer.data] * (stmt.buffer.data in self.uniform_cells)
            elif isinstance(stmt, ir.Block):
                inner = control.union(names(stmt.where) if stmt.where else ())
                found += [(names(axis.value) | inner, [axis.var]) for axis in stmt.axes]
                sinks = [each for match in stmt.matches for each in ir.definitions(match)]
                found += [({*self.indices}, sinks), *self.flows(stmt.init, used)]
            elif isinstance(stmt, ir.For | ir.While):
                jumps = any(isinstance(each, ir.Break | ir.Continue) for each in statements(stmt))
                inner = used.union(self.indices if jumps else ())
            elif not isinstance(stmt, ir.Bind | ir.If | ir.Attr | ir.DeclBuffer | ir.AllocBuffer):
                inner = used = used.union(self.indices)
            if type(stmt) is ir.AllocBuffer and stmt.buffer.data in self.uniform_cells:
                sinks = [stmt.buffer.data]
            # A cell that is reached by its address may be written anywhere.
            loaded = {each.buffer.data for each in own_accesses(stmt)}
            by_address = [] if isinstance(stmt, Require) else self.uniform_cells.intersection(own_names(stmt)) - loaded
            if isinstance(stmt, ir.Invoke) or any(each.dtype is ir.HANDLE for each in ir.definitions(stmt)):
                by_address = self.uniform_cells.intersection(own_names(stmt))
            found += [(used, sinks), ({*self.indices}, [*by_address])]
            if not isinstance(stmt, Meeting):
                found += [flow for each in ir.bodies(stmt) for flow in self.flows(each, inner)]
        return found

    @property
    def is_masked(self) -> bool:
        return any(isinstance(item, ir.Expr) for item in self.context)

    def is_uniform(self, stmt: ir.Stmt) -> bool:
        """Whether `stmt` itself, its bodies aside, can run once for the block."""
        return not self.is_masked and self.varying.isdisjoint(own_names(stmt))

    def must_open(self, stmt: ir.Stmt) -> bool:
        stored = [each.buffer.data for each in statements(stmt) if isinstance(each, ir.Store)]
        return self.meets(stmt) or not self.uniform_cells.isdisjoint(stored)

    # Phases

    def for_each(self, body: ir.Stmt) -> ir.Stmt:
        grid, counters = self.grid, [replace(index) for index in self.indices]
        self.watch.counters.update(counters)
        lets = [ir.Bind(index, counter) for index, counter in zip(self.indices, counters, strict=True)]
        body = seq(*lets, ir.Bind(self.watch.thread, grid.rank(grid.threads)), body)
        for tag, counter in reversed(list(zip(grid.threads, counters, strict=True))):
            body = seq(ir.For(counter, zero(counter), grid.extents[tag], ir.as_seq(body)))
        return seq(body, ir.Bind(self.watch.thread, number(EVERY_THREAD)))

    def in_first_thread(self, stmt: ir.Stmt) -> ir.Stmt:
        return seq(*[ir.Bind(index, zero(index)) for index in self.indices], in_context(seq(stmt), self.context))

    def allocate(self, stmt: ir.AllocBuffer) -> None:
        owners = [] if stmt.buffer.data in self.uniform_cells else self.owners(stmt.buffer)
        self.scopes.setdefault(stmt.buffer.data, stmt.buffer.scope)
        if owners or not self.varying.isdisjoint(names(stmt)):
            self.pool(stmt, {self.grid.indices[tag]: self.grid.extents[tag] for tag in owners}, self.varying)
        else:
            self.done.append(stmt)

    def add_all(self, body: ir.Seq) -> None:
        # What follows the last cut is one phase, which keeps its own definitions.
        last = max([at + 1 for at, stmt in enumerate(body.stmts) if self.needs_others(stmt)], default=0)
        for stmt in body.stmts[:last]:
            self.add(stmt)
        if body.stmts[last:]:
            self.run(*body.stmts[last:])

    def needs_others(self, stmt: ir.Stmt) -> bool:
        is_cell = type(stmt) is ir.AllocBuffer and stmt.buffer.data in self.uniform_cells
        return is_cell or self.must_open(stmt) or self.is_crowded(stmt)

    def is_crowded(self, stmt: ir.Stmt) -> bool:
        return self.has_meetings and not self.crowded.isdisjoint(statements(stmt))

    def add(self, stmt: ir.Stmt) -> None:
        is_definition = bool(ir.definitions(stmt)) and not ir.bodies(stmt)
        if isinstance(stmt, Meeting):
            self.meet(stmt)
        elif type(stmt) is ir.AllocBuffer:
            self.allocate(stmt)
        elif isinstance(stmt, ir.Bind | ir.DeclBuffer | Portion) and self.is_uniform(stmt):
            self.once(stmt)
        elif is_definition:
            self.define(stmt)
        elif not self.must_open(stmt):
            if any(isinstance(each, ir.Break | ir.Continue) for each in _outside_loops(stmt)):
                message = "a jump out of a loop whose threads meet is not supported"
                raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, stmt.span, "use a condition")
            self.run_alone(stmt) if self.is_crowded(stmt) else self.run(stmt)
        elif isinstance(stmt, ir.Store):
            self.once(stmt)
        else:
            self.cut()
            self.open(stmt)

    def run_alone(self, stmt: ir.Stmt) -> None:
        self.cut()
        self.run(stmt)
        self.cut()

    def once(self, stmt: ir.Stmt) -> None:
        if own_accesses(stmt):
            self.cut()
            stmt = self.in_first_thread(stmt) if any(isinstance(each, Frame) for each in self.context) else stmt
        self.done.append(stmt)

    def open(self, stmt: ir.Stmt) -> None:
        match stmt:
            case Frame():
                new: ir.Stmt = self.cut_up(stmt.body, replace(stmt, body=ir.EMPTY))
            case ir.Block():
                new = self.cut_up(opened(stmt))
            case ir.Attr():
                new = self.cut_up(stmt.body)
            case ir.If() if self.is_uniform(stmt):
                new = replace(stmt, then=self.cut_up(stmt.then), otherwise=self.cut_up(stmt.otherwise))
            case ir.If():
                taken = self.keep(stmt.condition)
                new = seq(self.cut_up(stmt.then, taken), self.cut_up(stmt.otherwise, ir.Not(taken)))
            case ir.For() | ir.While() if self.is_uniform(stmt) or _has_fixed_bounds(stmt):
                new = replace(stmt, body=self.cut_up(stmt.body))
                new = replace(new, kind=ir.LoopKind.SERIAL, annotations=(IN_ORDER,)) if isinstance(new, ir.For) else new
            case ir.For():
                new = self.uneven_for(stmt)
            case ir.While():
                new = self.uneven_while(stmt)
            case _:
                message = f"threads cannot meet within a `{type(stmt).__name__}`"
                raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, stmt.span)
        self.done.append(new)

    def uneven_for(self, loop: ir.For) -> ir.Stmt:
        """It goes round as often as the thread with the most iterations."""
        first, stop = [cast(self.keep(each), ir.INT64) for each in (loop.start, loop.stop)]
        most, turn = self.new_total(number(0)), ir.Var("iteration", dtype=ir.INT64)
        self.run(self.store(most, (), ir.Max(self.load(most, ()), ir.Sub(stop, first))))
        counter = ir.Add(first, turn)
        self.varying.add(loop.var)
        body = self.cut_up(loop.body, ir.LT(counter, stop), ir.Bind(loop.var, cast(counter, loop.var.dtype)))
        return ir.For(turn, number(0), self.load(most, ()), body, span=loop.span)

    def uneven_while(self, loop: ir.While) -> ir.Stmt:
        cell, any_going = self.new_cell("going", ir.BOOL), self.new_total(TRUE)
        going = self.load(cell, ())
        self.run(self.store(cell, (), TRUE))
        test = seq(
            self.store(cell, (), loop.condition), self.store(any_going, (), ir.Or(self.load(any_going, ()), going))
        )
        body = seq(self.store(any_going, (), FALSE), self.cut_up(test, going), self.cut_up(loop.body, going))
        return ir.While(self.load(any_going, ()), body, span=loop.span)

    def new_total(self, first: ir.Expr) -> ir.Buffer:
        total = bookkeeping("total", first.dtype, "table")
        self.done += [ir.AllocBuffer(total), self.store(total, (), first)]
        return total

    def meet(self, meeting: Meeting) -> None:
        self.cut()
        body = seq(meeting.body, *[Epoch((), ir.EMPTY, self.watch, meeting.orders)] * bool(meeting.orders))
        if meeting.needs_all and self.is_masked:
            first, here = self.new_total(FALSE), bookkeeping("here", ir.BOOL, "local")
            agrees = ir.EQ(self.load(here, ()), self.load(first, ()))
            message, thread = _DIVERGENT.format(meeting.needs_all), (self.watch.thread,)
            check = seq(
                *(ir.AllocBuffer(here), self.store(here, (), FALSE)),
                in_context(seq(self.store(here, (), TRUE)), self.context),
                Require(agrees, codes.DIVERGENT_BARRIER, message, thread, _DIVERGENT_HINT, span=meeting.span),
            )
            self.done += [self.in_first_thread(self.store(first, (), TRUE)), self.for_each(check)]
            body = seq(ir.If(self.load(first, ()), body))
        self.done.append(body)


def _has_fixed_bounds(stmt: ir.Stmt) -> bool:
    return isinstance(stmt, ir.For) and isinstance(stmt.start, ir.IntImm) and isinstance(stmt.stop, ir.IntImm)


def _outside_loops(stmt: ir.Stmt) -> list[ir.Stmt]:
    inner = [] if isinstance(stmt, ir.For | ir.While) else [each for body in ir.bodies(stmt) for each in body.stmts]
    return [stmt, *[each for part in inner for each in _outside_loops(part)]]
