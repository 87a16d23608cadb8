"""Rewrites the body of a loop as vector code. Whether dependences allow that is for `vectorize` to say.

An expression that is the same in all lanes stays a scalar. Under a condition that differs between lanes,
statements run with a mask, and whatever could be undefined in a masked-off lane is evaluated lazily.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.speculation import can_speculate
from bufir.ir import Bind, Buffer, Expr, For, IntImm, Load, Ramp, Seq, Stmt, Store, Var, updated
from bufir.ir.build import add, broadcast, cast, const, is_const, mul, sub
from bufir.limits import MAX_RANK
from bufir.passes.lowering.lower_init import without_init


class CannotWiden(Exception):
    """The loop holds something that has no vector form."""


def _is_vector(expr: Expr) -> bool:
    return expr.dtype.lanes > 1


def _as_ramp(expr: Expr) -> tuple[Expr, int] | None:
    """The base and constant stride of a scalar or a ramp."""
    match expr:
        case Ramp(base, IntImm(stride)):
            return base, stride
    return None if _is_vector(expr) else (expr, 0)


def _ramp_of(node: ir.Binary, a: Expr, b: Expr, lanes: int) -> Expr | None:
    """`node` on these operands, if that is a ramp."""
    left, right, dtype = _as_ramp(a), _as_ramp(b), node.dtype
    if left is None or right is None or not dtype.is_integer or dtype.wraps:
        return None
    match node, a, b:
        case ir.Add(), _, _:
            base, stride = add(left[0], right[0]), left[1] + right[1]
        case ir.Sub(), _, _:
            base, stride = sub(left[0], right[0]), left[1] - right[1]
        case (ir.Mul(), _, IntImm(factor)) | (ir.Mul(), IntImm(factor), _):
            base, stride = mul(left[0], right[0]), (left[1] + right[1]) * factor
        case _:
            return None
    return Ramp(base, IntImm(stride, dtype=dtype), lanes) if abs(stride) * lanes <= dtype.max_int else None


class Widener(ir.Mutator):
    """`facts` are those ahead of the loop. They learn its definitions, but none of its conditions."""

    def __init__(self, loop: For, lanes: int, facts: Facts, encoding: ir.Encoding) -> None:
        super().__init__()
        self.loop, self.lanes = loop, lanes
        self.facts, self.encoding = facts, encoding
        self.mask: Var | None = None
        self.is_lazy = False
        """Whether some lanes do not evaluate the expression that is being visited."""
        self.private: set[Buffer] = set()

    def widen_loop(self) -> Stmt:
        loop = self.loop
        self.facts.bind_loop(loop.var, loop.start, loop.stop)
        self.variables[loop.var] = Ramp(loop.start, IntImm(1, dtype=loop.var.dtype), self.lanes, span=loop.span)
        return self.visit_seq(loop.body)

    def spread(self, expr: Expr) -> Expr:
        return broadcast(expr, self.lanes)

    def alike(self, *operands: Expr) -> tuple[Expr, ...]:
        return tuple([self.spread(each) for each in operands]) if any(map(_is_vector, operands)) else operands

    # Expressions

    def visit_expr(self, node: Expr) -> Expr:
        if _is_vector(node) or isinstance(node, ir.Shuffle) or node.dtype is ir.HANDLE or ir.is_extension(node):
            raise CannotWiden
        if not isinstance(node, ir.Conversion):
            return super().visit_expr(node)
        value, dtype = self.visit_expr(node.value), node.dtype
        if (
            isinstance(node, ir.Cast)
            and isinstance(value, Ramp)
            and (value.dtype.scalar, dtype) == (ir.INT32, ir.INT64)
        ):
            return Ramp(cast(value.base, dtype), cast(value.stride, dtype), self.lanes, span=node.span)
        return updated(node, value=value, dtype=dtype.with_lanes(value.dtype.lanes))

    @contextmanager
    def lazily(self, is_lazy: bool) -> Iterator[None]:
        was_lazy, self.is_lazy = self.is_lazy, self.is_lazy or is_lazy
        yield
        self.is_lazy = was_lazy

    def visit_binary(self, node: ir.Binary) -> Expr:
        a = self.visit_expr(node.a)
        with self.lazily(isinstance(node, ir.Logical) and _is_vector(a)):
            b = self.visit_expr(node.b)
        # A ramp's base is the value of lane 0, which a lazy arm may not have been asked for.
        ramp = _ramp_of(node, a, b, self.lanes) if _is_vector(a) or _is_vector(b) else None
        if ramp is not None and (not self.is_lazy or can_speculate(node, self.facts)):
            return ramp
        a, b = self.alike(a, b)
        return updated(node, a=a, b=b)

    def visit_conditional(self, node: ir.Conditional) -> Expr:
        condition = self.visit_expr(node.condition)
        with self.lazily(isinstance(node, ir.IfThenElse) and _is_vector(condition)):
            _, then, otherwise = self.alike(condition, *self.visit_exprs((node.then, node.otherwise)))
        return updated(node, condition=condition, then=then, otherwise=otherwise)

    def visit_call(self, node: ir.Call) -> Expr:
        args = self.alike(*self.visit_exprs(node.args))
        return updated(node, args=args, dtype=node.dtype.with_lanes(args[0].dtype.lanes)) if args else node

    def visit_let(self, node: ir.Let) -> Expr:
        value = self.visit_expr(node.value)
        var = self.variables[node.var] = replace(node.var, dtype=value.dtype)
        _, body = self.alike(value, self.visit_expr(node.body))
        return ir.Let(var, value, body, span=node.span)

    def visit_load(self, node: Load) -> Expr:
        return node.relocated(*self.location(node, self.visit_exprs(node.indices), self.visit_optional(node.predicate)))

    def location(
        self, access: ir.Access, indices: tuple[Expr, ...], predicate: Expr | None, is_wide: bool = False
    ) -> tuple[Buffer, tuple[Expr, ...], Expr | None]:
        if access.buffer in self.private:
            indices = (*indices, Ramp(IntImm(0), IntImm(1), self.lanes))
        if is_wide or any(_is_vector(each) for each in (*indices, predicate) if each is not None):
            if not indices or any(map(_is_vector, indices[:-1])):
                raise CannotWiden
            indices = (*indices[:-1], self.spread(indices[-1]))
            predicate = predicate and self.spread(predicate)
        return self.visit_buffer_use(access.buffer), indices, predicate

    # Statements

    def masked(self, expr: Expr) -> Expr:
        """An expression of a statement. Where the mask is off, it is defined, whatever its value."""
        if self.mask is None or can_speculate(expr, self.facts):
            return self.visit_expr(expr)
        with self.lazily(True):
            value = self.spread(self.visit_expr(expr))
        return ir.IfThenElse(self.mask, value, const(0, value.dtype), span=expr.span)

    def restricted(self, condition: Expr) -> Expr:
        """The lanes that are running and in which `condition` holds."""
        with self.lazily(self.mask is not None):
            condition = self.visit_expr(condition)
        return condition if self.mask is None else ir.And(self.mask, self.spread(condition))

    def visit_stmt(self, node: Stmt) -> Stmt:
        match node:
            case ir.Evaluate(value):
                return updated(node, value=self.masked(value))
            case ir.AllocBuffer(buffer):
                return ir.AllocBuffer(self.privatised(buffer), span=node.span)
            case Store() | Bind() | ir.If() | For() | ir.Block() | ir.Attr() | Seq():
                return super().visit_stmt(node)
        raise CannotWiden

    def privatised(self, buffer: Buffer) -> Buffer:
        """An allocation with a last axis of lanes, so that each iteration still has its own."""
        is_plain = not (buffer.strides or buffer.axis_separators) and is_const(buffer.elem_offset, 0)
        has_small_shape = len(buffer.shape) < MAX_RANK and all(
            isinstance(extent, IntImm) and extent.value >= 0 for extent in buffer.shape
        )
        if not is_plain or not has_small_shape:
            raise CannotWiden
        self.private.add(buffer)
        wide = self.buffers[buffer] = replace(buffer, shape=(*buffer.shape, IntImm(self.lanes)))
        return wide

    def visit_store(self, node: Store) -> Stmt:
        value = self.masked(node.value)
        indices = tuple([self.masked(index) for index in node.indices])
        predicate = self.mask if node.predicate is None else self.restricted(node.predicate)
        buffer, indices, predicate = self.location(node, indices, predicate, is_wide=True)
        return self.encoding.store(buffer, indices, self.spread(value), predicate, span=node.span)

    def visit_bind(self, node: Bind) -> Stmt:
        value = self.masked(node.value)
        if self.mask is None or can_speculate(node.value, self.facts):
            self.facts.bind(node.var, node.value)
        # A let of the base keeps a ramp in sight where it is used as an index.
        held = value.base if isinstance(value, Ramp) else value
        var = replace(node.var, dtype=held.dtype)
        self.variables[node.var] = replace(value, base=var) if isinstance(value, Ramp) else var
        return Bind(var, held, span=node.span)

    def visit_if(self, node: ir.If) -> Stmt:
        # A condition that all lanes share stays a branch under a mask too, so that what it guards is skipped.
        is_free = self.mask is not None and can_speculate(node.condition, self.facts)
        condition = self.visit_expr(node.condition) if is_free else None
        if condition is None or _is_vector(condition):
            condition = self.restricted(node.condition)
        if not _is_vector(condition):
            then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
            return updated(node, condition=condition, then=then, otherwise=otherwise)
        outer, chosen = self.mask, Var("mask", dtype=condition.dtype)
        stmts = self.under(chosen, condition, node.then)
        if node.otherwise.stmts:
            others = ir.Not(chosen) if outer is None else ir.And(outer, ir.Not(chosen))
            stmts += self.under(replace(chosen), others, node.otherwise)
        return Seq(stmts)

    def under(self, mask: Var, lanes: Expr, body: Seq) -> tuple[Stmt, ...]:
        outer, self.mask = self.mask, mask
        body, self.mask = self.visit_seq(body), outer
        return Bind(mask, lanes, span=lanes.span), body

    def visit_for(self, node: For) -> Stmt:
        start, stop = self.masked(node.start), self.masked(node.stop)
        if node.kind is ir.LoopKind.VECTORIZED or _is_vector(start) or _is_vector(stop):
            raise CannotWiden
        self.facts.bind_loop(node.var, node.start, node.stop)
        return updated(node, start=start, stop=stop, body=self.visit_seq(node.body))

    def visit_block(self, node: ir.Block) -> Stmt:
        """An axis cannot be a vector, so the block itself goes."""
        if node.matches:
            raise CannotWiden
        lets = [Bind(axis.var, axis.value, span=axis.span) for axis in node.axes]
        body = Seq((*lets, *map(ir.AllocBuffer, node.allocs), without_init(node).body))
        return self.visit_stmt(body if node.where is None else ir.If(node.where, body, span=node.span))
