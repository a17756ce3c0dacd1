"""What a sheet remembers of its last roll: enough to work the effects out again with another die."""

from collections.abc import Iterator
from enum import auto

from pydantic import Field

from rulekeeper.engine import Choice, Concealable, Fault, Model, Name, Secret, SecretUnlessZero, SheetId
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.conditions import Condition
from rulekeeper.systems.cypher.terms import Amount, Difficulty, Points, Ruleset, Stat, TrackSteps

_NO_POINTS = Points()
MOST_STEPS = 1000


class RollKind(Choice):
    """What a roll was for."""

    TASK = auto()
    INITIATIVE = auto()
    ATTACK = auto()
    DEFENSE = auto()
    RECOVERY = auto()


class SpecialRollChoice(Choice):
    """What an attacker takes from a 19 or a 20 under `FULL`."""

    DAMAGE = auto()
    EFFECT = auto()


class Strike(Model):
    """What an attack does if it hits, and how its target stood before it."""

    damage: Amount
    """The damage before any special roll and Armor."""
    ignores_armor: bool
    """Whether Armor is useless against it."""
    ongoing_damage: Amount
    """What it goes on dealing every round."""
    special_roll: SpecialRollChoice
    """What the attacker takes from a 19 or a 20."""
    npc_name: Name
    """The target's name."""
    npc_id: SheetId | None = None
    """The target's id, if it has one."""
    npc_health: Secret[Amount] = 0
    """The target's health before."""
    npc_ongoing_damage: SecretUnlessZero[Amount] = 0
    """The ongoing damage that the target already suffered."""
    npc_hits_taken: int = Field(ge=0, le=1_000_000)
    """How often the target had been hit."""


class Blow(Model):
    """Harm on its way to a character."""

    damage: Amount
    """The damage before Armor."""
    pool: Stat
    """The pool that it strikes first."""
    armor: Amount = 0
    """The Armor that counts against it."""
    ongoing_damage: Amount = 0
    """What it goes on dealing every round."""
    condition: Condition | None = None
    """A condition that it gives."""
    track_steps: TrackSteps = 0
    """The steps by which it moves the character down the damage track."""


class PendingDefense(Concealable):
    """A second defense that a hit has called for."""

    npc_name: Name
    """Whose attack it follows."""
    pool: Stat
    """The pool with which the character defends."""
    difficulty: Secret[Difficulty | None] = None
    """The difficulty of the defense."""
    blow: Secret[Blow | None] = None
    """What a failure lets through."""


class LastRoll(Concealable):
    """A character's latest roll, which 1 XP can repeat."""

    kind: RollKind
    """What it was for."""
    ruleset: Ruleset
    """The rules under which it was made."""
    roll: Secret[int | None] = Field(default=None, ge=1, le=20)
    """The die that stands, or null if none was needed."""
    final_difficulty: Secret[int] = Field(default=0, ge=0, le=100)
    """The difficulty after every ease and hindrance."""
    net_steps: int | None = Field(default=None, ge=-MOST_STEPS, le=MOST_STEPS)
    """For a roll with no difficulty, the steps that hindered it less those that eased it."""
    pools_before: Points
    """What the pools held before it."""
    ongoing_damage_before: Amount = 0
    """The ongoing damage that the character already suffered."""
    track_steps_before: TrackSteps = 0
    """The character's `trackSteps` before it."""
    condition_before: Secret[Condition | None] = None
    """The condition that the character already bore under the name of the blow's."""
    cost: Points = _NO_POINTS
    """Its price in each pool, after Edge."""
    strike: Strike | None = None
    """For an attack, what a hit does."""
    blow: Secret[Blow | None] = None
    """For a defense, what a failure lets through."""
    second_defense: Secret[PendingDefense | None] = None
    """For a defense, the second one that a failure calls for."""
    attacker_id: SheetId | None = None
    """For a defense, the id of the NPC that attacked, if it has one."""
    effect_given: bool = False
    """Whether the GM has given a condition as the effect of this 19 or 20."""

    @property
    def impaired(self) -> bool:
        pools = self.pools_before
        return self.track_steps_before > 0 or 0 in (pools.might, pools.speed, pools.intellect)

    @property
    def opponent_id(self) -> str | None:
        return self.strike.npc_id if self.strike else self.attacker_id

    @property
    def effect_to_give(self) -> bool:
        """Whether it is a 19 or a 20 whose effect is still to be named."""
        if self.effect_given or (self.roll or 0) < 19:
            return False
        taken_as_damage = self.strike and self.strike.special_roll is SpecialRollChoice.DAMAGE
        return self.ruleset is not Ruleset.FULL or not (self.impaired or taken_as_damage)

    def faults(self) -> Iterator[Fault]:
        before, cost = self.pools_before, self.cost
        if (self.strike is None) == (self.kind is RollKind.ATTACK):
            yield _fault("strike", "An attack, and no other roll, remembers a strike.")
        # A player's copy of a hidden roll lacks its die and its blow. It is legal, but cannot be rerolled.
        withheld = self.hidden and self.roll is None and self.blow is None
        if not withheld and (self.blow is None) == (self.kind is RollKind.DEFENSE):
            yield _fault("blow", "A defense, and no other roll, remembers a blow.")
        if self.kind is RollKind.RECOVERY and (self.roll or 0) > 6:
            yield _fault("roll", "A recovery roll is a d6.")
        if cost.might > before.might or cost.speed > before.speed or cost.intellect > before.intellect:
            yield _fault("cost", "The roll cost more than the pools held.")


def _fault(field: str, message: str) -> Fault:
    return Fault(field=f"lastRoll.{field}", rule=rules.REROLL, message=message)
