"""The questions that a rule may ask of dice, and their answers in live play."""

from abc import ABC, abstractmethod
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulekeeper.dice.sources import Source
from rulekeeper.limits import REQUEST_DICE, Budget

Labels = str | Sequence[str]
"""One label for a whole pool, or one for each of its dice."""


@dataclass(slots=True)
class Die:
    """One die as it fell."""

    sides: int
    face: int
    label: str
    kept: bool = True
    secret: bool = False
    """An opponent's die, which players do not see when the opponent is hidden."""


class Band(NamedTuple):
    """Where a sum falls among some thresholds."""

    reached: int
    """How many of them it equals or beats."""
    total: int | None
    """The sum, to show. None under odds, where one run stands for the whole band."""


class Comparison(NamedTuple):
    """How a face stands to a mark."""

    sign: int
    """-1 below it, 0 on it, 1 above it."""
    face: int | None
    """The face, to show. None under odds."""


class Ranking(NamedTuple):
    """How the first of several pools did."""

    first: int
    """Its highest face."""
    best: int
    """The highest face of any pool."""
    ties: int
    """If no other pool beat it, how many equalled it. Otherwise 0."""
    faces: list[int] | None
    """The highest face of each pool, to show. None under odds."""


class Dice(ABC):
    """Rules ask in the game's own terms, so that odds weigh a few answers instead of every set of faces."""

    @abstractmethod
    def roll(self, sides: int, label: str, *, secret: bool = False) -> Die:
        """One die. The caller may mark it as not kept."""

    @abstractmethod
    def highest(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        """The highest face in a pool."""

    @abstractmethod
    def total(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        """The sum of a pool."""

    @abstractmethod
    def roll_off(self, sides: int, labels: Sequence[str]) -> int:
        """The index of the winner, when each rolls a die and those tied on top roll again."""

    def face(self, sides: int, label: str, *, secret: bool = False) -> int:
        """The face of one die."""
        return self.roll(sides, label, secret=secret).face

    def band(self, pool: Sequence[int], label: Labels, thresholds: Sequence[int]) -> Band:
        """How many thresholds the sum of a pool reaches. Odds run the rule once for each band."""
        total = self.total(pool, label)
        return Band(sum(total >= each for each in thresholds), total)

    def count(
        self, pool: Sequence[int], label: Labels, faces: Container[int], *, secret: bool = False
    ) -> int:
        """How many dice of a pool show one of these faces. Odds run the rule once for each count."""
        dice = self._roll_all(pool, label, secret)
        for die in dice:
            die.kept = die.face in faces
        return sum(die.kept for die in dice)

    def compare_highest(
        self, pool: Sequence[int], label: Labels, mark: int, *, secret: bool = False
    ) -> Comparison:
        """Whether the highest face of a pool is below, on or above a mark. Odds run the rule three times."""
        face = self.highest(pool, label, secret=secret)
        return Comparison((face > mark) - (face < mark), face)

    def compare_pools(self, pool: Sequence[int], against: Sequence[int]) -> int:
        """Whether a pool's highest face is below (-1), on (0) or above (1) that of another."""
        first, second = self.highest(pool, "Pool"), self.highest(against, "Against")
        return (first > second) - (first < second)

    def rank_highest(self, pools: Sequence[Sequence[int]], labels: Sequence[str]) -> Ranking:
        """How the highest face of the first pool stands among those of the others."""
        faces = [self.highest(pool, label) for pool, label in zip(pools, labels, strict=True)]
        first, best = faces[0], max(faces)
        return Ranking(first, best, faces[1:].count(first) if best == first else 0, faces)

    def drop(self, count: int) -> None:  # noqa: B027 - only dice that are shown have anything to mark
        """Mark the last dice rolled as not kept, when something else turns out to count instead."""

    def aside(self) -> "Dice":
        """The dice for a roll that cannot change the action's verdict. Odds do not branch on them."""
        return self

    def _roll_all(self, pool: Sequence[int], label: Labels, secret: bool) -> list[Die]:
        if isinstance(label, str):
            return [self.roll(sides, label, secret=secret) for sides in pool]
        return [self.roll(sides, each, secret=secret) for sides, each in zip(pool, label, strict=True)]


class RolledDice(Dice):
    """Dice that take their faces from a source and remember how they fell."""

    __slots__ = ("budget", "rolled", "source")

    def __init__(self, source: Source, budget: Budget) -> None:
        self.source = source
        self.budget = budget
        self.rolled: list[Die] = []

    def roll(self, sides: int, label: str, *, secret: bool = False) -> Die:
        if self.budget.dice <= 0:
            raise REQUEST_DICE.refusal()
        self.budget.dice -= 1
        die = Die(sides, self.source.draw(sides, label), label, True, secret)
        self.rolled.append(die)
        return die

    def highest(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        best, *rest = self._roll_all(pool, label, secret)
        for die in rest:
            if die.face > best.face:
                best.kept, best = False, die
            else:
                die.kept = False
        return best.face

    def total(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        return sum(die.face for die in self._roll_all(pool, label, secret))

    def roll_off(self, sides: int, labels: Sequence[str]) -> int:
        tied = list(range(len(labels)))
        while len(tied) > 1:
            dice = {index: self.roll(sides, labels[index]) for index in tied}
            top = max(die.face for die in dice.values())
            tied = [index for index, die in dice.items() if die.face == top]
            for index, die in dice.items():
                die.kept = tied == [index]
        return tied[0]

    def drop(self, count: int) -> None:
        for die in self.rolled[len(self.rolled) - count :]:
            die.kept = False
