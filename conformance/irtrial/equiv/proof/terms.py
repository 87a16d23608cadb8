"""Terms as a graph in which equal terms are one node, and memory that holds them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from bufir import codes, ir
from bufir.codes import ErrorCode
from irtrial.equiv.proof.fingerprints import COMMUTATIVE, name_of
from irtrial.equiv.proof.unknowns import Kind, Unknown, UnknownBool, Unknowns, Unprovable, kind_of
from irtrial.oracle import Value
from irtrial.oracle.arrays.floats import Floats

_MOST_NODES = 60_000


class Stopped(Exception):
    """No run gets past this point."""


class Node(NamedTuple):
    key: Any
    kind: Kind
    operands: tuple[int, ...]


class Terms(Unknowns):
    """A term is the number of its node. The top bit of a float, one past its own, says that it is a computed NaN."""

    def __init__(self) -> None:
        super().__init__()
        self.nodes: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self.undefined: list[Value] = []
        """Each is a way for the run to be undefined."""
        self.failed: list[Value] = []
        """Each is a way for it to fail an assertion."""

    def _number(self, node: Node) -> int:
        if node not in self._numbers:
            if len(self.nodes) >= _MOST_NODES:
                raise Unprovable("it is too long for the solver")
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def constant(self, kind: Kind, value: Value) -> int:
        if isinstance(kind, ir.DType) and kind.is_float:
            floats = Floats.of(kind, value)
            value = 1 << kind.bits | kind.format.nan_bits if floats.loose() else floats.bits.item()
        return self._number(Node(("constant", int(value)), kind, ()))

    def term(self, key: Any, kind: Kind, *operands: Unknown) -> int:
        numbers = [each.term for each in operands]
        if key == "not" and self.nodes[numbers[0]].key == "not":
            return int(self.nodes[numbers[0]].operands[0])
        if name_of(key) in (*COMMUTATIVE, "add", "mul"):
            numbers.sort()
        return self._number(Node(key, kind, tuple(numbers)))

    def apply(self, key: Any, kind: Kind, *operands: Unknown) -> Value:
        if len(operands) > 1 and operands[-1].term == operands[-2].term:
            if key in ("choose", "both"):
                return operands[-1]
            if key in ("equal", "less", "sub") or name_of(key) in ("same", "alike"):
                return 0 if key == "sub" else key != "less"
        return super().apply(key, kind, *operands)

    def both(self, a: UnknownBool, b: Value) -> Value:
        return False if isinstance(b, Unknown) and (a ^ True).term == b.term else super().both(a, b)

    def free(self, name: Any, kind: Kind, *indices: Value) -> Value:
        """Any value of its kind, and the same for the same name and indices."""
        return self.on_integers(("free", name), kind, *indices)

    def differ(self, dtype: ir.DType, a: Value, b: Value, *, any_nan: bool) -> Value:
        if dtype.is_float:
            return self.on_floats("alike" if any_nan else "same", dtype, ir.BOOL, a, b) ^ True
        if dtype.is_bool and isinstance(a, Unknown) and isinstance(b, Unknown) and a.term == b.term:
            return False
        return a ^ b if dtype.is_bool else a != b

    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if holds is not True:
            self.oblige(holds if isinstance(holds, Unknown) else bool(holds), code)

    def oblige(self, holds: Value, code: ErrorCode) -> None:
        is_assertion = code == codes.ASSERTION_FAILED
        (self.failed if is_assertion else self.undefined).append(self.path & (holds ^ True))
        if is_assertion or holds is False:
            self.path &= holds
        if self.path is False:
            raise Stopped


class Cell(NamedTuple):
    is_written: Value
    value: Value


class Store(NamedTuple):
    path: Value
    address: Value
    value: Value


class Contents(NamedTuple):
    """What memory holds at one time. Addresses are in bytes."""

    name: Any
    """Of what it started from, which `first` gives."""
    dtype: ir.DType
    first: Callable[[Value], Cell]
    fixed: dict[int, Cell]
    """What was stored before any address depended on the data."""
    later: list[Store]

    def copy(self) -> Contents:
        return self._replace(fixed=dict(self.fixed), later=list(self.later))

    def read(self, d: Terms, address: Value) -> Cell:
        if isinstance(address, int):
            cell = self.fixed.get(address) or self.first(address)
        else:
            cell = self.first(address)
            for at, other in self.fixed.items():
                cell = self._chosen(d, address == at, other, cell)
        for path, at, value in self.later:
            cell = self._chosen(d, path & (address == at), Cell(True, value), cell)
        return cell

    def write(self, d: Terms, address: Value, value: Value) -> None:
        if self.later or not isinstance(address, int):
            self.later.append(Store(d.path, address, value))
        elif d.path is True:
            self.fixed[address] = Cell(True, value)
        else:
            self.fixed[address] = self._chosen(d, d.path, Cell(True, value), self.read(d, address))

    def _chosen(self, d: Terms, condition: Value, a: Cell, b: Cell) -> Cell:
        value = a.value if b.is_written is False else d.choose(self.dtype, condition, a.value, b.value)
        return Cell(d.choose(ir.BOOL, condition, a.is_written, b.is_written), value)

    def differences(self, d: Terms, other: Contents, *, any_nan: bool) -> list[Value]:
        if self.dtype is not other.dtype:
            raise Unprovable("a buffer has another type")
        addresses = [*(self.fixed | other.fixed)]
        stored_at = [each.address for each in (*self.later, *other.later)]
        addresses += {each.term if isinstance(each, Unknown) else (each,): each for each in stored_at}.values()
        if self.name != other.name:
            addresses.append(d.free(("anywhere", len(d.nodes)), kind_of(ir.INT64)))
        found = []
        for address in addresses:
            a, b = self.read(d, address), other.read(d, address)
            found.append(d.differ(ir.BOOL, a.is_written, b.is_written, any_nan=False))
            found.append(a.is_written & d.differ(self.dtype, a.value, b.value, any_nan=any_nan))
        return found


def unknown_contents(d: Terms, name: Any, dtype: ir.DType, is_written: bool | None) -> Contents:
    """With None, it is not known which elements are written either."""

    def first(address: Value) -> Cell:
        written = d.free((name, "written"), ir.BOOL, address) if is_written is None else is_written
        return Cell(written, d.free(name, kind_of(dtype), address))

    return Contents(name, dtype, first, {}, [])
