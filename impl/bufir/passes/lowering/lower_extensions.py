"""Replace the nodes of extensions by what their lowerings give [pass-lower-extensions]."""

from collections.abc import Callable
from typing import TypeVar, cast

from bufir import codes, ir, seams
from bufir.errors import IRError
from bufir.ir import Expr, Function, Module, Stmt
from bufir.ir.fields import is_extension_class
from bufir.ir.walk import extension_nodes, holds
from bufir.passes.manager import function_pass
from bufir.passes.promises import may_drop_stores
from bufir.recursion import deep_recursion

_Node = TypeVar("_Node", Expr, Stmt)

MAX_ROUNDS = 16
"""Lowerings that each give nodes that need another."""


def lower_nodes(module: Module, *classes: type[ir.Node]) -> Module:
    """Lower only the nodes of these classes, for an extension that has a pass of its own."""
    if not any(holds(function.body, *classes) for function in module.functions):
        return module
    return function_pass(lambda function: _Lowerer(function, lambda node: isinstance(node, classes)).run())(module)


@deep_recursion
def lower_extensions(module: Module) -> Module:
    return ir.updated(module, functions=tuple(map(_lower_function, module.functions)))


@may_drop_stores
def _lower_function(function: Function) -> Function:
    for lower in seams.LOWERING.all_for_class(Function):
        function = cast(Function, lower(function, function.encoding))
    changed = tuple([cls for cls in seams.LOWERING if cls is not Function and not is_extension_class(cls)])
    if not (holds(function.body, *changed) or extension_nodes(function.body)):
        return function
    # A built-in node is lowered once, since its lowering may hold another of its kind.
    lowered = _Lowerer(function, lambda node: isinstance(node, changed) or ir.is_extension(node)).run()
    return function if lowered is function else lower_until_done(lowered, ir.is_extension)


def lower_until_done(function: Function, is_due: Callable[[ir.Node], bool]) -> Function:
    for _ in range(MAX_ROUNDS):
        if (lowered := _Lowerer(function, is_due).run()) is function:
            return function
        function = lowered
    raise IRError(codes.BROKEN_PASS, f"the lowerings of extensions have not finished after {MAX_ROUNDS} rounds")


class _Lowerer(ir.Mutator):
    def __init__(self, function: Function, is_due: Callable[[ir.Node], bool]) -> None:
        super().__init__()
        self.function, self.is_due = function, is_due

    def run(self) -> Function:
        return ir.updated(self.function, body=self.visit_seq(self.function.body))

    def visit_expr(self, node: Expr) -> Expr:
        return self.lowered(super().visit_expr(node), Expr)

    def visit_stmt(self, node: Stmt) -> Stmt:
        return self.lowered(super().visit_stmt(node), Stmt)

    def lowered(self, node: _Node, kind: type[_Node]) -> _Node:
        if not self.is_due(node):
            return node
        name, lower = type(node).__name__, seams.LOWERING.for_class(type(node))
        if lower is None:
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, f"{name} has no lowering, so it cannot be compiled", node.span)
        new = lower(node, self.function.encoding)
        if not isinstance(new, kind) or (new is node and ir.is_extension(node)):
            raise IRError(codes.BROKEN_PASS, f"the lowering of {name} gave a {type(new).__name__}", node.span)
        return new
