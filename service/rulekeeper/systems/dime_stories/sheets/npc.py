"""The sheets of the three grades of NPC."""

from collections.abc import Iterator
from enum import auto

from pydantic import Field

from rulekeeper.engine import (
    Card,
    Choice,
    Concealable,
    Fault,
    Figure,
    GmOnly,
    Model,
    Name,
    Secret,
    Sheet,
    find,
    fold,
)
from rulekeeper.systems.dime_stories.dice import Sides
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import (
    Damage,
    Recovery,
    conditions,
    damages,
    name_faults,
)

OPPOSITION = "Opposition"
_OPPOSITION_KEY = fold(OPPOSITION)
AVERAGE_DICE = [4, 8, 10]
NPC_WEAPON_DAMAGE = {4: 3, 8: 2, 10: 1}
"""The damage of an NPC's weapon, by its die. That of a d6 is the GM's to set."""


class NpcGrade(Choice):
    """How much of a threat an NPC is."""

    WEAKER = auto()
    AVERAGE = auto()
    TOUGHER = auto()


GRADE_RULES = {
    NpcGrade.WEAKER: rules.NPC_WEAKER,
    NpcGrade.AVERAGE: rules.NPC,
    NpcGrade.TOUGHER: rules.NPC_TOUGHER,
}


class NpcTrait(Model):
    """One of an NPC's three Traits."""

    name: Name
    """What it is called."""
    die: Secret[Sides]
    """Its die."""
    damage: Secret[Damage | None] = None
    """Its damage, if it is a weapon."""
    heavy: Secret[bool] = False
    """Whether it is a rare weapon that does 2, 4 or 6."""
    healing: Secret[bool] = False
    """Whether it lets the NPC heal without care."""

    @property
    def is_weapon(self) -> bool:
        return self.damage is not None

    @property
    def text(self) -> str:
        damage = f", damage {self.damage}" if self.is_weapon else ""
        healing = ", healing" if self.healing else ""
        return f"{self.name} d{self.die}{damage}{healing}"

    @property
    def allowed_damage(self) -> tuple[int, ...]:
        """What it may do as a weapon."""
        usual = NPC_WEAPON_DAMAGE.get(self.die)
        return (usual * (2 if self.heavy else 1),) if usual else damages(self.heavy)

    def damage_fault(self, index: int) -> Fault:
        sort = "heavy " if self.heavy else ""
        figures = " or ".join(map(str, self.allowed_damage))
        message = f"{self.name}, a {sort}d{self.die} weapon, needs a damage of {figures}."
        rule = rules.HEAVY_WEAPONS if self.heavy else rules.NPC_TOUGHER if self.die == 6 else rules.NPC
        return Fault(field=f"traits[{index}].damage", rule=rule, message=message)


class Npc(Sheet, Concealable):
    """Someone whom the GM plays."""

    grade: Secret[NpcGrade] = NpcGrade.AVERAGE
    """How much of a threat it is."""
    traits: tuple[NpcTrait, ...] = Field(max_length=10)
    """Its three Traits."""
    health: Secret[int] = Field(ge=0, le=99)
    """Health left. At 0 the NPC is dead."""
    max_health: Secret[int] = Field(ge=1, le=99)
    """Its full Health."""
    recovery: Recovery = Recovery()
    """How far healing has come."""
    side: GmOnly[Name | None] = None
    """The side that it fights on, if not "Opposition". A friendly NPC's is "Posse"."""
    defends_with: Secret[Name | None] = None
    """The Trait that it rolls when attacked, if not its best that is no weapon."""

    @property
    def side_key(self) -> str:
        """The name of its side, as sides are compared."""
        return fold(self.side) if self.side else _OPPOSITION_KEY

    def trait_named(self, name: str, field: str) -> NpcTrait:
        return find(self.traits, name, what="Trait", rule=rules.NPC, field=field)

    def trait_to_roll(self, name: str | None, field: str, *, attacking: bool = False) -> NpcTrait:
        """The Trait that the GM names, or else the best weapon in an attack and the best other Trait."""
        if name is not None:
            return self.trait_named(name, field)
        return max(self.traits, key=lambda trait: (trait.is_weapon == attacking, trait.die))

    def defending_trait(self, name: str | None, field: str) -> NpcTrait:
        """The Trait that the GM names for this attack on it, or else the one that it `defends_with`."""
        return self.trait_to_roll(name or self.defends_with, field)

    def as_card(self) -> Card:
        lines = [
            f"{self.grade.label.capitalize()} NPC",
            f"Traits: {'; '.join(trait.text for trait in self.traits)}",
        ]
        if self.defends_with:
            lines.append(f"Defends with {self.defends_with}")
        figures = [Figure("Health", self.health, self.max_health)]
        return Card(figures, conditions(self.health, self.recovery, self.side), lines)

    def faults(self) -> Iterator[Fault]:
        for field, message in self._grade_faults():
            yield Fault(field=field, rule=GRADE_RULES[self.grade], message=message)
        if self.health > self.max_health:
            message = f"This NPC has at most {self.max_health} Health."
            yield Fault(field="health", rule=rules.HEALTH, message=message)
        yield from name_faults((trait.name for trait in self.traits), "traits", rules.NPC)
        if self.defends_with and fold(self.defends_with) not in (fold(each.name) for each in self.traits):
            message = f'There is no Trait named "{self.defends_with}" to defend with.'
            yield Fault(field="defendsWith", rule=rules.CONTEST, message=message)
        for index, trait in enumerate(self.traits):
            if (trait.damage is not None or trait.heavy) and trait.damage not in trait.allowed_damage:
                yield trait.damage_fault(index)

    def _grade_faults(self) -> Iterator[tuple[str, str]]:
        dice = sorted(trait.die for trait in self.traits)
        if self.grade is NpcGrade.TOUGHER:
            if len(dice) != 3 or 4 in dice:
                yield "traits", "A tougher NPC has three Traits, each a d6, a d8 or a d10."
            if dice and self.max_health > 2 * dice[-1]:
                yield (
                    "maxHealth",
                    f"A tougher NPC whose best is d{dice[-1]} has at most {2 * dice[-1]} Health.",
                )
            return
        if dice != AVERAGE_DICE:
            yield "traits", "An average or weaker NPC has three Traits: a d4, a d8 and a d10."
        if self.grade is NpcGrade.WEAKER and self.max_health != 1:
            yield "maxHealth", "A weaker NPC has 1 Health."
        if self.grade is NpcGrade.AVERAGE and self.max_health not in dice:
            yield "maxHealth", "An average NPC's Health is the sides of one of its Traits."

    def signs_of_play(self) -> Iterator[Fault]:
        if self.health < self.max_health or self.recovery != Recovery():
            yield Fault(field="health", rule=rules.HEALTH, message="A new NPC is unhurt and untreated.")
