"""Reductions of several rows at once, one to a lane. Each step takes a column, so runs of the rows are transposed."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import MIN_LANES, is_same_element
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code, infix, integer, value_type
from bufir.codegen.vectors.operations import Operations
from bufir.codegen.vectors.registers import MIN_REGISTER_BYTES, Vector
from bufir.codegen.vectors.speculation import certain_accesses
from bufir.codegen.vectors.strip_writer import StripWriter
from bufir.codegen.vectors.strips import Strip
from bufir.codegen.vectors.variation import Variation, has_vectors
from bufir.ir import For, Load, Store
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.ir.walk import accesses, subexpressions, variables

if TYPE_CHECKING:
    from bufir.codegen.loops import LoopPlanner

_MAX_ROWS = 32
_CACHE_WAYS, _CACHE_WAY_BYTES, _RUNS_IN_A_LINE = 8, 4096, 4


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
        if load.dtype.lanes == 1
        and has_vectors(load.dtype)
        and all(map(fits_layout, load.indices))
        and bound.isdisjoint(variables(*load.indices))
        and along.step(load) == 1
        and strip.variation.step(load) not in (0, 1)
        and not any(aliases.may_alias(load.buffer.data, each) for each in written)
    ]
    for load in accesses(rows.body):
        if isinstance(load, Load) and (same := [each for each in columns if is_same_element(each, load)]):
            strip.variation.columns[load] = same[0]
    if not columns or not strip.is_possible() or strip.reductions or strip.variation.loss:
        return None
    is_square = all(each.dtype.size == columns[0].dtype.size for each in columns)
    return strip if is_square and _steps(columns[0]) <= min(gcd(strip.lanes, count), trips(loop) or count) else None


def _steps(column: Load) -> int:
    """Of the outer loop, for each transposition."""
    return MIN_REGISTER_BYTES // column.dtype.size


def _rows_collide(column: Load, strip: Strip) -> bool:
    """Such rows push each other out of the first cache, so each is best read a whole line at a time."""
    return (strip.variation.step(column) or 1) * column.dtype.size % _CACHE_WAY_BYTES == 0 and column.dtype.size >= 4


def write_blocks(loop: For, start: str, stop: str, strips: StripWriter) -> str:
    """Whole blocks of steps. Returns the first step that is left over."""
    exprs, writer, ctype, strip = strips.exprs, strips.writer, value_type(loop.var.dtype), strips.strip
    rows, count = strip.loop, trips(strip.loop) or 0
    steps = _steps(next(iter(strip.variation.columns)))
    if count > _CACHE_WAYS and any(_rows_collide(each, strip) for each in strip.variation.columns):
        steps *= _RUNS_IN_A_LINE
    lanes, rest = gcd(strip.lanes, count), strips.first_left_over(loop, start, stop, steps)
    with writer.loop(f"{loop.var.name}_block", ctype, start, rest, steps) as block:
        exprs.variables[loop.var] = block
        tiles = {
            load: _transposed(load, rows, lanes, steps, exprs)
            for load in dict.fromkeys(strip.variation.columns.values())
        }
        writer.line(f"#pragma GCC unroll {steps}")
        with writer.loop("step", "int", "0", str(steps)) as step:
            counter = exprs.variables[loop.var] = writer.variable(loop.var.name, ctype)
            writer.declare(counter, f"{ctype} {counter.name} = {block.name} + {step.name};")

            def column(load: Load) -> str:
                return f"{tiles[load]}[{exprs.code(rows.var).text} / {lanes}][{step.name}]"

            strips.write_piece("", [("0", str(count))], lanes, f"#pragma GCC unroll {count // lanes}", column)
    return rest


def _transposed(load: Load, rows: For, lanes: int, length: int, exprs: Expressions) -> str:
    """A C array with a vector for each strip of rows and each step. Every 16 bytes of lanes are transposed apart."""
    writer, ops, count, steps = exprs.writer, Operations(exprs.operators), trips(rows) or 0, _steps(load)
    ctype, run_type = ops.ctype(load.dtype, lanes), ops.ctype(load.dtype, steps)
    tile = writer.variable(f"{load.buffer.name}_columns", ctype).name
    writer.line(f"{ctype} {tile}[{count // lanes}][{length}];")
    writer.line(f"#pragma GCC unroll {count // lanes}")
    with writer.loop("first", value_type(rows.var.dtype), "0", str(count), lanes) as first:

        def run_of(row: int, start: int) -> Vector:
            exprs.held[rows.var] = infix(Code(first.name), "+", integer(row))
            return Vector(f"(*({run_type} *)(&{exprs.element(load, 0)} + {start}))", load.dtype, steps)

        def named(vector: Vector) -> Vector:
            name = writer.variable("part", ctype).name
            writer.line(f"{ctype} {name} = {vector.text};")
            return vector._replace(text=name)

        def zipped(a: Vector, b: Vector, start: int, width: int) -> Vector:
            """In each group, `width` lanes of `a` and of `b` in turn, from `start` on."""
            pieces = range(start, start + steps // 2, width)
            group = [side + piece + lane for piece in pieces for side in (0, lanes) for lane in range(width)]
            return named(ops.shuffle(a, b, [base + each for base in range(0, lanes, steps) for each in group]))

        def columns_of(parts: list[Vector]) -> list[Vector]:
            if len(parts) == 1:
                return parts
            half = len(parts) // 2
            pairs = zip(columns_of(parts[:half]), columns_of(parts[half:]), strict=True)
            return [zipped(a, b, start, half) for a, b in pairs for start in (0, steps // 2)]

        for start in range(0, length, steps):
            parts = [named(ops.joined([run_of(row, start) for row in range(at, lanes, steps)])) for at in range(steps)]
            for step, column in enumerate(columns_of(parts), start):
                writer.line(f"{tile}[{first.name} / {lanes}][{step}] = {column.text};")
        del exprs.held[rows.var]
    return tile
