"""Small forms of changes that were proposed for TVM, which between them need every way of reading and printing."""

from bufir import Extension, IRError, codes, ir, seams
from bufir.ir.walk import statements
from bufir.passes import function_pass
from irtrial import seams as harness

EXTENSION = Extension("tvm-proposals")
provide, provides = EXTENSION.provide, EXTENSION.provides

# Loads and stores by a handle and a flat index


@ir.node
class FlatLoad(ir.Expr):
    memory: ir.Buffer
    index: ir.Expr

    def __post_init__(self):
        self.set_dtype(self.memory.dtype)


def flat(phrase, data, dtype):
    buffer = ir.Buffer("flat", phrase.handle(data), dtype, (ir.IntImm(1 << 20),))
    phrase.ahead(ir.DeclBuffer(buffer))
    return buffer


@provides(seams.EXPRESSION_SYNTAX, "T.load")
def read_load(phrase):
    dtype, data, index = phrase.take("dtype data index")
    return FlatLoad(flat(phrase, data, phrase.dtype(dtype)), phrase.expr(index))


@provides(seams.STATEMENT_SYNTAX, "T.store")
def read_store(phrase):
    data, index, value = phrase.take("data index value")
    value = phrase.expr(value)
    return phrase.encoding.store(flat(phrase, data, value.dtype), (phrase.expr(index),), value)


provide(seams.EXPRESSION_PRINTING, FlatLoad, lambda node, out: out.element(node.memory, (node.index,)))
provide(seams.EFFECTS, FlatLoad, lambda node: ir.NodeEffects(reads=[node.memory]))
provide(seams.LOWERING, FlatLoad, lambda node, encoding: encoding.load(node.memory, (node.index,)))
provide(harness.MEANINGS, FlatLoad, lambda m, node: m.load(node.memory, [m.value(node.index)]))

# A region as an expression: the vector of its elements


@ir.node
class Slice(ir.Expr):
    region: ir.Region
    lanes: int

    def __post_init__(self):
        self.set_dtype(self.region.buffer.dtype.with_lanes(self.lanes))


@provides(seams.EXPRESSION_SYNTAX, "T.slice")
def read_slice(phrase):
    (region,) = phrase.take_regions("region")
    return Slice(region, region.ranges[0].stop.value - region.ranges[0].start.value)


@provides(seams.LOWERING, Slice)
def lower_slice(node, encoding):
    return encoding.load(node.region.buffer, (ir.Ramp(node.region.ranges[0].start, ir.IntImm(1), node.lanes),))


provide(seams.EXPRESSION_PRINTING, Slice, lambda node, out: f"T.slice({out.region(node.region)})")
provide(seams.EFFECTS, Slice, lambda node: ir.NodeEffects(reads=[node.region.buffer]))
provide(
    harness.MEANINGS, Slice, lambda m, node: m.load(node.region.buffer, [m.value(node.region.ranges[0].start) + m.lane])
)

# Scalable vectors, on a machine whose scale is 2

provide(seams.EXPRESSION_SYNTAX, "T.vscale", lambda phrase: ir.IntImm(2))
provide(ir.TYPES, "int32xvscalex2", ir.dtype("int32x4"))

# A declaration that is a node of its own


@ir.node
class Alias(ir.Stmt):
    buffer: ir.DeclaredBuffer
    body: ir.Seq


@provides(seams.STATEMENT_SYNTAX, "T.alias")
def read_alias(phrase):
    shape, dtype, data = phrase.take("shape dtype? data?")
    return Alias(phrase.define_buffer(shape, dtype, data=data), phrase.body())


@provides(seams.STATEMENT_PRINTING, Alias)
def print_alias(node, out):
    layout = out.layout(node.buffer, data=out.names[node.buffer.data])
    out.opening(f"with T.alias({layout}) as {out.names.define(node.buffer)}:", node.body)


provide(seams.EFFECTS, Alias, lambda node: ir.NodeEffects(runs=ir.Runs.ONCE))
provide(seams.LOWERING, Alias, lambda node, _: ir.Seq((ir.DeclBuffer(node.buffer), node.body)))
provide(harness.EXPANSIONS, Alias, lambda node: ir.Seq((ir.DeclBuffer(node.buffer), node.body)))

# Taking a node away


@provides(seams.REPRESENTATION, "no-while")
@function_pass
def refuse_while(function):
    for stmt in statements(function.body):
        if isinstance(stmt, ir.While):
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, "there is no `while`", stmt.span)
    return function
