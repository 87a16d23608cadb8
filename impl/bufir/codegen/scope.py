"""The text of one C function as it is written, and the variables in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from bufir.codegen.names import Names

_MAX_INDENT = 40


@dataclass(eq=False, repr=False, slots=True)
class Memory:
    """What a function does with one parameter or allocation."""

    exclusive: bool
    """Whether writes to it never overlap anything else that the function can reach."""
    written: bool = False
    alignment: int = 1

    def may_overlap(self, other: Memory) -> bool:
        return self is other or not (self.exclusive or other.exclusive)


@dataclass(eq=False, repr=False, slots=True)
class Variable:
    name: str
    ctype: str
    """Of the value, or of the elements if it is an array or a pointer."""
    is_array: bool = False
    memory: Memory | None = None
    depth: int = 0
    is_read: bool = False
    is_storage: bool = False
    """Whether it holds the elements itself, so that a store to one is not a use of it."""


class Writer:
    """Lines of C. A declaration that turns out to be unused is marked so."""

    def __init__(self) -> None:
        self.names = Names()
        self.lines: list[str] = []
        self.indent = 1
        self.captured: dict[Variable, None] | None = None
        """While a loop is moved to a function of its own: the outer variables that it uses."""
        self.outer_depth = 0
        self._declared: list[list[tuple[Variable, int]]] = [[]]

    @property
    def depth(self) -> int:
        return len(self._declared)

    def line(self, text: str) -> None:
        self.lines.append("  " * min(self.indent, _MAX_INDENT) + text)

    def variable(self, name: str, ctype: str, is_array: bool = False, memory: Memory | None = None) -> Variable:
        return Variable(self.names.fresh(name), ctype, is_array, memory, self.depth)

    def declare(self, variable: Variable, text: str) -> None:
        self._declared[-1].append((variable, len(self.lines)))
        self.line(text)

    def use(self, variable: Variable, is_read: bool = True) -> str:
        variable.is_read |= is_read
        if self.captured is not None and variable.depth <= self.outer_depth:
            self.captured[variable] = None
        return variable.name

    def scope(self) -> Self:
        """Opens a `with`: the lifetime of names, and one level of indentation. The caller writes the braces."""
        return self

    def __enter__(self) -> None:
        self.names.enter()
        self._declared.append([])
        self.indent += 1

    def __exit__(self, *_: object) -> None:
        self.indent -= 1
        for variable, line in self._declared.pop():
            if not variable.is_read:
                self.lines[line] += f" (void){variable.name};"
        self.names.leave()

    @contextmanager
    def block(self, heading: str) -> Iterator[None]:
        self.line(f"{heading} {{".lstrip())
        with self.scope():
            yield
        self.line("}")

    @contextmanager
    def loop(self, name: str, ctype: str, start: str, stop: str, step: int = 1) -> Iterator[Variable]:
        indent = "  " * min(self.indent, _MAX_INDENT)
        with self.scope():
            counter = self.variable(name, ctype)
            name = counter.name
            advance = f"{name}++" if step == 1 else f"{name} += {step}"
            self.lines.append(f"{indent}for ({ctype} {name} = {start}; {name} < {stop}; {advance}) {{")
            yield counter
        self.line("}")
