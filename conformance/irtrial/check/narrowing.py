"""`--size` and `--assume`: the sizes that a check is held to."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

from irtrial.cases import Case

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.And: operator.and_,
    ast.Or: operator.or_,
}
_LONGEST = 1000


class Narrowing(NamedTuple):
    """Each size and each assumption applies to the kernels that have all the names in it."""

    sizes: tuple[tuple[str, int], ...] = ()
    assumptions: tuple[str, ...] = ()

    def unused(self, cases: Sequence[Case]) -> str:
        """A complaint if one applies to none of `cases`, as when a name is mistyped."""
        for option, text in [
            *[("size", f"{n}={size}") for n, size in self.sizes],
            *[("assume", a) for a in self.assumptions],
        ]:
            if not any(applies(text, case) for case in cases):
                known = sorted({name for case in cases[:20] for name in _names_of(case)})
                there_are = f"there {'are' if len(known) > 1 else 'is'} {', '.join(known)}" if known else "none has any"
                return f"no kernel has the sizes of --{option} {text!r}; {there_are}"
        twice = next((name for name, size in self.sizes if dict(self.sizes)[name] != size), None)
        return f"--size gives `{twice}` two values" if twice else ""


def applies(text: str, case: Case) -> bool:
    """`text` is that of either option."""
    names = {text.partition("=")[0]} if re.fullmatch(r"\w+=\d+", text) else names_in(text)
    return all(name in case.program for name in names) and names <= _names_of(case)


def _names_of(case: Case) -> set[str]:
    from bufir.errors import IRError
    from irtrial.check.kinds import counts_of

    try:
        return set() if case.is_relax else set(counts_of(case.parse().entry))
    except IRError:  # the run will report it
        return set(re.findall(r"\w+", case.program))


def size(text: str) -> tuple[str, int]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name.isidentifier() or not value.replace("_", "").isdecimal():
        raise ValueError(f"{text!r} is not NAME=NUMBER, such as n=4096")
    return name, int(value)


def assumption(text: str) -> str:
    """`text`, if it is a condition on integers."""
    try:
        _truth(_parsed(text), _Ones())
    except ZeroDivisionError:
        pass
    except (SyntaxError, ValueError, RecursionError) as error:
        reason = error.msg if isinstance(error, SyntaxError) else error
        raise ValueError(f"{text!r} is not a condition such as 'n % 16 == 0': {reason}") from None
    if not names_in(text):
        raise ValueError(f"{text!r} names no size")
    return text.strip()


def names_in(text: str) -> set[str]:
    return {node.id for node in ast.walk(_parsed(text)) if isinstance(node, ast.Name)}


def holds(text: str, values: Mapping[str, Any]) -> Any:
    try:
        return _truth(_parsed(text), values)
    except ZeroDivisionError:
        return False


class _Ones(dict[str, int]):
    def __missing__(self, name: str) -> int:
        return 1


def _parsed(text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters")
    return ast.parse(text.strip(), mode="eval").body


def _truth(node: ast.expr, values: Mapping[str, Any]) -> Any:
    match node:
        case ast.BoolOp(op, parts):
            return reduce(_OPERATORS[type(op)], [_truth(each, values) for each in parts])
        case ast.UnaryOp(ast.Not(), part):
            return _truth(part, values) ^ True
        case ast.Compare(first, ops, rest) if all(type(op) in _OPERATORS for op in ops):
            numbers = [_number(each, values) for each in (first, *rest)]
            return reduce(operator.and_, [_OPERATORS[type(op)](*numbers[at : at + 2]) for at, op in enumerate(ops)])
    raise ValueError(f"`{ast.unparse(node)}` is not a comparison")


def _number(node: ast.expr, values: Mapping[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return values[name]
        case ast.Constant(int(value)):
            return int(value)
        case ast.UnaryOp(ast.USub(), part):
            return -_number(part, values)
        case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(power))) if power <= 64:
            return base**power
        case ast.BinOp(a, op, b) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_number(a, values), _number(b, values))
    raise ValueError(f"`{ast.unparse(node)}` is not made of sizes, integers and + - * // %")
