"""A use is looked up by its buffer's data variable alone."""

from pytest import MonkeyPatch

from bufir.ir import Buffer
from bufir.schedule.replace import ReplaceBuffer


def visit_buffer_use(self: ReplaceBuffer, buffer: Buffer) -> Buffer:
    old, _ = self.replacements.get(buffer.data, (buffer, None))
    return self.buffers.get(old, old)


def install(patch: MonkeyPatch) -> None:
    patch.setattr(ReplaceBuffer, "visit_buffer_use", visit_buffer_use)
