from arm_interface import AnyAccess, BufferLoad, BufferStore, Mutator

from bufir.ir import Buffer, Expr, For, Function, IntImm, Stmt, updated
from irtrial.study.toolkit import add, floormod


def double_buffer(function: Function, buffer: Buffer, loop: For) -> Function:
    doubled = updated(buffer, shape=(IntImm(2), *buffer.shape))

    def in_slot(node: AnyAccess, step: Expr) -> AnyAccess:
        if node.buffer is not buffer:
            return node
        return updated(node, buffer=doubled, indices=(floormod(step, 2), *node.indices))

    class Injector(Mutator):
        def visit_buffer_def(self, old: Buffer, alloc_data: bool) -> Buffer:
            return doubled if old is buffer else old

        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            return in_slot(node.mutate_children(self), loop.var)

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            return in_slot(node.mutate_children(self), add(loop.var, 1))

    return Injector().visit_function(function)
