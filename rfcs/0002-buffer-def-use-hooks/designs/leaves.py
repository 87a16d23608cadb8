"""The base classes without the hooks: a buffer is a leaf. `without_hooks.py` builds on these."""

from bufir import ir


class Visitor(ir.Visitor):
    def visit_buffer_def(self, buffer, alloc_data):
        pass


class Mutator(ir.Mutator):
    def visit_buffer_def(self, buffer, alloc_data):
        return self.buffers.get(buffer, buffer)
