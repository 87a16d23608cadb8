"""Padding: a store of `T.undef()` says that an element is never read, and `T.assume` what an input's padding holds.

The pass `overcompute` uses both to take the guard out of a padded loop.
"""

from bufir import Extension, ir, seams
from bufir.extensions.assume import Assume
from bufir.ir.walk import statements, subexpressions
from bufir.passes import function_pass
from irtrial import seams as harness

EXTENSION = Extension("padding")


@ir.node
class Undefine(ir.Stmt):
    """`B[i] = T.undef()`: the element is uninitialised again."""

    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]


class Reader(ir.Mutator):
    """Only in a function's own plain allocations: a caller sees every element of a parameter."""

    def __init__(self, function):
        super().__init__()
        self.own = {each.buffer for each in statements(function.body) if isinstance(each, ir.AllocBuffer)}

    def visit_store(self, node):
        value = node.value.value if isinstance(node.value, ir.Cast) else node.value  # `T.undef()` is an int32
        is_undef = isinstance(value, ir.Call) and value.name == "undef" and node.value.dtype.lanes == 1
        if is_undef and node.buffer in self.own and node.buffer.shape and node.predicate is None:
            return Undefine(node.buffer, node.indices, span=node.span)
        return node


EXTENSION.provide(seams.REPRESENTATION, "undefine", function_pass(lambda each: Reader(each).visit_function(each)))
EXTENSION.provide(seams.EFFECTS, Undefine, lambda node: ir.NodeEffects(writes=[node.buffer]))
EXTENSION.provide(seams.LOWERING, Undefine, lambda node, encoding: ir.EMPTY)


@EXTENSION.provides(seams.STATEMENT_PRINTING, Undefine)
def write(node, out):
    undef = ir.Call("undef", (), dtype=node.buffer.dtype)
    out.line(f"{out.expr.element(node.buffer, node.indices)} = {out.expr(undef)}")


@EXTENSION.provides(harness.MEANINGS, Undefine)
def undefine(m, node):
    m.store(node.buffer, [m.value(each) for each in node.indices], None)


class Overcomputer(ir.Mutator):
    """Looks at a function's outermost loops of the form `for i in range(N): if i < n: ...`, N and n constant."""

    def __init__(self, function):
        super().__init__()
        self.function = function
        self.zero_from = {}
        """For an input that is assumed to end in zeros, where they start."""

    def run(self):
        return ir.updated(
            self.function, body=ir.updated(self.function.body, stmts=tuple(map(self.top, self.function.body.stmts)))
        )

    def top(self, stmt):
        match stmt:
            case ir.For(i, ir.IntImm(start), ir.IntImm(stop), ir.Seq([Assume(ir.EQ(ir.Load() as load, zero))])):
                if self.is_input(load, i, stop) and isinstance(zero, ir.IntImm | ir.FloatImm) and zero.value == 0:
                    self.zero_from[load.buffer] = start
            case ir.For(i, ir.IntImm(0), ir.IntImm(stop), ir.Seq([ir.If(ir.LT(left, ir.IntImm(n))) as guard])):
                is_plain = left is i and n > 0 and stmt.kind is ir.LoopKind.SERIAL
                if is_plain and (self.fills_padding(guard, i, stop) or self.adds_zeros(guard, i, n, stop)):
                    return ir.updated(stmt, body=guard.then)
        return stmt

    def is_input(self, load, i, stop):
        """Whether `load` is element `i` of a parameter of `stop` elements that keeps its values."""
        buffer, function = load.buffer, self.function
        is_whole = [getattr(each, "value", None) for each in buffer.shape] == [stop] and load.indices == (i,)
        written = {each for stmt in statements(function.body) for each in ir.declared_effects(stmt).written_handles()}
        is_kept = function.noalias and all(any(each is b.data for b in self.plain_buffers()) for each in written)
        return (
            is_whole and load.predicate is None and buffer in function.params and is_kept and buffer.data not in written
        )

    def plain_buffers(self):
        own = [each.buffer for each in statements(self.function.body) if isinstance(each, ir.AllocBuffer)]
        return [*self.function.buffer_params, *own]

    def fills_padding(self, guard, i, stop):
        match guard.then.stmts, guard.otherwise.stmts:
            case [ir.Store(buffer, [at], value, None)], [Undefine(padded, [also])] if (
                buffer is padded and at is also is i
            ):
                return all(self.cannot_fail(each, i, stop) for each in subexpressions(value) if each is not i)
        return False

    def cannot_fail(self, expr, i, stop):
        if isinstance(expr, ir.Load):
            return self.is_input(expr, i, stop)
        return expr.dtype.is_float and isinstance(expr, ir.FloatImm | ir.Add | ir.Sub | ir.Mul | ir.Div)

    def adds_zeros(self, guard, i, n, stop):
        match guard.then.stmts, guard.otherwise.stmts:
            case [
                ir.Store(total, [ir.IntImm(k)], ir.Add(ir.Load(same, [ir.IntImm(j)], None), ir.Load() as term), None)
            ], []:
                is_padded = self.is_input(term, i, stop) and self.zero_from.get(term.buffer, stop) <= n
                return total is same and k == j and is_padded and self.zero_is_neutral(total.dtype)
        return False

    def zero_is_neutral(self, dtype):
        return dtype.is_integer


EXTENSION.provide(seams.PASSES, "overcompute", function_pass(lambda each: Overcomputer(each).run()))
