"""Schedule steps that replace a buffer."""

from bufir.schedule.primitives import SetAxisSeparator, SetScope, TransformLayout
from bufir.schedule.replace import ReplaceBuffer
from bufir.schedule.schedule import BlockHandle, Schedule, apply_steps

STEP_ARGUMENTS = {
    "set_axis_separator": ("block", "buffer", "separators"),
    "set_scope": ("block", "write_index", "scope"),
    "transform_layout": ("block", "buffer", "index_map"),
}

__all__ = [
    "STEP_ARGUMENTS",
    "BlockHandle",
    "ReplaceBuffer",
    "Schedule",
    "SetAxisSeparator",
    "SetScope",
    "TransformLayout",
    "apply_steps",
]
