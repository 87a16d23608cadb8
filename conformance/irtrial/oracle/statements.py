"""Statements as closures. Each returns None to go on, or the class of the jump that it takes."""

from collections.abc import Callable, Sequence
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import definitions
from irtrial.oracle.definitions import Action
from irtrial.oracle.expressions import Expressions
from irtrial.oracle.limits import FOR_STEPS, WHILE_STEPS, Budget

Procedure = Callable[[Sequence[Any]], Any]


class Statements:
    def __init__(self, module: ir.Module, exprs: Expressions, budget: Budget) -> None:
        self.exprs, self.budget = exprs, budget
        self.loop_values: list[str] = []
        """After an error, the variables of the loops that it came out of, innermost first."""
        self._functions = {function.name: function for function in module.functions}
        self._procedures: dict[str, Procedure] = {}
        self._returned: list[Any] = [None]
        self._exits = 0
        """Statements compiled so far that may end a loop or its body early."""

    def entry(self, name: str) -> Procedure:
        procedure = self._procedure(name)
        self._procedures.clear()  # they refer back to this object, and the cycle would keep the program's memory
        return procedure

    def _procedure(self, name: str) -> Procedure:
        if name not in self._procedures:
            self._procedures[name] = self._function(self._functions[name])
        return self._procedures[name]

    def _function(self, function: ir.Function) -> Procedure:
        before = self.exprs.steps
        bind, body = definitions.parameters(function, self.exprs), self._stmt(function.body)
        steps = self._steps_since(before) + FOR_STEPS

        def call(args: Sequence[Any]) -> Any:
            self.budget.spend(steps, function)
            bind(args)
            return self._returned[0] if body() else None

        return call

    def _stmt(self, node: ir.Stmt) -> Action:
        exprs = self.exprs
        exprs.steps += 1
        self._exits += isinstance(node, ir.Break | ir.Continue | ir.Return | ir.Assert | ir.Invoke)
        match node:
            case ir.Store():
                return exprs.store(node)
            case ir.Seq(stmts):
                return _in_order([self._stmt(stmt) for stmt in stmts])
            case ir.For():
                return self._for(node)
            case ir.While():
                return self._while(node)
            case ir.Block():
                return self._block(node)
            case ir.If():
                test, then, otherwise = exprs.scalar(node.condition), self._stmt(node.then), self._stmt(node.otherwise)
                return lambda: then() if test() else otherwise()
            case ir.Bind(var, value):
                return _assignment(exprs.cells[var], exprs.whole(value))
            case ir.Evaluate(value):
                return _assignment([None], exprs.whole(value))
            case ir.AllocBuffer(buffer):
                return definitions.allocation(buffer, exprs, self.budget)
            case ir.DeclBuffer(buffer):
                return definitions.declaration(buffer, exprs)
            case ir.View():
                return definitions.view(node, exprs)
            case ir.Break() | ir.Continue():
                return lambda: type(node)
            case ir.Return(result):
                keep = _assignment(self._returned, exprs.whole(result) if result else _nothing)
                return lambda: keep() or ir.Return
            case ir.Assert():
                return self._assert(node)
            case ir.Invoke(callee, operands, target):
                call, args = self._procedure(callee), [exprs.whole(operand) for operand in operands]
                return _assignment(exprs.cells[target] if target else [None], lambda: call([arg() for arg in args]))
            case ir.Attr(_, body):
                return self._stmt(body)
            case ir.Barrier():
                return _nothing
        raise IRError(codes.FOREIGN_NODE, f"a `{type(node).__name__}` cannot be run", node.span)

    def _for(self, node: ir.For) -> Action:
        start, stop, cell = self.exprs.scalar(node.start), self.exprs.scalar(node.stop), self.exprs.cells[node.var]
        budget, before, exits = self.budget, self.exprs.steps, self._exits
        body = self._stmt(node.body)
        steps = self._steps_since(before) + FOR_STEPS
        certain_steps = steps + _certain_steps(node.body) if exits == self._exits else 0

        def loop() -> Any:
            first, end = start(), stop()
            budget.foresee((end - first) * certain_steps)
            try:
                for cell[0] in range(first, end):
                    budget.steps_left -= steps
                    if budget.steps_left < 0:
                        raise budget.exhausted(node)
                    if (jump := body()) and jump is not ir.Continue:
                        return None if jump is ir.Break else jump
            except IRError:
                self.loop_values.append(f"{node.var.name} = {cell[0]}")
                raise
            return None

        return loop

    def _while(self, node: ir.While) -> Action:
        before = self.exprs.steps
        test, body = self.exprs.scalar(node.condition), self._stmt(node.body)
        steps = self._steps_since(before) + WHILE_STEPS

        def loop() -> Any:
            while test():
                self.budget.spend(steps, node)
                if (jump := body()) and jump is not ir.Continue:
                    return None if jump is ir.Break else jump
            return None

        return loop

    def _block(self, node: ir.Block) -> Action:
        exprs = self.exprs
        where = node.where and exprs.scalar(node.where)
        axes = [(exprs.cells[axis.var], exprs.scalar(axis.value)) for axis in node.axes]
        actions = [definitions.allocation(buffer, exprs, self.budget) for buffer in node.allocs]
        actions += [definitions.match(each, exprs) for each in node.matches]
        if node.init.stmts:
            actions.append(self._init(node))
        body = _in_order([*actions, self._stmt(node.body)])

        def block() -> Any:
            if where and not where():
                return None
            for cell, value in axes:
                cell[0] = value()
            return body()

        return block

    def _init(self, node: ir.Block) -> Action:
        reductions = [axis for axis in node.axes if axis.kind is ir.AxisKind.REDUCE]
        starts = [(self.exprs.cells[axis.var], self.exprs.scalar(axis.domain.start)) for axis in reductions]
        body = self._stmt(node.init)

        def init() -> Any:
            for cell, start in starts:
                if cell[0] != start():
                    return None
            return body()

        return init

    def _assert(self, node: ir.Assert) -> Action:
        test = self.exprs.scalar(node.condition)

        def check() -> None:
            if not test():
                raise IRError(codes.ASSERTION_FAILED, node.message or "an assertion failed", node.span)

        return check

    def _steps_since(self, before: int) -> int:
        """The steps of what has just been compiled. It pays for them itself, so what holds it does not."""
        steps, self.exprs.steps = self.exprs.steps - before, before
        return steps


def _certain_steps(node: ir.Stmt) -> int:
    """A lower bound on what the loops within `node` spend, if nothing ends them early."""
    match node:
        case ir.Seq(stmts):
            return sum([_certain_steps(stmt) for stmt in stmts])
        case ir.For(_, ir.IntImm(start), ir.IntImm(stop), body):
            return max(stop - start, 0) * (FOR_STEPS + _certain_steps(body))
        case ir.Block(where=None, body=body) | ir.Attr(body=body):
            return _certain_steps(body)
    return 0


def _nothing() -> None:
    pass


def _assignment(cell: list[Any], value: Action) -> Action:
    def assign() -> None:
        cell[0] = value()

    return assign


def _in_order(actions: Sequence[Action]) -> Action:
    def run() -> Any:
        for action in actions:
            if jump := action():
                return jump
        return None

    return actions[0] if len(actions) == 1 else run
