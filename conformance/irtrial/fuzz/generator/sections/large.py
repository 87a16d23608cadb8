"""Nests of the sizes at which threads, packing and jamming switch on. The oracle is slow on them, so they are rare."""

from bufir import ir
from bufir.ir import LoopKind, build
from irtrial.fuzz.generator.constructs import expressions, places
from irtrial.fuzz.generator.sections import kernels, tiling
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.known_buffers import Place, widest
from irtrial.fuzz.generator.state.terms import combine, constant, plus


def long_product(b: Builder, budget: int) -> None:
    """Too many steps to be written out, and rows that may be longer than a strip and leave a remainder."""
    dice = b.dice
    columns = dice.weighted({8: 4, 9: 3, 12: 2, 17: 2, 33: 0.7, 67: 0.3})
    kernels.product(b, dice.one_of(8, 8, 9), columns, dice.randint(28, 31))
    for name in ("simplify", "interchange", "sink-reductions", "pack-operands", "jam-loops"):
        b.insist(name)


def heavy_rows(b: Builder, budget: int) -> None:
    """Enough work for threads to start. A row may need the one before, or all may add to one place."""
    dice, signature, index_type = b.dice, b.entry, b.style.index_type
    dtype = dice.one_of(ir.FLOAT32, ir.FLOAT64, ir.UINT32, ir.UINT8)
    rows = dice.one_of(2, 3, 7, 16, 37, 61)
    sizes = rows, 11_000 // rows + dice.randint(1, 9)
    loops = [tiling.counting(b, b.extent(size, index_type)) for size in sizes]
    row, column = (loop.term for loop in loops)
    inner = tiling.inside(b, loops)
    source = signature.buffer(dtype, (constant(rows),), widest(dtype), tame=True)
    value = combine(dice, ir.Mul, places.load(Place(source, (row.expr,))), expressions.converted(b, column, dtype)).expr
    # Functions count for much in the estimate of work, and cost the oracle little.
    for name in ("abs", "sqrt", "abs", "sqrt") if dtype.is_float else ("bitwise_not",) * 4:
        value = ir.Call(name, (value,), dtype=dtype)
    result = signature.result(dtype, (constant(rows + 1), constant(sizes[1])))
    target = read = plus(row, 1).expr
    match dice.weighted({"own": 6, "previous": 1, "shared": 1}):
        case "previous":
            read = row.expr
        case "shared":
            target = read = build.const(0, index_type)
    before = ENCODING.load(result, (read, column.expr))
    inner.emit(ENCODING.store(result, (target, column.expr), ir.Add(before, value)))
    body = ir.as_seq(tiling.wrapped(b, loops[1:], inner.body))
    kind = LoopKind.PARALLEL if dice.chance(0.8) else LoopKind.SERIAL
    b.emit(ir.For(loops[0].var, build.const(0, index_type), loops[0].stop.expr, body, kind))
