from functools import reduce

from arm_explicit_hook import LoadOrStore, Mutator

from bufir.ir import INT32, Buffer, Function, updated
from irtrial.study.toolkit import add, const, mul


def flatten_buffers(function: Function) -> Function:
    class Flattener(Mutator):
        def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
            return updated(buffer, shape=(reduce(mul, buffer.shape, const(1, INT32)),))

        def visit_access(self, node: LoadOrStore) -> LoadOrStore:
            moved = node.mutate_children(self)
            offset = const(0, INT32)
            for index, extent in zip(moved.indices, node.buffer.shape, strict=True):
                offset = add(mul(offset, extent), index)
            return updated(moved, indices=(offset,))

    return Flattener().visit_function(function)
