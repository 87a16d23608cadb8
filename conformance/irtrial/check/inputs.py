"""Inputs solved for: the smallest on which something happens, and that meet the conditions on the caller."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bufir import codes, ir
from irtrial.cases import Binding, Case, CaseError, bind
from irtrial.cases.inputs.arguments import Slot
from irtrial.cases.inputs.values import Array, array_of
from irtrial.check.instances import instances
from irtrial.oracle import Value
from irtrial.symbolic import Always, Answer, Model, Obligation, Role, Solver, Symbol, Term, Trace, terms
from irtrial.symbolic.floats import as_float, real
from irtrial.symbolic.search import smallest
from irtrial.symbolic.terms import Sort, all_of, floor, implication, magnitude
from irtrial.symbolic.traversal import applications, is_exact, mentions

_LARGEST_TABLE = 4096
"""Elements that are read from a model one by one. The rest repeat the last."""
MOST_REPLAYS = 10
_MOST_SHOWN = 6
_MOST_BYTES = 256 << 20
_MODEST = (40, 5000, None)
"""Bounds on the numbers in an input, tried in turn. Small ones read well, and their sums do not overflow."""
_ROOM = ((1, 3), (6, 8), (0, 0))
"""How far sizes may grow, and how long loops on data may be, for conditions to be met. The last sets no limit."""


class Solution(NamedTuple):
    model: Model
    formulas: tuple[Value, ...]
    always: Sequence[Always]
    is_whole: bool
    """Whether it is known to meet every condition on the caller."""
    bound: int | None


class InputSolver:
    def __init__(self, case: Case, trace: Trace, solver: Solver) -> None:
        self.case, self.trace, self.solver = case, trace, solver
        self._conditions: list[Always] = []
        self._seeded = lru_cache(maxsize=2)(lambda values: bind(case, trace.module, values=dict(values)))

    def meet(self, condition: Obligation, *, with_floats: bool = False) -> None:
        """Inputs will meet a little more than the condition: it is held to wherever its own counters can be.

        What is estimated is left to the oracle's replay, and so as a rule are floats, which seeded ones tend to suit.
        """
        if not is_exact(condition.holds, rounding=True) or (_has_floats(condition.holds) and not with_floats):
            return
        path = [each for each in condition.point.path if is_exact(each) and not _has_floats(each)]
        counters = applications(condition.holds, role=Role.COUNTER)
        for counter in reversed(condition.counters):
            counters += applications(*counter.data.flows, role=Role.COUNTER) if counter in set(counters) else []
        counters = [each for each in condition.counters if each in set(counters)]
        others = set(condition.counters).difference(counters)
        holds = implication(all_of(each for each in path if not mentions(each, others)), condition.holds)
        if not any(each.holds is holds for each in self._conditions):
            self._conditions.append(Always(counters, holds))

    def solutions(
        self, *formulas: Value, always: Sequence[Always] = (), at_least: Binding | None = None
    ) -> Iterator[Solution]:
        """From the most to the least likely to be borne out by a run."""
        if at_least:
            known = [(term, at_least.sizes.get(var.name, 0)) for var, term in self.trace.sizes.items()]
            formulas = (*formulas, *[term >= size for term, size in known])
        sizes, bare = list(self.trace.sizes.values()), []
        has_data = bool(applications(*formulas, *[each.holds for each in self._conditions], role=Role.INPUT))
        for bound in _MODEST if has_data else (None,):
            model = smallest(self.solver, sizes, *formulas, _modest(bound, *formulas), always=always, ideal=True)
            if isinstance(model, Model):
                bare.append(Solution(model, formulas, always, not self._conditions, bound))
                yield from self._meeting_conditions(bare[-1]) if self._conditions else bare[-1:]
        yield from bare if self._conditions else ()
        if not is_exact(*formulas):
            model = smallest(self.solver, sizes, *formulas, always=always)
            if isinstance(model, Model):
                yield Solution(model, formulas, always, False, None)

    def _meeting_conditions(self, bare: Solution) -> Iterator[Solution]:
        """At the sizes of `bare`, or else at some a little larger."""
        sizes, bound = list(self.trace.sizes.values()), bare.bound
        for slack, most_trips in _ROOM:
            largest = {term: bare.model(term) + slack for term in sizes}
            written = [instances(rule, largest, most_trips) if most_trips else None for rule in self._conditions]
            left = [rule for rule, each in zip(self._conditions, written, strict=True) if each is None]
            always = [*bare.always, *[Always(rule.counters, rule.holds & _modest(bound, rule.holds)) for rule in left]]
            formulas = [*bare.formulas, *[each for each in written if each is not None]]
            limits = [_modest(bound, *formulas), *[term <= size for term, size in largest.items() if most_trips]]
            least = bare.model(sum(map(magnitude, sizes)))
            model = smallest(self.solver, sizes, *formulas, *limits, always=always, ideal=True, at_least=least)
            if isinstance(model, Model):
                yield bare._replace(model=model, always=[*bare.always, *self._conditions], is_whole=True)
                return

    def surely_meets(self, binding: Binding, condition: Obligation) -> bool:
        """Without a run, from the least and the greatest number in each input. Small numbers' sums are trusted."""
        if condition.code in (codes.INTEGER_OVERFLOW, codes.NAN_BITS):
            return True
        values = {**dict(zip(binding.names, binding.slots, strict=True)), **binding.sizes}
        known = [term == real(values[var.name]) for var, term in (self.trace.sizes | self.trace.scalars).items()]
        loaded = applications(condition.fails, role=Role.INPUT)
        for symbol, dtype, elements in self._elements(binding):
            if mine := [each for each in loaded if each.data is symbol and not dtype.is_bool]:
                low, high = (real(_plain(end, dtype)) for end in (elements.min(), elements.max()))
                known += [(each >= low) & (each <= high) for each in mine]
        return self.solver.refutes(condition.fails, *known)

    def is_impossible(self) -> bool:
        """Whether no input meets the conditions."""
        return self.solver.solve(always=self._conditions) is Answer.NEVER

    def sizes(self, model: Model) -> dict[ir.Var, Any]:
        return {var: _number(model(term), var.dtype) for var, term in self.trace.sizes.items()}

    def bindings(self, solution: Solution) -> Iterator[Binding]:
        """Seeded values with the solved ones among them. None if the buffers would be too large to run."""
        model, trace = solution.model, self.trace
        if (
            sum([model(each.size) for each in trace.storages if each.origin.dtype is not ir.HANDLE]) > _MOST_BYTES
            and trace.sizes
        ):
            return
        scalars = {
            var: _number(model(term), var.dtype) for var, term in trace.scalars.items() if model.knows(term.data)
        }
        try:
            seeded = self._seeded(tuple((self.sizes(model) | scalars).items()))
        except CaseError:
            return
        points = [each for each in applications(*solution.formulas, role=Role.INPUT) if each.args]
        tabled = {each.data for rule in solution.always for each in applications(rule.holds, role=Role.INPUT)}
        has_floats = any(each.sort is Sort.REAL for each in points) or any(var.dtype.is_float for var in scalars)
        for is_uniform in (False, True) if points else (False,):
            for nudge in (0, 1, -1) if has_floats and solution.bound is None else (0,):
                binding = replace(seeded, blocks=tuple([block.copy() for block in seeded.blocks]))
                for symbol, dtype, elements in self._elements(binding):
                    if symbol in tabled:
                        _tabulate(elements, dtype, symbol, solution)
                    mine = [each for each in points if each.data is symbol]
                    for number, point in enumerate(mine):
                        at, value = model(point.args[0]), _nudged(_number(model(point), dtype), dtype, nudge)
                        if is_uniform and not number and symbol not in tabled:
                            elements[...] = value
                        elements[at : at + 1 if at >= 0 else 0] = value
                yield _with_nudged_scalars(binding, trace.module.entry, scalars, nudge)

    def data(self, solution: Solution, binding: Binding | None) -> list[str]:
        """The solved values that lead to the goal, as a program would spell them."""
        params, model, shown = self.trace.module.entry.params, solution.model, {}
        elements = {symbol: array for symbol, _, array in self._elements(binding)} if binding else {}
        for point in applications(*solution.formulas, role=Role.INPUT):
            symbol: Symbol = point.data
            param = self.trace.inputs.get(symbol)
            if param is not None and not point.args:
                shown[param.name] = (
                    binding.slots[params.index(param)] if binding else _number(model(point), param.dtype)
                )
            elif isinstance(param, ir.Buffer) and not param.strides and param.dtype.lanes == 1:
                layout = next(window.layout for buffer, window in self.trace.windows if buffer is param)
                at, shape = model(point.args[0]), [model(extent) for extent in layout.shape]
                if 0 <= at < math.prod(shape) and point.data is self.trace.arguments[param].contents.get(param.dtype):
                    index = [at // math.prod(shape[axis + 1 :]) % extent for axis, extent in enumerate(shape)]
                    value = elements[symbol][at] if binding else _number(model(point), param.dtype)
                    shown[f"{param.name}{index or '[()]'}"] = value
        return [f"{name} = {value}" for name, value in shown.items()][:_MOST_SHOWN]

    def _elements(self, binding: Binding) -> Iterator[tuple[Symbol, ir.DType, Array]]:
        for param, slot in zip(self.trace.module.entry.params, binding.slots, strict=True):
            if isinstance(slot, Slot) and param in self.trace.arguments:
                held = binding.blocks[slot.block][slot.offset :]
                for dtype, symbol in self.trace.arguments[param].contents.items():
                    if symbol.role is Role.INPUT:
                        yield symbol, dtype, held[: held.size - held.size % dtype.size].view(dtype.numpy)

    def patterns(self, seeded: Binding, inputs: Sequence[Symbol]) -> Iterator[Binding]:
        """Counting up is what offsets, page tables and the targets of a scatter most often need."""
        for fill in (np.arange, lambda count: np.arange(count) % 2, np.ones, np.zeros):
            binding = replace(seeded, blocks=tuple([block.copy() for block in seeded.blocks]))
            changed = [each for symbol, dtype, each in self._elements(binding) if symbol in inputs and dtype.is_integer]
            for elements in changed:
                elements[...] = fill(elements.size).astype(elements.dtype)
            if changed:
                yield binding


def _has_floats(formula: Value) -> bool:
    return any(each.sort is Sort.REAL for each in applications(formula))


def _modest(bound: int | None, *formulas: Value) -> Value:
    inputs = [each for each in applications(*formulas, role=Role.INPUT) if each.sort is not Sort.BOOL]
    data = [each for each in inputs if each.data.name.isidentifier()]  # which the size of a handle is not
    return bound is None or all_of(_is_modest(each, bound) for each in data)


def _is_modest(term: Term, bound: int) -> Value:
    is_exact_in_any_float = term.sort is Sort.INT or floor(term * (8 if bound < 64 else 1)) == term * (
        8 if bound < 64 else 1
    )
    return terms.all_of([magnitude(term) <= bound, is_exact_in_any_float])


def _tabulate(elements: Array, dtype: ir.DType, symbol: Symbol, solution: Solution) -> None:
    for at in range(min(elements.size, _LARGEST_TABLE)):
        value = solution.model.applied(symbol, at)
        if solution.bound is None or abs(value) <= solution.bound:
            elements[at : None if at == _LARGEST_TABLE - 1 else at + 1] = _number(value, dtype)


def _number(value: Any, dtype: ir.DType) -> Any:
    return dtype.nearest_float(as_float(value)) if dtype.is_float else bool(value) if dtype.is_bool else int(value)


def _plain(number: Any, dtype: ir.DType) -> Any:
    return float(number) if dtype.is_float else int(number)


def _nudged(value: Any, dtype: ir.DType, way: int) -> Any:
    """A real that lies just past a threshold may round back onto it."""
    if not dtype.is_float:
        return value
    return array_of(value + way * dtype.format.ulp(value) if way and np.isfinite(value) else value, dtype).item()


def _with_nudged_scalars(binding: Binding, function: ir.Function, solved: dict[ir.Var, Any], way: int) -> Binding:
    slots = [
        _nudged(slot, param.dtype, way) if param in solved else slot
        for param, slot in zip(function.params, binding.slots, strict=True)
    ]
    return replace(binding, slots=tuple(slots))
