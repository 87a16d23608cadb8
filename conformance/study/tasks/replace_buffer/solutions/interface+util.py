from collections.abc import Mapping

from arm_interface_util import Access, Mutator

from bufir.ir import Buffer, Stmt, updated


def replace_buffer(body: Stmt, replacements: Mapping[Buffer, Buffer]) -> Stmt:
    class Replacer(Mutator):
        def visit_access(self, node: Access) -> Access:
            return updated(node.mutate_children(self), buffer=replacements.get(node.buffer, node.buffer))

    return Replacer().visit_stmt(body)
