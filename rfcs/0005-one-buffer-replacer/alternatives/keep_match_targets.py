"""The mutator never asks a step about a match target."""

from bufir import Extension, seams
from bufir.schedule import SetAxisSeparator, SetScope, TransformLayout


class KeepsTargets:
    def replace_match_target(self, target, source):
        return target


EXTENSION = Extension("keep-match-targets")
for name, step in (
    ("set_axis_separator", SetAxisSeparator),
    ("set_scope", SetScope),
    ("transform_layout", TransformLayout),
):
    EXTENSION.provide(seams.SCHEDULE_STEPS, name, type(step.__name__, (KeepsTargets, step), {}))
