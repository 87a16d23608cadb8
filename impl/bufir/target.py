"""What to compile for, and a map that finds a target by its text."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from functools import cache, cached_property
from typing import TypeVar

from bufir import codes
from bufir.errors import IRError, suggestion

DEFAULT_TARGET = "c -O2"
MAX_THREADS = 256

_Value = TypeVar("_Value")
_LEVELS = {"-O": "-O1", "-O0": "-O0", "-O1": "-O1", "-O2": "-O2", "-O3": "-O3", "-Os": "-Os", "-Og": "-Og"}
_SANITIZERS = ("address", "undefined")
_COMPILER_OPTION = re.compile(r"-(?!W[alp],|f(pass-)?plugin)([fmgW][\w=+.,-]*|w|pedantic(-errors)?)", re.ASCII)
_CHANGES_RESULTS = re.compile(
    r"-Ofast|-ffp-contract=(?!off$).*|-ffp-model=.*|-fdenormal-fp-math.*|-fexcess-precision=fast|-mfpmath=(?!sse$).*"
    r"|-f(fast-math|unsafe-math-optimizations|associative-math|reciprocal-math|finite-math-only|no-signed-zeros"
    r"|no-honor-nans|no-honor-infinities|approx-func|single-precision-constant|strict-aliasing|builtin"
    r"|allow-store-data-races)|-m(recip.*|daz-ftz|low-precision-.*)"
)
_AVX512 = re.compile(r"x86-64-v4|skylake-avx512|(cannon|cascade|cooper|ice|tiger|rocket)lake.*|.*rapids.*|znver[4-9]")
_AVX2 = re.compile(r"x86-64-v3|core-avx2|(has|broad)well|.*lake.*|znver\d")
_WIDENS = {"-mavx2": 32, "-mavx512f": 32, "-mavx512bw": 64}
_NARROWS = {"-mno-avx": 16, "-mno-avx2": 16, "-mno-avx512f": 32, "-mno-avx512bw": 32} | {
    f"-mprefer-vector-width={8 * size}": size for size in (16, 32)
}


class Target:
    """A compiler, its options and a number of threads, as in `c -O3 -march=native -threads=4`.

    Whether two targets mean the same is not well defined, so they compare by identity. Use a `TargetMap`.
    """

    def __init__(self, text: str = DEFAULT_TARGET, compiler: str | Sequence[str] | None = None) -> None:
        kind, *words = text.split() or [""]
        if kind != "c":
            raise _refused(text, "it must start with `c`, the only kind", "write, for example, `c -O2`")
        self.compiler = _command(compiler)
        self.threads: int | None = None
        """The most threads that a kernel may use. None stands for the cores that the process may run on."""
        level = "-O2"
        sanitizers: set[str] = set()
        options: list[str] = []
        for word in words:
            name, _, value = word.partition("=")
            if _CHANGES_RESULTS.fullmatch(word):
                raise _refused(text, f"`{word}` would change what programs compute", "leave it out")
            if word in _LEVELS:
                level = _LEVELS[word]
            elif name == "-threads":
                if not re.fullmatch(r"[0-9]{1,9}", value) or not 1 <= int(value) <= MAX_THREADS:
                    raise _refused(text, f"`-threads` takes a number from 1 to {MAX_THREADS}")
                self.threads = int(value)
            elif name == "-fsanitize":
                sanitizers.update(value.split(","))
            elif _COMPILER_OPTION.fullmatch(word):
                options.append(word)
            else:
                hint = suggestion(word, [*_LEVELS, "-threads=N"]) or "a target takes -O, -threads, -m, -f, -g and -W"
                raise _refused(text, f"there is no option `{word}`", hint)
        if unknown := sorted(sanitizers.difference(_SANITIZERS)):
            raise _refused(text, f"there is no sanitizer `{unknown[0]}`", "choose from address, undefined")

        self.level = {"s": 2, "g": 1}.get(level[2]) or int(level[2])
        self.sanitizers = tuple(sorted(sanitizers))
        checks = [f"-fsanitize={','.join(self.sanitizers)}"] if sanitizers else []
        # Compiler options keep their order, since a later one can undo an earlier one.
        self.flags = (level, *options, *checks)
        self.text = " ".join(["c", *self.flags, *([f"-threads={self.threads}"] if self.threads else [])])
        """The canonical text, which parses back to itself."""

    @staticmethod
    def of(target: Target | str) -> Target:
        if isinstance(target, Target):
            return target
        if isinstance(target, str):
            return Target(target)
        raise IRError(codes.BAD_TARGET, f"a target is a text such as `c -O2`, not {type(target).__name__}")

    @property
    def vector_math(self) -> bool:
        """Whether math functions may come from a vector library, which is within 4 ulp and not exact."""
        return self.level == 3

    @cached_property
    def vector_bytes(self) -> int:
        """The size of a vector register, as far as the options tell. A wrong guess costs only speed."""
        size = 16
        for word in (*self.compiler, *self.flags) if os.uname().machine == "x86_64" else ():
            name = word.removeprefix("-march=")
            if name == "native":
                size = 64 if " avx512bw" in processor() else 32 if " avx2" in processor() else 16
            elif name != word:
                size = 64 if _AVX512.fullmatch(name) else 32 if _AVX2.fullmatch(name) else 16
            size = max(size, _WIDENS.get(word, 0))
            size = min(size, _NARROWS.get(word, size))
        return size

    @property
    def has_avx512(self) -> bool:
        return self.vector_bytes == 64

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Target({self.text!r}, compiler={shlex.join(self.compiler)!r})"


class TargetMap(MutableMapping[Target | str, _Value]):
    """Finds an entry from any target with the same canonical text and compiler command. Iterates over targets."""

    def __init__(self, items: Mapping[Target | str, _Value] | Iterable[tuple[Target | str, _Value]] = ()) -> None:
        self._entries: dict[tuple[str, ...], tuple[Target, _Value]] = {}
        self.update(items)

    def __getitem__(self, target: Target | str) -> _Value:
        return self._entries[_key(target)][1]

    def __setitem__(self, target: Target | str, value: _Value) -> None:
        self._entries[_key(target)] = (Target.of(target), value)

    def __delitem__(self, target: Target | str) -> None:
        del self._entries[_key(target)]

    def __iter__(self) -> Iterator[Target]:
        return (target for target, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TargetMap):
            return NotImplemented
        return len(self) == len(other) and all(key in other and other[key] == value for key, value in self.items())

    def __repr__(self) -> str:
        return f"TargetMap({list(self._entries.values())!r})"


@cache
def processor() -> str:
    """What `-march=native` depends on. Where the system does not say, the host stands for it."""
    try:
        with open("/proc/cpuinfo") as file:
            first = file.read(1 << 14).partition("\n\n")[0]
    except OSError:
        return repr(os.uname())
    return repr(re.findall(r"^(?:vendor_id|cpu family|model|flags|Features|CPU \w+|isa).*", first, re.MULTILINE))


def _key(target: Target | str) -> tuple[str, ...]:
    target = Target.of(target)
    return (target.text, *target.compiler)


def _command(compiler: str | Sequence[str] | None) -> tuple[str, ...]:
    if compiler is None:
        compiler = os.environ.get("CC", "")
    if not isinstance(compiler, str):
        return tuple(compiler) or ("cc",)
    if os.path.isfile(compiler):  # a path with spaces in it
        return (compiler,)
    try:
        return tuple(shlex.split(compiler)) or ("cc",)
    except ValueError as error:
        raise IRError(codes.NO_COMPILER, f"cannot read the compiler command `{compiler}`: {error}") from None


def _refused(text: str, reason: str, hint: str = "") -> IRError:
    return IRError(codes.BAD_TARGET, f"cannot use the target `{text}`: {reason}", hint=hint)
