"""Loops that compute with float16, as strips whose conversions are single instructions.

gcc vectorizes no conversion of `_Float16`, and clang may lack the type. So each float16 value of a strip is held in two
short arrays, as floats and as bits, which the C compiler keeps in registers. The instructions make a signalling NaN
quiet, so whatever only copies a value takes its bits.
"""

from collections.abc import Callable

from bufir import ir
from bufir.analysis.cost import trips
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code, choice, infix, value_type
from bufir.ir import FLOAT16, Expr, For, Store, Var, updated
from bufir.ir.walk import subexpressions

WIDTH = 16


def computes_with_halves(loop: For) -> bool:
    """Whether `loop` is a run of scalar stores that converts float16, and may fill a strip."""
    stores = [each for each in loop.body.stmts if isinstance(each, Store) and each.predicate is None]
    if len(stores) < len(loop.body.stmts) or loop.var.dtype.wraps or (trips(loop) or WIDTH) < WIDTH:
        return False
    computed = [each.value for each in stores if not isinstance(each.value, (ir.Load, ir.FloatImm))]
    is_scalar = all(each.value.dtype.lanes == 1 for each in stores)
    return is_scalar and any(each.dtype is FLOAT16 for value in computed for each in subexpressions(value))


class HalfStrips:
    """Writes a loop whose iterations are independent."""

    def __init__(self, loop: For, exprs: Expressions) -> None:
        self.loop = loop
        self.exprs = exprs
        self.writer = exprs.writer
        self.ctype = value_type(loop.var.dtype)
        self.first = self.writer.variable(f"{loop.var.name}_first", self.ctype).name
        self.lane = self.writer.variable("lane", "int").name

    def write(self, start: str, stop: str) -> str:
        """All whole strips. Returns the first iteration that is left over."""
        writer, ctype, first = self.writer, self.ctype, self.first
        end = writer.variable(f"{self.loop.var.name}_rest", ctype).name
        left_over = f"({ctype})(((uint64_t){stop} - (uint64_t)({start})) % {WIDTH})"
        writer.line(f"{ctype} {end} = ({start}) < {stop} ? {stop} - {left_over} : ({start});")
        with writer.block(f"for ({ctype} {first} = {start}; {first} < {end}; {first} += {WIDTH})"):
            for store in self.loop.body.stmts:
                assert isinstance(store, Store)
                self.store(store)
        return end

    def store(self, store: Store) -> None:
        exprs, value = self.exprs, self.staged(store.value)
        exprs.memory(store.buffer).written = True
        self.each_lane(lambda: (exprs.element(store, 0), self.stored(value).text))

    def staged(self, node: Expr) -> Expr:
        """Write the float16 values that every evaluation of `node` needs. Returns it with variables in their place."""
        match node:
            case ir.Load():
                pass
            case ir.Logical(a, _):
                node = updated(node, a=self.staged(a))
            case ir.Binary(a, b):
                node = updated(node, a=self.staged(a), b=self.staged(b))
            case ir.IfThenElse(condition, _, _):
                node = updated(node, condition=self.staged(condition))
            case ir.Select(test, a, b):
                node = updated(node, condition=self.staged(test), then=self.staged(a), otherwise=self.staged(b))
            case ir.Cast(value) if value.dtype is not node.dtype:
                node = updated(node, value=self.staged(value))
            case ir.Call(name=name, args=args) if name != "likely":
                node = updated(node, args=tuple([self.staged(arg) for arg in args]))
            case _:
                return node
        return self.held(node) if node.dtype is FLOAT16 else node

    def held(self, node: Expr) -> Var:
        writer, exprs, fixed = self.writer, self.exprs, self.exprs.support.fixed
        floats, bits = writer.variable("floats", "float").name, writer.variable("bits", "uint16_t").name
        writer.line(f"float {floats}[{WIDTH}]; uint16_t {bits}[{WIDTH}];")
        if _may_copy_a_nan(node):
            self.each_lane(lambda: (f"{bits}[{self.lane}]", self.stored(node).text))
        else:
            self.each_lane(lambda: (f"{floats}[{self.lane}]", (code := exprs.code(node)).unrounded or code.text))
            writer.line(f"{fixed('ir_pack_halves')}({bits}, {floats});")
        writer.line(f"{fixed('ir_unpack_halves')}({floats}, {bits});")
        var = Var(floats, dtype=FLOAT16)
        exprs.held[var] = Code(f"{floats}[{self.lane}]", stored=f"{bits}[{self.lane}]")
        return var

    def stored(self, node: Expr) -> Code:
        code = self.exprs.code
        if node.dtype is FLOAT16 and isinstance(node, (ir.Min, ir.Max)):
            takes_first = infix(code(node.a), "<" if isinstance(node, ir.Min) else ">", code(node.b))
            return choice(takes_first, self.in_memory(node.a), self.in_memory(node.b))
        if node.dtype is FLOAT16 and isinstance(node, ir.Conditional):
            return choice(code(node.condition), self.stored(node.then), self.stored(node.otherwise))
        return self.in_memory(node)

    def in_memory(self, node: Expr) -> Code:
        return self.exprs.operators.to_memory(self.exprs.code(node), node.dtype)

    def each_lane(self, assignment: Callable[[], tuple[str, str]]) -> None:
        writer = self.writer
        writer.line("#pragma omp simd")
        with writer.block(f"for (int {self.lane} = 0; {self.lane} < {WIDTH}; {self.lane}++)"):
            counter = self.exprs.variables[self.loop.var] = writer.variable(self.loop.var.name, self.ctype)
            writer.declare(counter, f"{self.ctype} {counter.name} = {self.first} + {self.lane};")
            writer.line("{} = {};".format(*assignment()))


def _may_copy_a_nan(node: Expr) -> bool:
    if isinstance(node, (ir.Min, ir.Max)):
        return not isinstance(node.b, ir.FloatImm)  # a NaN comes only from the second operand
    return isinstance(node, (ir.Load, ir.Conditional))
