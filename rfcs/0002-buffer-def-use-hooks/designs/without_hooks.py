"""The same three passes, where a buffer is a leaf. The two mutators share a base, as a careful author's would."""

from designs.leaves import Mutator, Visitor

from bufir import ir


def buffers_defined_by(stmt):
    return [each for each in ir.definitions(stmt) if isinstance(each, ir.Buffer)]


class Undefined(Visitor):
    def __init__(self):
        self.used, self.defined = set(), set()

    @classmethod
    def names_in(cls, stmt):
        finder = cls()
        finder.visit_stmt(stmt)
        return [var.name for var in finder.used - finder.defined]

    def visit_var(self, node):
        self.used.add(node)

    def visit_stmt(self, node):
        self.defined.update(ir.definitions(node))
        for buffer in buffers_defined_by(node):
            self.used.add(buffer.data)
            self.visit_exprs(buffer.layout)
        if isinstance(node, ir.Store):
            self.used.add(node.buffer.data)
        if isinstance(node, ir.View):
            self.used.add(node.source.data)
        super().visit_stmt(node)

    def visit_let(self, node):
        self.defined.add(node.var)
        super().visit_let(node)

    def visit_load(self, node):
        self.used.add(node.buffer.data)
        super().visit_load(node)

    def visit_region(self, node):
        self.used.add(node.buffer.data)
        super().visit_region(node)


class RewritesLayouts(Mutator):
    def visit_stmt(self, node):
        for buffer in buffers_defined_by(node):
            self.buffers[buffer] = ir.updated(
                buffer,
                shape=self.visit_exprs(buffer.shape),
                strides=self.visit_exprs(buffer.strides),
                elem_offset=self.visit_expr(buffer.elem_offset),
            )
        return super().visit_stmt(node)


class InlineConstants(RewritesLayouts):
    def visit_bind(self, node):
        if isinstance(node.value, ir.IntImm):
            self.variables[node.var] = node.value
            return ir.EMPTY
        return super().visit_bind(node)


class DropZeros(RewritesLayouts):
    def visit_binary(self, node):
        node = super().visit_binary(node)
        return node.a if isinstance(node, ir.Add) and isinstance(node.b, ir.IntImm) and not node.b.value else node
