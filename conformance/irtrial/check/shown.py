"""What a verdict rests on, as plain data and in words."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bufir import codes

_MOST_LISTED = 6
_DEMANDS: dict[str, str] = {
    codes.INDEX_OUT_OF_BOUNDS: "indices from {} are in bounds",
    codes.INTEGER_OVERFLOW: "arithmetic on {} does not overflow",
    codes.DIVISION_BY_ZERO: "divisors from {} are not zero",
    codes.SHIFT_OUT_OF_RANGE: "shift counts from {} are in range",
    codes.CAST_OUT_OF_RANGE: "floats from {} fit the integers they are cast to",
    codes.INVALID_LAYOUT: "extents from {} are not negative",
    codes.NAN_BITS: "no NaN computed from {} is reinterpreted",
    codes.UNINITIALISED_READ: "what {} selects has been written",
    codes.DATA_RACE: "{} sends no two iterations to one element",
    codes.SPATIAL_AXIS_CONFLICT: "{} sends no two instances of a block to one element",
    codes.UNDECLARED_ACCESS: "indices from {} stay in the declared regions",
    codes.AXIS_OUT_OF_DOMAIN: "axes from {} stay in their domains",
}


@dataclass(frozen=True)
class Condition:
    """What the caller must guarantee, or else the run stops with `code`."""

    code: str
    inputs: tuple[str, ...]
    lines: tuple[int, ...]
    stated: str = ""
    """The condition in the program's own words, if it asserts or assumes it."""

    def __str__(self) -> str:
        demand = _DEMANDS.get(self.code, f"{{}} causes no `{self.code}`")
        text = f"`{self.stated}`" if self.stated else demand.format(listed(f"`{name}`" for name in self.inputs))
        return f"{text} ({on_lines(self.lines)})" if self.lines else text


@dataclass(frozen=True)
class Doubt:
    """What was neither proved nor seen to fail."""

    what: str
    lines: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.what} ({on_lines(self.lines)})" if self.lines else self.what


@dataclass(frozen=True)
class Shown:
    """Lines are those of the user's file."""

    is_check: bool
    stores: int = 0
    not_run: tuple[int, ...] = ()
    """The line of each store that did not run. In a check that passes, it is proved reachable and safe."""
    unreachable: tuple[int, ...] = ()
    open_sizes: tuple[str, ...] = ()
    fixed_sizes: tuple[tuple[str, int], ...] = ()
    assumed: tuple[str, ...] = ()
    inputs: tuple[tuple[tuple[str, int], ...], ...] = ()
    """The open sizes of each input on which the compiled kernel was compared with the oracle."""
    doubts: tuple[Doubt, ...] = ()
    samples: int = 0
    """How many more inputs the oracle ran because of `doubts`."""
    conditions: tuple[Condition, ...] = ()
    compared: tuple[int, int] | None = None
    """If the kernel is too long to run, how many elements of its outputs the oracle computed, and of how many."""

    @property
    def safety(self) -> str:
        return "tested" if not self.is_check else "sampled" if self.doubts else "proved"

    def sentences(self) -> list[str]:
        if not self.is_check:
            return [f"{_stores(self.not_run)} did not run ({on_lines(self.not_run)})"] * bool(self.not_run)
        demands = f"the caller must guarantee that {'; '.join(map(str, self.conditions))}"
        return [f"{self._safety()}; {self._coverage()}", *[demands] * bool(self.conditions)]

    def _safety(self) -> str:
        sizes = [f"every {listed(self.open_sizes)}"] * bool(self.open_sizes) + [sizes_text(self.fixed_sizes)]
        scope = " for " + ", and ".join(filter(None, sizes)) if any(sizes) else ""
        scope += f" where {' and '.join(self.assumed)}" if self.assumed else ""
        if self.doubts:
            return f"sampled on {self.samples} inputs, and not proved{scope}: {'; '.join(map(str, self.doubts))}"
        return f"proved safe{scope}"

    def _coverage(self) -> str:
        parts = [f"{_stores(self.unreachable)} can never run ({on_lines(self.unreachable)})"] * bool(self.unreachable)
        tried = "; ".join([sizes_text(each) for each in dict.fromkeys(self.inputs) if each][:_MOST_LISTED])
        if self.compared:
            at = f" at {tried}" if tried else ""
            return "; ".join(
                [
                    *parts,
                    "too long to run with every check{}, so {:,} of {:,} results were compared".format(
                        at, *self.compared
                    ),
                ]
            )
        if self.not_run:
            parts.append(f"only a run too long to make reaches {_stores(self.not_run)} ({on_lines(self.not_run)})")
        inputs = f"{len(self.inputs)} input{'s' * (len(self.inputs) != 1)}" + (f" ({tried})" if tried else "")
        is_left = self.stores > len(self.unreachable) + len(self.not_run)
        return "; ".join(
            [*parts, f"every {'other ' * bool(parts)}store ran, on {inputs}" if is_left else f"ran on {inputs}"]
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": "check" if self.is_check else "test",
            "safety": self.safety,
            "text": self.sentences(),
            "stores": {"count": self.stores, "not_run": self.not_run, "unreachable": self.unreachable},
            "sizes": {"open": self.open_sizes, "fixed": dict(self.fixed_sizes), "assumed": self.assumed},
            "inputs": [dict(each) for each in self.inputs],
            "not_proved": [asdict(each) for each in self.doubts],
            "conditions": [asdict(each) | {"text": str(each)} for each in self.conditions],
            "outputs": self.compared and dict(zip(("compared", "of"), self.compared, strict=True)),
        }


def listed(words: Iterable[object]) -> str:
    *most, last = [*map(str, words)] or [""]
    if len(most) >= _MOST_LISTED:
        most, last = most[: _MOST_LISTED - 1], f"{len(most) - _MOST_LISTED + 2} more"
    return f"{', '.join(most)} and {last}" if most else last


def on_lines(lines: Sequence[int]) -> str:
    distinct = sorted(set(lines))
    return f"line{'s' * (len(distinct) > 1)} {listed(distinct)}"


def sizes_text(sizes: Iterable[tuple[str, int]]) -> str:
    return ", ".join([f"{name} = {size}" for name, size in sizes])


def _stores(lines: Sequence[int]) -> str:
    return f"{len(lines)} store{'s' * (len(lines) > 1)}"
