"""Equality and hash up to the renaming of bound names.

Both read one key, which is made from the declared fields, so neither can overlook a field.
"""

import struct
from collections.abc import Hashable

from bufir.ir.buffer import Buffer
from bufir.ir.expr import Var
from bufir.ir.module import Function, Module
from bufir.ir.node import Expr, Node, Stmt, field_names
from bufir.ir.visitor import Visitor
from bufir.recursion import deep_recursion


def structural_equal(a: Node, b: Node) -> bool:
    """Free variables and buffers compare by identity, and floats by their bits."""
    return a is b or structural_key(a) == structural_key(b)


def structural_hash(node: Node) -> int:
    return hash(structural_key(node))


@deep_recursion
def structural_key(node: Node) -> Hashable:
    """A dictionary key that is equal for structurally equal nodes."""
    key = _Key(_Definitions(node).found)
    key.add(node)
    return tuple(key.parts)


class _Definitions(Visitor):
    def __init__(self, root: Node) -> None:
        self.found: set[Node] = set()
        match root:
            case Expr():
                self.visit_expr(root)
            case Stmt():
                self.visit_stmt(root)
            case Function():
                self.visit_function(root)
            case Module(functions):
                for function in functions:
                    self.visit_function(function)

    def visit_var_def(self, var: Var) -> None:
        self.found.add(var)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        self.found.update((buffer, buffer.data) if alloc_data else (buffer,))
        super().visit_buffer_def(buffer, alloc_data)


class _Key:
    def __init__(self, bound: set[Node]) -> None:
        self.bound = bound
        self.numbers: dict[Node, int] = {}
        self.parts: list[object] = []

    def add(self, value: object) -> None:
        if isinstance(value, (Var, Buffer)):
            self.add_named(value)
        elif isinstance(value, Node):
            if isinstance(value, Function):
                self.numbers.clear()  # whether two functions share a size variable means nothing
            self.parts.append(type(value))
            for name in field_names(type(value)):
                self.add(getattr(value, name))
        elif isinstance(value, tuple):
            self.parts.append(len(value))
            for each in value:
                self.add(each)
        else:
            # With the type, since `1 == True == 1.0`.
            self.parts.append((type(value), struct.pack("<d", value) if isinstance(value, float) else value))

    def add_named(self, named: Var | Buffer) -> None:
        if named not in self.bound:
            self.parts.append(named)
        elif named in self.numbers:
            self.parts.append((type(named), self.numbers[named]))
        else:
            self.numbers[named] = len(self.numbers)
            self.parts.append(type(named))
            for name in field_names(type(named)):
                if name != "name":
                    self.add(getattr(named, name))
