"""Gathering the dice of a pool, and stepping them."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field

from rulekeeper.engine import Model, Name, Narrator, Table, fold, require, violation
from rulekeeper.systems.dime_stories.dice import Sides, dice_text, step
from rulekeeper.systems.dime_stories.rolls.core_roll import roll_opposition, score_of
from rulekeeper.systems.dime_stories.rolls.luck import Assist, LuckSpend, after_paying, charge_luck, gain_luck
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Character, Loot, Trait
from rulekeeper.systems.dime_stories.sheets.health import require_alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc, NpcTrait

Source = Ability | Trait | Loot


class ImprovisedWeapon(Model):
    """Something snatched up to fight with, as the GM rates it."""

    name: Name
    """What it is."""
    die: Sides
    """Its die."""
    damage: int = Field(ge=1, le=99)
    """Its damage."""


class PoolChoices(NamedTuple):
    """What a character puts into a pool."""

    ability: Ability
    trait: str | None
    hindrance: str | None
    loot: str | None
    luck: LuckSpend
    assists: tuple[Assist, ...]
    improvised: ImprovisedWeapon | None = None

    @property
    def free_extras(self) -> int:
        """How many of the extra dice have the pool's place for a Trait, or for Loot, to themselves."""
        trait = bool(self.luck.extra_traits) and not (self.trait or self.hindrance)
        loot = bool(self.luck.extra_loot) and not (self.loot or self.improvised)
        return trait + loot

    @property
    def cost(self) -> int:
        """The character's own Luck."""
        uses = self.luck.uses
        return uses and uses - self.free_extras


class DicePool:
    """The dice that one side rolls, each with its label."""

    def __init__(self, narrator: Narrator, *, secret: bool = False) -> None:
        self.narrator = narrator
        self.secret = secret
        self.dice: list[Sides] = []
        self.labels: list[str] = []
        self._improvised: list[int] = []
        self._stepping: tuple[list[Sides], int, int] | None = None

    def add(self, label: str, die: Sides, rule: str, why: str, *, improvised: bool = False) -> None:
        if improvised:
            self._improvised.append(len(self.dice))
        self.dice.append(die)
        self.labels.append(label)
        self.narrator.tell(rule, "{}: {} d{}.", why, label, die, public=not self.secret)

    def step(self, steps: int, penalty: int = 0) -> None:
        """Step every die at once. An improvised weapon is spared its own `penalty`."""
        if not (steps or penalty):
            return
        before = self.dice
        self._stepping = list(before), steps, penalty
        self.dice = self.restepped(0)
        if self.narrator.explains:
            if steps and penalty:
                self.narrator.note(
                    rules.STACKING,
                    "Luck's steps up and the weapon's step down are netted first.",
                    public=True,
                )
            text = f"{dice_text(before)} steps to {dice_text(self.dice)}."
            self.narrator.note(rules.STEPS, text, public=not self.secret)

    def restepped(self, more: int) -> list[Sides]:
        """The dice as they would be with so many more steps up."""
        before, steps, penalty = self._stepping or (self.dice, 0, 0)
        return [
            step(die, steps + more - (0 if index in self._improvised else penalty))
            for index, die in enumerate(before)
        ]

    def is_same_with(self, more: int) -> bool:
        """Whether so many more steps up would change no die."""
        return self.restepped(more) == self.restepped(0)

    def sorted_dice(self) -> tuple[Sides, ...]:
        """All that its chances depend on."""
        return tuple(sorted(self.dice))

    def roll_against(
        self, table: Table, other: "DicePool", *, at_odds: bool = False
    ) -> tuple[bool, int, int]:
        """Roll both pools: whether this one wins, its score and the other's."""
        score = score_of(table, self.dice, self.labels, secret=self.secret)
        wins, opposing = roll_opposition(
            table, score, other.dice, other.labels, at_odds=at_odds, secret=other.secret
        )
        return wins, score, opposing


def npc_pool(narrator: Narrator, npc: Npc, trait: NpcTrait, rule: str = rules.CONTEST) -> DicePool:
    """The pool that an NPC starts with."""
    pool = DicePool(narrator, secret=True)
    pool.add(trait.name, trait.die, rule, f"{npc.name} rolls")
    return pool


class DicePicker:
    """What a character brings to one roll, where nothing may be used twice."""

    def __init__(self, character: Character, rule: str) -> None:
        self.character = character
        self._rule = rule
        self._used: set[int] = set()

    def ability(self, ability: Ability, field: str) -> tuple[str, Sides]:
        self._use(ability, ability.label, field)
        return ability.label, self.character.die_of(ability)

    def trait(self, name: str, field: str) -> Trait:
        trait = self.character.trait_named(name, field)
        self._use(trait, trait.name, field)
        return trait

    def loot(self, name: str, field: str) -> Loot:
        loot = self.character.loot_named(name, field)
        self._use(loot, loot.name, field)
        return loot

    def named(
        self, traits: tuple[str, ...], traits_field: str, loot: tuple[str, ...], loot_field: str
    ) -> Iterator[Trait | Loot]:
        for index, name in enumerate(traits):
            yield self.trait(name, f"{traits_field}[{index}]")
        for index, name in enumerate(loot):
            yield self.loot(name, f"{loot_field}[{index}]")

    def has_used(self, source: Source) -> bool:
        return id(source) in self._used

    def unused(self) -> list[Source]:
        """What could still join the roll, largest die first."""
        character = self.character
        sources: tuple[Source, ...] = (*Ability, *character.traits, *character.loot)
        return sorted(
            (source for source in sources if not self.has_used(source)),
            key=lambda source: -(character.die_of(source) if isinstance(source, Ability) else source.die),
        )

    def _use(self, source: Source, name: str, field: str) -> None:
        if self.has_used(source):
            raise violation(self._rule, f"{name} is already part of this roll.", field, public=True)
        self._used.add(id(source))


class Lenders:
    """The allies who lend dice to one roll, as they stand after paying."""

    def __init__(self, narrator: Narrator, *rollers: Character) -> None:
        self.narrator = narrator
        self.allies: list[Character] = []
        self.pickers: list[DicePicker] = []
        self._seen = {identity(roller) for roller in rollers}

    def lend(self, pool: DicePool, assists: tuple[Assist, ...], field: str) -> None:
        for index, assist in enumerate(assists):
            ally, path = assist.ally, f"{field}[{index}]"
            require_alive(ally, f"{path}.ally")
            message = f"{ally.name} is in this roll twice. Give namesakes an id each to tell them apart."
            require(identity(ally) not in self._seen, rules.ASSIST, message, f"{path}.ally", public=True)
            self._seen.add(identity(ally))
            picker = DicePicker(ally, rules.ASSIST)
            for lent in picker.named(assist.traits, f"{path}.traits", assist.loot, f"{path}.loot"):
                pool.add(lent.name, lent.die, rules.ASSIST, f"{ally.name} lends")
            self.pickers.append(picker)
            charge_luck(self.narrator, ally, assist.cost, path)
            self.allies.append(after_paying(ally, assist.cost))


class CharacterPool(DicePool):
    """A character's dice, gathered, paid for and stepped. Making one makes every refusal, and rolls nothing.

    `path` and `loot_field` say where the choices lie in the input. A rival's Luck buys `steps_down`.
    """

    def __init__(
        self,
        narrator: Narrator,
        character: Character,
        choices: PoolChoices,
        lenders: Lenders,
        *,
        path: str = "",
        loot_field: str = "loot",
        steps_down: int = 0,
    ) -> None:
        super().__init__(narrator)
        luck, improvised = choices.luck, choices.improvised
        if choices.trait and choices.hindrance:
            message = "A hindering Trait takes the pool's one place for a Trait. Luck can buy another."
            raise violation(rules.HINDRANCE, message, f"{path}hindrance", public=True)
        self.picker = picker = DicePicker(character, rules.LUCK_EXTRA_DIE)
        self.hindrance: Trait | None = None
        self.wielded: Loot | ImprovisedWeapon | None = improvised
        self.choices, self.cost = choices, choices.cost

        self.add(*picker.ability(choices.ability, f"{path}ability"), rules.POOL, "Ability")
        if choices.trait:
            trait = picker.trait(choices.trait, f"{path}trait")
            self.add(trait.name, trait.die, rules.POOL, "Trait")
        if choices.hindrance:
            self.hindrance = picker.trait(choices.hindrance, f"{path}hindrance")
        if choices.loot:
            self.wielded = loot = picker.loot(choices.loot, path + loot_field)
            self.add(loot.name, loot.die, rules.POOL, "Loot")
        if improvised:
            self.add(improvised.name, improvised.die, rules.IMPROVISED, "Improvised weapon", improvised=True)
        self.first_extra = len(self.dice)
        """The place of the first die that is extra or lent."""
        if luck.uses:
            self._add_extras(luck, f"{path}luck")
        lenders.lend(self, choices.assists, f"{path}assists")

        charge_luck(narrator, character, self.cost, f"{path}luck")
        if luck.uses > 1:
            narrator.tell(rules.STACKING, "{} steps and extra dice combine.", luck.uses, public=True)
        if luck.step_up:
            narrator.tell(rules.LUCK_STEP_UP, "Luck steps the pool up by {}.", luck.step_up, public=True)
        if steps_down:
            text = "The opponent's Luck steps the pool down by {}."
            narrator.tell(rules.LUCK_STEP_DOWN, text, steps_down, public=True)
        self.step(luck.step_up - steps_down, improvised_penalty(narrator, character) if improvised else 0)

    def _add_extras(self, luck: LuckSpend, path: str) -> None:
        rule, why = rules.LUCK_EXTRA_DIE, "Extra die"
        for index, ability in enumerate(luck.extra_abilities):
            self.add(*self.picker.ability(ability, f"{path}.extraAbilities[{index}]"), rule, why)
        for extra in self.picker.named(
            luck.extra_traits, f"{path}.extraTraits", luck.extra_loot, f"{path}.extraLoot"
        ):
            self.add(extra.name, extra.die, rule, why)
        if free := self.choices.free_extras:
            self.narrator.tell(rule, "The pool has a free place for {} of the extra dice.", free, public=True)

    def wastes_step_up(self) -> bool:
        """Whether the last step up that was bought changes no die."""
        return bool(self.choices.luck.step_up) and self.is_same_with(-1)

    def after_roll(self, table: Table) -> tuple[Character, int, int]:
        """The character afterward, and the Luck that a hindering Trait added or lost to the cap."""
        character = after_paying(self.picker.character, self.cost)
        if not self.hindrance:
            return character, 0, 0
        character, lost = gain_luck(table, character, 1, rules.HINDRANCE)
        return character, 1 - lost, lost


def improvised_penalty(narrator: Narrator, character: Character) -> int:
    """How many steps down an improvised weapon costs its wielder's other dice."""
    free = character.improvises_freely
    effect = "Anything is a weapon to" if free else "The improvised weapon steps down the other dice of"
    narrator.tell(rules.IMPROVISED, "{} {}.", effect, character.name, public=True)
    return 0 if free else 1


def identity(character: Character | Npc) -> tuple[str | None, str]:
    """Sheets with no id are told apart by name, so that one sent twice cannot spend its Luck twice."""
    return character.id, fold(character.name)
