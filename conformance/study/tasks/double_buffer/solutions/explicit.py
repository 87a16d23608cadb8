from arm_explicit import BufferLoad, BufferStore, Mutator

from bufir.ir import Buffer, Expr, For, Function, IntImm, Stmt, updated
from irtrial.study.toolkit import add, floormod


def double_buffer(function: Function, buffer: Buffer, loop: For) -> Function:
    doubled = updated(buffer, shape=(IntImm(2), *buffer.shape))

    class Injector(Mutator):
        def visit_buffer_def(self, old: Buffer, alloc_data: bool) -> Buffer:
            return doubled if old is buffer else old

        def visit_buffer_load(self, node: BufferLoad) -> Expr:
            node = node.mutate_children(self)
            if node.buffer is not buffer:
                return node
            return updated(node, buffer=doubled, indices=(floormod(loop.var, 2), *node.indices))

        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            node = node.mutate_children(self)
            if node.buffer is not buffer:
                return node
            return updated(node, buffer=doubled, indices=(floormod(add(loop.var, 1), 2), *node.indices))

    return Injector().visit_function(function)
