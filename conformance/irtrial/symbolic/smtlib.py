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
        self._assertions: list[str] = []

    def add(self, formula: Value, for_all: Sequence[Term] = ()) -> None:
        bound = {counter: f"each{number}" for number, counter in enumerate(for_all)}
        text = self._text(formula, bound)
        declared = " ".join([f"({name} Int)" for name in bound.values()])
        self._assertions.append(f"(assert (forall ({declared}) {text}))" if bound else f"(assert {text})")

    def add_range(self, term: Term) -> None:
        self._assertions.append(f"(assert {self._text(term, {}, self.range_of(term))})")

    @staticmethod
    def range_of(term: Term) -> str:
        return f"(<= {numeral(term.low)} {{}} {numeral(term.high)})"

    def __str__(self) -> str:
        declarations = [
            f"(declare-fun {name} ({' '.join([each.value for each in sorts])}) {symbol.sort.value})"
            for symbol, (name, sorts) in self.functions.items()
        ]
        return "\n".join(["(declare-fun common_bits (Int Int) Int)", *declarations, *self._assertions])

    def _text(self, root: Value, bound: dict[Term, str], template: str = "{}") -> str:
        names, lets, ranges = dict(bound), list[str](), list[str]()
        varying = set(bound)
        for term in subterms(root):
            if term in names:
                continue
            args = [names[each] if type(each) is Term else numeral(each) for each in term.args]
            names[term] = f"t{len(lets)}"
            lets.append(f"(let (({names[term]} {self._spelt(term, args)})) ")
            if bound and any(type(each) is Term and each in varying for each in term.args):
                varying.add(term)
                if term.op in ("apply", "common_bits") and term.sort is not Sort.BOOL:
                    ranges.append(self.range_of(term).format(names[term]))
        body = template.format(names[root] if type(root) is Term else numeral(root))
        if bound:
            inside = " ".join([self.range_of(counter).format(name) for counter, name in bound.items()])
            body = f"(=> (and {inside}) (and {body} {' '.join(ranges)}))"
        return "".join(lets) + body + ")" * len(lets)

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
