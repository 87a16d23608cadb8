from arm_interface_util import BufferStore, Mutator, Visitor

from bufir.ir import Call, Seq, Stmt


def remove_undef_stores(body: Stmt) -> Stmt:
    class Finder(Visitor):
        found = False

        def visit_call(self, node: Call) -> None:
            super().visit_call(node)
            self.found |= node.name == "undef"

    class Remover(Mutator):
        def visit_buffer_store(self, node: BufferStore) -> Stmt:
            finder = Finder()
            finder.visit_expr(node.value)
            return Seq() if finder.found else node

    return Remover().visit_stmt(body)
