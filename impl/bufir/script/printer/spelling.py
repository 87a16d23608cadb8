"""How names and constants are written."""

import keyword
import math
import re
import struct
import unicodedata

from bufir import ir
from bufir.ir import Buffer, DType, Var
from bufir.script.parser.promotion import FLOAT32_MAX

PART, NESTED = "_part", "_nested"
"""How the names begin that the printer makes up."""

_RESERVED = frozenset((*keyword.kwlist, "T", "I", "Module", "range", "__debug__"))


class Names:
    """Gives each variable and buffer a name that nothing else in scope has."""

    def __init__(self) -> None:
        self.of: dict[Var | Buffer, str] = {}
        self._taken: set[str] = set()
        self._scopes: list[list[str]] = [[]]
        self._suffixes: dict[str, int] = {}
        self._temporaries = 0

    def fresh(self, wish: str) -> str:
        stem = wish
        if not wish.isidentifier() or unicodedata.normalize("NFKC", wish) != wish:
            stem = re.sub(r"\W|^(?=\d)", "_", wish, flags=re.ASCII) or "v"
        name = stem = f"v{stem}" if stem.startswith((PART, NESTED)) else stem
        while name in self._taken or name in _RESERVED:
            self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
            name = f"{stem}_{self._suffixes[stem]}"
        self._taken.add(name)
        self._scopes[-1].append(name)
        return name

    def temporary(self) -> str:
        self._temporaries += 1
        return f"{PART}{self._temporaries}"

    def define(self, named: Var | Buffer) -> str:
        self.of[named] = self.fresh(named.name)
        return self.of[named]

    def __getitem__(self, named: Var | Buffer) -> str:
        if named not in self.of:  # free, in a fragment printed on its own
            self._scopes.append([])
            self.define(named)
            self._scopes.pop()
        return self.of[named]

    def __enter__(self) -> None:
        self._scopes.append([])

    def __exit__(self, *_: object) -> None:
        self._taken.difference_update(self._scopes.pop())


def quoted(text: str) -> str:
    escaped = [each if each.isprintable() and each != "\\" else each.encode("unicode_escape").decode() for each in text]
    return '"{}"'.format("".join(escaped).replace('"', '\\"'))


def tupled(items: list[str]) -> str:
    return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"


def float_text(value: float, dtype: DType) -> str:
    """The shortest digits that read back as `value`."""
    if math.isnan(value):
        bits = struct.pack(">d", value)
        plain = [name for name in ("nan", "-nan") if struct.pack(">d", float(name)) == bits]
        return quoted(plain[0] if plain else f"nan:{bits.hex()}")
    if math.isinf(value):
        return quoted(str(value))
    if dtype is ir.FLOAT64 or (value.is_integer() and abs(value) < 1e16):
        return repr(value)
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    # TVM refuses digits past the largest float32, even those that round to it.
    return repr(next(each for each in candidates if dtype.nearest_float(each) == value and abs(each) <= FLOAT32_MAX))


def constant_text(value: ir.Constant) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, tuple):
        return f"[{', '.join([constant_text(item) for item in value])}]"
    if isinstance(value, float) and not math.isfinite(value):
        return f"T.float64({float_text(value, ir.FLOAT64)})"
    return repr(value)


def annotations_text(annotations: ir.Annotations) -> str:
    return "{" + ", ".join([f"{quoted(key)}: {constant_text(value)}" for key, value in annotations]) + "}"
