"""A visitor that knows what is in scope."""

from bufir.ir import Buffer, Expr, Function, Node, Seq, Stmt, Var, Visitor, bodies


class ScopedVisitor(Visitor):
    """Calls `enter_def` where a variable or buffer comes into scope, and `exit_def`, in reverse, where it leaves."""

    def __init__(self) -> None:
        self.in_scope: dict[Var | Buffer, None] = {}

    def enter_def(self, defined: Var | Buffer) -> None:
        self.in_scope[defined] = None

    def exit_def(self, defined: Var | Buffer) -> None:
        pass

    def _close_scope(self, depth: int) -> None:
        while len(self.in_scope) > depth:
            self.exit_def(self.in_scope.popitem()[0])

    def visit_var_def(self, var: Var) -> None:
        self.enter_def(var)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        if alloc_data:
            self.enter_def(buffer.data)
        else:
            self.visit_var(buffer.data)
        super().visit_buffer_def(buffer, alloc_data)
        self.enter_def(buffer)

    def visit_function(self, function: Function) -> None:
        depth = len(self.in_scope)
        super().visit_function(function)
        self._close_scope(depth)

    def visit_seq(self, node: Seq) -> None:
        depth = len(self.in_scope)
        super().visit_seq(node)
        self._close_scope(depth)

    def visit_fields(self, node: Node) -> None:
        depth = len(self.in_scope)
        super().visit_fields(node)
        # What a statement with no body defines lasts to the end of its `Seq`, as what a part defines does of its node.
        if len(self.in_scope) > depth and (isinstance(node, Expr) or (isinstance(node, Stmt) and bodies(node))):
            self._close_scope(depth)
