"""Contests between two characters."""

from collections.abc import Container, Iterator
from typing import TypeVar

from rulekeeper.engine import Ally, Model, Name, Narrator, Position, Preview, Reply, Table, Variant, action
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.dice import Sides, step
from rulekeeper.systems.dime_stories.rolls.attempts import (
    AttemptInput,
    CheckResult,
    OpposedAttempt,
    name_in_headline,
)
from rulekeeper.systems.dime_stories.rolls.luck import Assists, LuckSpend, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import CharacterPool, PoolChoices
from rulekeeper.systems.dime_stories.rolls.variants import (
    as_variants,
    attempt_variants,
    loan_options,
    loot_options,
    luck_options,
    other_abilities,
    trait_options,
)
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Character
from rulekeeper.systems.dime_stories.sheets.health import alive


class RivalDefense(Model):
    """The pool of a character whom another acts on."""

    ability: Ability | None = None
    """The Ability that fits. By default, the one that the other character rolls."""
    trait: Name | None = None
    """A Trait that helps."""
    hindrance: Name | None = None
    """A Trait that works against the rival instead, and earns 1 Luck."""
    loot: Name | None = None
    """A piece of Loot that helps."""
    luck: LuckSpend = LuckSpend()
    """What the rival spends Luck on."""
    assists: Assists = ()
    """Allies who lend the rival dice."""


class RivalInput(AttemptInput):
    """What every roll against another character takes."""

    rival: Ally[Character]
    """Who is acted on, and wins a tie."""
    defense: RivalDefense = RivalDefense()
    """The rival's pool."""

    def rival_choices(self) -> PoolChoices:
        defense = self.defense
        ability = defense.ability or self.ability
        return PoolChoices(
            ability, defense.trait, defense.hindrance, defense.loot, defense.luck, defense.assists
        )


Request = TypeVar("Request", bound=RivalInput)


class RivalContestResult(CheckResult):
    """How a character's roll against another came out. `allies` has the character's, then the rival's."""

    rival_score: int
    """The rival's highest die."""
    rival_pool: tuple[Sides, ...]
    """The rival's dice after every step."""
    rival_cost: int
    """Luck that the rival spent."""
    rival_luck_gained: int
    """Luck that a hindering Trait added for the rival."""
    rival_luck_lost: int
    """Luck that it would have added, had the rival not held 3."""
    rival: Character
    """The rival afterward."""


class RivalContest(OpposedAttempt):
    """An attempt against another character, who builds a full pool too."""

    against: CharacterPool
    at_odds = True

    def __init__(self, narrator: Narrator, request: RivalInput) -> None:
        character, rival = request.character, request.rival
        own_down, rival_down = request.defense.luck.step_down, request.luck.step_down
        narrator.tell(rules.AT_ODDS, "{} builds a pool.", character.name, public=True)
        super().__init__(narrator, request, rival, steps_down=own_down)
        narrator.tell(rules.AT_ODDS, "{} builds a pool, and wins a tie.", rival.name, public=True)
        self.against = CharacterPool(
            narrator, rival, request.rival_choices(), self.lenders, path="defense.", steps_down=rival_down
        )
        if hindrance := self.against.hindrance:
            die = step(hindrance.die, -own_down)
            self.pool.add(hindrance.name, die, rules.HINDRANCE, f"{character.name} also rolls")
        if hindrance := self.pool.hindrance:
            die = step(hindrance.die, -rival_down)
            self.against.add(hindrance.name, die, rules.HINDRANCE, f"{rival.name} also rolls")

    def wastes_luck(self) -> bool:
        """The rival chooses last, so a step down may yet meet larger dice."""
        return self.pool.wastes_step_up()

    def tell_price(self, preview: Preview) -> None:
        if not preview.is_reply:
            super().tell_price(preview)
            return
        own = self.against
        preview.cost = cost_text(own.cost, own.choices.assists)
        steps_down = own.choices.luck.step_down and not own.hindrance
        preview.is_wasted = own.wastes_step_up() or bool(steps_down and self.pool.is_same_with(1))

    def play(self, table: Table) -> RivalContestResult:
        played = super().play(table)
        rival, gained, lost = self.against.after_roll(table)
        return RivalContestResult(
            **played.__dict__,
            rival_score=self.opposing_score,
            rival_pool=tuple(self.against.dice),
            rival_cost=self.against.cost,
            rival_luck_gained=gained,
            rival_luck_lost=lost,
            rival=rival,
        )


def rival_variants(
    request: Request,
    position: Position,
    usual: Container[Ability] = tuple(Ability),
    *,
    suggests_weapons: bool = True,
) -> Iterator[Variant[Request]]:
    """All that the rival may choose. The `usual` Abilities get a button."""
    rival, given, defense = request.rival, request.rival_choices(), request.defense

    def choose(choices: PoolChoices) -> Request:
        ability, trait, hindrance, loot, luck, assists, _ = choices
        chosen = RivalDefense(
            ability=defense.ability if ability is given.ability else ability,
            trait=trait,
            hindrance=hindrance,
            loot=loot,
            luck=luck,
            assists=assists,
        )
        return request.but(defense=chosen)

    return as_variants(
        choose,
        () if defense.ability else other_abilities(given, usual),
        trait_options(rival, given),
        loot_options(rival, given, suggests_weapons=suggests_weapons),
        luck_options(rival, given),
        loan_options(rival, given, position),
    )


class RivalContestInput(RivalInput):
    """A task that another character opposes."""

    loot: Name | None = None
    """A piece of Loot that helps."""


@action(
    example={
        "character": examples.CHARACTER,
        "ability": "THINKIN",
        "rival": examples.PARTNER,
        "defense": {"ability": "GRIT", "trait": "Stubborn"},
    },
    when=[alive("character"), alive("rival")],
    turn="character",
    variants=attempt_variants,
    reply=Reply("rival", rival_variants),
    describe=lambda request: (
        f"{request.character.name} rolls {request.ability.label} against {request.rival.name}"
    ),
)
def rival_contest(table: Table, request: RivalContestInput) -> RivalContestResult:
    """Try a task that another character opposes, with no damage at stake.

    Faces: the character's Ability, Trait, Loot, extra dice (Abilities, Traits, Loot), lent dice and the
    rival's hindering Trait; then the same for the rival.
    """
    result = RivalContest(table, request).play(table)
    name_in_headline(table, f"{request.character.name} against {request.rival.name}")
    return result
