"""Each use of a buffer visits its shape, strides and offset."""

from designs.with_hooks import Undefined

from bufir import Extension, seams


class AtUses(Undefined):
    def visit_buffer_use(self, buffer):
        super().visit_buffer_use(buffer)
        self.visit_exprs(buffer.layout)


EXTENSION = Extension("fields-at-uses")
EXTENSION.provide(seams.ANALYSES, "undefined_vars", AtUses.names_in)
