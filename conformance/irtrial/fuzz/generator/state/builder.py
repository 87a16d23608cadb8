"""The state of a function that is being generated: what is in scope, and the statements so far."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from bufir import ir
from bufir.encodings import ENCODINGS
from irtrial.fuzz.generator.state.known_buffers import Array, Place
from irtrial.fuzz.generator.state.signature import Signature
from irtrial.fuzz.generator.state.style import Style
from irtrial.fuzz.generator.state.terms import Term, constant

ENCODING = ENCODINGS["explicit"]


class Producer(NamedTuple):
    """A block whose first store is to `array`, which a schedule step can therefore name."""

    block: str
    array: Array
    is_temporary: bool


@dataclass
class Notes:
    """What the whole program collects."""

    callees: list[ir.Function] = field(default_factory=list)
    passes: list[str] = field(default_factory=list)
    """Those that should find something to do, or something that they must just leave alone."""
    leading: list[str] = field(default_factory=list)
    """Those that need the program as it is written: most other passes would take it out of their form."""
    producers: list[Producer] = field(default_factory=list)
    fails: bool = False
    """Whether the run ends in a failed assertion."""
    returns_early: bool = False


@dataclass
class Builder:
    """One scope. `inner` gives a nested one, whose definitions and facts end with it."""

    style: Style
    notes: Notes
    signature: Signature | None
    """None in a callee, whose parameters are settled ahead of its body."""
    stmts: list[ir.Stmt] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    """Variables, and expressions that may be used again."""
    arrays: list[Array] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    unobserved: list[Array | Term] = field(default_factory=list)
    loops: tuple[Term, ...] = ()
    returns: ir.DType | None = None
    can_break: bool = False
    can_return: bool = True
    repeats: int = 1
    """At most how many times this scope runs."""
    is_dead: bool = False
    """Whether it never runs on the program's inputs, and so may hold undefined behaviour."""
    is_plain: bool = False
    """Whether to leave out what would keep a loop from being vectorized."""
    is_exact: bool = False
    """Whether floats must be exact."""

    def __post_init__(self) -> None:
        self.dice = self.style.dice

    def inner(self, *, dead: bool = False) -> Self:
        return replace(
            self,
            stmts=[],
            terms=[*self.terms],
            arrays=[*self.arrays],
            places=[*self.places],
            unobserved=[],
            is_dead=self.is_dead or dead,
        )

    def looping(self, var: Term, *, dead: bool = False) -> Self:
        inner = self.inner(dead=dead)
        inner.terms.append(var)
        inner.loops += (var,)
        inner.can_break = True
        inner.repeats *= var.high - var.low + 1
        return inner

    @property
    def entry(self) -> Signature:
        """For sections, which stand only in the entry function."""
        assert self.signature is not None
        return self.signature

    def emit(self, stmt: ir.Stmt) -> None:
        self.stmts.append(stmt)

    @property
    def body(self) -> ir.Seq:
        return ir.Seq(tuple(self.stmts))

    def invite(self, *passes: str) -> None:
        self.notes.passes += passes

    def insist(self, name: str) -> None:
        self.notes.leading.append(name)
        self.invite(name)

    def usable(self) -> list[Array]:
        shared = self.signature.arrays if self.signature else []
        return [array for array in (*shared, *self.arrays) if all(array.extents)]

    def lanes(self) -> int:
        return 1 if self.is_plain else self.style.lanes()

    def hidden(self, value: int, dtype: ir.DType) -> Term:
        """`value`, where the compiler cannot see it."""
        return self.signature.scalar(dtype, value) if self.signature else constant(value, dtype)

    def extent(self, value: int, dtype: ir.DType) -> Term:
        is_dynamic = self.dice.chance(self.style.dynamic)
        return self.signature.size(dtype, value) if self.signature and is_dynamic else constant(value, dtype)

    def variable(self, stem: str, like: Term) -> tuple[ir.Var, Term]:
        var = ir.Var(self.style.name(stem), dtype=like.dtype)
        return var, like._replace(expr=var)

    def let(self, value: Term) -> Term:
        var, term = self.variable("x", value)
        self.emit(ir.Bind(var, value.expr))
        self.terms.append(term)
        return term
