"""A character's roll: choosing and paying for the dice, then rolling them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import ClassVar, NamedTuple, Self

from rulekeeper.engine import Actor, Judged, Name, Narrator, Preview, Rolling, Table, Verdict
from rulekeeper.systems.dime_stories.dice import Sides
from rulekeeper.systems.dime_stories.rolls.core_roll import RollResult, pool_wins, result_of, verdict_of
from rulekeeper.systems.dime_stories.rolls.luck import Assists, LuckSpend, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import CharacterPool, DicePool, Lenders, PoolChoices
from rulekeeper.systems.dime_stories.sheets.character import Ability, Character


class AttemptInput(Rolling):
    """What every roll of a character's pool takes."""

    loot_field: ClassVar[str] = "loot"
    """The field in which a subclass takes the pool's Loot."""

    character: Actor[Character]
    """Who rolls."""
    ability: Ability
    """The Ability that fits."""
    trait: Name | None = None
    """A Trait that helps."""
    hindrance: Name | None = None
    """A Trait that works against the character instead, and earns 1 Luck."""
    luck: LuckSpend = LuckSpend()
    """What the character spends Luck on."""
    assists: Assists = ()
    """Allies who lend the character dice."""

    def choices(self) -> PoolChoices:
        """What goes into the pool. Only a fight has an improvised weapon."""
        loot, improvised = self.__dict__[self.loot_field], self.__dict__.get("improvised")
        return PoolChoices(
            self.ability, self.trait, self.hindrance, loot, self.luck, self.assists, improvised
        )

    def choosing(self, choices: PoolChoices) -> Self:
        """The same roll with another pool."""
        ability, trait, hindrance, loot, luck, assists, _ = choices
        return self.but(
            ability=ability,
            trait=trait,
            hindrance=hindrance,
            luck=luck,
            assists=assists,
            **{self.loot_field: loot},
        )


class CheckResult(Judged):
    """How a character's roll came out."""

    success: bool
    """Whether the character succeeded."""
    score: int | None
    """The character's score, or null for a Routine task."""
    pool: tuple[Sides, ...]
    """The character's dice after every step, without a hindering Trait."""
    cost: int
    """Luck that the character spent."""
    luck_gained: int
    """Luck that a hindering Trait added."""
    luck_lost: int
    """Luck that a hindering Trait would have added, had the character not held 3."""
    character: Character
    """The character afterward."""
    allies: tuple[Character, ...]
    """Everyone listed as lending dice, afterward, in the order given."""

    def verdict(self) -> Verdict:
        return verdict_of(self.success)


class DecidingRoll(NamedTuple):
    """All that a roll's chance depends on: `succeeds(table, *terms)`."""

    succeeds: Callable[..., bool]
    terms: tuple[Hashable, ...]


class Attempt(ABC):
    """A character's roll, ready to be made. Making one makes every refusal, and rolls nothing."""

    def __init__(
        self, narrator: Narrator, request: AttemptInput, *rivals: Character, steps_down: int = 0
    ) -> None:
        character, choices, field = request.character, request.choices(), request.loot_field
        self.lenders = Lenders(narrator, character, *rivals)
        self.pool = CharacterPool(
            narrator, character, choices, self.lenders, loot_field=field, steps_down=steps_down
        )

    @abstractmethod
    def roll(self, table: Table) -> RollResult:
        """Roll the dice and nothing else."""

    @abstractmethod
    def deciding_roll(self) -> DecidingRoll: ...

    @abstractmethod
    def wastes_luck(self) -> bool:
        """Whether, as far as players know, some of the Luck spent leaves the chance as it was."""

    def tell_price(self, preview: Preview) -> None:
        preview.cost = cost_text(self.pool.cost, self.pool.choices.assists)
        preview.is_wasted = bool(preview.cost) and self.wastes_luck()

    def play(self, table: Table) -> CheckResult:
        """Roll, and then award the Luck for a hindering Trait."""
        if preview := table.preview:
            self.tell_price(preview)
            succeeds, terms = self.deciding_roll()
            preview.rolls(succeeds, *terms)
        rolled = self.roll(table)
        character, gained, lost = self.pool.after_roll(table)
        return CheckResult(
            success=rolled.success,
            score=rolled.score,
            pool=() if rolled.score is None else tuple(self.pool.dice),
            cost=self.pool.cost,
            luck_gained=gained,
            luck_lost=lost,
            character=character,
            allies=tuple(self.lenders.allies),
        )


class OpposedAttempt(Attempt):
    """An attempt against another pool, which wins a tie only if the two are `at_odds`."""

    against: DicePool
    at_odds = False
    opposing_score = 0

    def deciding_roll(self) -> DecidingRoll:
        return DecidingRoll(pool_wins, (self.pool.sorted_dice(), self.against.sorted_dice(), self.at_odds))

    def roll(self, table: Table) -> RollResult:
        success, score, self.opposing_score = self.pool.roll_against(
            table, self.against, at_odds=self.at_odds
        )
        return result_of(score, success)


def name_in_headline(table: Table, who: str) -> None:
    """Say whose roll the headline is about."""
    table.conclude(f"{who}. {table.headline}", public=f"{who}. {table.public_headline}")
