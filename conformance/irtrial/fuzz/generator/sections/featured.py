"""Sections round the nodes of extensions, which would otherwise be rare among all that a program may hold."""

from collections.abc import Callable
from functools import partial
from typing import Any

from bufir import ir
from irtrial import extensions
from irtrial.fuzz.generator.constructs import conditions, draft, statements
from irtrial.fuzz.generator.constructs.results import closed, observe
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.terms import constant
from irtrial.seams import FUZZ_ALIASES, FUZZ_EXPRESSIONS, FUZZ_STATEMENTS

_SHARE = 0.4
"""Of programs that feature each node, while there are few of them."""
_MOST_IN_ALL = 1.2
_SMALL_SHARE = 0.04
"""For aliases, which also stand in for those that other sections ask for, and for the nodes that ship with us."""
_ON_ANY_STATEMENT = ("cse", "inline-lets", "forward-stores", "remove-dead-stores", "hoist-invariants", "remove-no-op")

_Add = Callable[[Builder], None]


def featured(b: Builder) -> None:
    added = [each for each in draft.makers(FUZZ_STATEMENTS) if not isinstance(each, statements.Rule)]
    adders = [(make, _statement) for make in added] + [(make, _expression) for make in draft.makers(FUZZ_EXPRESSIONS)]
    for make, add in adders:
        is_shipped = getattr(make, "__module__", "").startswith(extensions.__name__)
        if b.dice.chance(_SMALL_SHARE if is_shipped else min(_SHARE, _MOST_IN_ALL / len(adders))):
            _in_any_context(b, partial(add, make))
    for make in draft.makers(FUZZ_ALIASES):
        if b.dice.chance(_SMALL_SHARE):
            _in_any_context(b, partial(_alias, make))


def _in_any_context(b: Builder, add: _Add) -> None:
    match b.dice.weighted({"straight": 3, "loop": 4, "branch": 1}):
        case "loop":
            loop = tiling.counting(b, b.extent(b.dice.randint(2, 5), b.style.index_type))
            add(inner := tiling.inside(b, [loop]))
            b.emit(tiling.wrapped(b, [loop], closed(inner), any_kind=True))
            b.invite("unroll", "vectorize", "partition-loops")
        case "branch":
            condition, then, _ = conditions.fork(b)
            add(then)
            b.emit(ir.If(condition, closed(then)))
        case _:
            add(b)
    b.invite("simplify", *_ON_ANY_STATEMENT)


def _traffic(b: Builder, most: int) -> None:
    """Accesses that a pass would merge or move, if it overlooked what the node does."""
    for _ in range(b.dice.randint(0, most)):
        b.dice.one_of(statements.store, statements.reload)(b)


def _statement(make: Any, b: Builder) -> None:
    dtype = b.style.dtype()
    b.arrays.append(b.entry.buffer(dtype, (constant(b.dice.randint(1, 4)),), b.style.storage(dtype)))
    _traffic(b, 2)
    draft.add_statement(b, make, b.dice.randint(1, 3))
    _traffic(b, 2)


def _expression(make: Any, b: Builder) -> None:
    for dtype in (b.style.dtype(), *b.dice.shuffled(usual_types())):
        if term := draft.expression(b, make, dtype, 2):
            b.terms.append(term)
            observe(b, term)
            _traffic(b, 2)
            observe(b, term.copy())
            return


def _alias(make: Any, b: Builder) -> None:
    for dtype in (b.style.dtype(), ir.UINT8):
        storage = b.style.storage(dtype, punned=0.8)
        b.arrays.append(owner := b.entry.buffer(dtype, (constant(b.dice.one_of(8, 16, 24)),), storage, plain=True))
        if draft.add_statement(b, make, 1, owner.buffer):
            statements.store(b)
            _traffic(b, 4)
            return
