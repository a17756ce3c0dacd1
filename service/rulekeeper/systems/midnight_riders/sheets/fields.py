"""The fields of a game's sheet."""

from typing import Annotated

from pydantic import Field

from rulekeeper.engine import Model, Name, PlayerSheet
from rulekeeper.systems.midnight_riders.enums import Category, NpcLevel, Option, Phase, Track
from rulekeeper.systems.midnight_riders.happenings.effects import NO_HAPPENING, Effect, Happening
from rulekeeper.systems.midnight_riders.happenings.rows import HAPPENINGS
from rulekeeper.systems.midnight_riders.settings import Settings

Score = Annotated[int, Field(ge=-9999, le=9999)]
Names = Annotated[tuple[Name, ...], Field(max_length=12)]


class TrackScores(Model):
    """A number for each track."""

    madness: Score = 0
    """Madness."""
    reputation: Score = 0
    """Reputation."""

    def by_track(self) -> dict[Track, int]:
        return {Track.MADNESS: self.madness, Track.REPUTATION: self.reputation}


class Rider(TrackScores):
    """One player's rider."""

    name: Name
    """What the rider is called."""
    eggs: int = Field(default=0, ge=0, le=12)
    """Strange eggs kept, each a d4 beside the Madness die."""
    picked: bool = False
    """Whether this Event's Happening singled the rider out."""
    option: Option | None = None
    """What the rider chose when this Event's Happening asked."""
    stung: bool = False
    """Whether a police sting has made the Reputation die a d4 for this Event."""


class RolledHappening(Model):
    """Which Happening the dice gave."""

    category: Category
    """The table, from the d4."""
    number: int = Field(ge=1, le=12)
    """The row, from the d12."""

    @property
    def row(self) -> Happening:
        return HAPPENINGS[self.category][self.number - 1]


class GroupScene(Model):
    """A Group Scene that has been started and not yet rolled."""

    track: Track
    """What it is played for."""
    rival: Name | None = None
    """The rider who opposes it."""
    npc: NpcLevel | None = None
    """The level of the NPC who opposes it, unless that is the kingpin or the captain."""
    members: Names
    """Its starter, then those who have joined."""


class EventScores(Model):
    """The scores at the end of an Event."""

    event: int = Field(ge=0, le=6)
    """The Event, or 0 for the start of the game."""
    scores: tuple[TrackScores, ...] = Field(max_length=12)
    """Each rider's, in seat order."""


class GameFields(PlayerSheet):
    """All that a `Game` holds. It stands apart so that the faults can be written against it."""

    settings: Settings = Settings()
    """The variant that is played."""
    riders: tuple[Rider, ...] = Field(max_length=12)
    """Three to six riders, in seat order."""
    event: int = Field(default=0, ge=0, le=7)
    """The latest Event to have begun, or 0."""
    phase: Phase = Phase.EVENT_START
    """What the game is waiting for."""
    happening: RolledHappening | None = None
    """The Happening of the Event under way."""
    waiting: Names = ()
    """The riders whose Scenes in this Event are not over, in order."""
    deciding: Names = ()
    """The riders who must answer before play goes on, in order."""
    group: GroupScene | None = None
    """The Group Scene that is forming."""
    group_over: bool = False
    """Whether this Event's Group Scene has been played, or its captain beaten."""
    spoils: TrackScores | None = None
    """What is left to divide among those who beat the captain."""
    beast: Name | None = None
    """In the finale, the leader in Madness."""
    ladder: Names = ()
    """In the finale, those still in the running, from the bottom. In the final battle, the challengers."""
    beast_wins: int = Field(default=0, ge=0, le=9)
    """Rounds of the final battle that the beast has won."""
    challenger_wins: int = Field(default=0, ge=0, le=9)
    """Rounds of the final battle that the beast has lost."""
    winners: Names = ()
    """Who won, once the game is over."""
    history: tuple[EventScores, ...] = Field(default=(), max_length=7)
    """The scores at the start and after each Event."""

    @property
    def active_happening(self) -> Happening:
        return self.happening.row if self.happening and self.settings.apply_happenings else NO_HAPPENING

    def effect_on(self, rider: Rider) -> Effect:
        """What the Happening does to a rider, before any choice of theirs."""
        return (rider.picked and self.active_happening.one) or self.active_happening.everyone

    def winning_parts(self) -> tuple[str, ...]:
        return self.winners

    def parts(self) -> tuple[str, ...]:
        return tuple(rider.name for rider in self.riders)
