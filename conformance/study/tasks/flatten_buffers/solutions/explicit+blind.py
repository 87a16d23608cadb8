from functools import reduce

from arm_explicit_blind import Location, Mutator

from bufir.ir import INT32, Buffer, Function, updated
from irtrial.study.toolkit import add, const, mul


def flatten_buffers(function: Function) -> Function:
    flat: dict[Buffer, Buffer] = {}

    class Flattener(Mutator):
        def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
            flat[buffer] = updated(buffer, shape=(reduce(mul, buffer.shape, const(1, INT32)),))
            return flat[buffer]

        def visit_access(self, node: Location) -> Location:
            node = node.mutate_children(self)
            offset = const(0, INT32)
            for index, extent in zip(node.indices, node.buffer.shape, strict=True):
                offset = add(mul(offset, extent), index)
            return updated(node, buffer=flat[node.buffer], indices=(offset,))

    return Flattener().visit_function(function)
