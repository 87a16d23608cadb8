"""The proposal, written out in the same way as `mutator_for_each.py`, so that the two can be measured."""

from designs.planning import extension, remapped

from bufir import ir


class Replacer(ir.Mutator):
    def __init__(self, plan, old, new):
        super().__init__()
        self.plan, self.replacements, self.rebuilt = plan, {}, {}
        self.add(old, new)

    def add(self, old, new):
        self.replacements[old.data], self.buffers[old], self.variables[old.data] = (old, new), new, new.data

    def visit_buffer_def(self, buffer, alloc_data):
        old, new = self.replacements.get(buffer.data, (None, buffer))
        return new if buffer is old else ir.updated(super().visit_buffer_def(buffer, alloc_data), scope=new.scope)

    def visit_match_buffer(self, node):
        if (source := self.visit_buffer_use(node.source.buffer)) is not node.source.buffer:
            self.add(node.buffer, self.plan.replace_match_target(node.buffer, source))
        return super().visit_match_buffer(node)

    def visit_block(self, node):
        self.rebuilt[node] = super().visit_block(node)
        return self.rebuilt[node]


class Layout(Replacer, ir.AccessMutator):
    def visit_access(self, node):
        return remapped(self.plan, super().visit_access(node))

    def visit_region(self, node):
        return self.plan.visit_region(super().visit_region(node))


EXTENSION = extension(
    "one-mutator", {"set_scope": Replacer, "set_axis_separator": Replacer, "transform_layout": Layout}
)
