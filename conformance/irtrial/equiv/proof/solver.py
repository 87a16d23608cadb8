"""Asking z3 whether two programs can differ: it gives a proof, an input to try, or nothing."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bufir import ir
from bufir.errors import IRError
from irtrial.equiv.proof.entry import Region, declared_layouts, enter
from irtrial.equiv.proof.fingerprints import name_of
from irtrial.equiv.proof.lockstep import Memory, TermMachine
from irtrial.equiv.proof.smtlib import Script, width
from irtrial.equiv.proof.terms import Stopped, Terms, unknown_contents
from irtrial.equiv.proof.unknowns import Unknown, Unprovable, kind_of
from irtrial.oracle import Value
from irtrial.oracle.arrays.integers import Unbatchable
from irtrial.oracle.buffers import every, some
from irtrial.symbolic.entry import most_elements

_SMALL_SIZES = (8, 300, 1 << 17)
_LARGEST_HANDLE = 1 << 47
_MOST_FLOAT_BITS = 4000
"""z3 does not count the building of circuits as work. This allows some five products in float32."""
_LONGEST_MS = 60_000
"""For whatever else it does not count."""


class Effort(NamedTuple):
    steps: int = 40_000
    """Expressions evaluated in each program."""
    work: int = 4_000_000
    """For each question, in z3's own units. With 0, only terms that are the same are equal."""
    compares_results: bool = True
    """If not, it is only asked whether AFTER is defined wherever BEFORE is."""


class Model(NamedTuple):
    """An input on which the programs may differ. Floats are their bits."""

    sizes: dict[ir.Var, int]
    elements: list[tuple[int, int, int]]
    """The position of a parameter, an address in it, and what is there."""


class Question:
    """For all data, and all sizes that are not among `fixed`. `types` has those of the parameters' elements."""

    def __init__(
        self,
        before: ir.Module,
        after: ir.Module,
        types: list[ir.DType],
        fixed: Mapping[ir.Var, int],
        effort: Effort,
        *,
        unrolls: bool,
    ) -> None:
        self.like, self.types, self.fixed, self.effort = before.entry, types, fixed, effort
        written: dict[int, set[Any]] = {}
        while True:
            self.domain, known = Terms(), sum(map(len, written.values()))
            self.sizes: dict[ir.Var, Value] = {}
            self.premises: list[Value] = []
            old, new = (
                self._run(TermMachine(each, self.domain, written, unrolls, effort.steps)) for each in (before, after)
            )
            if sum(map(len, written.values())) == known:
                break
        self.has_cuts = bool(old.machine.cuts)
        """If so, a model may stand for no run."""
        self.ways = self._ways_to_differ(old, new)
        self.premises += [each ^ True for each in old.undefined]

    def _run(self, m: TermMachine) -> "_Run":
        d, returned = self.domain, None
        d.path, d.undefined, d.failed = True, [], []
        try:
            with suppress(Stopped), np.errstate(all="ignore"):
                returned = enter(m, self.like, self._arguments(m))
        except IRError as error:
            raise Unprovable(error.message) from None
        except (Unbatchable, TypeError, AttributeError) as error:
            raise Unprovable("the meaning of a node needs a value that depends on the data") from error
        return _Run(m, d.undefined, some(d.failed), returned)

    def _arguments(self, m: TermMachine) -> list[Value]:
        d, like = self.domain, self.like
        offsets = [buffer.elem_offset for buffer in like.buffer_params]
        for var in ir.walk.variables(*[each for buffer in like.buffer_params for each in buffer.layout]):
            if var in self.fixed or (var in offsets and var in like.size_vars):
                self.sizes[var] = self.fixed.get(var, 0)
            else:
                kind = (0, most_elements(var.dtype)) if var in like.size_vars else kind_of(var.dtype)
                self.sizes[var] = d.free(
                    ("size", len(self.sizes) if var not in self.sizes else [*self.sizes].index(var)), kind
                )
        layouts: dict[Any, Any] = declared_layouts(m, like, self.sizes)
        arguments: list[Value] = []
        for position, (param, dtype) in enumerate(zip(like.params, self.types, strict=True)):
            if param in layouts or param.dtype is ir.HANDLE:
                m.memories.append(Memory(position, unknown_contents(d, position, dtype, True)))
                layout = layouts.get(param)
                size = layout.end(d) * param.dtype.size if layout else d.free(("bytes", position), (0, _LARGEST_HANDLE))
                if layout and isinstance(size, Unknown):
                    extents = [each.dtype for each in param.layout if not isinstance(each, ir.IntImm)]  # type: ignore[union-attr]
                    self.premises.append(layout.end(d) <= max(map(most_elements, extents)))
                arguments.append(Region(m.memories[-1], size, layout))
            elif param in self.sizes or param in self.fixed:
                arguments.append({**self.sizes, **self.fixed}[param])  # type: ignore[index]
            else:
                lanes = [d.free(position, kind_of(dtype), lane * dtype.size) for lane in range(param.dtype.lanes)]
                arguments.append(lanes if param.dtype.lanes > 1 else lanes[0])
        return arguments

    def _ways_to_differ(self, old: "_Run", new: "_Run") -> list[Value]:
        d, shared = self.domain, {each.term for each in old.undefined if isinstance(each, Unknown)}
        ways = [each for each in new.undefined if not (isinstance(each, Unknown) and each.term in shared)]
        ways.append(d.differ(ir.BOOL, old.failed, new.failed, any_nan=False))
        if len(old.machine.cuts) != len(new.machine.cuts):
            raise Unprovable("their loops do not correspond")
        for ours, theirs in zip(old.machine.cuts, new.machine.cuts, strict=True):
            ways.append(ours.trips != theirs.trips)
            for a, b in ((ours.entering, theirs.entering), (ours.leaving, theirs.leaving)):
                for name in [name for name in a if name in b]:
                    ways += a[name].differences(d, b[name], any_nan=False)
        results = []
        for first, second in zip(old.machine.memories, new.machine.memories, strict=False):
            if isinstance(first.name, int):
                results += first.contents.differences(d, second.contents, any_nan=True)
        if dtype := self.like.returns:
            if dtype is ir.HANDLE or old.returned is None or new.returned is None:
                raise Unprovable("it returns no number")
            lanes = zip(old.returned, new.returned, strict=True) if dtype.lanes > 1 else [(old.returned, new.returned)]
            results += [d.differ(dtype.scalar, a, b, any_nan=True) for a, b in lanes]
        ways += [(old.failed ^ True) & each for each in results if self.effort.compares_results]
        return [each for each in ways if each is not False]

    def answer(self) -> Model | bool:
        """True if they cannot differ, and False if the solver cannot tell."""
        if not self.ways:
            return True
        if not self.effort.work:
            return False
        goal = every(self.premises) & some(self.ways)
        if isinstance(goal, bool):
            return not goal
        script = Script(self.domain.nodes, [goal.term], rounds=False)
        rounds, answer = 0 < script.skipped_bits <= _MOST_FLOAT_BITS, self._check(script, goal)
        if rounds and isinstance(answer, Model):
            answer = self._check(Script(self.domain.nodes, [goal.term], rounds=True), goal) or answer
        for most in _SMALL_SIZES:
            if isinstance(answer, Model) and max(answer.sizes.values(), default=0) > most:
                small = reduce(lambda a, b: a & b, [size <= most for size in self.sizes.values()], goal)
                found = isinstance(small, Unknown) and self._check(
                    Script(self.domain.nodes, [small.term], rounds=rounds), small
                )
                answer = found if isinstance(found, Model) else answer
        return answer

    def _check(self, script: Script, goal: Unknown) -> Model | bool:
        import z3

        context = z3.Context()
        steps = ("simplify", "propagate-values", "solve-eqs", "fpa2bv", "simplify", "ackermannize_bv", "qfufbv")
        solver = z3.Then(*steps, ctx=context).solver()
        solver.set(rlimit=self.effort.work, timeout=_LONGEST_MS, ctrl_c=False)
        solver.from_string("\n".join([*script.lines, f"(assert t{goal.term})"]))
        if (answer := solver.check()) != z3.sat:
            return bool(answer == z3.unsat)
        model, nodes = solver.model(), self.domain.nodes

        def value(number: int) -> int:
            kind = nodes[number].kind
            if kind is ir.BOOL:
                return int(z3.is_true(model.eval(z3.Bool(f"t{number}", context), model_completion=True)))
            found = model.eval(z3.BitVec(f"t{number}", width(kind), context), model_completion=True)
            return int(found.as_signed_long()) if z3.is_bv_value(found) else 0

        used = set(script.needed)
        sizes = {
            var: value(size.term) for var, size in self.sizes.items() if isinstance(size, Unknown) and size.term in used
        }
        elements = []
        for number in reversed(script.needed):
            key = nodes[number].key
            if name_of(key) == "free" and isinstance(position := _parameter(key[1]), int):
                elements.append((position, value(nodes[number].operands[0]), value(number)))
        return Model(sizes, elements)


class _Run(NamedTuple):
    machine: TermMachine
    undefined: list[Value]
    failed: Value
    returned: Value


def _parameter(name: Any) -> Any:
    """What a parameter holds within a loop is a fair guess at what it held on entry."""
    return name[0] if isinstance(name, tuple) and name[-1] == "within" else name
