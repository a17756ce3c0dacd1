"""The few kinds of thing that a Happening can do. `rows.py` builds all 48 from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rulekeeper.systems.midnight_riders.enums import NpcLevel, Option, Track

Change = Mapping[Track, int]
"""What is added to each track's score, or to its rolls."""


@dataclass(frozen=True, slots=True)
class Foe:
    """An NPC, who rolls the highest of a pool."""

    name: str
    pool: tuple[int, ...]
    level: NpcLevel | None = NpcLevel.MEDIUM
    """What it counts as on the table of points. With None, it gives no such points."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneTerms:
    """How a rider's own Scene differs from a plain one."""

    track: Track | None = None
    """The only track on which it can be played."""
    foe: Foe | None = None
    """The only opponent that it can have."""
    npcs_only: bool = False
    bonus: int = 0
    higher_die: bool = False
    """The rider rolls the die of the higher track."""
    rain: bool = False
    on_declaring: Change = field(default_factory=dict)
    on_win: Change = field(default_factory=dict)
    on_loss: Change = field(default_factory=dict)
    on_rival_win: Change = field(default_factory=dict)
    """For the rival, on beating the rider."""
    for_rival: Change = field(default_factory=dict)
    """For the rival, win or lose."""


PLAIN = SceneTerms()


@dataclass(frozen=True, slots=True, kw_only=True)
class Setback:
    """What comes of losing a roll, in attack or in defense."""

    track: Track | None = None
    """The only track on which it applies."""
    only_to_riders: bool = False
    change: Change = field(default_factory=dict)
    stings: bool = False
    """The Reputation die becomes a d4."""

    def follows(self, track: Track, *, to_rider: bool) -> bool:
        return self.track in (None, track) and (to_rider or not self.only_to_riders)


@dataclass(frozen=True, slots=True, kw_only=True)
class Effect:
    """What a Happening does to one rider."""

    at_once: Change = field(default_factory=dict)
    eggs: int = 0
    rolls: Change = field(default_factory=dict)
    steps_down: Track | None = None
    setback: Setback | None = None
    scenes: Mapping[Option | None, SceneTerms] = field(default_factory=lambda: {None: PLAIN})
    """The rider's own Scene, by the option declared with it."""
    choices: Mapping[Option | None, "Effect"] = field(default_factory=dict)
    """The rider chooses one of these before the Scenes, and it takes this effect's place."""
    names_rivals: bool = False


NO_EFFECT = Effect()


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """A Scene that others may join."""

    terms: SceneTerms = PLAIN
    """Its terms for each member."""
    prize_alone: Change | None = None
    """Replaces the prize in the terms when nobody has joined."""
    separate: bool = False
    """Each member's result is compared with the opponent's on its own."""
    spoils: Change = field(default_factory=dict)
    """For the winners to divide."""
    until_won: bool = False
    """It replaces every Scene on its track until it is won, instead of being open once."""
    confession: Change = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Happening:
    """One row of the tables."""

    subject: str
    text: str
    everyone: Effect = NO_EFFECT
    one: Effect | None = None
    """For a rider picked by a die."""
    second: Change = field(default_factory=dict)
    """For another rider, picked next."""
    group: Group | None = None


NO_HAPPENING = Happening("No Happening", "Nothing changes.")
