"""Terms as SMT-LIB text. An integer is a signed bit vector just wide enough for its range, and a float is its bits."""

from collections.abc import Iterable, Sequence
from typing import Any

from bufir import ir
from irtrial.equiv.proof.fingerprints import name_of
from irtrial.equiv.proof.terms import Node
from irtrial.equiv.proof.unknowns import SATURATED, Kind

_ARGUMENT_BITS = 68
"""Holds any value of an integer type, and any address that is in bounds."""
_FLOAT_OVERHEAD = 100
_MODULAR = {"add": "bvadd", "sub": "bvsub", "mul": "bvmul", "and": "bvand", "or": "bvor", "xor": "bvxor"}
_ROUNDED = {"fadd": "fp.add", "fsub": "fp.sub", "fmul": "fp.mul", "fdiv": "fp.div"}
_RELATIONS = {"feq": "fp.eq", "flt": "fp.lt", "fle": "fp.leq"}


def width(kind: Kind) -> int:
    if isinstance(kind, tuple):
        return max((end if end >= 0 else ~end).bit_length() for end in kind) + 1
    return kind.bits + 1


def _sort(kind: Kind) -> str:
    return "Bool" if kind is ir.BOOL else f"(_ BitVec {width(kind)})"


def _numeral(value: int, bits: int) -> str:
    return f"(_ bv{value % (1 << bits)} {bits})"


def _resized(text: str, bits: int, wanted: int) -> str:
    if wanted < bits:
        return f"((_ extract {wanted - 1} 0) {text})"
    return text if wanted == bits else f"((_ sign_extend {wanted - bits}) {text})"


def _to_fp(dtype: ir.DType) -> str:
    return f"(_ to_fp {dtype.format.exponent_bits} {dtype.format.digits})"


def _is_ieee(kind: Kind) -> bool:
    return isinstance(kind, tuple) or not kind.is_float or kind.format.has_infinity


class Script:
    """Without `rounds`, float arithmetic is any function at all, which is far quicker to reason about."""

    def __init__(self, nodes: Sequence[Node], roots: Iterable[int], *, rounds: bool) -> None:
        self.nodes, self.rounds = nodes, rounds
        self.skipped_bits = 0
        """A measure of the circuits that the arithmetic left out would take."""
        self._functions: dict[Any, str] = {}
        self.lines: list[str] = []
        needed = set(roots)
        for number in range(max(needed), -1, -1):
            if number in needed:
                needed.update(nodes[number].operands)
        self.needed = sorted(needed)
        for number in self.needed:
            node = nodes[number]
            text = self._spelt(node)
            # z3 expands a `define-fun` anew at each use, which takes quadratic time.
            self.lines.append(f"(declare-const t{number} {_sort(node.kind)}) (assert (= t{number} {text}))")
            if name_of(node.key) == "free" and isinstance(node.kind, tuple):
                low, high = (_numeral(end, width(node.kind)) for end in node.kind)
                self.lines.append(f"(assert (and (bvsle {low} t{number}) (bvsle t{number} {high})))")

    def _spelt(self, node: Node) -> str:
        name, args = name_of(node.key), [f"t{each}" for each in node.operands]
        if name == "constant":
            return str(bool(node.key[1])).lower() if node.kind is ir.BOOL else _numeral(node.key[1], width(node.kind))
        if name in ("not", "both"):
            return f"({'not' if name == 'not' else 'and'} {' '.join(args)})"
        if name == "choose":
            arms = self._as(node, width(node.kind))[1:] if isinstance(node.kind, tuple) else args[1:]
            return f"(ite {args[0]} {' '.join(arms)})"
        return self._integer(name, node) or self._float(name, node, args) or self._any_function(node)

    def _kinds(self, node: Node) -> list[Any]:
        return [self.nodes[each].kind for each in node.operands]

    def _as(self, node: Node, bits: int) -> list[str]:
        """The operands, with the integers among them in this many bits."""
        pairs = zip(node.operands, self._kinds(node), strict=True)
        return [_resized(f"t{at}", width(kind), bits) if isinstance(kind, tuple) else f"t{at}" for at, kind in pairs]

    def _integer(self, name: str, node: Node) -> str | None:
        bits, kinds = width(node.kind), self._kinds(node)
        if name in _MODULAR:
            return f"({_MODULAR[name]} {' '.join(self._as(node, bits))})"
        if name == "within":
            return self._as(node, bits)[0]
        if name == "wrap":
            dtype = node.key[1]
            low = self._as(node, dtype.bits)[0]
            return low if dtype.min_int else f"((_ zero_extend 1) {low})"
        if name == "fits":
            dtype, room = node.key[1], max(width(kinds[0]), node.key[1].bits + 1)
            value, low, high = self._as(node, room)[0], _numeral(dtype.min_int, room), _numeral(dtype.max_int, room)
            return f"(and (bvsle {low} {value}) (bvsle {value} {high}))"
        if name in ("less", "equal"):
            return f"({'bvslt' if name == 'less' else '='} {' '.join(self._as(node, max(map(width, kinds))))})"
        if name not in ("floordiv", "mod", "lshift", "rshift"):
            return None
        room = max(bits, *map(width, kinds)) + (name == "floordiv" and min(kinds)[0] < 0)
        (a, b), (low, high) = self._as(node, room), kinds[1]
        if name in ("lshift", "rshift"):
            text = f"({'bvshl' if name == 'lshift' else 'bvashr'} {a} {b})"
        elif 0 < low == high and low.bit_count() == 1:
            shift, mask = _numeral(low.bit_length() - 1, room), _numeral(low - 1, room)
            text = f"(bvand {a} {mask})" if name == "mod" else f"(bvashr {a} {shift})"
        elif min(kinds)[0] >= 0:
            text = f"({'bvurem' if name == 'mod' else 'bvudiv'} {a} {b})"
        else:
            text = f"(bvsmod {a} {b})" if name == "mod" else f"(bvsdiv (bvsub {a} (bvsmod {a} {b})) {b})"
        return _resized(text, room, bits)

    def _float(self, name: str, node: Node, args: list[str]) -> str | None:
        if name in ("free", "call", "defined"):
            return None
        dtype, kinds = node.key[1], self._kinds(node)
        if name == "has_bits":
            return f"(= ((_ extract {dtype.bits} {dtype.bits}) {args[0]}) #b0)"
        if name in ("to_bits", "from_bits"):
            return f"((_ zero_extend 1) {_resized(args[0], width(kinds[0]), dtype.bits)})"
        if name == "same" or (name == "alike" and not _is_ieee(dtype)):
            return f"(= {' '.join(args)})"
        if not all(map(_is_ieee, (node.kind, *kinds))):
            return None
        numbers = [
            arg if isinstance(kind, tuple) else f"({_to_fp(kind)} ((_ extract {kind.bits - 1} 0) {arg}))"
            for arg, kind in zip(args, kinds, strict=True)
        ]
        if name == "alike":
            return f"(= {' '.join(numbers)})"
        if name in _RELATIONS:
            return f"({_RELATIONS[name]} {' '.join(numbers)})"
        if name == "finite":
            return f"(not (or (fp.isNaN {numbers[0]}) (fp.isInfinite {numbers[0]})))"
        if not self.rounds:
            self.skipped_bits += dtype.format.digits ** (2 if name in ("fmul", "fdiv") else 1) + _FLOAT_OVERHEAD
            return None
        if name == "truncate":
            bits = width(node.kind)
            whole = f"((_ fp.to_sbv {bits}) RTZ {numbers[0]})"
            is_small = f"(fp.lt (fp.abs {numbers[0]}) ({_to_fp(dtype)} RNE {SATURATED}.0))"
            return f"(ite {is_small} {whole} {_numeral(min(int(dtype.format.largest), SATURATED), bits)})"
        result = f"({_ROUNDED.get(name) or _to_fp(dtype)} RNE {' '.join(numbers)})"
        nan = _numeral(1 << dtype.bits | dtype.format.nan_bits, dtype.bits + 1)
        return f"(let ((r {result})) (ite (fp.isNaN r) {nan} ((_ zero_extend 1) (fp.to_ieee_bv r))))"

    def _any_function(self, node: Node) -> str:
        key = node.key, node.kind
        if key not in self._functions:
            self._functions[key] = f"f{len(self._functions)}"
            sorts = [f"(_ BitVec {_ARGUMENT_BITS})" if isinstance(k, tuple) else _sort(k) for k in self._kinds(node)]
            self.lines.append(f"(declare-fun {self._functions[key]} ({' '.join(sorts)}) {_sort(node.kind)})")
        text = (
            f"({self._functions[key]} {' '.join(self._as(node, _ARGUMENT_BITS))})"
            if node.operands
            else self._functions[key]
        )
        is_input = name_of(node.key) == "free" and isinstance(node.key[1], int)
        if is_input and isinstance(node.kind, ir.DType) and node.kind.is_float:
            return f"((_ zero_extend 1) ((_ extract {node.kind.bits - 1} 0) {text}))"
        return text
