"""Nodes of every shape that the passes must hold back around."""

from bufir import Extension, ir, seams
from irtrial import seams as harness

EXTENSION = Extension("awkward-nodes")
provides = EXTENSION.provides


@ir.node
class Twice(ir.Stmt):
    """Runs its body twice, and declares no effects."""

    body: ir.Seq


@ir.node
class Until(ir.Stmt):
    """Runs its body up to three times, and reads its operand again before each."""

    condition: ir.Expr
    body: ir.Seq


@ir.node
class Exchange(ir.Stmt):
    """Stores `value`, and defines `old` as what was there."""

    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]
    value: ir.Expr
    old: ir.Var


@ir.node
class Peek(ir.Expr):
    """A load that no pass knows for one."""

    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]

    def __post_init__(self):
        self.set_dtype(self.buffer.dtype)


@ir.node
class Scratch(ir.Stmt):
    """An allocation with a body."""

    buffer: ir.NewBuffer
    body: ir.Seq


def _three_rounds(body):
    return ir.For(ir.Var("round", dtype=ir.INT32), ir.IntImm(0), ir.IntImm(3), ir.Seq((body,)))


provides(seams.STATEMENT_SYNTAX, "T.twice")(lambda phrase: Twice(phrase.body()))
provides(seams.STATEMENT_PRINTING, Twice)(lambda node, out: out.opening("with T.twice():", node.body))
provides(seams.LOWERING, Twice)(lambda node, _: ir.Seq((node.body, ir.instantiate(node.body, {}))))
provides(harness.MEANINGS, Twice)(lambda m, node: m.run(node.body) or m.run(node.body))
provides(harness.FUZZ_STATEMENTS, Twice)(lambda draft: Twice(draft.body()))

provides(seams.STATEMENT_SYNTAX, "T.until")(lambda phrase: Until(phrase.condition(*phrase.take("c")), phrase.body()))
provides(seams.STATEMENT_PRINTING, Until)(
    lambda node, out: out.opening(f"with T.until({out.expr(node.condition)}):", node.body)
)
provides(seams.EFFECTS, Until)(lambda node: ir.NodeEffects())
provides(seams.LOWERING, Until)(lambda node, _: _three_rounds(ir.If(node.condition, ir.EMPTY, node.body)))
provides(harness.EXPANSIONS, Until)(lambda node: _three_rounds(ir.If(ir.Not(node.condition), node.body)))
provides(harness.FUZZ_STATEMENTS, Until)(lambda draft: Until(draft.value(ir.BOOL), draft.body()))


@provides(seams.STATEMENT_SYNTAX, "T.exchange")
def read_exchange(phrase):
    place, value = phrase.take("place value")
    buffer, indices = phrase.element(place)
    return Exchange(buffer, indices, phrase.expr(value, buffer.dtype), phrase.define_var(buffer.dtype))


@provides(seams.STATEMENT_PRINTING, Exchange)
def print_exchange(node, out):
    call = f"T.exchange({out.expr.element(node.buffer, node.indices)}, {out.expr(node.value)})"
    out.line(f"{out.names.define(node.old)} = {call}")


@provides(seams.LOWERING, Exchange)
def lower_exchange(node, encoding):
    names = [ir.Var("operand", dtype=each.dtype) for each in (*node.indices, node.value)]
    at = tuple(names[:-1])
    lets = map(ir.Bind, names, (*node.indices, node.value))
    return ir.Seq(
        (*lets, ir.Bind(node.old, encoding.load(node.buffer, at)), encoding.store(node.buffer, at, names[-1]))
    )


@provides(harness.MEANINGS, Exchange)
def exchange(m, node):
    at, value = [m.value(each) for each in node.indices], m.value(node.value)
    m.define(node.old, m.load(node.buffer, at))
    m.store(node.buffer, at, value)


@provides(harness.FUZZ_STATEMENTS, Exchange)
def generate_exchange(draft):
    element, value, old = draft.element(ir.INT32, update=True), draft.value(ir.INT32), draft.variable(ir.INT32)
    draft.define(old)
    draft.invite("forward-stores", "remove-dead-stores", "cse", "hoist-invariants", "inline-lets")
    return Exchange(*element, value, old)


provides(seams.EFFECTS, Exchange)(lambda node: ir.NodeEffects(reads=[node.buffer], writes=[node.buffer]))

provides(seams.EXPRESSION_SYNTAX, "T.peek")(lambda phrase: Peek(*phrase.element(*phrase.take("place"))))
provides(seams.EXPRESSION_PRINTING, Peek)(lambda node, out: f"T.peek({out.element(node.buffer, node.indices)})")
provides(seams.LOWERING, Peek)(lambda node, encoding: encoding.load(node.buffer, node.indices))
provides(harness.MEANINGS, Peek)(lambda m, node: m.load(node.buffer, [m.value(each) for each in node.indices]))
provides(harness.FUZZ_EXPRESSIONS, Peek)(
    lambda draft, dtype: Peek(*draft.element(dtype)) if dtype is ir.INT32 else None
)


@provides(seams.STATEMENT_SYNTAX, "T.scratch")
def read_scratch(phrase):
    shape, dtype, scope = phrase.take("shape dtype? scope?")
    return Scratch(phrase.define_buffer(shape, dtype, scope=scope), phrase.body())


@provides(seams.STATEMENT_PRINTING, Scratch)
def print_scratch(node, out):
    out.opening(f"with T.scratch({out.layout(node.buffer)}) as {out.name_buffer(node.buffer)}:", node.body)


@provides(harness.FUZZ_STATEMENTS, Scratch)
def generate_scratch(draft):
    buffer = draft.buffer(ir.INT32)
    draft.invite("compact-buffers", "reuse-storage", "flatten")
    return Scratch(buffer, draft.body(buffer, once=True))


provides(seams.EFFECTS, Scratch)(lambda node: ir.NodeEffects(runs=ir.Runs.ONCE))
provides(seams.LOWERING, Scratch)(lambda node, _: ir.Seq((ir.AllocBuffer(node.buffer), node.body)))
provides(harness.MEANINGS, Scratch)(lambda m, node: m.allocate(node.buffer) or m.run(node.body))
