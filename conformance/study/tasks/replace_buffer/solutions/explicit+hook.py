from collections.abc import Mapping

from arm_explicit_hook import Mutator

from bufir.ir import Buffer, Stmt


def replace_buffer(body: Stmt, replacements: Mapping[Buffer, Buffer]) -> Stmt:
    class Replacer(Mutator):
        def visit_buffer_use(self, buffer: Buffer) -> Buffer:
            return replacements.get(buffer, buffer)

    return Replacer().visit_stmt(body)
