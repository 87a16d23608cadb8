"""The mutator leaves regions alone."""

from bufir import Extension, seams
from bufir.schedule import SetAxisSeparator, SetScope, TransformLayout


class AccessesOnly:
    def visit_region(self, node):
        return node


EXTENSION = Extension("accesses-only")
for name, step in (
    ("set_axis_separator", SetAxisSeparator),
    ("set_scope", SetScope),
    ("transform_layout", TransformLayout),
):
    EXTENSION.provide(seams.SCHEDULE_STEPS, name, type(step.__name__, (AccessesOnly, step), {}))
