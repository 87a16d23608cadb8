"""The common helper, and the buffer-use hook through which a changed definition reaches its uses."""

import arm_explicit_util
from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore

from bufir.ir import Buffer, updated

__all__ = ["BufferLoad", "BufferStore", "LoadOrStore", "Mutator", "Visitor", "updated"]


class Visitor(arm_explicit_util.Visitor):
    def visit_buffer_use(self, buffer: Buffer) -> None:
        pass


class Mutator(arm_explicit_util.Mutator):
    def __init__(self) -> None:
        self.buffers: dict[Buffer, Buffer] = {}

    def define_buffer(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        self.buffers[buffer] = self.visit_buffer_def(buffer, alloc_data)
        return self.buffers[buffer]

    def visit_buffer_use(self, buffer: Buffer) -> Buffer:
        return self.buffers.get(buffer, buffer)
