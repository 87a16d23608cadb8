"""Programs that are made from the text of another, and are quicker to run in its place."""

from bufir import ir


class StatementMutator(ir.Mutator):
    """Leaves every expression and buffer as it is."""

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return node

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> ir.Buffer:
        return buffer
