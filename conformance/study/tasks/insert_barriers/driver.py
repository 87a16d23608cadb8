from bufir.ir import Barrier, Buffer, Mutator, updated
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return (program.body,)


def observe(program: Program, given: Given) -> object:
    """Where the barriers stand among the statements of the result."""
    return [at for at, stmt in enumerate(program.body.stmts) if isinstance(stmt, Barrier) and stmt.scope == "shared"]


def prepare(program: Program) -> Program:
    """Other people's programs seldom have shared buffers, so make every buffer one."""

    class Sharer(Mutator):
        def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
            return updated(buffer, scope="shared")

    return Program(Sharer().visit_function(program.function))
