"""Names for what the stages of a program compute, so that a chain of stages is compared one stage at a time.

Each load is followed back once, as far as the names before it. If that is proved to be an instance of a name's term, it
goes by that name from then on, and otherwise by a new one. A name only abbreviates its term, so a poor guess at which
one fits can lose a proof, and cannot make one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from bufir import ir
from irtrial.equiv.dataflow.algebra import Context
from irtrial.equiv.dataflow.elements import Dataflow, Element
from irtrial.equiv.dataflow.equality import Equality
from irtrial.equiv.dataflow.nests import Access, Version
from irtrial.equiv.dataflow.owners import reading_alike
from irtrial.equiv.dataflow.reordering import Reordering
from irtrial.equiv.dataflow.values import new_index
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Value
from irtrial.symbolic import Symbol, Term, terms
from irtrial.symbolic.traversal import subterms, within_range

_MOST_CANDIDATES = 4
_MOST_SPELT_OUT = 5000
_MOST_OUT_OF_STEP = 2
"""Stages in a row that both programs keep, of which none is one of the other's."""
_REGROUPED = ("add", "extreme", "join", "fold", "input")
"""Unrolling changes how many of these there are."""
_number = attrgetter("number")


class _Function(NamedTuple):
    parameters: Sequence[Term]
    term: Value

    def at(self, arguments: Sequence[Value], context: Context) -> Value:
        return context.rewritten(self.term, dict(zip(self.parameters, arguments, strict=True)))


class _Cut(NamedTuple):
    symbol: Symbol
    function: _Function
    reads: set[Symbol]
    number: int
    progress: int
    """How many cuts of the first program come before it, or with it."""
    size: int
    """How many names it takes to spell out."""


class Cuts:
    def __init__(self, context: Context) -> None:
        self.context, self.values = context, context.algebra.values
        self.reorders = False
        """Whether some name stands for one reduction in two orders."""
        self.doubts: list[Context] = []
        """Where a stage of the second program was found to differ from one that it is like."""
        self._cuts: dict[Symbol, _Cut] = {}
        self._depths: dict[Symbol, int] = {}
        self._by_depth: dict[int, list[_Cut]] = {}
        self._versions: dict[Version, _Function] = {}
        self._is_first = True

    def name_loads(self, *flows: Dataflow) -> None:
        """The program that keeps more stages whole goes first, since a tile is easier to find in a buffer."""
        for flow in sorted(flows, key=lambda flow: -len({each.version for each in flow.loads.values()})):
            for load in flow.loads.values():
                self.context.algebra.allow_more()
                with suppress(Unprovable):
                    flow.summaries[load] = self._summary(flow, load)
                if self.context.algebra.is_spent:
                    return
            self._is_first = False

    @property
    def are_vast(self) -> bool:
        """Whether there is no hope of spelling every name out from the inputs."""
        return any(each.size > _MOST_SPELT_OUT for each in self._cuts.values())

    def _summary(self, flow: Dataflow, load: Access) -> Value:
        """What it reads, in any iteration of the loops around it."""
        coordinates, context = flow.place(load, self.context)
        version, whole = load.version, None
        if version and version not in self._versions:
            with suppress(Unprovable):
                whole = self._whole(flow, version, load)
        if version in self._versions:
            return self._versions[version].at(coordinates, context)
        term = flow.settled(load, context)
        if (known := self._known(term, coordinates, context)) is not None:
            return known
        if version and whole:
            self._versions[version] = whole._replace(term=self._define(whole))
            return self._versions[version].at(coordinates, context)
        return self._define(_Function(load.scope.counters, term))

    def _whole(self, flow: Dataflow, version: Version, load: Access) -> _Function:
        """Any element of `version`. If that has a name already, no load of it need be followed."""
        index = [new_index("index", extent) for extent in load.extents]
        context = self.context.given(terms.all_of([at < n for at, n in zip(index, load.extents, strict=True)]))
        term = flow.held(Element(version.memory, index), version.position, context)
        if (known := self._known(term, index, context)) is not None:
            self._versions[version] = _Function(index, known)
        return _Function(index, term)

    def _define(self, function: _Function) -> Term:
        number, depth, reads = len(self._cuts), self._depth(function.term), self.values.read_by(function.term)
        is_truth = terms.sort_of(function.term) is terms.Sort.BOOL
        symbol = self.values.function(("cut", number), ir.BOOL if is_truth else terms.bounds(function.term))
        # It gets parameters of its own, of which no context knows anything.
        fresh = [each.data.twin()() for each in function.parameters]
        general = _Function(fresh, function.at(fresh, self.context))
        progress = number + 1 if self._is_first else self._progress(reads)
        size = 1 + sum(self._cuts[e.data].size for e in self.values.data_in(general.term) if e.data in self._cuts)
        cut = _Cut(symbol, general, reads, number, progress, size)
        self._cuts[symbol], self._depths[symbol] = cut, depth
        self._by_depth.setdefault(depth, []).append(cut)
        return symbol(*function.parameters)

    def _known(self, term: Value, coordinates: Sequence[Value], context: Context) -> Value | None:
        """`term`, if it is too plain to need a name, or else the instance of a name that it is proved to be."""
        if self._is_plain(term):
            return term
        equality, tried = Equality(), []
        for cut in self._candidates(term):
            general, ours = self.levelled(cut.function.term, term, context)
            function = _Function(cut.function.parameters, general)
            for guess in self._guesses(function, ours, coordinates, context):
                # The term was simplified by the ranges of its parameters.
                if context.implies(terms.all_of(map(within_range, function.parameters, guess))):
                    tried.append((cut.symbol(*guess), theirs := function.at(guess, context), ours))
                    if equality.holds(theirs, ours, context):
                        return cut.symbol(*guess)
        for name, theirs, ours in tried:
            if context.algebra.folds_in(ours) and Reordering().holds(theirs, ours, context):
                self.reorders = True
                return name
        self.doubts += [] if self._is_first else equality.doubts[:1]
        return None

    def levelled(self, a: Value, b: Value, context: Context) -> tuple[Value, Value]:
        """With each name that only one of them has spelt out, as the other has it if that stage is inlined."""
        lone = self._lone(self.values.read_by(a), self.values.read_by(b))
        if not lone:
            return a, b
        pending, spelt = self.values.data_in(a, b), dict[Term, Value]()
        for cut in lone:
            for name in dict.fromkeys(each for each in pending if each.data is cut.symbol):
                spelt[name] = cut.function.at(name.args, context)
                pending += self.values.data_in(spelt[name])
        done: dict[Term, Value] = {}
        for name in reversed(spelt):
            done[name] = context.rewritten(spelt[name], done)
        return context.rewritten(a, done), context.rewritten(b, done)

    def _lone(self, *reads: set[Symbol]) -> list[_Cut] | None:
        """What to spell out for two terms to read the same, latest first. None if they have long gone apart."""
        sides, lone = [set(each) for each in reads], [list[_Cut](), list[_Cut]()]
        while apart := [self._cuts[each] for each in sides[0] ^ sides[1] if each in self._cuts]:
            cut = max(apart, key=_number)
            at = cut.symbol in sides[1]
            sides[at] = sides[at] - {cut.symbol} | cut.reads
            lone[at].append(cut)
            if min(map(len, lone)) > _MOST_OUT_OF_STEP:
                return None
        return sorted(lone[0] + lone[1], key=_number, reverse=True)

    # Guessing

    def _candidates(self, term: Value) -> list[_Cut]:
        """Of those that take as many operations from the inputs, any that reads the same, and then the next few."""
        reads, alike = self.values.read_by(term), self._by_depth.get(self._depth(term), [])
        progress = self._progress(reads)
        later = [each for each in alike if each.reads != reads and each.progress > progress]
        nearest = [*[each for each in alike if each.reads == reads], *later][:_MOST_CANDIDATES]
        return [each for each in nearest if self._lone(each.reads, reads) is not None]

    def _guesses(
        self, function: _Function, term: Value, coordinates: Sequence[Value], context: Context
    ) -> Iterator[Sequence[Value]]:
        """At the arguments for which `function` is `term`: the element's own index, or what reads the same elements."""
        if len(coordinates) == len(function.parameters):
            yield coordinates
        for guess in reading_alike(function.parameters, function.term, term, context):
            yield list(guess.values())

    def _depth(self, term: Value) -> int:
        """The most operations on a way from the inputs, which no schedule changes."""
        depths: dict[Term, int] = {}
        for each in subterms(term):
            parts = each.args[1:] if each.op == "choice" else each.args
            below = max([depths[part] for part in parts if type(part) is Term], default=0)
            counts = bool(parts) and self.values.key_of(each)[0] not in (None, *_REGROUPED)
            depths[each] = self._depths.get(each.data, below + counts) if each.op == "apply" else below
        return depths[term]

    def _is_plain(self, term: Value) -> bool:
        """Whether it reads no data, or only copies or pads one element."""
        data = self.values.data_in(term)
        arms = subterms(term, parts=lambda each: each.args[1:] if each.op == "choice" else ())
        return not data or (len(data) == 1 and all(e.op == "choice" or e is data[0] or not e.args for e in arms))

    def _progress(self, reads: set[Symbol]) -> int:
        return max([self._cuts[each].progress for each in reads if each in self._cuts], default=0)
