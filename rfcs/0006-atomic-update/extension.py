"""`T.atomic_add(A[i], v)` and `T.atomic_max(A[i], v)`: one statement that reads an element and writes it."""

from functools import partial

from bufir import Extension, IRError, codes, ir, seams
from irtrial import seams as harness

EXTENSION = Extension("atomic-update")

OPERATORS = ("add", "max")
INTEGERS = (ir.INT32, ir.UINT32, ir.INT64, ir.UINT64)


@ir.node
class AtomicUpdate(ir.Stmt):
    operator: str
    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]
    value: ir.Expr


def read(operator, phrase):
    place, value = phrase.take("place value")
    buffer, indices = phrase.element(place)
    return AtomicUpdate(operator, buffer, indices, phrase.expr(value, buffer.dtype))


for name in OPERATORS:
    EXTENSION.provide(seams.STATEMENT_SYNTAX, f"T.atomic_{name}", partial(read, name))


@EXTENSION.provides(seams.STATEMENT_PRINTING, AtomicUpdate)
def write(node, out):
    out.line(f"T.atomic_{node.operator}({out.expr.element(node.buffer, node.indices)}, {out.expr(node.value)})")


@EXTENSION.provides(seams.VERIFIER_RULES, AtomicUpdate)
def verify(node, around):
    dtype = node.buffer.dtype
    if (
        dtype not in INTEGERS
        or node.value.dtype is not dtype
        or any(e.dtype.lanes > 1 for e in (node.value, *node.indices))
    ):
        raise IRError(codes.TYPE_MISMATCH, f"an atomic update takes one integer of 32 or 64 bits, not {dtype}")
    if len(node.indices) != len(node.buffer.shape):
        raise IRError(codes.RANK_MISMATCH, f"`{node.buffer.name}` takes {len(node.buffer.shape)} indices")


@EXTENSION.provides(seams.EFFECTS, AtomicUpdate)
def effects(node):
    return ir.NodeEffects(reads=[node.buffer], writes=[node.buffer])


@EXTENSION.provides(harness.MEANINGS, AtomicUpdate)
def meaning(m, node):
    value, at = m.value(node.value), [m.value(each) for each in node.indices]
    if m.monitor:
        # Stores of one and the same value do not race, so neither do updates of one kind.
        m.monitor.store(m, m.locate(node.buffer, at, 0, store=True), node.operator)
    with m.unobserved():
        update(m, node, at, value)


def update(m, node, at, value):
    old, dtype = m.load(node.buffer, at), node.buffer.dtype
    new = (
        m.domain.wrap(dtype, old + value) if node.operator == "add" else m.domain.choose(dtype, old < value, value, old)
    )
    m.store(node.buffer, at, new)


@EXTENSION.provides(seams.LOWERING, AtomicUpdate)
def lower(node, encoding):
    """A plain load and store will do, since the compiler runs a loop on threads only where no two iterations meet."""
    at = tuple(ir.Var("at", dtype=each.dtype) for each in node.indices)
    old, dtype = encoding.load(node.buffer, at), node.buffer.dtype
    unsigned = ir.dtype(f"uint{dtype.bits}")
    total = ir.Cast(ir.Add(ir.Cast(old, dtype=unsigned), ir.Cast(node.value, dtype=unsigned)), dtype=dtype)
    updated = total if node.operator == "add" else ir.Max(old, node.value)
    return ir.Seq((*map(ir.Bind, at, node.indices), encoding.store(node.buffer, at, updated)))


@EXTENSION.provides(harness.FUZZ_STATEMENTS, AtomicUpdate)
def generate(draft):
    operator = draft.dice.one_of(*OPERATORS)
    dtype = draft.dtype(lambda each: each in INTEGERS)
    draft.invite("forward-stores", "remove-dead-stores", "cse", "hoist-invariants")
    return AtomicUpdate(operator, *draft.element(dtype, update=True), draft.value(dtype))
