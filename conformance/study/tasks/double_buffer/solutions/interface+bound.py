from arm_interface_bound import AnyAccess, BufferStore, Mutator

from bufir.ir import Buffer, For, Function, IntImm, updated
from irtrial.study.toolkit import add, floormod


def double_buffer(function: Function, buffer: Buffer, loop: For) -> Function:
    doubled = updated(buffer, shape=(IntImm(2), *buffer.shape))

    class Injector(Mutator):
        def visit_buffer_def(self, old: Buffer, alloc_data: bool) -> Buffer:
            return doubled if old is buffer else old

        def visit_buffer_load(self, node: AnyAccess) -> AnyAccess:
            node = node.mutate_children(self)
            if node.buffer is not buffer:
                return node
            step = add(loop.var, 1) if isinstance(node, BufferStore) else loop.var
            return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices))

        visit_buffer_store = visit_buffer_load

    return Injector().visit_function(function)
