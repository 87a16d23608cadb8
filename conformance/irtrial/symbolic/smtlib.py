"""Terms as the text that a solver reads."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from irtrial.oracle import Value
from irtrial.symbolic.terms import Sort, Symbol, Term, bounds, sort_of
from irtrial.symbolic.traversal import subterms

_TEMPLATES = {
    "product": "(* {} {})",
    "magnitude": "(ite (>= {0} 0) {0} (- {0}))",
    "floor": "(to_int {})",
    "common_bits": "(common_bits {} {})",
    "not_negative": "(>= {} 0)",
    "is_zero": "(= {} 0)",
    "not": "(not {})",
}


def numeral(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if value < 0:
        return f"(- {numeral(-value)})"
    return f"(/ {value.numerator}.0 {value.denominator}.0)" if isinstance(value, Fraction) else str(value)


class Script:
    """With `unclamped`, nothing that a type does to a value limits it: not its wrapping, and not `abs`."""

    def __init__(self, unclamped: bool = False) -> None:
        self.unclamped = unclamped
        self.is_whole = True
        """Whether it holds all that is known. If not, a model of it may be none of the question."""
        self.functions: dict[Symbol, tuple[str, list[Sort]]] = {}
        self._names: dict[Term, str] = {}
        self._lets: list[str] = []
        """Around all the assertions, so that each term is written once."""
        self._assertions: list[str] = []

    def add(self, formula: Value) -> None:
        self._assertions.append(self._name(formula))

    def add_range(self, term: Term) -> None:
        self._assertions.append(_within_range(term, self._name(term)))

    def add_for_all(self, counters: Sequence[Term], formula: Value) -> None:
        if not counters:
            self.add(formula)
            return
        names = {counter: f"each{number}" for number, counter in enumerate(counters)}
        declared = " ".join([f"({name} Int)" for name in names.values()])
        inside = " ".join([_within_range(counter, name) for counter, name in names.items()])
        lets, ranges = list[str](), list[str]()

        def named(value: Value) -> str:
            return names[value] if type(value) is Term and value in names else self._name(value)

        for term in subterms(formula):
            if term not in names and any(type(each) is Term and each in names for each in term.args):
                names[term] = f"v{len(lets)}"
                lets.append(f"(let (({names[term]} {self._spelt(term, [*map(named, term.args)])})) ")
                if term.op in ("apply", "common_bits") and term.sort is not Sort.BOOL:
                    ranges.append(_within_range(term, names[term]))
        body = f"(=> (and {inside}) (and {named(formula)} {' '.join(ranges)}))"
        self._assertions.append(f"(forall ({declared}) {''.join(lets)}{body}{')' * len(lets)})")

    def __str__(self) -> str:
        declarations = [
            f"(declare-fun {name} ({' '.join([each.value for each in sorts])}) {symbol.sort.value})"
            for symbol, (name, sorts) in self.functions.items()
        ]
        assertion = ["(assert", *self._lets, "(and true", *self._assertions, ")" * (len(self._lets) + 2)]
        return "\n".join(["(declare-fun common_bits (Int Int) Int)", *declarations, *assertion])

    def _name(self, root: Value) -> str:
        names = self._names
        for term in subterms(root, parts=lambda term: () if term in names else term.args):
            if term not in names:
                args = [names[each] if type(each) is Term else numeral(each) for each in term.args]
                names[term] = f"t{len(names)}"
                self._lets.append(f"(let (({names[term]} {self._spelt(term, args)}))")
        return names[root] if type(root) is Term else numeral(root)

    def _spelt(self, term: Term, args: list[str]) -> str:
        match term.op:
            case "apply":
                sorts = [sort_of(each) for each in term.args]
                name, sorts = self.functions.setdefault(term.data, (f"f{len(self.functions)}", _widest(term, sorts)))
                return f"({name} {' '.join(args)})" if args else name
            case "sum":
                scaled = [
                    arg if k == 1 else f"(* {numeral(k)} {arg})" for k, arg in zip(term.data[1], args, strict=True)
                ]
                return f"(+ {numeral(term.data[0])} {' '.join(scaled)})"
            case "all":
                return f"(and {' '.join(args)})"
            case "choice":
                return f"(ite {' '.join(args)})"
            case "wrap" | "magnitude" if self.unclamped:
                return args[0]
            case "wrap":
                low, high = term.data
                return f"(+ (mod (- {args[0]} {numeral(low)}) {high - low + 1}) {numeral(low)})"
            case "quotient" | "remainder":
                return _division(term, *args)
        return _TEMPLATES[term.op].format(*args)


def _within_range(term: Term, name: str) -> str:
    return f"(<= {numeral(term.low)} {name} {numeral(term.high)})"


def _widest(term: Term, sorts: list[Sort]) -> list[Sort]:
    """A float that happens to be whole is an integer term, and another application may be given one that is not."""
    takes_floats = term.data.flows is None or term.data.ideal is not None
    return [Sort.REAL if sort is Sort.INT and takes_floats and term.sort is Sort.REAL else sort for sort in sorts]


def _division(term: Term, a: str, b: str) -> str:
    """The solver's own rounds so that the remainder is never negative."""
    is_quotient = term.op == "quotient"
    plain = f"({'div' if is_quotient else 'mod'} {a} {b})"
    if type(term.args[1]) is Term:  # dividing by an unknown is hard on a solver, and often there is nothing to divide
        plain = f"(ite (and (>= {a} 0) (< {a} {b})) {0 if is_quotient else a} {plain})"
    if bounds(term.args[1])[0] > 0:
        return plain
    negative = f"(div (- {a}) (- {b}))" if is_quotient else f"(- (mod (- {a}) (- {b})))"
    return f"(ite (> {b} 0) {plain} (ite (= {b} 0) 0 {negative}))"
