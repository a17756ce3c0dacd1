"""What Reward buys."""

from enum import auto

from rulekeeper.engine import Actor, Alternatives, Choice, Model, Name, Table, action, require
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.characters.loot import add_loot, require_new
from rulekeeper.systems.dime_stories.characters.reward import pay_reward
from rulekeeper.systems.dime_stories.dice import Sides, step
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Ability, Character, Loot, Trait
from rulekeeper.systems.dime_stories.sheets.health import alive


class Purchase(Choice):
    """Something that Reward can buy."""

    STEP_ABILITY = auto()
    STEP_TRAIT = auto()
    STEP_LOOT = auto()
    STEP_WEAPON = auto()
    NEW_TRAIT = auto()
    NEW_LOOT_D4 = auto()
    NEW_LOOT_D6 = auto()
    NEW_LOOT_D8 = auto()
    NEW_WEAPON = auto()


PRICES = {
    Purchase.STEP_ABILITY: 2000,
    Purchase.STEP_TRAIT: 2000,
    Purchase.STEP_LOOT: 750,
    Purchase.STEP_WEAPON: 1000,
    Purchase.NEW_TRAIT: 1500,
    Purchase.NEW_LOOT_D4: 1000,
    Purchase.NEW_LOOT_D6: 2000,
    Purchase.NEW_LOOT_D8: 3000,
    Purchase.NEW_WEAPON: 5000,
}
Bought = tuple[Purchase, Character, str]
"""What was bought, the character who has it but has not paid yet, and the change in words."""


class NewTrait(Trait):
    """A Trait to buy."""

    die: Sides = 4
    """Its die, which must be a d4."""


class AdvanceInput(Alternatives):
    """One purchase."""

    exactly_one = (("step_ability", "step_trait", "step_loot", "new_trait", "new_loot"),)

    character: Actor[Character]
    """Who buys."""
    step_ability: Ability | None = None
    """An Ability to step up."""
    step_trait: Name | None = None
    """A Trait to step up."""
    step_loot: Name | None = None
    """A weapon or other piece of Loot to step up."""
    new_trait: NewTrait | None = None
    """A Trait to buy."""
    new_loot: Loot | None = None
    """A weapon or other piece of Loot to buy, at d4, d6 or d8."""


class AdvanceResult(Model):
    """What an advance bought."""

    character: Character
    """The character afterward."""
    purchase: Purchase
    """The line of the price list that applied."""
    cost: int
    """The dollars paid."""


def _stepped(name: str, die: Sides, field: str) -> tuple[Sides, str]:
    larger = step(die, 1)
    require(larger > die, rules.ADVANCEMENT, f"{name} is a d10 already, and nothing goes higher.", field)
    return larger, f"steps {name} up from d{die} to d{larger}"


def _step_ability(character: Character, ability: Ability) -> Bought:
    die, change = _stepped(ability.label, character.die_of(ability), "stepAbility")
    health = character.health
    if ability is Ability.GRIT:
        health += die - character.grit
        change += f" (Health {health} of {die})"
    return Purchase.STEP_ABILITY, character.but(**{ability.lower(): die}, health=health), change


def _step_trait(character: Character, name: str) -> Bought:
    trait = character.trait_named(name, "stepTrait")
    die, change = _stepped(trait.name, trait.die, "stepTrait")
    traits = tuple(each.but(die=die) if each is trait else each for each in character.traits)
    return Purchase.STEP_TRAIT, character.but(traits=traits), change


def loot_step_purchase(piece: Loot) -> Purchase:
    return Purchase.STEP_WEAPON if piece.is_weapon else Purchase.STEP_LOOT


def _step_loot(character: Character, name: str) -> Bought:
    piece = character.loot_named(name, "stepLoot")
    die, change = _stepped(piece.name, piece.die, "stepLoot")
    loot = tuple(each.but(die=die) if each is piece else each for each in character.loot)
    return loot_step_purchase(piece), character.but(loot=loot), change


def _new_trait(character: Character, trait: NewTrait) -> Bought:
    require(trait.die == 4, rules.ADVANCEMENT, "A new Trait starts as a d4.", "newTrait.die")
    require_new(trait.name, character.traits, rules.TRAITS, "newTrait")
    traits = (*character.traits, Trait(**dict(trait)))
    return Purchase.NEW_TRAIT, character.but(traits=traits), f"gains the Trait {trait.name} d4"


def _new_loot(character: Character, piece: Loot) -> Bought:
    require(piece.die < 10, rules.ADVANCEMENT, "Loot is sold at d4, d6 or d8.", "newLoot.die")
    character, change = add_loot(character, piece, "newLoot")
    message = "A bought weapon is not heavy, and does 3 damage at d4, 2 at d6 or 1 at d8."
    require(character.loot[-1].is_stock, rules.ADVANCEMENT, message, "newLoot.damage")
    purchase = Purchase.NEW_WEAPON if piece.is_weapon else Purchase(f"NEW_LOOT_D{piece.die}")
    return purchase, character, f"buys {change}"


def _buy(request: AdvanceInput) -> Bought:
    character = request.character
    if request.step_ability:
        return _step_ability(character, request.step_ability)
    if request.step_trait:
        return _step_trait(character, request.step_trait)
    if request.step_loot:
        return _step_loot(character, request.step_loot)
    if request.new_trait:
        return _new_trait(character, request.new_trait)
    assert request.new_loot, "the input holds exactly one purchase"
    return _new_loot(character, request.new_loot)


@action(
    example={"character": examples.CHARACTER.but(reward=2500), "stepAbility": "GRIT"},
    when=[alive("character")],
)
def advance(table: Table, request: AdvanceInput) -> AdvanceResult:
    """Spend Reward on one step up, one new Trait or one new piece of Loot."""
    purchase, character, change = _buy(request)
    name, cost, reward = character.name, PRICES[purchase], character.reward
    character = pay_reward(character, cost, "character")
    headline = f"{name} {change}, for ${cost:,}."
    table.note(rules.ADVANCEMENT, headline)
    table.note(rules.REWARD, f"Reward goes from ${reward:,} to ${reward - cost:,}.")
    table.conclude(headline)
    return AdvanceResult(character=character, purchase=purchase, cost=cost)
