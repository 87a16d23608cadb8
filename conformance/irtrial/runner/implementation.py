"""The compilers that can be judged. Other packages add theirs under the entry point group `irtrial.impls`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeAlias

from bufir import codes
from bufir.encodings import ENCODINGS
from bufir.errors import IRError
from bufir.registry import Registry
from irtrial.runner.options import Options

if TYPE_CHECKING:
    from bufir.ir import Module
    from irtrial.cases import Case

Kernel: TypeAlias = Callable[..., Any]
"""Takes NumPy arrays and scalars in parameter order, writes in place, and gives the function's return value.

A failed assert raises IRError `assertion-failed`.
"""


class Unsupported(Exception):
    """Raised by an implementation, at any stage, for a program that it lacks the means to run."""


class Translation(Protocol):
    @property
    def source(self) -> str:
        """The text that is compiled. Equal texts of one case are compiled and run once."""


class Implementation(ABC):
    """Made once, before workers are forked, so that is the time to import things and to refuse bad options.

    `translate`, `compile` and kernels run in workers, where they may crash or hang.
    """

    uses_passes: ClassVar[bool] = False
    """Whether it is built on bufir's encodings and passes.

    If not, it gets each program as written, once, and only what the program computes is checked.
    """

    targets: tuple[str, ...]
    """The distinct targets, in canonical spelling."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:  # noqa: B027
        """Runs in the parent, so it can clean up after workers that were killed."""

    @abstractmethod
    def describe(self) -> dict[str, str]:
        """Names and versions for a report, with at least `compiler`."""

    @abstractmethod
    def translate(self, case: Case, module: Module, target: str, enter: Callable[[str], None]) -> Translation:
        """Turn a defined program into something to compile. Call `enter` with the name of each stage."""

    @abstractmethod
    def compile(self, translations: Sequence[Any], target: str) -> Sequence[Kernel | Exception]:
        """A kernel for each translation, or the exception that says why there is none."""

    def lowering(self, target: str) -> Sequence[str]:
        """The bufir passes that `translate` runs, among which a wrong answer is traced."""
        return ()

    def is_exact(self, target: str) -> bool:
        """Whether math functions must equal the oracle's bit for bit, and not just within the spec's bound."""
        return True

    def approximations(self, module: Module, target: str) -> Sequence[str]:
        """The ways in which, by design, its floats may be past the spec's bound in this program.

        If there are any, a float output for which the case gives values and a tolerance is held to those alone.
        """
        return ()

    def environment(self) -> dict[str, str]:
        """Variables that a process must be started with to run kernels."""
        return {}


IMPLEMENTATIONS: Registry[type[Implementation]] = Registry(
    "implementation", "irtrial.impls", {"bufir": "irtrial.runner.builtin:Bufir", "tvm": "irtrial.plugins.tvm:Tvm"}
)


def open_implementation(options: Options) -> Implementation:
    if not options.encodings:
        raise IRError(codes.UNKNOWN_ENCODING, "at least one encoding is needed")
    for name in options.encodings:
        ENCODINGS[name]
    return IMPLEMENTATIONS[options.impl](options)


def check_options(options: Options) -> None:
    """Raise the IRError that a run would: an unknown name, a bad target, or no compiler."""
    with open_implementation(options):
        pass
