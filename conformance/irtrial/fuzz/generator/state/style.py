"""What is settled once for a whole program.

Each program leaves out many constructs and leans on a few. That finds more than a little of everything does.
"""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from bufir import ir
from bufir.ir import DType
from irtrial.fuzz.generator.state.dice import Dice, usual_types
from irtrial.fuzz.generator.state.known_buffers import Storage
from irtrial.fuzz.generator.state.terms import Grade

_Choice = TypeVar("_Choice")

_FAVOURITES = {ir.INT32: 8, ir.FLOAT32: 7, ir.INT64: 3, ir.BOOL: 1}


class Style:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.dtypes = [
            dice.weighted(dict.fromkeys(usual_types(), 2) | _FAVOURITES) for _ in range(dice.one_of(1, 1, 2, 3))
        ]
        self.index_type = dice.weighted({ir.INT32: 3, ir.INT64: 1})
        self.edges = dice.one_of(0.0, 0.03, 0.15, 0.5)
        """The chance that a number is an edge value."""
        self.vectors = dice.one_of(0.0, 0.0, 0.15, 0.6)
        self.dynamic = dice.one_of(0.0, 0.0, 0.2, 0.7)
        """The chance that an extent is known only at run time."""
        self.noalias = dice.chance(0.65)
        self.fuel = 60
        """Operators that may still be made. Expressions hold conditions and indices, and so could grow without end."""
        self._leanings: dict[object, float] = {}
        self._names: Counter[str] = Counter()

    def pick(self, weights: Mapping[_Choice, float]) -> _Choice:
        """By `weights`, as this program leans."""
        for choice in weights:
            if choice not in self._leanings:
                self._leanings[choice] = self.dice.one_of(0.1, 1, 1, 3)
        return self.dice.weighted({choice: weight * self._leanings[choice] for choice, weight in weights.items()})

    def name(self, stem: str) -> str:
        self._names[stem] += 1
        return f"{stem}{self._names[stem]}"

    def dtype(self) -> DType:
        return self.dice.choice(self.dtypes) if self.dice.chance(0.9) else self.dice.choice(usual_types())

    def integer_type(self) -> DType:
        """For a loop or an index."""
        if self.dice.chance(0.92):
            return self.index_type
        return self.dice.choice([each for each in usual_types() if each.is_integer])

    def lanes(self) -> int:
        return self.dice.one_of(2, 3, 4, 4, 8) if self.dice.chance(self.vectors) else 1

    def storage(self, dtype: DType, *, punned: float = 0.25) -> Storage:
        is_punned = self.dice.chance(punned)
        if dtype.is_float:
            return Storage(0, 0, Grade.BITS if is_punned else self.dice.one_of(Grade.NUMBER, Grade.ROUGH), is_punned)
        if is_punned or dtype.wraps or dtype.is_bool or self.dice.chance(0.4):
            return Storage(dtype.min_int, dtype.max_int, is_punned=is_punned)
        return Storage(-30_000, 30_000)
