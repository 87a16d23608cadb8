"""A use is looked up by its buffer's data variable alone."""

from bufir import Extension, seams
from bufir.schedule import SetAxisSeparator, SetScope, TransformLayout


class ByData:
    def visit_buffer_use(self, buffer):
        old, _ = self.replacements.get(buffer.data, (buffer, None))
        return self.buffers.get(old, old)


EXTENSION = Extension("replace-aliases")
for name, step in (
    ("set_axis_separator", SetAxisSeparator),
    ("set_scope", SetScope),
    ("transform_layout", TransformLayout),
):
    EXTENSION.provide(seams.SCHEDULE_STEPS, name, type(step.__name__, (ByData, step), {}))
