"""The one rewriting traversal."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from bufir import codes
from bufir.errors import IRError
from bufir.ir import expr as e
from bufir.ir import stmt as s
from bufir.ir.access import Load, Store
from bufir.ir.buffer import Buffer, MatchBuffer, Range, Region
from bufir.ir.module import Function
from bufir.ir.node import Expr, Node, Stmt
from bufir.ir.views import constant_fault
from bufir.recursion import deep_recursion, deep_threads

_Node = TypeVar("_Node", bound=Node)


def updated(node: _Node, **fields: Any) -> _Node:
    """`node` with these fields, or `node` itself if it has them already."""
    for name, value in fields.items():
        if getattr(node, name) != value:
            return replace(node, **fields)
    return node


def _each(rewrite: Callable[[_Node], _Node], nodes: tuple[_Node, ...]) -> tuple[_Node, ...]:
    # A list, because feeding `tuple` from a generator would recurse through C, whose stack is short.
    return tuple([rewrite(node) for node in nodes]) if nodes else ()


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
        if not deep_threads:
            return deep_recursion(Mutator.visit_expr)(self, node)
        # Commonest first: this is the hottest code in the compiler.
        if isinstance(node, e.Var):
            return self.visit_var(node)
        if isinstance(node, e.Binary):
            return self.visit_binary(node)
        if isinstance(node, (e.IntImm, e.FloatImm)):
            return node
        if isinstance(node, Load):
            return self.visit_load(node)
        if isinstance(node, (e.Conversion, e.Broadcast, e.Not)):
            return updated(node, value=self.visit_expr(node.value))
        if isinstance(node, e.Ramp):
            return updated(node, base=self.visit_expr(node.base), stride=self.visit_expr(node.stride))
        if isinstance(node, e.Call):
            return self.visit_call(node)
        if isinstance(node, e.Conditional):
            return self.visit_conditional(node)
        if isinstance(node, e.Let):
            return self.visit_let(node)
        if isinstance(node, e.Shuffle):
            return updated(node, vectors=self.visit_exprs(node.vectors))
        return node.mutate_children(self)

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
        return updated(node, args=self.visit_exprs(node.args))

    def visit_conditional(self, node: e.Conditional) -> Expr:
        condition, then, otherwise = self.visit_exprs((node.condition, node.then, node.otherwise))
        return updated(node, condition=condition, then=then, otherwise=otherwise)

    def visit_let(self, node: e.Let) -> Expr:
        value = self.visit_expr(node.value)
        return updated(node, value=value, var=self.define_var(node.var), body=self.visit_expr(node.body))

    # Statements

    def visit_stmt(self, node: Stmt) -> Stmt:
        if not deep_threads:
            return deep_recursion(Mutator.visit_stmt)(self, node)
        if isinstance(node, Store):
            return self.visit_store(node)
        if isinstance(node, s.For):
            return self.visit_for(node)
        if isinstance(node, s.Bind):
            return self.visit_bind(node)
        if isinstance(node, s.Block):
            return self.visit_block(node)
        if isinstance(node, s.If):
            return self.visit_if(node)
        if isinstance(node, (s.AllocBuffer, s.DeclBuffer)):
            return updated(node, buffer=self.define_buffer(node.buffer, isinstance(node, s.AllocBuffer)))
        if isinstance(node, s.Seq):
            return self.visit_seq(node)
        if isinstance(node, s.View):
            return self.visit_view(node)
        if isinstance(node, s.While):
            return self.visit_while(node)
        if isinstance(node, s.Invoke):
            return self.visit_invoke(node)
        if isinstance(node, s.Attr):
            return updated(node, body=self.visit_seq(node.body))
        if isinstance(node, s.Assert):
            return updated(node, condition=self.visit_expr(node.condition))
        if isinstance(node, (s.Evaluate, s.Return)):
            return updated(node, value=self.visit_optional(node.value))
        if isinstance(node, (s.Break, s.Continue, s.Barrier)):
            return node
        raise TypeError(f"{type(node).__name__} is not a statement")

    def visit_seq(self, node: s.Seq) -> s.Seq:
        stmts = _each(self.visit_stmt, node.stmts)
        return node if stmts == node.stmts else s.Seq(stmts, span=node.span)

    def visit_store(self, node: Store) -> Stmt:
        return node.mutate_children(self)

    def visit_bind(self, node: s.Bind) -> Stmt:
        return updated(node, value=self.visit_expr(node.value), var=self.define_var(node.var))

    def visit_view(self, node: s.View) -> Stmt:
        view = updated(
            node,
            source=self.visit_buffer_use(node.source),
            byte_shift=self.visit_expr(node.byte_shift),
            buffer=self.define_buffer(node.buffer, alloc_data=True),
        )
        if view is node or constant_fault(view) is None:
            return view
        # A view that never runs may have any shift, but the verifier would refuse it as a constant.
        shift = e.Var("shift", dtype=view.byte_shift.dtype)
        return s.Seq((s.Bind(shift, view.byte_shift), replace(view, byte_shift=shift)))

    def visit_for(self, node: s.For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        return updated(node, var=self.define_var(node.var), body=self.visit_seq(node.body), start=start, stop=stop)

    def visit_while(self, node: s.While) -> Stmt:
        return updated(node, condition=self.visit_expr(node.condition), body=self.visit_seq(node.body))

    def visit_if(self, node: s.If) -> Stmt:
        return updated(
            node,
            condition=self.visit_expr(node.condition),
            then=self.visit_seq(node.then),
            otherwise=self.visit_seq(node.otherwise),
        )

    def visit_invoke(self, node: s.Invoke) -> Stmt:
        args = self.visit_exprs(node.args)
        return updated(node, args=args, result=node.result and self.define_var(node.result))

    # Blocks

    def visit_block(self, node: s.Block) -> Stmt:
        return updated(
            node,
            where=self.visit_optional(node.where),
            axes=_each(self.visit_axis, node.axes),
            allocs=tuple([self.define_buffer(buffer, alloc_data=True) for buffer in node.allocs]),
            matches=_each(self.visit_match_buffer, node.matches),
            reads=_each(self.visit_region, node.reads),
            writes=_each(self.visit_region, node.writes),
            init=self.visit_seq(node.init),
            body=self.visit_seq(node.body),
        )

    def visit_axis(self, node: s.Axis) -> s.Axis:
        domain, value = self.visit_range(node.domain), self.visit_expr(node.value)
        return updated(node, domain=domain, value=value, var=self.define_var(node.var))

    def visit_match_buffer(self, node: MatchBuffer) -> MatchBuffer:
        return updated(
            node,
            source=self.visit_region(node.source),
            binds=_each(self.define_var, node.binds),
            buffer=self.define_buffer(node.buffer, alloc_data=True),
        )

    def visit_region(self, node: Region) -> Region:
        return updated(node, buffer=self.visit_buffer_use(node.buffer), ranges=_each(self.visit_range, node.ranges))

    def visit_range(self, node: Range) -> Range:
        return updated(node, start=self.visit_expr(node.start), stop=self.visit_optional(node.stop))
