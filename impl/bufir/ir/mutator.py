"""The one rewriting traversal."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from bufir import codes
from bufir.errors import IRError
from bufir.ir import expr as e
from bufir.ir import stmt as s
from bufir.ir.access import Access, Load, Store
from bufir.ir.buffer import Buffer, MatchBuffer, Range, Region
from bufir.ir.expr import Binary, FloatImm, IntImm, Var
from bufir.ir.fields import Role, children
from bufir.ir.module import Function
from bufir.ir.node import Expr, Node, Stmt, field_names, per_class
from bufir.ir.visitor import HOOKS, hook_of
from bufir.recursion import deep_recursion, deep_threads

_Node = TypeVar("_Node", bound=Node)


def updated(node: _Node, **fields: Any) -> _Node:
    """`node` with these fields, or `node` itself if it has them already."""
    for name, value in fields.items():
        if getattr(node, name) != value:
            return _rebuilt(node, fields)
    return node


def _rebuilt(node: _Node, changes: dict[str, Any]) -> _Node:
    """`dataclasses.replace`, in half its time."""
    fields = {"span": node.span}
    for name in field_names(type(node)):
        fields[name] = getattr(node, name)
    return type(node)(**fields | changes)


def _each(rewrite: Callable[[_Node], _Node], nodes: tuple[_Node, ...]) -> tuple[_Node, ...]:
    # A plain loop, because `map` or a generator would recurse through C, whose stack is short.
    rewritten = []
    for node in nodes:
        rewritten.append(rewrite(node))
    return tuple(rewritten)


class Mutator:
    """Rebuilds a tree in the order of `Visitor`. A node with no changed child is returned as it is.

    What changes at its definition follows to every use: a buffer through `buffers`, a variable through
    `variables`. An override of a definition hook only has to return the replacement.
    """

    def __init__(self) -> None:
        self.buffers: dict[Buffer, Buffer] = {}
        self.variables: dict[e.Var, Expr] = {}

    def visit_function(self, function: Function) -> Function:
        for var in (*function.params, *function.size_vars):
            if isinstance(var, e.Var):
                self.define_var(var)
        params = [
            self.define_buffer(param, alloc_data=True) if isinstance(param, Buffer) else self._as_var(param)
            for param in function.params
        ]
        return updated(function, params=tuple(params), body=self.visit_seq(function.body))

    def visit_fields(self, node: _Node) -> _Node:
        """`node` with each child as the hook for its role gives it back."""
        changes: dict[str, Any] = {}
        for name, hook in _steps(type(node)):
            old = getattr(node, name)
            if old:
                new = _each(getattr(self, hook), old) if type(old) is tuple else getattr(self, hook)(old)
                if new != old:
                    changes[name] = new
        return _rebuilt(node, changes) if changes else node

    def _visit_part(self, node: Node) -> Node:
        return node.mutate_children(self)

    def _visit_new_buffer(self, buffer: Buffer) -> Buffer:
        return self.define_buffer(buffer, alloc_data=True)

    def _visit_declared_buffer(self, buffer: Buffer) -> Buffer:
        return self.define_buffer(buffer, alloc_data=False)

    # Definitions and uses

    def define_var(self, var: e.Var) -> e.Var:
        """Run the definition hook and make later uses follow it."""
        new = self.visit_var_def(var)
        if new is not var:
            self.variables[var] = new
        return new

    def define_buffer(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        """Run the definition hook and make later uses, of the buffer and of its `data`, follow it."""
        new = self.buffers[buffer] = self.visit_buffer_def(buffer, alloc_data)
        if alloc_data and new.data is not buffer.data:
            self.variables[buffer.data] = new.data
        return new

    def visit_var_def(self, var: e.Var) -> e.Var:
        return var

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        """`alloc_data` says that `buffer.data` is defined here too, and not just declared again."""
        return updated(
            buffer,
            data=buffer.data if alloc_data else self._as_var(buffer.data),
            shape=self.visit_exprs(buffer.shape),
            strides=self.visit_exprs(buffer.strides),
            elem_offset=self.visit_expr(buffer.elem_offset),
        )

    def visit_buffer_use(self, buffer: Buffer) -> Buffer:
        return self.buffers.get(buffer, buffer)

    def _as_var(self, var: e.Var) -> e.Var:
        new = self.variables.get(var, var)
        if not isinstance(new, e.Var):
            raise IRError(codes.TYPE_MISMATCH, f"only a variable can stand for `{var.name}` here", var.span)
        return new

    # Expressions

    def visit_expr(self, node: Expr) -> Expr:
        if type(node) is Var:
            return self.visit_var(node)
        if type(node) is IntImm or type(node) is FloatImm:
            return node
        if not deep_threads:
            return deep_recursion(Mutator.visit_expr)(self, node)
        if isinstance(node, Binary):
            return self.visit_binary(node)
        hook: Callable[[Expr], Expr] = getattr(self, hook_of(type(node)))
        return hook(node)

    def visit_exprs(self, nodes: tuple[Expr, ...]) -> tuple[Expr, ...]:
        return _each(self.visit_expr, nodes)

    def visit_optional(self, node: Expr | None) -> Expr | None:
        return None if node is None else self.visit_expr(node)

    def visit_var(self, node: e.Var) -> Expr:
        return self.variables.get(node, node)

    def visit_load(self, node: Load) -> Expr:
        return node.mutate_children(self)

    def visit_binary(self, node: e.Binary) -> Expr:
        a, b = self.visit_expr(node.a), self.visit_expr(node.b)
        return node if a is node.a and b is node.b else type(node)(a, b, span=node.span)

    def visit_call(self, node: e.Call) -> Expr:
        return self.visit_fields(node)

    def visit_conditional(self, node: e.Conditional) -> Expr:
        return self.visit_fields(node)

    def visit_let(self, node: e.Let) -> Expr:
        return self.visit_fields(node)

    def visit_extension_expr(self, node: Expr) -> Expr:
        return node.mutate_children(self)

    # Statements

    def visit_stmt(self, node: Stmt) -> Stmt:
        if not deep_threads:
            return deep_recursion(Mutator.visit_stmt)(self, node)
        hook: Callable[[Stmt], Stmt] = getattr(self, hook_of(type(node)))
        return hook(node)

    def visit_seq(self, node: s.Seq) -> s.Seq:
        stmts = _each(self.visit_stmt, node.stmts)
        return node if stmts == node.stmts else s.Seq(stmts, span=node.span)

    def visit_store(self, node: Store) -> Stmt:
        return node.mutate_children(self)

    def visit_bind(self, node: s.Bind) -> Stmt:
        return self.visit_fields(node)

    def visit_for(self, node: s.For) -> Stmt:
        return self.visit_fields(node)

    def visit_while(self, node: s.While) -> Stmt:
        return self.visit_fields(node)

    def visit_if(self, node: s.If) -> Stmt:
        return self.visit_fields(node)

    def visit_invoke(self, node: s.Invoke) -> Stmt:
        return self.visit_fields(node)

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        return node.mutate_children(self)

    # Blocks

    def visit_block(self, node: s.Block) -> Stmt:
        return self.visit_fields(node)

    def visit_axis(self, node: s.Axis) -> s.Axis:
        return self.visit_fields(node)

    def visit_match_buffer(self, node: MatchBuffer) -> MatchBuffer:
        return self.visit_fields(node)

    def visit_region(self, node: Region) -> Region:
        return self.visit_fields(node)

    def visit_range(self, node: Range) -> Range:
        return self.visit_fields(node)


class AccessMutator(Mutator):
    """For a pass that treats loads and stores alike: both go to one hook, which gives back the same kind of node."""

    def visit_access(self, node: Access) -> Access:
        return node.mutate_children(self)

    def visit_load(self, node: Load) -> Expr:
        load = self.visit_access(node)
        assert isinstance(load, Load)
        return load

    def visit_store(self, node: Store) -> Stmt:
        store = self.visit_access(node)
        assert isinstance(store, Store)
        return store


@per_class
def _steps(cls: type[Node]) -> list[tuple[str, str]]:
    return [(name, "define_var" if role is Role.VAR_DEF else HOOKS[role]) for name, role in children(cls)]
