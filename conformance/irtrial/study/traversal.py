"""The mutator that the arms start from."""

from bufir.ir import Buffer, Expr, Mutator, Var


class PlainMutator(Mutator):
    """Has no state, so nothing that changes at a definition follows to its uses."""

    def __init__(self) -> None:
        pass

    def define_var(self, var: Var) -> Var:
        return var

    def define_buffer(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        return self.visit_buffer_def(buffer, alloc_data)

    def visit_buffer_use(self, buffer: Buffer) -> Buffer:
        return buffer

    def visit_var(self, node: Var) -> Expr:
        return node

    def _as_var(self, var: Var) -> Var:
        return var
