"""A declaration counts as defining its data variable, as an allocation does."""

from designs.with_hooks import Undefined

from bufir import Extension, seams


class NoFlag(Undefined):
    def visit_buffer_def(self, buffer, alloc_data):
        super().visit_buffer_def(buffer, alloc_data=True)


EXTENSION = Extension("no-data-flag")
EXTENSION.provide(seams.ANALYSES, "undefined_vars", NoFlag.names_in)
