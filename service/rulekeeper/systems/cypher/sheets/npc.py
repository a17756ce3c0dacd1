"""An NPC's sheet."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rulekeeper.engine import (
    Card,
    Concealable,
    Fault,
    Figure,
    Model,
    Name,
    Secret,
    SecretUnlessZero,
    Sheet,
    find,
    repeated,
    violation,
)
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.blows import Harm
from rulekeeper.systems.cypher.sheets.conditions import (
    MOST_CONDITIONS,
    Condition,
    condition_faults,
    costing_turns,
)
from rulekeeper.systems.cypher.terms import (
    MOST_FIGHTERS,
    Amount,
    Level,
    SheetDescription,
    Side,
    Stat,
    Steps,
    TrackSteps,
    opening_of,
)

MOST_ATTACKS_PER_ROUND = 10
Targets = Annotated[int, Field(ge=1, le=MOST_FIGHTERS)]


class SecondDefense(Model):
    """A further roll that a hit calls for, and what failing it costs."""

    pool: Stat = Stat.MIGHT
    """The pool with which a character defends."""
    level: Level | None = None
    """Its difficulty. By default, that of the attack."""
    damage: Amount = 0
    """The further damage."""
    damage_pool: Stat = Stat.MIGHT
    """The pool that the damage strikes."""
    ignores_armor: bool = False
    """Whether Armor is useless against it."""
    condition: Condition | None = None
    """A condition that it gives."""
    track_steps: TrackSteps = 0
    """The steps by which it moves a character down the damage track."""

    @property
    def harm(self) -> Harm:
        return Harm(self.damage, self.damage_pool, self.ignores_armor, 0, self.condition, self.track_steps)


class NpcAttack(Model):
    """One of an NPC's ways to attack."""

    name: Name
    """What it is called."""
    level: Level | None = None
    """The difficulty of defending against it. By default, that of the NPC's usual attack."""
    damage: Amount | None = None
    """What it deals. By default, the NPC's usual damage."""
    damage_pool: Stat = Stat.MIGHT
    """The pool that its damage strikes."""
    ignores_armor: bool = False
    """Whether Armor is useless against it."""
    ongoing_damage: Amount = 0
    """What a hit goes on dealing at the end of every round."""
    defense_pool: Stat = Stat.SPEED
    """The pool with which a character defends against it."""
    targets: Targets = 1
    """How many it can strike at once. Each defends for themselves."""
    condition: Condition | None = None
    """A condition that a hit gives."""
    track_steps: TrackSteps = 0
    """The steps by which a hit moves a character down the damage track."""
    second_defense: SecondDefense | None = None
    """A further roll that a hit calls for."""


class NpcModifications(Model):
    """Where an NPC is more than its level says."""

    side: Side = Side.FOES
    """Whom it fights for."""
    description: Secret[SheetDescription | None] = None
    """Its looks, motive and habits: whatever has no other field. No rule reads it."""
    attack_level: Secret[Level | None] = None
    """The level at which it attacks, if not its own."""
    defense_level: Secret[Level | None] = None
    """The level of its Speed defense, which most attacks test, if not its own."""
    might_defense_level: Secret[Level | None] = None
    """The level of its Might defense, if not its own."""
    intellect_defense_level: Secret[Level | None] = None
    """The level of its Intellect defense, if not its own."""
    initiative_level: Secret[Level | None] = None
    """The level at which it takes initiative, if not its own."""
    attacks: Secret[tuple[NpcAttack, ...]] = Field(default=(), max_length=20)
    """Its attacks beside the usual one."""
    attacks_per_round: Secret[int] = Field(default=1, ge=1, le=MOST_ATTACKS_PER_ROUND)
    """How many attacks it makes in its turn."""
    regains: Secret[Amount] = 0
    """The health that it gets back as each round ends, while it stands."""
    targets: Secret[Targets] = 1
    """How many its usual attack can strike at once."""
    inflicts_condition: Secret[Condition | None] = None
    """A condition that a hit of its usual attack gives."""
    inflicts_track_steps: Secret[TrackSteps] = 0
    """The steps by which a hit of its usual attack moves a character down the damage track."""
    second_defense: Secret[SecondDefense | None] = None
    """A further roll that a hit of its usual attack calls for."""


class Npc(NpcModifications, Concealable, Sheet):
    """A creature or a person whom the GM plays. Against a character, it never rolls."""

    level: Secret[Level]
    """The difficulty of every roll against it for which it has no other level."""
    health: Secret[Amount]
    """The damage that it can still take. At 0 it is defeated."""
    max_health: Secret[int] = Field(ge=1, le=1000)
    """Its health when unhurt."""
    armor: Secret[Steps] = 0
    """What comes off the damage of each hit."""
    damage: Secret[Amount]
    """What it deals when a defense fails."""
    damage_pool: Secret[Stat] = Stat.MIGHT
    """The pool that its damage strikes."""
    ignores_armor: Secret[bool] = False
    """Whether Armor is useless against it."""
    inflicts_ongoing_damage: Secret[Amount] = 0
    """What its hits go on dealing at the end of every round."""
    ongoing_damage: SecretUnlessZero[Amount] = 0
    """What it suffers at the end of every round."""
    hits_taken: int = Field(default=0, ge=0, le=1_000_000)
    """How often damage has fallen on it, whether or not its Armor held."""
    conditions: tuple[Condition, ...] = Field(default=(), max_length=MOST_CONDITIONS)
    """The conditions that it bears."""

    @property
    def is_ally(self) -> bool:
        return self.side is Side.CHARACTERS

    def level_defending(self, defense: Stat) -> int:
        if defense is Stat.SPEED:
            return self.defense_level or self.level
        return (
            self.might_defense_level if defense is Stat.MIGHT else self.intellect_defense_level
        ) or self.level

    def level_attacking(self, attack: NpcAttack | None) -> int:
        return (attack.level if attack else None) or self.attack_level or self.level

    def harm(self, attack: NpcAttack | None) -> Harm:
        if attack is None:
            return Harm(
                self.damage,
                self.damage_pool,
                self.ignores_armor,
                self.inflicts_ongoing_damage,
                self.inflicts_condition,
                self.inflicts_track_steps,
            )
        damage = self.damage if attack.damage is None else attack.damage
        return Harm(
            damage,
            attack.damage_pool,
            attack.ignores_armor,
            attack.ongoing_damage,
            attack.condition,
            attack.track_steps,
        )

    def find_attack(self, name: str | None) -> NpcAttack | None:
        """With no name it is the usual attack, which is None."""
        if name is None:
            return None
        return find(self.attacks, name, what="attack", rule=rules.NPC_LEVELS, field="attack")

    def as_card(self) -> Card:
        conditions = {
            "Ally": self.is_ally,
            "Defeated": not self.health,
            "Ongoing damage": self.ongoing_damage,
            **{each.name: True for each in self.conditions},
        }
        traits = {
            "Attacks per round": self.attacks_per_round if self.attacks_per_round > 1 else 0,
            "Health regained each round": self.regains,
            "Conditions": ", ".join(each.text for each in self.conditions),
        }
        other_levels = {
            "Speed defense": self.defense_level,
            "Might defense": self.might_defense_level,
            "Intellect defense": self.intellect_defense_level,
            "Initiative": self.initiative_level,
        }
        return Card(
            figures=[
                Figure("Health", self.health, self.max_health),
                Figure("Level", self.level),
                Figure("Armor", self.armor),
            ],
            conditions=[name for name, holds in conditions.items() if holds],
            lines=[
                *(self._attack_line(attack) for attack in (None, *self.attacks)),
                *(f"{what}: level {level}" for what, level in other_levels.items() if level),
                *(f"{what}: {value}" for what, value in traits.items() if value),
                *opening_of(self.description),
            ],
        )

    def _attack_line(self, attack: NpcAttack | None) -> str:
        level, way = self.level_attacking(attack), attack or self
        facts = [f"level {level}", *self.harm(attack).facts]
        if way.targets > 1:
            facts.append(f"{way.targets} targets")
        line = f"{attack.name if attack else 'Attack'}: {', '.join(facts)}"
        if second := way.second_defense:
            defense = f"{second.pool.label} defense at level {second.level or level}"
            line += f"; then a {defense}, or {', '.join(second.harm.facts)}"
        return line

    def faults(self) -> Iterator[Fault]:
        if self.attacks:
            for name in repeated(attack.name for attack in self.attacks):
                yield Fault(field="attacks", rule=rules.NPC_LEVELS, message=f'"{name}" is listed twice.')
        if self.conditions:
            yield from condition_faults(self.conditions)
        if self.health > self.max_health:
            yield Fault(field="health", rule=rules.NPC, message="Health is above its maximum.")

    def signs_of_play(self) -> Iterator[Fault]:
        if self.health < self.max_health:
            yield Fault(field="health", rule=rules.NPC, message="A new NPC has all its health.")
        if self.hits_taken:
            yield Fault(field="hitsTaken", rule=rules.NPC, message="A new NPC has not been hit.")
        if self.ongoing_damage:
            yield Fault(field="ongoingDamage", rule=rules.ATTACK, message="A new NPC suffers no damage.")
        if self.conditions:
            yield Fault(field="conditions", rule=rules.CONDITIONS, message="A new NPC bears no conditions.")


def require_standing(npc: Npc, field: str = "npc") -> None:
    """A defeat is plain for all to see, so this refusal gives no hidden figure away."""
    if not npc.health:
        raise violation(rules.NPC, f"{npc.name} is already defeated.", field, public=True)


def require_able_to_attack(npc: Npc, field: str = "npc") -> None:
    require_standing(npc, field)
    if condition := costing_turns(npc.conditions):
        message = f"{npc.name} has no turn until this ends: {condition.name}."
        raise violation(rules.CONDITIONS, message, field, public=True)
