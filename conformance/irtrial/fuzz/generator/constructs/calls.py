"""Functions of the module, each made to fit the memory that its first call gives it."""

import math

from bufir import ir
from bufir.ir import build
from irtrial.fuzz.generator.constructs import buffers, expressions, places, statements
from irtrial.fuzz.generator.constructs.results import closed
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.known_buffers import Array, bytes_of, shape_of
from irtrial.fuzz.generator.state.terms import Term, apply, cast, constant, fit, unknown


def call(b: Builder, budget: int, *, changing: Array | None = None) -> None:
    """The callee is given `changing` alone, if it can be, and most often writes it."""
    dice, style = b.dice, b.style
    callee = Builder(style, b.notes, None, repeats=b.repeats, returns=style.dtype() if dice.chance(0.6) else None)
    params: list[ir.Var | ir.Buffer] = []
    args: list[ir.Expr] = []
    owners = [each for each in b.usable() if each.room >= each.dtype.size]
    owners = [each for each in owners if each is changing] or owners
    for _ in range(dice.randint(1, 2) if owners else 0):
        _pass_memory(b, callee, dice.recent(owners), params, args)
    scalars = [_scalar_parameter(b, callee, params) for _ in range(dice.randint(0, 2))]

    if dice.chance(0.8 if changing else 0.4):
        statements.overwrite(callee)
    statements.several(callee, budget)
    returned = callee.returns and expressions.exact(callee, callee.returns, 2)
    body = ir.Seq((closed(callee), ir.Return(returned.expr))) if returned else closed(callee)
    is_disjoint = len({each.storage for each in callee.arrays[:2]}) == len(callee.arrays[:2])
    name, noalias = style.name("f"), is_disjoint and dice.chance(0.4)
    b.notes.callees.append(ir.Function(name, tuple(params), body, ENCODING, callee.returns, noalias, private=True))

    for _ in range(dice.one_of(1, 1, 2)):
        values = [fit(dice, expressions.exact(b, each.dtype, 1), each.low, each.high).expr for each in scalars]
        if returned and dice.chance(0.9):
            var, term = b.variable("r", unknown(returned.expr))
            b.emit(ir.Invoke(name, (*args, *values), var))
            b.terms.append(term)
            b.unobserved.append(term)
        else:
            b.emit(ir.Invoke(name, (*args, *values)))


def _pass_memory(
    b: Builder, callee: Builder, owner: Array, params: list[ir.Var | ir.Buffer], args: list[ir.Expr]
) -> None:
    dice, dtype = b.dice, owner.dtype
    owner.storage.is_aliased = True
    total = owner.room // dtype.size
    skipped = places.index(b, min(total, 3)) if dice.chance(0.3) else constant(0)
    dims = (constant(min(total - skipped.high, 40)),)
    handle: ir.Expr = owner.buffer.data
    if skipped.high:
        handle = buffers.shifted(b, owner, apply(ir.Mul, cast(skipped, b.style.index_type), dtype.size))
    if dice.chance(0.3):
        args.append(dims[0].expr)
        size, dim = b.variable("n", dims[0])
        params.append(size)
        dims = (dim,)
    buffer = build.new_buffer(b.style.name("P"), dtype, shape_of(dims))
    if dice.chance(0.25):
        params.append(buffer.data)
        callee.emit(ir.DeclBuffer(buffer := ir.Buffer(b.style.name("D"), buffer.data, dtype, buffer.shape)))
    else:
        params.append(buffer)
    args.append(handle)
    alignment = math.gcd(owner.alignment, dtype.size) if skipped.high else owner.alignment
    callee.arrays.append(Array(buffer, dims, owner.storage, bytes_of(dtype, dims), alignment))


def _scalar_parameter(b: Builder, callee: Builder, params: list[ir.Var | ir.Buffer]) -> Term:
    dtype = b.style.dtype().with_lanes(b.lanes()) if b.dice.chance(0.6) else b.style.index_type
    var = ir.Var(b.style.name("p"), dtype=dtype)
    term = unknown(var)
    if dtype is b.style.index_type:
        term = Term(var, 0, 3)
    params.append(var)
    callee.terms.append(term)
    return term
