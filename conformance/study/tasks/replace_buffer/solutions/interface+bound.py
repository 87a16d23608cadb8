from collections.abc import Mapping

from arm_interface_bound import AnyAccess, Mutator

from bufir.ir import Buffer, Stmt, updated


def replace_buffer(body: Stmt, replacements: Mapping[Buffer, Buffer]) -> Stmt:
    class Replacer(Mutator):
        def visit_buffer_load(self, node: AnyAccess) -> AnyAccess:
            return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))

        visit_buffer_store = visit_buffer_load

    return Replacer().visit_stmt(body)
