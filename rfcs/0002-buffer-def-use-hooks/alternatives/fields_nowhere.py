"""The traversal does not look inside a buffer."""

from designs.with_hooks import Undefined

from bufir import Extension, seams


class Nowhere(Undefined):
    def visit_buffer_def(self, buffer, alloc_data):
        (self.visit_var_def if alloc_data else self.visit_var)(buffer.data)


EXTENSION = Extension("fields-nowhere")
EXTENSION.provide(seams.ANALYSES, "undefined_vars", Nowhere.names_in)
