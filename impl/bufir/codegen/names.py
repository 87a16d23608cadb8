"""Turning a program's names into C identifiers that clash with nothing."""

import re
from functools import cache, lru_cache

from bufir.extension import on_change
from bufir.ir import INTRINSICS

_KEYWORDS = (
    "alignas alignof asm auto bool break case char const constexpr continue default defined do double else enum "
    "extern false float for goto if inline int long nullptr register restrict return short signed sizeof static "
    "static_assert struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while"
)
_PREDEFINED = "NULL free i386 linux main posix_memalign unix"
_RESERVED = frozenset([*_KEYWORDS.split(), *_PREDEFINED.split()])
# Our own prefixes, and the types and macros of <stdint.h>.
_RESERVED_FORM = re.compile(r"(ir_|IR_|kernel).*|u?int\w*_t|[A-Z0-9_]+_(MIN|MAX|WIDTH|C)|(size|wchar)_t")
_MAX_LENGTH = 48


@cache
def _math_functions() -> set[str]:
    return {each.libm + suffix for _, each in INTRINSICS.items() for suffix in ("", "f") if each.libm}


def identifier(name: str) -> str:
    """`name` with only the characters that C allows, and no leading underscore."""
    if not (name.isascii() and name.isidentifier()):
        name = re.sub(r"[^A-Za-z0-9]+", "_", name)
    name = name.lstrip("_")[:_MAX_LENGTH]
    return name if name[:1].isalpha() else f"v{name}"


@lru_cache(maxsize=1024)
def _stem(name: str) -> str:
    stem = identifier(name)
    return f"v_{stem}" if stem in _RESERVED or stem in _math_functions() or _RESERVED_FORM.fullmatch(stem) else stem


on_change(_math_functions.cache_clear)
on_change(_stem.cache_clear)


class Names:
    """Hands out names that are unique among those in scope, so that none shadows another."""

    def __init__(self) -> None:
        self._scopes: list[list[str]] = [[]]
        self._taken: dict[str, str] = {}
        """Each name in scope, with the stem that it was made from."""
        self._count: dict[str, int] = {}

    def fresh(self, wanted: str) -> str:
        stem = _stem(wanted)
        count = self._count.get(stem, 0)
        name = f"{stem}_{count}" if count else stem
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._count[stem] = self._count.get(stem, 0) + 1
        self._taken[name] = stem
        self._scopes[-1].append(name)
        return name

    def enter(self) -> None:
        self._scopes.append([])

    def leave(self) -> None:
        for name in self._scopes.pop():
            self._count[self._taken.pop(name)] -= 1
