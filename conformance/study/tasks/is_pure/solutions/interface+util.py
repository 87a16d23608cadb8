from arm_interface_util import BufferStore, Visitor

from bufir.ir import Buffer, Function


def is_pure(function: Function) -> bool:
    written: set[Buffer] = set()

    class Checker(Visitor):
        def visit_buffer_store(self, node: BufferStore) -> None:
            written.add(node.buffer)

    Checker().visit_function(function)
    return written.isdisjoint(function.params)
