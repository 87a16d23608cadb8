"""How cases are judged."""

from dataclasses import dataclass

from irtrial.check.narrowing import Narrowing


@dataclass(frozen=True)
class Options:
    encodings: tuple[str, ...] = ("explicit", "unified")
    targets: tuple[str, ...] = ()
    """Empty for the implementation's default."""
    impl: str = "bufir"
    cache: bool = True
    """Whether compiled objects are reused. Verdicts never are."""
    timeout: float = 60.0
    """Seconds for any one stage of a case."""
    max_steps: int | None = None
    """The oracle's step limit, if not its own."""
    verify_each: bool = False
    """Whether the standard lowering is verified pass by pass, as a case's own passes always are."""
    notes_rewrites: bool = False
    """Whether a result says what its passes did."""
    blame: bool = True
    """Whether a wrong answer is traced to the stage that caused it."""
    narrowing: Narrowing = Narrowing()  # noqa: RUF009  # a tuple
    """The sizes that checks are held to, if not all."""
    witnesses: bool = False
    """Whether a fault that a check finds comes with a case file."""
