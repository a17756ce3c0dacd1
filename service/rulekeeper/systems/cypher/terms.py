"""The words and figures that the whole game shares."""

from collections.abc import Iterator, Mapping
from enum import auto
from functools import cached_property, lru_cache
from typing import Annotated

from pydantic import Field, StringConstraints

from rulekeeper.engine import Choice, Model

TOP_TIER = 6
TOP_EFFORT = 6
TOP_DIFFICULTY = 10
MOST_FIGHTERS = 200
"""On each side of a fight: as many sheets as a session holds."""
LONGEST_DESCRIPTION = 20_000
_LONGEST_OPENING = 200
STEPS_TO_DEATH = 3
MOST_EXTRA_POINTS = 100

Amount = Annotated[int, Field(ge=0, le=1000)]
SmallAmount = Annotated[int, Field(ge=0, le=100)]
Steps = Annotated[int, Field(ge=0, le=20)]
Difficulty = Annotated[int, Field(ge=0, le=TOP_DIFFICULTY)]
Level = Annotated[int, Field(ge=1, le=10)]
TrackSteps = Annotated[int, Field(ge=0, le=STEPS_TO_DEATH)]
SheetDescription = Annotated[str, StringConstraints(max_length=LONGEST_DESCRIPTION)]


def opening_of(description: str | None) -> list[str]:
    """The start of a description as one line, or no line if there is none."""
    text = " ".join((description or "").split())
    if len(text) > _LONGEST_OPENING:
        text = f"{text[:_LONGEST_OPENING].rstrip()}…"
    return [text] if text else []


class Ruleset(Choice):
    """`CONDENSED` follows a short player's guide, and `FULL` adds figures from the reference document."""

    CONDENSED = auto()
    FULL = auto()


class HouseRules(Model):
    """What a table settles before play."""

    ruleset: Ruleset = Ruleset.CONDENSED
    """The rules in force."""


class Ruled(Model):
    """A result, which always names its ruleset."""

    ruleset: Ruleset
    """The rules under which this was worked out."""


class Stat(Choice):
    """One of the three pools."""

    MIGHT = auto()
    SPEED = auto()
    INTELLECT = auto()

    @cached_property
    def label(self) -> str:
        return self.capitalize()


STATS = tuple(Stat)
# On Python 3.11, reading a member from its enum is slow enough to show in an attack.
MIGHT, SPEED, INTELLECT = STATS


def points_text(points: Mapping[Stat, int]) -> str:
    """Such as "3 Might and 1 Speed". It is empty if there are none."""
    return " and ".join([f"{amount} {stat.label}" for stat, amount in points.items() if amount])


class Points(Model):
    """A number of points for each pool."""

    might: Amount = 0
    """For Might."""
    speed: Amount = 0
    """For Speed."""
    intellect: Amount = 0
    """For Intellect."""

    @staticmethod
    def of(points: Mapping[Stat, int]) -> "Points":
        return points_of(points.get(MIGHT, 0), points.get(SPEED, 0), points.get(INTELLECT, 0))

    def by_stat(self) -> dict[Stat, int]:
        return {MIGHT: self.might, SPEED: self.speed, INTELLECT: self.intellect}

    @property
    def total(self) -> int:
        return self.might + self.speed + self.intellect


@lru_cache(maxsize=4096)
def points_of(might: int, speed: int, intellect: int) -> Points:
    """Every roll remembers two of these, and few differ."""
    return Points(might=might, speed=speed, intellect=intellect)


def splits(points: int) -> Iterator[dict[Stat, int]]:
    """Every way to share some points among the pools."""
    for might in range(points + 1):
        for speed in range(points - might + 1):
            yield {MIGHT: might, SPEED: speed, INTELLECT: points - might - speed}


class DamageTrack(Choice):
    """How a character is doing, from no steps down to three. Each empty pool is a step."""

    HALE = auto()
    IMPAIRED = auto()
    DEBILITATED = auto()
    DEAD = auto()


TRACK = tuple(DamageTrack)


class CharacterType(Choice):
    """The noun in a character's sentence."""

    WARRIOR = auto()
    ADEPT = auto()
    EXPLORER = auto()
    SPEAKER = auto()


class Rest(Choice):
    """The four rests, in the order in which they are taken."""

    ONE_ACTION = auto()
    TEN_MINUTES = auto()
    ONE_HOUR = auto()
    TEN_HOURS = auto()


class AdvancementStep(Choice):
    """The four purchases that make up a tier."""

    POOLS = auto()
    EDGE = auto()
    EFFORT = auto()
    SKILL = auto()


class Initiative(Choice):
    """When a character acts in every round of a fight."""

    BEFORE_NPCS = auto()
    AFTER_NPCS = auto()


class Side(Choice):
    """Whom an NPC fights for."""

    FOES = auto()
    CHARACTERS = auto()


class RollUse(Choice):
    """A kind of roll that a skill, an ability or a thing can be for."""

    TASK = auto()
    INITIATIVE = auto()
    ATTACK = auto()
    MIGHT_DEFENSE = auto()
    SPEED_DEFENSE = auto()
    INTELLECT_DEFENSE = auto()


class Price(Choice):
    """The scale of both prices and wealth, cheapest first."""

    INEXPENSIVE = auto()
    MODERATE = auto()
    EXPENSIVE = auto()
    VERY_EXPENSIVE = auto()
    EXORBITANT = auto()
