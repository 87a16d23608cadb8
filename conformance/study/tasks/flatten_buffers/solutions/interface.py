from functools import reduce

from arm_interface import AnyAccess, BufferLoad, BufferStore, Mutator

from bufir.ir import INT32, Buffer, Expr, Function, Stmt, updated
from irtrial.study.toolkit import add, const, mul


def flatten_buffers(function: Function) -> Function:
    flat: dict[Buffer, Buffer] = {}

    def flatten(node: AnyAccess) -> AnyAccess:
        offset = const(0, INT32)
        for index, extent in zip(node.indices, node.buffer.shape, strict=True):
            offset = add(mul(offset, extent), index)
        return updated(node, buffer=flat[node.buffer], indices=(offset,))

    class Flattener(Mutator):
        def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
            flat[buffer] = updated(buffer, shape=(reduce(mul, buffer.shape, const(1, INT32)),))
            return flat[buffer]

        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            return flatten(node.mutate_children(self))

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            return flatten(node.mutate_children(self))

    return Flattener().visit_function(function)
