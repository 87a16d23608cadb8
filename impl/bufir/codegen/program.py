"""Generated C, and what the runtime has to know to call it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bufir import codes
from bufir.errors import Span
from bufir.ir import Buffer, DType, Var

ENTRY = "kernel"
"""The name of the one function that a program exports."""


class Parameter(NamedTuple):
    """A parameter of the entry. The last two fields describe the memory behind a buffer or a handle."""

    declared: Var | Buffer
    written: bool = False
    alignment: int = 1


class Failure(NamedTuple):
    """Why a kernel stopped. Messages stay here and never enter the C."""

    code: codes.ErrorCode
    message: str
    span: Span | None


@dataclass(frozen=True, eq=False)
class Signature:
    """The C function takes the parameters, then the sizes, then a pointer to the result if there is one."""

    name: str
    parameters: tuple[Parameter, ...]
    sizes: tuple[Var, ...]
    returns: DType | None
    noalias: bool
    takes_overlap: bool
    """Whether a last argument says if any buffer that is written overlaps another."""
    failures: tuple[Failure, ...]
    """The function returns 0, or else 1 + an index into these."""


class Call(NamedTuple):
    """How a library calls the entry. It exports a function of one array, with eight bytes for each argument."""

    heading: str
    arguments: str
    """In terms of that array, `words`."""


@dataclass(frozen=True, eq=False)
class Source:
    """C in parts, so that many can share a translation unit."""

    support: tuple[str, ...]
    """Declarations and support functions, each after those that it uses."""
    functions: str
    defined: tuple[str, ...]
    """The names that `functions` defines at file scope."""
    epilogue: str
    """Support code that needs system headers. It comes last, so that their macros cannot meet a program's names."""
    call: Call | None
    """None if the entry is exported as it is."""
    is_light: bool = field(default=False, kw_only=True)
    """Whether it is for `-O2`, and runs too briefly for the C compiler's costlier passes to pay."""

    @cached_property
    def source(self) -> str:
        """The complete C text."""
        return _joined([*self.support, self.functions, self.epilogue])

    @property
    def uses_threads(self) -> bool:
        return bool(self.epilogue)


@dataclass(frozen=True, eq=False)
class Program(Source):
    """One module as C."""

    signature: Signature = field(repr=False)


def translation_unit(programs: Mapping[str, Source]) -> str:
    """One C text for all of `programs`, each of which exports its entry under its key."""
    parts = list(dict.fromkeys(part for program in programs.values() for part in program.support))
    for symbol, program in programs.items():
        names = {name: f"{symbol}_{name}" if program.call else symbol for name in program.defined}
        parts.append("\n".join(f"#define {name} {unique}" for name, unique in names.items()))
        if call := program.call:
            exported = f"int {symbol}(const uint64_t *words) {{ (void)words; return {ENTRY}({call.arguments}); }}"
            parts += [f"static {call.heading};", program.functions, exported]
        else:
            parts.append(program.functions)
        parts.append("\n".join(f"#undef {name}" for name in names))
    return _joined([*parts, *dict.fromkeys(program.epilogue for program in programs.values())])


def _joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"
