"""Reductions of several rows at once, one to a lane. Each step takes a column, so runs of the rows are transposed."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import is_same_element
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code, infix, integer, value_type
from bufir.codegen.vectors.operations import MIN_REGISTER_BYTES, Operations, Vector
from bufir.codegen.vectors.speculation import certain_accesses
from bufir.codegen.vectors.strip_writer import StripWriter
from bufir.codegen.vectors.strips import Strip
from bufir.codegen.vectors.variation import MIN_LANES, Variation
from bufir.ir import For, Load, Store
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.ir.walk import accesses, subexpressions, variables

if TYPE_CHECKING:
    from bufir.codegen.loops import LoopPlanner

_STEPS = 4
"""Of the outer loop, for each transposition."""
_MAX_ROWS = 32


def column_strip(loop: For, rows: For, planner: LoopPlanner) -> Strip | None:
    """A strip of `rows`, which is the body of `loop`, if it has loads that `loop` moves along rows."""
    count, stmts = trips(rows) or 0, rows.body.stmts
    if not is_const(rows.start, 0) or not 0 < count <= _MAX_ROWS or count % MIN_LANES or loop.var.dtype.wraps:
        return None
    if not all(isinstance(each, (Store, ir.Bind)) for each in stmts):
        return None
    bound = {each.var for each in (*stmts, *subexpressions(rows.body)) if isinstance(each, (ir.Bind, ir.Let))}
    strip = Strip(rows, planner)
    along = Variation(strip.can_speculate, vector_math=False)
    along.strides[loop.var] = 1
    aliases = planner.dependences.footprints.aliases
    written = [each.buffer.data for each in stmts if isinstance(each, Store)]
    # A load that each step makes is made for the later steps of the block too, so it may be made early.
    made = [each for stmt in stmts for each in certain_accesses(stmt) if isinstance(each, Load)]
    columns = [
        load
        for load in made
        if load.dtype.size * _STEPS == MIN_REGISTER_BYTES
        and load.dtype.lanes == 1
        and all(map(fits_layout, load.indices))
        and bound.isdisjoint(variables(*load.indices))
        and along.step(load) == 1
        and strip.variation.step(load) not in (0, 1)
        and not any(aliases.may_alias(load.buffer.data, each) for each in written)
    ]
    for load in accesses(rows.body):
        if isinstance(load, Load) and (same := [each for each in columns if is_same_element(each, load)]):
            strip.variation.columns[load] = same[0]
    return strip if columns and strip.is_possible() and not strip.reductions and not strip.variation.loss else None


def write_blocks(loop: For, start: str, stop: str, strips: StripWriter) -> str:
    """Whole blocks of steps. Returns the first step that is left over."""
    exprs, writer, ctype, strip = strips.exprs, strips.writer, value_type(loop.var.dtype), strips.strip
    rows, count = strip.loop, trips(strip.loop) or 0
    lanes, rest = gcd(strip.lanes, count), strips.first_left_over(loop, start, stop, _STEPS)
    with writer.loop(f"{loop.var.name}_block", ctype, start, rest, _STEPS) as block:
        exprs.variables[loop.var] = block
        tiles = {
            load: _transposed(load, rows, lanes, exprs) for load in dict.fromkeys(strip.variation.columns.values())
        }
        writer.line(f"#pragma GCC unroll {_STEPS}")
        with writer.loop("step", "int", "0", str(_STEPS)) as step:
            counter = exprs.variables[loop.var] = writer.variable(loop.var.name, ctype)
            writer.declare(counter, f"{ctype} {counter.name} = {block.name} + {step.name};")

            def column(load: Load) -> str:
                return f"{tiles[load]}[{exprs.code(rows.var).text} / {lanes}][{step.name}]"

            strips.write_piece("", "0", str(count), lanes, f"#pragma GCC unroll {count // lanes}", column=column)
    return rest


def _transposed(load: Load, rows: For, lanes: int, exprs: Expressions) -> str:
    """A C array with a vector for each strip of rows and each step. Every group of four lanes is transposed apart."""
    writer, ops, count = exprs.writer, Operations(exprs.operators), trips(rows) or 0
    ctype, quarter = ops.ctype(load.dtype, lanes), ops.ctype(load.dtype, _STEPS)
    tile = writer.variable(f"{load.buffer.name}_columns", ctype).name
    writer.line(f"{ctype} {tile}[{count // lanes}][{_STEPS}];")
    writer.line(f"#pragma GCC unroll {count // lanes}")
    with writer.loop("first", value_type(rows.var.dtype), "0", str(count), lanes) as first:

        def run_of(row: int) -> Vector:
            exprs.held[rows.var] = infix(Code(first.name), "+", integer(row))
            return Vector(f"(*({quarter} *)&{exprs.element(load, 0)})", load.dtype, _STEPS)

        def named(vector: Vector) -> Vector:
            name = writer.variable("part", ctype).name
            writer.line(f"{ctype} {name} = {vector.text};")
            return vector._replace(text=name)

        def mixed(a: Vector, b: Vector, pattern: tuple[int, ...]) -> Vector:
            picks = [group + each % 4 + each // 4 * lanes for group in range(0, lanes, 4) for each in pattern]
            return named(ops.shuffle(a, b, picks))

        a, b, c, d = [named(ops.joined([run_of(row) for row in range(each, lanes, 4)])) for each in range(4)]
        del exprs.held[rows.var]
        for half, pattern in enumerate([(0, 4, 1, 5), (2, 6, 3, 7)]):
            upper, lower = mixed(a, b, pattern), mixed(c, d, pattern)
            for step, order in enumerate([(0, 1, 4, 5), (2, 3, 6, 7)], 2 * half):
                writer.line(f"{tile}[{first.name} / {lanes}][{step}] = {mixed(upper, lower, order).text};")
    return tile
