"""A player's character."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rulekeeper.engine import Card, Fault, Figure, Model, Name, PlayerSheet, fold, repeated
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import Ability, Cypher, Item, Skill, TemporarySkill, Weapon
from rulekeeper.systems.cypher.sheets.conditions import MOST_CONDITIONS, Condition, condition_faults
from rulekeeper.systems.cypher.sheets.last_roll import LastRoll, PendingDefense
from rulekeeper.systems.cypher.terms import (
    MIGHT,
    SPEED,
    STATS,
    STEPS_TO_DEATH,
    TOP_EFFORT,
    TOP_TIER,
    TRACK,
    AdvancementStep,
    Amount,
    CharacterType,
    DamageTrack,
    Initiative,
    Points,
    Price,
    Rest,
    SheetDescription,
    Stat,
    Steps,
    TrackSteps,
    opening_of,
    points_of,
)

HEAVY_ARMOR = 3
MOST_PENDING_DEFENSES = 100
_VOWEL_SOUND = re.compile(r"hono|honest|hour|heir|(?!eu|one\b|uni[cfqtv]|us[eu]|uti|uto)[aeiou]")


class Pool(Model):
    """Points that pay for Effort and abilities, and that absorb damage."""

    current: Amount
    """What it holds now."""
    maximum: int = Field(ge=1, le=1000)
    """What it holds when full."""
    edge: int = Field(default=0, ge=0, le=100)
    """The discount on what an action costs from it."""


class Concept(Model):
    """Who a character is, and what they know and carry."""

    descriptor: Name
    """The adjective in the character's sentence."""
    type: CharacterType
    """The noun in the sentence. For a type of another name, the one that it is most like."""
    type_name: Name | None = None
    """What the setting calls the type, such as "Glaive". It takes the type's place in the sentence."""
    focus: Name
    """The verb in the sentence: "hacks computers"."""
    flavor: Name | None = None
    """A second set of abilities that the character may draw on."""
    armor: Steps = 0
    """What comes off Might damage: 1 for light armor, 2 for medium and 3 for heavy."""
    speed_effort_cost: Steps | None = None
    """What armor adds to each level of Speed Effort under `FULL`. By default the Armor, up to 3."""
    recovery_bonus: Steps = 0
    """What is added to every recovery roll."""
    extra_rests: Steps = 0
    """How many more rests of one action each cycle has."""
    skills: tuple[Skill, ...] = Field(default=(), max_length=100)
    """Skills and inabilities."""
    abilities: tuple[Ability, ...] = Field(default=(), max_length=100)
    """Special abilities."""
    weapons: tuple[Weapon, ...] = Field(default=(), max_length=50)
    """Weapons. Anyone can also attack unarmed."""
    equipment: tuple[Item, ...] = Field(default=(), max_length=100)
    """Equipment that can serve as assets."""
    cyphers: tuple[Cypher, ...] = Field(default=(), max_length=20)
    """The cyphers carried."""
    wealth: Price | None = None
    """The highest price that the character can meet."""
    description: SheetDescription | None = None
    """Looks, history, notes: whatever has no other field. No rule reads it."""

    @property
    def sentence(self) -> str:
        article = "an" if _VOWEL_SOUND.match(fold(self.descriptor)) else "a"
        return f"I am {article} {self.descriptor} {self.type_name or self.type.label} who {self.focus}"

    @property
    def armor_cost(self) -> int:
        return min(self.armor, HEAVY_ARMOR) if self.speed_effort_cost is None else self.speed_effort_cost


class Character(Concept, PlayerSheet):
    """A player's character. Its empty pools and `trackSteps` give its place on the damage track."""

    tier: int = Field(default=1, ge=1, le=100)
    """From 1 to 6."""
    might: Pool
    """Strength and endurance."""
    speed: Pool
    """Quickness and agility."""
    intellect: Pool
    """Wits and will."""
    effort: int = Field(default=1, ge=1, le=100)
    """The most levels of Effort on one task, from 1 to 6."""
    cypher_limit: Steps = 2
    """The most cyphers that the character may carry."""
    xp: int = Field(default=0, ge=0, le=1_000_000)
    """Experience points not yet spent."""
    temporary_skills: tuple[TemporarySkill, ...] = Field(default=(), max_length=50)
    """Training bought for one setting."""
    advancement_steps: tuple[AdvancementStep, ...] = Field(default=(), max_length=10)
    """The steps bought toward the next tier."""
    next_rest: Rest = Rest.ONE_ACTION
    """How long the next rest takes."""
    extra_rests_taken: Steps = 0
    """How many of the extra rests this cycle has used."""
    pending_recovery: Annotated[int, Field(ge=1, le=1000)] | None = None
    """Points from a rest that wait to be placed."""
    offered_intrusion: bool = False
    """Whether an intrusion that the GM offered waits for an answer."""
    rolled_intrusion: bool = False
    """Whether an intrusion from a rolled 1 waits for an answer. Unanswered, it stands at the next roll."""
    initiative: Initiative | None = None
    """When the character acts in the present fight, or null outside one."""
    ongoing_damage: Amount = 0
    """Might damage suffered at the end of every round."""
    conditions: tuple[Condition, ...] = Field(default=(), max_length=MOST_CONDITIONS)
    """The conditions that the character bears."""
    track_steps: TrackSteps = 0
    """The steps down the damage track that came with no pool emptied."""
    pending_defenses: tuple[PendingDefense, ...] = Field(default=(), max_length=MOST_PENDING_DEFENSES)
    """The second defenses that wait to be rolled, oldest first."""
    last_roll: LastRoll | None = None
    """The latest roll, for a reroll."""

    def pool(self, stat: Stat) -> Pool:
        return self.might if stat is MIGHT else self.speed if stat is SPEED else self.intellect

    @property
    def points(self) -> Points:
        return points_of(self.might.current, self.speed.current, self.intellect.current)

    @property
    def damage_track(self) -> DamageTrack:
        return TRACK[self.steps_down]

    @property
    def empty_pools(self) -> int:
        return (self.might.current, self.speed.current, self.intellect.current).count(0)

    @property
    def steps_down(self) -> int:
        return min(STEPS_TO_DEATH, self.empty_pools + self.track_steps)

    @property
    def alive(self) -> bool:
        return self.empty_pools + self.track_steps < STEPS_TO_DEATH

    @property
    def can_act(self) -> bool:
        return self.empty_pools + self.track_steps < 2

    @property
    def faces_intrusion(self) -> bool:
        return self.offered_intrusion or self.rolled_intrusion

    def room_in(self, stat: Stat) -> int:
        return self.pool(stat).maximum - self.pool(stat).current

    def holding(self, points: dict[Stat, int], **changes: object) -> "Character":
        """A copy with these points in its pools, and other changes that are known to be within bounds."""
        for stat, amount in points.items():
            pool = self.pool(stat)
            if amount != pool.current:
                changes[stat.lower()] = Pool(current=amount, maximum=pool.maximum, edge=pool.edge)
        return self.model_copy(update=changes)

    def as_card(self) -> Card:
        pools = [Figure(stat.label, self.pool(stat).current, self.pool(stat).maximum) for stat in STATS]
        conditions = {
            self.damage_track.capitalize(): self.damage_track is not DamageTrack.HALE,
            "Ongoing damage": self.ongoing_damage,
            **{each.name: True for each in self.conditions},
            "Second defense": self.pending_defenses and self.alive,
            "Points to place": self.pending_recovery and self.alive,
            "Intrusion": self.faces_intrusion and self.alive,
        }
        return Card(
            figures=[*pools, Figure("Armor", self.armor), Figure("XP", self.xp)],
            conditions=[name for name, holds in conditions.items() if holds],
            lines=self._card_lines(),
        )

    def _card_lines(self) -> list[str]:
        lists = {
            "Conditions": [each.text for each in self.conditions],
            "Steps down the damage track, beside empty pools": [str(self.track_steps)]
            if self.track_steps
            else [],
            "Edge": [f"{stat.label} {edge}" for stat in STATS if (edge := self.pool(stat).edge)],
            "Flavor": [self.flavor] if self.flavor else [],
            "Skills": [f"{skill.name} ({skill.level.label})" for skill in self.skills],
            "Temporary skills": [skill.text for skill in self.temporary_skills],
            "Abilities": [each.text for each in self.abilities],
            "Weapons": [f"{each.name} ({each.weight.label}, {each.damage} damage)" for each in self.weapons],
            "Equipment": [item.name for item in self.equipment],
            f"Cyphers ({len(self.cyphers)} of {self.cypher_limit})": [each.text for each in self.cyphers],
            "Wealth": [self.wealth.label] if self.wealth else [],
            "Steps bought": [step.label for step in self.advancement_steps],
        }
        return [
            f"{self.sentence}.",
            f"Tier {self.tier}, Effort {self.effort}",
            f"Recovery: d6 + {self.tier + self.recovery_bonus}; next rest: {self.next_rest.label}",
            *(f"{title}: {', '.join(entries)}" for title, entries in lists.items() if entries),
            *opening_of(self.description),
        ]

    def faults(self) -> Iterator[Fault]:
        for stat in STATS:
            if (pool := self.pool(stat)).current > pool.maximum:
                message = f"{stat.label} holds {pool.current}, above its maximum of {pool.maximum}."
                yield Fault(field=f"{stat.lower()}.current", rule=rules.CHARACTER, message=message)
        if len(self.cyphers) > self.cypher_limit:
            message = f"{len(self.cyphers)} cyphers are carried, and the limit is {self.cypher_limit}."
            yield Fault(field="cyphers", rule=rules.CYPHERS, message=message)
        yield from self._advancement_faults()
        yield from self._repeats()
        if self.conditions:
            yield from condition_faults(self.conditions)
        if self.last_roll:
            yield from self.last_roll.faults()

    def _advancement_faults(self) -> Iterator[Fault]:
        if self.tier > TOP_TIER:
            yield Fault(field="tier", rule=rules.CHARACTER, message=f"The tier stops at {TOP_TIER}.")
        if self.effort > TOP_EFFORT:
            yield Fault(field="effort", rule=rules.ADVANCEMENT, message=f"Effort stops at {TOP_EFFORT}.")
        steps = self.advancement_steps
        if steps and (self.tier >= TOP_TIER or not len(steps) == len(set(steps)) < len(AdvancementStep)):
            message = f"A tier below {TOP_TIER} holds up to three different steps; the fourth ends it."
            yield Fault(field="advancementSteps", rule=rules.ADVANCEMENT, message=message)

    def _repeats(self) -> Iterator[Fault]:
        for field in ("skills", "abilities", "weapons", "equipment"):
            if len(items := getattr(self, field)) > 1:
                for name in repeated([item.name for item in items]):
                    yield Fault(field=field, rule=rules.CHARACTER, message=f'"{name}" is listed twice.')
        if self.temporary_skills:
            for name in repeated(f"{skill.name} in {skill.setting}" for skill in self.temporary_skills):
                message = f'"{name}" is listed twice.'
                yield Fault(field="temporarySkills", rule=rules.TEMPORARY_SKILL, message=message)

    def signs_of_play(self) -> Iterator[Fault]:
        for stat in STATS:
            if self.pool(stat).current < self.pool(stat).maximum:
                message = f"A new character's {stat.label} is full."
                yield Fault(field=f"{stat.lower()}.current", rule=rules.CHARACTER, message=message)
        for name, (rule, fact) in _WHEN_NEW.items():
            field = Character.model_fields[name]
            if getattr(self, name) != field.default:
                yield Fault(field=field.alias or name, rule=rule, message=f"A new character {fact}.")


_WHEN_NEW = {
    "tier": (rules.CHARACTER, "is tier 1"),
    "effort": (rules.CHARACTER, "has Effort 1"),
    "xp": (rules.XP_AWARDS, "has no XP"),
    "advancement_steps": (rules.ADVANCEMENT, "has bought no steps"),
    "temporary_skills": (rules.TEMPORARY_SKILL, "has no temporary skills"),
    "next_rest": (rules.RECOVERY, "has not rested"),
    "extra_rests_taken": (rules.RECOVERY, "has taken no extra rest"),
    "pending_recovery": (rules.RECOVERY, "has no points to place"),
    "offered_intrusion": (rules.INTRUSION, "has been offered no intrusion"),
    "rolled_intrusion": (rules.SPECIAL_ROLLS, "has rolled no intrusion"),
    "initiative": (rules.INITIATIVE, "is in no fight"),
    "ongoing_damage": (rules.ATTACK, "suffers no ongoing damage"),
    "conditions": (rules.CONDITIONS, "bears no conditions"),
    "track_steps": (rules.TRACK_STEPS, "is hale"),
    "pending_defenses": (rules.NPC_TRAITS, "has no defense to roll"),
    "last_roll": (rules.REROLL, "has made no roll"),
}
