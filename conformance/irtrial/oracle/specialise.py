"""An operator's rule, run once on names in place of values, leaves straight-line Python for one set of types.

That runs several times as fast as the rule, and nothing is written twice.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial, partialmethod
from typing import Any

from bufir import ir
from bufir.errors import IRError
from bufir.extension import on_change
from irtrial.oracle.domain import Domain, Operation
from irtrial.oracle.lookup import operator_of
from irtrial.oracle.machine import Action, located

_BREAK_EVEN = 200
_ONE_DIGIT = (1 << 30) - 1
_demand: Counter[Operation] = Counter()
_TEMPLATE = """\
def stage(node, {operands}):
    def apply():
        try:
            {lines}
        except IRError as error:
            raise located(error, node) from None
    return apply
"""
_BINARY = {"add": "+", "sub": "-", "mul": "*", "floordiv": "//", "mod": "%", "lshift": "<<", "rshift": ">>"}
_BINARY |= {"and": "&", "or": "|", "xor": "^"}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def operator_closure(domain: Domain, op: Operation, node: ir.Expr, operands: list[Action], repeats: int) -> Action:
    """Specialised once that has been needed often enough, in this process, to be worth compiling."""
    try:
        rule = operator_of(op.key)
    except IRError as error:
        raise located(error, node) from None
    _demand[op] += repeats
    if _demand[op] >= _BREAK_EVEN and (stage := _specialised(domain, op, len(operands))):
        return stage(node, *operands)

    def apply() -> Any:
        try:
            return rule(domain, op, *[operand() for operand in operands])
        except IRError as error:
            raise located(error, node) from None

    return apply


@cache
def _specialised(domain: Domain, op: Operation, arity: int) -> Callable[..., Action] | None:
    """From a node and a closure for each operand, to a closure for the node. None if the rule needs real values."""
    trace: Any = _Trace(domain)
    operands = [f"operand{place}" for place in range(arity)]
    try:
        result = operator_of(op.key)(trace, op, *[trace.emit(f"{operand}()") for operand in operands])
    except (TypeError, AttributeError, IRError):
        return None
    lines = "\n            ".join([*trace.lines, f"return {trace.spell(result)}"])
    exec(_TEMPLATE.format(operands=", ".join(operands), lines=lines), trace.constants)
    return trace.constants["stage"]  # type: ignore[no-any-return]


on_change(_specialised.cache_clear)


class _Name:
    """A local variable of the code that is being written."""

    def __init__(self, trace: "_Trace", text: str) -> None:
        self._trace, self._text = trace, text

    def __bool__(self) -> bool:
        raise TypeError("the value is not known yet")

    def _apply(self, form: str, other: Any) -> "_Name":
        return self._trace.emit(form, self, other)


for _name, _symbol in (_BINARY | _RELATIONS).items():
    setattr(_Name, f"__{_name}__", partialmethod(_Name._apply, f"{{0}} {_symbol} {{1}}"))
for _name, _symbol in _BINARY.items():
    setattr(_Name, f"__r{_name}__", partialmethod(_Name._apply, f"{{1}} {_symbol} {{0}}"))


class _Trace:
    """Stands for a domain whose integers and bools are Python's own."""

    wrap, negate = Domain.wrap, Domain.negate

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self.lines: list[str] = []
        self.constants: dict[str, Any] = {"IRError": IRError, "located": located}

    def spell(self, value: Any) -> str:
        if isinstance(value, _Name):
            return value._text
        if type(value) in (int, bool):
            return f"({value})"
        if isinstance(value, tuple | list) and any(isinstance(each, _Name) for each in value):
            raise TypeError("the values are not known yet")
        name = f"constant{len(self.constants)}"
        self.constants[name] = value
        return name

    def emit(self, form: str, *values: Any) -> _Name:
        name = f"value{len(self.lines)}"
        self.lines.append(f"{name} = {form.format(*map(self.spell, values))}")
        return _Name(self, name)

    def fits(self, dtype: Any, value: Any) -> _Name:
        # CPython compares integers of one digit several times as fast as the limits of an int32.
        least, most = max(dtype.min_int, -_ONE_DIGIT), min(dtype.max_int, _ONE_DIGIT)
        form = "True if {1} <= {0} and {0} <= {2} else {3} <= {0} <= {4}"
        return self.emit(form, value, least, most, dtype.min_int, dtype.max_int)

    def choose(self, dtype: Any, condition: Any, then: Any, otherwise: Any) -> _Name:
        return self.emit("{} if {} else {}", then, condition, otherwise)

    def require(self, holds: Any, *fault: Any, hint: str = "") -> None:
        stop, shown = partial(self._domain.require, False, hint=hint), ", ".join(map(self.spell, fault))
        self.lines.append(f"if not {self.spell(holds)}: {self.spell(stop)}({shown})")

    def __getattr__(self, primitive: str) -> Callable[..., _Name]:
        method = getattr(self._domain, primitive)
        return lambda *values: self.emit("{}(" + "{}, " * len(values) + ")", method, *values)
