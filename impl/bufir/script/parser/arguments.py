"""One call of a name in `T`, with its arguments evaluated."""

from dataclasses import dataclass
from functools import cache, lru_cache

from bufir import codes
from bufir.errors import IRError, Span, suggestion
from bufir.script.parser.context import Context
from bufir.script.parser.values import Value, unsupported


@dataclass(slots=True, eq=False, repr=False)
class Arguments:
    context: Context
    path: str
    span: Span
    positional: list[Value]
    keywords: dict[str, Value]

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    def take(self, signature: str) -> list[Value]:
        """One value for each name in `signature`. A name that ends in `?` may be left out, and is then None."""
        names, required = _parameters(signature)
        given = len(self.positional)
        if given > len(names):
            raise self.misused(f"takes at most {len(names)} arguments, not {given}")
        values = self.positional + [None] * (len(names) - given)
        for keyword, value in self.keywords.items():
            if keyword not in names:
                raise unsupported(f"the argument `{keyword}` of `{self.path}`", suggestion(keyword, names), self.span)
            if names.index(keyword) < given:
                raise self.misused(f"is given `{keyword}` twice")
            values[names.index(keyword)] = value
        for index in range(required):
            if values[index] is None:
                raise self.misused(f"needs the argument `{names[index]}`")
        return values

    def take_by_name(self, signature: str) -> dict[str, Value]:
        return dict(zip(_parameters(signature)[0], self.take(signature), strict=True))

    def without_dtype(self) -> "Arguments":
        """Early TVMScript printed `dtype=` on every call, and TVM ignores it."""
        self.keywords.pop("dtype", None)
        return self

    def with_dtype_first(self) -> "Arguments":
        """For the calls whose `dtype=` later became their first argument."""
        if "dtype" in self.keywords:
            self.positional.insert(0, self.keywords.pop("dtype"))
        return self

    def take_all(self, at_least: int = 0) -> list[Value]:
        """Any number of arguments, none of them by keyword."""
        return self.take(_numbered(max(at_least, len(self.positional))))

    def misused(self, how: str) -> IRError:
        return IRError(codes.CALL_SIGNATURE, f"`{self.path}` {how}", self.span)


@lru_cache(maxsize=16)
def _numbered(count: int) -> str:
    return " ".join([f"arg{index}" for index in range(count)])


@cache
def _parameters(signature: str) -> tuple[list[str], int]:
    words = signature.split()
    return [word.removesuffix("?") for word in words], sum(not word.endswith("?") for word in words)
