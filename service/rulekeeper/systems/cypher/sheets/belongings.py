"""What a character knows and carries."""

from enum import auto
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field, StringConstraints, ValidationInfo, field_validator
from pydantic_core import PydanticKnownError

from rulekeeper.engine import Choice, Model, Name
from rulekeeper.systems.cypher.terms import Points, Price, RollUse, SmallAmount, Stat, Steps

TOP_CYPHER_LEVEL = 20

Description = Annotated[str, StringConstraints(max_length=5000)]
AppliesTo = Annotated[tuple[RollUse, ...], Field(max_length=len(RollUse))]


class SkillLevel(Choice):
    """An inability hinders by 1, practice changes nothing, training eases by 1, and specialization by 2."""

    INABILITY = auto()
    PRACTICED = auto()
    TRAINED = auto()
    SPECIALIZED = auto()


class Skill(Model):
    """Something that a character is good or bad at."""

    name: Name
    """What it covers."""
    level: SkillLevel = SkillLevel.TRAINED
    """How good the character is."""
    applies_to: AppliesTo = ()
    """The rolls that it is for. With none listed, it is for any that the GM allows."""


class TemporarySkill(Model):
    """Training that holds in one setting, until the GM ends it."""

    name: Name
    """What it covers."""
    setting: Name
    """Where it holds."""

    @property
    def text(self) -> str:
        return self.name if self.name == self.setting else f"{self.name} in {self.setting}"


class Ability(Model):
    """A special ability: free, or paid for from a pool."""

    refused_shapes = (
        {
            "required": ["cost"],
            "properties": {"cost": {"type": "integer", "minimum": 1}, "pool": {"type": "null"}},
        },
    )

    name: Name
    """What it is called."""
    cost: SmallAmount = 0
    """Its cost in points, before Edge."""
    pool: Stat = Field(default=None, validate_default=True)
    """The pool that pays for it. A free ability may leave it out, and then has `INTELLECT`."""
    other_pool: Stat | None = None
    """For a cost such as "Speed or Intellect", the second pool. It pays when a call draws on it."""
    variable_cost: bool = False
    """Whether more may be spent on it, as with a cost of "2+"."""
    eases: Steps = 0
    """The steps by which it eases a task that it is used on."""
    damage: SmallAmount | None = None
    """If it is an attack of its own, what a hit deals."""
    resisted_by: Stat = Stat.SPEED
    """If it is an attack of its own, the defense that it tests."""
    bonus_damage: SmallAmount = 0
    """What it adds to the damage of an attack that it is used on."""
    ignores_armor: bool = False
    """Whether Armor is useless against an attack that it is used on."""
    applies_to: AppliesTo = ()
    """The rolls that it is for. With none listed, it is for any that the GM allows."""
    description: Description | None = None
    """What it does."""

    @field_validator("pool", mode="before")
    @classmethod
    def _only_a_cost_needs_a_pool(cls, pool: Any, info: ValidationInfo) -> Any:
        if pool is None and info.data.get("cost"):
            raise PydanticKnownError("missing")
        return Stat.INTELLECT if pool is None else pool

    @property
    def is_for_attacks(self) -> bool:
        return self.damage is not None or self.bonus_damage > 0 or self.ignores_armor

    @property
    def text(self) -> str:
        """Such as "Bolt (2+ Intellect, 4 damage)"."""
        facts = []
        if self.cost or self.variable_cost:
            pools = " or ".join(pool.label for pool in (self.pool, self.other_pool) if pool)
            facts.append(f"{self.cost}{'+' if self.variable_cost else ''} {pools}")
        if self.damage is not None:
            facts.append(f"{self.damage} damage")
        if self.bonus_damage:
            facts.append(f"+{self.bonus_damage} damage")
        if self.ignores_armor:
            facts.append("ignores Armor")
        if self.eases:
            facts.append(f"eases by {self.eases}")
        return f"{self.name} ({', '.join(facts)})" if facts else self.name

    def paying_pool(self, drawn_on: Stat | None) -> Stat:
        return drawn_on if drawn_on and drawn_on is self.other_pool else self.pool


class WeaponWeight(Choice):
    """Light weapons deal 2 damage, medium ones 4 and heavy ones 6."""

    LIGHT = auto()
    MEDIUM = auto()
    HEAVY = auto()


WEAPON_DAMAGE = {WeaponWeight.LIGHT: 2, WeaponWeight.MEDIUM: 4, WeaponWeight.HEAVY: 6}


class AttackStyle(Choice):
    """How a weapon is used. Hand to hand draws on Might, firearms on Speed, and the rest on Intellect."""

    HAND_TO_HAND = auto()
    FIREARM = auto()
    TECHNOLOGICAL = auto()
    STRATEGIC = auto()
    TELEKINETIC = auto()

    @cached_property
    def pool(self) -> Stat:
        if self is AttackStyle.HAND_TO_HAND:
            return Stat.MIGHT
        return Stat.SPEED if self is AttackStyle.FIREARM else Stat.INTELLECT


class Weapon(Model):
    """Something to attack with."""

    name: Name
    """What it is called."""
    weight: WeaponWeight
    """What sets its damage."""
    style: AttackStyle = AttackStyle.HAND_TO_HAND
    """What sets the pool of its attacks."""
    bonus_damage: SmallAmount = 0
    """Damage beyond that of its weight."""
    ignores_armor: bool = False
    """Whether Armor is useless against it."""
    ongoing_damage: SmallAmount = 0
    """What a hit goes on dealing at the end of every round."""
    price: Price | None = None
    """What it is worth."""

    @property
    def pool(self) -> Stat:
        return self.style.pool

    @property
    def resisted_by(self) -> Stat:
        return Stat.SPEED

    @property
    def damage(self) -> int:
        return WEAPON_DAMAGE[self.weight] + self.bonus_damage


UNARMED = Weapon(name="Unarmed", weight=WeaponWeight.LIGHT)


class Item(Model):
    """A piece of equipment."""

    name: Name
    """What it is called."""
    eases: Steps = 1
    """The steps that it is worth as an asset, on a task that it suits."""
    applies_to: AppliesTo = ()
    """The rolls that it is for. With none listed, it is for any that the GM allows."""
    price: Price | None = None
    """What it is worth."""


class Cypher(Model):
    """A piece of equipment that works once."""

    name: Name
    """What it is called. A character may carry several of one name."""
    eases: Steps = 0
    """The steps that it is worth as an asset, on a task that it is used on."""
    applies_to: AppliesTo = ()
    """The rolls that it is for. With none listed, it is for any that the GM allows."""
    level: Annotated[int, Field(ge=1, le=TOP_CYPHER_LEVEL)] | None = None
    """How strong it is."""
    restores: Points | None = None
    """The points that it gives back when it is used with no roll."""
    description: Description | None = None
    """What it does."""

    @property
    def text(self) -> str:
        return f"{self.name} (level {self.level})" if self.level else self.name
