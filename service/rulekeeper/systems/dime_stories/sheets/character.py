"""The sheet of a player's character, and what it shares with an NPC's."""

from collections.abc import Iterable, Iterator
from enum import auto
from typing import Annotated

from pydantic import Field

from rulekeeper.engine import (
    Card,
    Choice,
    Fault,
    Figure,
    GmOnly,
    Model,
    Name,
    PlayerSheet,
    Secret,
    Text,
    find,
    fold,
    repeated,
)
from rulekeeper.systems.dime_stories.dice import Sides
from rulekeeper.systems.dime_stories.rules import rules

MOST_LUCK = 3
POSSE = "Posse"
_POSSE_KEY = fold(POSSE)
STARTING_ABILITIES = [4, 6, 10]
STARTING_DICE = [4, 6, 8]
WEAPON_DAMAGE = {4: 3, 6: 2, 8: 1}
"""The damage of a starting or bought weapon, by its die."""

Damage = Annotated[int, Field(ge=0, le=99)]


def damages(heavy: bool) -> tuple[int, ...]:
    """What an ordinary or a heavy weapon can do."""
    return (2, 4, 6) if heavy else (1, 2, 3)


def hours_text(count: int) -> str:
    return "1 hour" if count == 1 else f"{count} hours"


def conditions(health: int, recovery: "Recovery", side: str | None) -> list[str]:
    """What anyone at the table can see of a character or an NPC."""
    if not health:
        return ["Dead"]
    shown = [f"Side: {side}"] if side else []
    if recovery.care_wait_hours:
        shown.append(f"No care for {hours_text(recovery.care_wait_hours)}")
    return shown


def name_faults(names: Iterable[str], field: str, rule: str) -> Iterator[Fault]:
    for name in repeated(names):
        yield Fault(field=field, rule=rule, message=f'The name "{name}" is used twice.')


class Ability(Choice):
    """Draw is speed and skill, Grit is toughness and nerve, and Thinkin' is wit and charm."""

    DRAW = auto()
    GRIT = auto()
    THINKIN = auto()

    @property
    def label(self) -> str:
        return "Thinkin'" if self is Ability.THINKIN else self.capitalize()


class Trait(Model):
    """Something that a character is, knows or believes."""

    name: Name
    """What it is called."""
    die: Sides
    """Its die."""
    healing: bool = False
    """Whether it lets the character heal without care."""
    anything_is_a_weapon: bool = False
    """Whether it lifts the penalty for improvised weapons."""

    @property
    def text(self) -> str:
        healing = ", healing" if self.healing else ""
        brawling = ", anything is a weapon" if self.anything_is_a_weapon else ""
        return f"{self.name} d{self.die}{healing}{brawling}"


class LootKind(Choice):
    """What sort of thing a piece of Loot is."""

    GEAR = auto()
    VEHICLE = auto()
    WEAPON = auto()


class Loot(Model):
    """Something that a character owns."""

    name: Name
    """What the thing is called. Rolls name it by this."""
    kind: LootKind
    """What sort of thing it is."""
    trait: Name
    """Its Loot Trait: what it is good for."""
    die: Sides
    """The die of its Loot Trait."""
    damage: Damage | None = None
    """A weapon's damage. When a weapon is created, bought or found, it may be left to follow from the die."""
    heavy: bool = False
    """Whether it is a rare weapon that does 2, 4 or 6."""

    @property
    def is_weapon(self) -> bool:
        return self.kind is LootKind.WEAPON

    @property
    def is_stock(self) -> bool:
        """Whether a character could start with it or buy it."""
        usual = WEAPON_DAMAGE.get(self.die) if self.is_weapon else None
        return self.die in STARTING_DICE and self.damage == usual and not self.heavy

    @property
    def text(self) -> str:
        damage = f", damage {self.damage}" if self.is_weapon else ""
        return f"{self.name} ({self.trait} d{self.die}{damage})"

    def rated(self) -> "Loot":
        """With the damage that follows from its die, if it is a weapon and none was given."""
        if not self.is_weapon or self.damage is not None or self.die not in WEAPON_DAMAGE:
            return self
        return self.but(damage=WEAPON_DAMAGE[self.die] * (2 if self.heavy else 1))

    def faults(self, path: str) -> Iterator[Fault]:
        if not self.is_weapon and (self.damage is not None or self.heavy):
            message = f"{self.name} is no weapon, so it has no damage and cannot be heavy."
            yield Fault(field=f"{path}.damage", rule=rules.LOOT, message=message)
        if self.is_weapon and self.damage not in damages(self.heavy):
            message = f"{self.name} needs a damage of 1, 2 or 3, or of 2, 4 or 6 if it is heavy."
            rule = rules.HEAVY_WEAPONS if self.heavy else rules.LOOT
            yield Fault(field=f"{path}.damage", rule=rule, message=message)


class Recovery(Model):
    """How far healing has come."""

    hours: Secret[int] = Field(default=0, ge=0, le=23)
    """Hours spent hurt toward the next day of natural healing."""
    days: Secret[int] = Field(default=0, ge=0, le=3)
    """How many of the three days of natural healing are used up."""
    care_wait_hours: int = Field(default=0, ge=0, le=25)
    """Hours that the GM must pass before the next medical care."""


class Character(PlayerSheet):
    """A player's character."""

    concept: Text = ""
    """Who and what the character is."""
    draw: Sides
    """The die for speed and skill."""
    grit: Sides
    """The die for toughness and nerve. Its sides are the character's full Health."""
    thinkin: Sides
    """The die for wit and charm."""
    health: int = Field(ge=0, le=99)
    """Health left. At 0 the character is dead."""
    luck: int = Field(default=1, ge=0, le=99)
    """Luck in hand, 3 at most."""
    traits: tuple[Trait, ...] = Field(max_length=30)
    """The character's Traits."""
    loot: tuple[Loot, ...] = Field(max_length=50)
    """The character's Loot."""
    reward: int = Field(default=0, ge=0, le=2_000_000_000)
    """Dollars gained and not yet spent on advances."""
    recovery: Recovery = Recovery()
    """How far healing has come."""
    side: GmOnly[Name | None] = None
    """The side that the character fights on, if not "Posse"."""

    @property
    def side_key(self) -> str:
        """The name of its side, as sides are compared."""
        return fold(self.side) if self.side else _POSSE_KEY

    @property
    def max_health(self) -> int:
        return self.grit

    @property
    def improvises_freely(self) -> bool:
        return any(trait.anything_is_a_weapon for trait in self.traits)

    def die_of(self, ability: Ability) -> Sides:
        return (
            self.draw if ability is Ability.DRAW else self.grit if ability is Ability.GRIT else self.thinkin
        )

    def trait_named(self, name: str, field: str) -> Trait:
        return find(self.traits, name, what="Trait", rule=rules.TRAITS, field=field, public=True)

    def loot_named(self, name: str, field: str) -> Loot:
        return find(self.loot, name, what="Loot", rule=rules.LOOT, field=field, public=True)

    def as_card(self) -> Card:
        lines = [self.concept] if self.concept else []
        lines.append(", ".join(f"{ability.label} d{self.die_of(ability)}" for ability in Ability))
        lines.append(f"Traits: {'; '.join(trait.text for trait in self.traits)}")
        lines.append(f"Loot: {'; '.join(piece.text for piece in self.loot) or 'none'}")
        figures = [
            Figure("Health", self.health, self.max_health),
            Figure("Luck", self.luck, MOST_LUCK),
            Figure("Reward", self.reward),
        ]
        return Card(figures, conditions(self.health, self.recovery, self.side), lines)

    def faults(self) -> Iterator[Fault]:
        if not _grown_from(STARTING_ABILITIES, [self.draw, self.grit, self.thinkin]):
            message = "Draw, Grit and Thinkin' start as a d4, a d6 and a d10, and never shrink."
            yield Fault(field="draw", rule=rules.ABILITIES, message=message)
        if self.health > self.max_health:
            message = f"Grit d{self.grit} allows at most {self.max_health} Health."
            yield Fault(field="health", rule=rules.HEALTH, message=message)
        if self.luck > MOST_LUCK:
            yield Fault(field="luck", rule=rules.LUCK, message=f"Nobody holds more than {MOST_LUCK} Luck.")
        if not _grown_from(STARTING_DICE, [trait.die for trait in self.traits]):
            message = "Traits start as a d4, a d6 and a d8, and are never lost or shrunk."
            yield Fault(field="traits", rule=rules.TRAITS, message=message)
        yield from name_faults((trait.name for trait in self.traits), "traits", rules.TRAITS)
        yield from name_faults((loot.name for loot in self.loot), "loot", rules.LOOT)
        for index, loot in enumerate(self.loot):
            yield from loot.faults(f"loot[{index}]")

    def signs_of_play(self) -> Iterator[Fault]:
        abilities = sorted([self.draw, self.grit, self.thinkin])
        traits = sorted(trait.die for trait in self.traits)
        pieces = sorted(loot.die for loot in self.loot)
        for as_new, field, rule, what in (
            (abilities == STARTING_ABILITIES, "draw", rules.ABILITIES, "a d4, a d6 and a d10 as Abilities"),
            (self.health >= self.max_health, "health", rules.HEALTH, "full Health"),
            (self.luck == 1, "luck", rules.LUCK, "1 Luck"),
            (traits == STARTING_DICE, "traits", rules.TRAITS, "three Traits: a d4, a d6 and a d8"),
            (pieces == STARTING_DICE, "loot", rules.LOOT, "three pieces of Loot: a d4, a d6 and a d8"),
            (self.reward == 0, "reward", rules.REWARD, "no Reward"),
            (self.recovery == Recovery(), "recovery", rules.NATURAL_HEALING, "no healing under way"),
        ):
            if not as_new:
                yield Fault(field=field, rule=rule, message=f"A new character has {what}.")
        for index, loot in enumerate(self.loot):
            if loot.is_weapon and not loot.is_stock:
                message = "A starting weapon is not heavy, and does 3 damage at d4, 2 at d6 or 1 at d8."
                yield Fault(field=f"loot[{index}].damage", rule=rules.LOOT, message=message)


def _grown_from(start: list[int], dice: list[int]) -> bool:
    """Whether stepping up and adding dice could turn `start` into these."""
    best = sorted(dice)[-len(start) :]
    return len(best) == len(start) and all(die >= least for die, least in zip(best, start, strict=True))
