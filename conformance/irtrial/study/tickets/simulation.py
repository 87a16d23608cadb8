"""How often the trial's test finds a difference, in made-up trials where the truth is known."""

import random
from typing import NamedTuple

from irtrial.study.tickets.analysis import Mark, difference

TICKETS, AUTHORS = 40, 4


class World(NamedTuple):
    """Each failure rate is the mean of an arm. The rest say how unevenly the failures fall."""

    name: str
    rates: tuple[float, float]
    clones: float = 0.0
    """The chance that all of an arm's authors do the same thing on a ticket."""
    authors_vary: float = 0.0
    """An author's rate is the arm's, times a factor up to this far from 1."""
    arms_vary: bool = False
    """Whether a ticket that is hard in one arm says nothing of the other."""

    @property
    def differs(self) -> bool:
        return self.rates[0] != self.rates[1]


WORLDS = (
    World("independent authors", (0.2, 0.2)),
    World("near-clones", (0.2, 0.2), clones=0.9),
    World("near-clones who seldom fail", (0.03, 0.03), clones=0.9),
    World("each arm has its own hard tickets", (0.2, 0.2), clones=0.5, arms_vary=True),
    World("some authors are careless", (0.2, 0.2), authors_vary=0.8),
    World("30% against 15%, independent authors", (0.3, 0.15)),
    World("30% against 15%, half clones", (0.3, 0.15), clones=0.5),
    World("30% against 15%, near-clones", (0.3, 0.15), clones=0.9),
)


def detection_rate(world: World, trials: int, seed: int = 0) -> float:
    """The error rate if the arms are equal, and the power if they are not."""
    dice = random.Random(seed)
    found = 0
    for _ in range(trials):
        hardness = _hardness(dice)
        arms = [_marks(world, rate, _hardness(dice) if world.arms_vary else hardness, dice) for rate in world.rates]
        estimate = difference(*arms)
        found += estimate is not None and (estimate.side > 0 if world.differs else estimate.side != 0)
    return found / trials


def _hardness(dice: random.Random) -> list[float]:
    return [dice.uniform(0, 2) for _ in range(TICKETS)]


def _marks(world: World, rate: float, hardness: list[float], dice: random.Random) -> list[Mark]:
    care = [1 + dice.uniform(-world.authors_vary, world.authors_vary) for _ in range(AUTHORS)]
    marks = []
    for ticket, hard in enumerate(hardness):
        draws = [dice.random()] * AUTHORS if dice.random() < world.clones else [dice.random() for _ in care]
        marks += [Mark(str(ticket), str(at), draws[at] < rate * hard * care[at]) for at in range(AUTHORS)]
    return marks
