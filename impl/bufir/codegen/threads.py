"""Moving a loop to a C function of its own, which the thread pool calls with parts of its range."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bufir.codegen.headers import section
from bufir.codegen.program import ENTRY
from bufir.codegen.scope import Variable, Writer
from bufir.codegen.unit import Unit
from bufir.target import MAX_THREADS

MIN_WORK = 200_000
"""Operations in a loop below which threads cost more than they save."""


def thread_pool() -> str:
    return section("pool", IR_MIN_WORK=str(MIN_WORK), IR_MAX_THREADS=str(MAX_THREADS))


class Tasks:
    def __init__(self, writer: Writer, unit: Unit) -> None:
        self.writer = writer
        self.unit = unit

    @contextmanager
    def outlined(self, start: str, stop: str, work: str) -> Iterator[tuple[str, str]]:
        """Move what is written inside to a function of a range, and call it in chunks. Yields the range's names."""
        writer = self.writer
        outer_lines, outer_indent = writer.lines, writer.indent
        captured: dict[Variable, None] = {}
        writer.lines, writer.indent, writer.captured, writer.outer_depth = [], 0, captured, writer.depth
        with writer.scope():
            yield "ir_begin", "ir_end"
        body = writer.lines
        writer.lines, writer.indent, writer.captured = outer_lines, outer_indent, None

        name = f"{ENTRY}_loop{len(self.unit.definitions)}"
        self.unit.defined += [name, f"{name}_task", f"{name}_shared"]
        variables = list(captured)
        fields = " ".join(f"{_declaration(each, '')};" for each in variables) or "char none;"
        # `restrict` counts only on parameters, which is why the task unpacks its struct into a call.
        users = Counter(each.memory for each in variables)
        params = [
            _declaration(each, "restrict " if each.memory and each.memory.exclusive and users[each.memory] == 1 else "")
            for each in variables
        ]
        args = [f"shared->{each.name}" for each in variables]
        lines = [
            f"static int {name}({', '.join(['int64_t ir_begin', 'int64_t ir_end', *params])}) {{",
            *body,
            "  return 0;",
            "}",
            "",
            f"struct {name}_shared {{ {fields} }};",
            f"static int {name}_task(const void *raw, int64_t begin, int64_t end) {{",
            f"  const struct {name}_shared *shared = raw;" if variables else "  (void)raw;",
            f"  return {name}({', '.join(['begin', 'end', *args])});",
            "}",
        ]
        self.unit.definitions.append("\n".join(lines))

        values = ", ".join(f"(void *){each.name}" if each.is_array else each.name for each in variables) or "0"
        for each in variables:
            each.is_read = True
        status, parallel = writer.variable("status", "int").name, self.unit.support.fixed("ir_parallel")
        threads = self.unit.target.threads or 0
        shared = f"&(struct {name}_shared){{{values}}}"
        writer.line(f"int {status} = {parallel}({name}_task, {shared}, {start}, {stop}, {work}, {threads});")
        writer.line(f"if ({status}) return {status};")


def _declaration(variable: Variable, qualifier: str) -> str:
    return f"{variable.ctype} {'*' + qualifier if variable.is_array else ''}{variable.name}"
