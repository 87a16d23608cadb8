"""Three passes that must see inside a buffer, written with the two hooks."""

from bufir import ir


class Undefined(ir.Visitor):
    """The variables that a statement takes from outside. Each is defined once, so scopes do not matter."""

    def __init__(self):
        self.used, self.defined = set(), set()

    @classmethod
    def names_in(cls, stmt):
        finder = cls()
        finder.visit_stmt(stmt)
        return [var.name for var in finder.used - finder.defined]

    def visit_var(self, node):
        self.used.add(node)

    def visit_var_def(self, var):
        self.defined.add(var)

    def visit_buffer_def(self, buffer, alloc_data):
        (self.defined if alloc_data else self.used).add(buffer.data)
        super().visit_buffer_def(buffer, alloc_data)

    def visit_buffer_use(self, buffer):
        self.used.add(buffer.data)


class InlineConstants(ir.Mutator):
    """Puts an integer constant for each variable that is bound to one."""

    def visit_bind(self, node):
        if isinstance(node.value, ir.IntImm):
            self.variables[node.var] = node.value
            return ir.EMPTY
        return super().visit_bind(node)


class DropZeros(ir.Mutator):
    """Rewrites the integer `x + 0` as `x`."""

    def visit_binary(self, node):
        node = super().visit_binary(node)
        return node.a if isinstance(node, ir.Add) and isinstance(node.b, ir.IntImm) and not node.b.value else node
