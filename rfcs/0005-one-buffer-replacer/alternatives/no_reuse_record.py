"""The mutator rebuilds blocks as any other does, and tells nobody."""

from bufir import Extension, ir, seams
from bufir.schedule import SetAxisSeparator, SetScope, TransformLayout


class NoRecord:
    def visit_block(self, node):
        return ir.Mutator.visit_block(self, node)


EXTENSION = Extension("no-reuse-record")
for name, step in (
    ("set_axis_separator", SetAxisSeparator),
    ("set_scope", SetScope),
    ("transform_layout", TransformLayout),
):
    EXTENSION.provide(seams.SCHEDULE_STEPS, name, type(step.__name__, (NoRecord, step), {}))
