"""The mutator keeps no map from old buffers to new ones."""

from designs.with_hooks import InlineConstants

from bufir import Extension, seams
from bufir.passes import function_pass


class NoMap(InlineConstants):
    def visit_buffer_use(self, buffer):
        return buffer


EXTENSION = Extension("no-remapping")
EXTENSION.provide(seams.PASSES, "inline-lets", function_pass(lambda function: NoMap().visit_function(function)))
