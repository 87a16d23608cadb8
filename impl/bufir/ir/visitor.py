"""The one read-only traversal."""

from __future__ import annotations

from bufir.ir import expr as e
from bufir.ir import stmt as s
from bufir.ir.access import Load, Store
from bufir.ir.buffer import Buffer, MatchBuffer, Range, Region
from bufir.ir.expr import Binary, FloatImm, IntImm, Var
from bufir.ir.fields import Role, children, is_extension_class
from bufir.ir.module import Function
from bufir.ir.node import Expr, Node, Stmt, per_class
from bufir.recursion import deep_recursion, deep_threads


class Visitor:
    """Walks a tree in the order of evaluation. Override a hook, and call `super()` to go on below it.

    A buffer's shape, strides and offset are visited where it is defined and never where it is used.
    `visit_var` sees uses only; definitions go to `visit_var_def`.
    """

    def visit_function(self, function: Function) -> None:
        for var in (*function.params, *function.size_vars):
            if isinstance(var, e.Var):
                self.visit_var_def(var)
        for buffer in function.buffer_params:
            self.visit_buffer_def(buffer, alloc_data=True)
        self.visit_seq(function.body)

    def visit_fields(self, node: Node) -> None:
        """Hand each child of `node` to the hook for its role."""
        for name, hook in _steps(type(node)):
            value = getattr(node, name)
            if type(value) is tuple:
                if value:
                    visit = getattr(self, hook)
                    for each in value:
                        visit(each)
            elif value is not None:
                getattr(self, hook)(value)

    def _visit_part(self, node: Node) -> None:
        node.visit_children(self)

    def _visit_new_buffer(self, buffer: Buffer) -> None:
        self.visit_buffer_def(buffer, alloc_data=True)

    def _visit_declared_buffer(self, buffer: Buffer) -> None:
        self.visit_buffer_def(buffer, alloc_data=False)

    # Definitions and uses

    def visit_var_def(self, var: e.Var) -> None:
        pass

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        """`alloc_data` says that `buffer.data` is defined here too, and not just declared again."""
        for each in buffer.layout:
            self.visit_expr(each)

    def visit_buffer_use(self, buffer: Buffer) -> None:
        pass

    # Expressions

    def visit_expr(self, node: Expr) -> None:
        if type(node) is Var:
            self.visit_var(node)
        elif type(node) is IntImm or type(node) is FloatImm:
            pass
        elif not deep_threads:
            deep_recursion(Visitor.visit_expr)(self, node)
        elif isinstance(node, Binary):
            self.visit_binary(node)
        else:
            getattr(self, hook_of(type(node)))(node)

    def visit_exprs(self, nodes: tuple[Expr, ...]) -> None:
        for node in nodes:
            self.visit_expr(node)

    def visit_optional(self, node: Expr | None) -> None:
        if node is not None:
            self.visit_expr(node)

    def visit_var(self, node: e.Var) -> None:
        pass

    def visit_load(self, node: Load) -> None:
        node.visit_children(self)

    def visit_binary(self, node: e.Binary) -> None:
        self.visit_expr(node.a)
        self.visit_expr(node.b)

    def visit_call(self, node: e.Call) -> None:
        self.visit_fields(node)

    def visit_conditional(self, node: e.Conditional) -> None:
        self.visit_fields(node)

    def visit_let(self, node: e.Let) -> None:
        self.visit_fields(node)

    def visit_extension_expr(self, node: Expr) -> None:
        node.visit_children(self)

    # Statements

    def visit_stmt(self, node: Stmt) -> None:
        if not deep_threads:
            deep_recursion(Visitor.visit_stmt)(self, node)
        else:
            getattr(self, hook_of(type(node)))(node)

    def visit_seq(self, node: s.Seq) -> None:
        for stmt in node.stmts:
            self.visit_stmt(stmt)

    def visit_store(self, node: Store) -> None:
        node.visit_children(self)

    def visit_bind(self, node: s.Bind) -> None:
        self.visit_fields(node)

    def visit_for(self, node: s.For) -> None:
        self.visit_fields(node)

    def visit_while(self, node: s.While) -> None:
        self.visit_fields(node)

    def visit_if(self, node: s.If) -> None:
        self.visit_fields(node)

    def visit_invoke(self, node: s.Invoke) -> None:
        self.visit_fields(node)

    def visit_extension_stmt(self, node: Stmt) -> None:
        node.visit_children(self)

    # Blocks

    def visit_block(self, node: s.Block) -> None:
        self.visit_fields(node)

    def visit_axis(self, node: s.Axis) -> None:
        self.visit_fields(node)

    def visit_match_buffer(self, node: MatchBuffer) -> None:
        self.visit_fields(node)

    def visit_region(self, node: Region) -> None:
        self.visit_fields(node)

    def visit_range(self, node: Range) -> None:
        self.visit_fields(node)


HOOKS = {
    Role.OPERAND: "visit_expr",
    Role.BUFFER_USE: "visit_buffer_use",
    Role.RANGE: "visit_range",
    Role.REGION: "visit_region",
    Role.AXIS: "visit_axis",
    Role.MATCH: "visit_match_buffer",
    Role.PART: "_visit_part",
    Role.VAR_DEF: "visit_var_def",
    Role.NEW_BUFFER: "_visit_new_buffer",
    Role.DECLARED_BUFFER: "_visit_declared_buffer",
    Role.BODY: "visit_seq",
}
"""The method that takes a child in each role."""

_CLASS_HOOKS: dict[type, str] = {
    Load: "visit_load",
    e.Call: "visit_call",
    e.Conditional: "visit_conditional",
    e.Let: "visit_let",
    Store: "visit_store",
    s.For: "visit_for",
    s.Bind: "visit_bind",
    s.Block: "visit_block",
    s.If: "visit_if",
    s.Seq: "visit_seq",
    s.While: "visit_while",
    s.Invoke: "visit_invoke",
    Stmt: "visit_fields",
}


@per_class
def hook_of(cls: type[Expr | Stmt]) -> str:
    """The method that takes a statement, or an expression that is neither a leaf nor a `Binary`."""
    if is_extension_class(cls):
        return "visit_extension_expr" if issubclass(cls, Expr) else "visit_extension_stmt"
    return next((_CLASS_HOOKS[base] for base in cls.__mro__ if base in _CLASS_HOOKS), "_visit_part")


@per_class
def _steps(cls: type[Node]) -> list[tuple[str, str]]:
    return [(name, HOOKS[role]) for name, role in children(cls)]
