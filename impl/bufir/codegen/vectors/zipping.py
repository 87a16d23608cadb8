"""Neighbouring stores that each skip elements, but between them fill a run: they become stores of whole vectors.

Their values are mostly alike, as when a short row is written out. What they share is computed in the order of memory,
and only the operands in which they differ are shuffled into that order.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bufir import ir
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.nests import MAX_ZIPPED, is_same_element, is_zippable, loads
from bufir.codegen.vectors.neighbours import Margin, distance, has_plain_index, margins
from bufir.codegen.vectors.picking import Source, merged
from bufir.codegen.vectors.registers import Vector
from bufir.codegen.vectors.variation import Form, Variation, has_vectors, operands
from bufir.ir import Expr, Load, Store, Var
from bufir.ir.build import const

if TYPE_CHECKING:
    from bufir.codegen.vectors.values import Values


def zipped_stores(stmts: Sequence[ir.Stmt], variation: Variation, aliases: Aliases) -> list[Store]:
    """The first few of `stmts`, if they write one element after another, and each lane goes on where the last ended."""
    first = stmts[0]
    count = (variation.step(first) or 0) if isinstance(first, Store) and len(first.indices) == 1 else 0
    stores = [each for each in stmts[: max(count, 0)] if isinstance(each, Store) and each.predicate is None]
    if not 1 < count == len(stores) <= MAX_ZIPPED:
        return []
    buffer = stores[0].buffer
    if buffer in variation.private or not has_vectors(buffer.dtype):
        return []
    if [distance(stores[0], each) for each in stores] != list(range(count)):
        return []
    # No store may read what another writes, since they change their order.
    others = [load for each in stores for load in loads(each.value) if not is_same_element(load, each)]
    return [] if any(aliases.may_alias(load.buffer.data, buffer.data) for load in others) else stores


class _Run(NamedTuple):
    """Loads that lie so close that whole vectors are read for them."""

    first: Load
    step: int
    distances: dict[int, int]
    """From `first`, by the number of the store."""


class _Operand(NamedTuple):
    """What each store has at one place in its value. All three parts are by the number of the store."""

    runs: list[_Run]
    uniform: dict[int, Expr]
    others: dict[int, Expr]


class Zip:
    def __init__(self, stores: list[Store], variation: Variation) -> None:
        self.stores, self.variation = stores, variation
        self.operands: dict[Var, _Operand] = {}
        self.value = self.shared([each.value for each in stores])

    def shared(self, nodes: Sequence[Expr]) -> Expr:
        """One expression for all of `nodes`, with a new variable wherever they differ."""
        nodes, variation = _evened(nodes), self.variation
        first = nodes[0]
        if all(variation.stride(each) == 0 and ir.structural_equal(each, first) for each in nodes):
            return first
        is_whole = all(variation.form(each) is Form.WHOLE and not variation.has_narrow_counters(each) for each in nodes)
        if is_whole and all(_is_same_operation(each, first) for each in nodes):
            earlier = dict(self.operands)
            joined = _with_operands(first, [self.shared(each) for each in zip(*map(operands, nodes), strict=True)])
            if variation.form(joined) is Form.WHOLE:
                return joined
            self.operands = earlier
        var = Var("zipped", dtype=first.dtype)
        variation.strides[var], self.operands[var] = None, self.operand(nodes)
        return var

    def operand(self, nodes: Sequence[Expr]) -> _Operand:
        variation, operand = self.variation, _Operand([], {}, {})
        for number, node in enumerate(nodes):
            if variation.stride(node) == 0:
                operand.uniform[number] = node
            elif isinstance(node, Load) and (step := self.short_step(node)):
                _join(operand.runs, node, step, number)
            else:
                operand.others[number] = node
        return operand

    def short_step(self, load: Load) -> int:
        """Between the lanes of a load for which whole vectors are read, or else 0."""
        variation, step = self.variation, self.variation.step(load) or 0
        if load.buffer in variation.private or load in variation.columns or not has_plain_index(load):
            return 0
        return step if abs(step) <= variation.max_step or is_zippable(step, len(self.stores)) else 0

    def survey(self, times: float) -> None:
        variation, count = self.variation, len(self.stores)
        variation.survey(self.value, times * count)
        variation.gain += times * count
        for operand in self.operands.values():
            variation.gain += times * sum([len(run.distances) for run in operand.runs])
            for node in operand.others.values():
                variation.survey(node, times)

    def write(self, values: Values) -> None:
        writer, count, lanes = values.writer, len(self.stores), values.lanes
        values.exprs.memory(self.stores[0].buffer).written = True
        with writer.block(""), values.within(margins(self.stores, self.variation)):
            others = dict.fromkeys([node for each in self.operands.values() for node in each.others.values()])
            ahead = {node: values.held(values.stored(node)) for node in others}
            element = values.exprs.element(self.stores[0], values.first)
            # gcc would swap some stores, and a processor then fetches their lines late.
            order = "" if self.stores[0].buffer.scope == "local" else "volatile "
            for start in range(0, count * lanes, lanes):
                places = [divmod(start + lane, count) for lane in range(lanes)]
                for var, operand in self.operands.items():
                    sources = list(_sources(operand, places, ahead, values))
                    values.stand_for(var, values.held(values.ops.from_memory(merged(sources, values.ops))))
                value = values.stored(self.value)
                writer.line(f"*({order}{values.ops.type_of(value)} *)(&{element} + {start}) = {value.text};")


def _join(runs: list[_Run], load: Load, step: int, number: int) -> None:
    """Add `load` to the first run within a step of it, or to a new one."""
    for run in runs:
        if (apart := distance(run.first, load)) is not None and abs(apart) < abs(step):
            run.distances[number] = apart
            return
    runs.append(_Run(load, step, {number: 0}))


def _evened(nodes: Sequence[Expr]) -> Sequence[Expr]:
    """With the shift that `simplify` took from the lowest of several bit fields, or the mask from the highest."""
    dtype = nodes[0].dtype
    if len(nodes) > 2 and dtype.is_integer and dtype.size >= 4:  # narrower lanes all shift alike
        for kind, neutral in ((ir.ShiftRight, 0), (ir.BitAnd, dtype.max_int if dtype.kind == "uint" else -1)):
            if sum(isinstance(each, kind) for each in nodes) == len(nodes) - 1:
                return [each if isinstance(each, kind) else kind(each, const(neutral, dtype)) for each in nodes]
    return nodes


def _is_same_operation(a: Expr, b: Expr) -> bool:
    """Only one that evaluates all its operands counts."""
    is_eager = isinstance(a, (ir.Binary, ir.Conversion, ir.Not, ir.Select, ir.Call)) and not isinstance(a, ir.Logical)
    if not is_eager or type(a) is not type(b) or getattr(a, "intrinsic", None) is not getattr(b, "intrinsic", None):
        return False
    return [each.dtype for each in (a, *operands(a))] == [each.dtype for each in (b, *operands(b))]


def _with_operands(node: Expr, new: list[Expr]) -> Expr:
    match node:
        case ir.Binary():
            return ir.updated(node, a=new[0], b=new[1])
        case ir.Select():
            return ir.updated(node, condition=new[0], then=new[1], otherwise=new[2])
        case ir.Call():
            return ir.updated(node, args=tuple(new))
    return ir.updated(node, value=new[0])


def _sources(
    operand: _Operand, places: list[tuple[int, int]], ahead: dict[Expr, Vector], values: Values
) -> Iterator[Source]:
    """`places` has the iteration and the number of the store for each lane of the result."""
    for run in operand.runs:
        wanted = {lane: row * run.step + run.distances[n] for lane, (row, n) in enumerate(places) if n in run.distances}
        below, above = values.margins.get(run.first, Margin())
        last = max(above, *run.distances.values()) + max(run.step, 0) * (values.lanes - 1)
        # Other operands load the vectors that tile from the start of the row, so those win a tie.
        lows = [min(-below, *wanted.values(), last)] * bool(below or above) + [min(wanted.values(), default=last)]
        element = values.exprs.element(run.first, values.first)
        yield from min([values.holding(element, run.first.dtype, wanted, low, last) for low in lows], key=len)
    for node in dict.fromkeys(operand.others.values()):
        yield Source(ahead[node], {lane: row for lane, (row, n) in enumerate(places) if operand.others.get(n) is node})
    if uniform := {lane: operand.uniform[n] for lane, (_, n) in enumerate(places) if n in operand.uniform}:
        exprs, dtype = values.exprs, next(iter(uniform.values())).dtype
        texts = {lane: exprs.operators.to_memory(exprs.code(node), dtype).text for lane, node in uniform.items()}
        listed = values.ops.of_scalars([texts.get(lane, "0") for lane in range(values.lanes)], dtype)
        yield Source(listed, {lane: lane for lane in uniform})
