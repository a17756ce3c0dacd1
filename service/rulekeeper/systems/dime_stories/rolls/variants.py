"""The options of a roll. Each function yields those that a request still leaves open.

The rolls of a fight yield their plain request first, so that listing a move builds none of its options.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from rulekeeper.engine import Model, Position, Variant, fold
from rulekeeper.systems.dime_stories.rolls.attempts import AttemptInput
from rulekeeper.systems.dime_stories.rolls.luck import MOST_ASSISTS, Assist
from rulekeeper.systems.dime_stories.rolls.pools import PoolChoices, identity
from rulekeeper.systems.dime_stories.sheets.character import MOST_LUCK, Ability, Character, Loot, Trait
from rulekeeper.systems.dime_stories.sheets.npc import Npc

Request = TypeVar("Request", bound=Model)
Roll = TypeVar("Roll", bound=AttemptInput)
Item = TypeVar("Item", bound=Trait | Loot)

MOST_BUTTONS = 6
"""How many Traits, and how many pieces of Loot, get a button in a flat list."""


class PoolOption(NamedTuple):
    """One more thing in a character's pool, whichever input that pool lies in."""

    choices: PoolChoices
    text: str
    group: str
    stacks: bool = False
    suggested: bool = True


def largest_first(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: -item.die)


def _unused(items: Sequence[Item], *names: str | None) -> Iterator[tuple[Item, bool]]:
    """Each that is not named, and whether it is large enough for a button."""
    used = {fold(name) for name in names if name}
    for rank, item in enumerate(largest_first(items)):
        if not used or fold(item.name) not in used:
            yield item, rank < MOST_BUTTONS


def other_abilities(given: PoolChoices, usual: Container[Ability]) -> Iterator[PoolOption]:
    for ability in Ability:
        if ability is not given.ability:
            choices = given._replace(ability=ability)
            yield PoolOption(choices, f"rolling {ability.label}", "Ability", suggested=ability in usual)


def trait_options(character: Character, given: PoolChoices) -> Iterator[PoolOption]:
    """The first Trait is free, and each further one an extra die."""
    luck = given.luck
    unused = list(_unused(character.traits, given.trait, given.hindrance, *luck.extra_traits))
    is_free = not (given.trait or given.hindrance)
    for trait, is_large in unused if is_free or given.cost < character.luck else ():
        if is_free:
            choices = given._replace(trait=trait.name)
        else:
            choices = given._replace(luck=luck.but(extra_traits=(*luck.extra_traits, trait.name)))
        yield PoolOption(choices, f"using {trait.name}", "Traits", True, is_large)

    if given.hindrance or (given.trait and given.cost >= character.luck):
        return
    if given.trait:
        # A hindering Trait takes the free place, and the one that helps becomes an extra die.
        given = given._replace(trait=None, luck=luck.but(extra_traits=(given.trait, *luck.extra_traits)))
    for trait, is_large in unused:
        choices = given._replace(hindrance=trait.name)
        earns = character.luck - choices.cost < MOST_LUCK
        yield PoolOption(
            choices, f"hindered by {trait.name} to earn Luck", "Hindrance", False, is_large and earns
        )


def loot_options(
    character: Character, given: PoolChoices, *, suggests_weapons: bool = True, takes_weapon: bool = True
) -> Iterator[PoolOption]:
    """The first piece is free, and each further one an extra die. `takes_weapon` is of the free place."""
    luck, is_free = given.luck, not (given.loot or given.improvised)
    if not is_free and given.cost >= character.luck:
        return
    for piece, is_large in _unused(character.loot, given.loot, *luck.extra_loot):
        if not is_free:
            choices = given._replace(luck=luck.but(extra_loot=(*luck.extra_loot, piece.name)))
        elif takes_weapon or not piece.is_weapon:
            choices = given._replace(loot=piece.name)
        else:
            continue
        suggested = is_large and (suggests_weapons or not piece.is_weapon)
        yield PoolOption(choices, f"using {piece.name}", "Loot", True, suggested)


def luck_options(character: Character, given: PoolChoices, *, opposed: bool = True) -> Iterator[PoolOption]:
    """Steps and further Abilities, as far as Luck goes."""
    luck, affordable = given.luck, range(1, character.luck - given.cost + 1)
    for steps in () if luck.step_up else affordable:
        yield PoolOption(given._replace(luck=luck.but(step_up=steps)), f"step up by {steps}", "Step up")
    for steps in affordable if opposed and not luck.step_down else ():
        choices = given._replace(luck=luck.but(step_down=steps))
        yield PoolOption(choices, f"step the opponent down by {steps}", "Step down")
    for ability in Ability if affordable else ():
        if ability is not given.ability and ability not in luck.extra_abilities:
            choices = given._replace(luck=luck.but(extra_abilities=(*luck.extra_abilities, ability)))
            yield PoolOption(choices, f"add {ability.label}", "Extra Abilities", stacks=True)


def lenders_for(who: Character | Npc, position: Position) -> Iterator[Character]:
    """The living characters on the same side who have Luck, in the fight or beside it."""
    side = who.side_key
    for sheet in chain(position.sheets, position.bystanders):
        if type(sheet) is not Character or not (sheet.luck and sheet.health):
            continue
        if sheet.side_key == side and identity(sheet) != identity(who):
            yield sheet


class Loan(NamedTuple):
    """One more die from an ally."""

    assists: tuple[Assist, ...]
    """With that die."""
    text: str
    group: str
    is_largest: bool
    """Whether the ally has no larger die to lend."""


def loans(who: Character | Npc, assists: tuple[Assist, ...], position: Position) -> Iterator[Loan]:
    """Each die that an ally could lend. A session leaves out those of an ally who has not consented."""
    places = {identity(assist.ally): index for index, assist in enumerate(assists)}
    for ally in lenders_for(who, position):
        index = places.get(identity(ally), len(assists))
        assist = assists[index] if index < len(assists) else Assist(ally=ally)
        if index >= MOST_ASSISTS or assist.cost >= ally.luck:
            continue
        dice: list[Trait | Loot] = [trait for trait, _ in _unused(ally.traits, *assist.traits)]
        dice += [piece for piece, _ in _unused(ally.loot, *assist.loot)]
        for rank, die in enumerate(largest_first(dice)):
            if type(die) is Trait:
                more, group = assist.but(traits=(*assist.traits, die.name)), "Lent Traits"
            else:
                more, group = assist.but(loot=(*assist.loot, die.name)), "Lent Loot"
            changed = (*assists[:index], more, *assists[index + 1 :])
            yield Loan(changed, f"{ally.name}'s {die.name}", group, rank == 0)


def loan_options(character: Character, given: PoolChoices, position: Position) -> Iterator[PoolOption]:
    for loan in loans(character, given.assists, position):
        choices = given._replace(assists=loan.assists)
        yield PoolOption(choices, f"with {loan.text}", loan.group, True, loan.is_largest)


def as_variants(
    choose: Callable[[PoolChoices], Request], *options: Iterable[PoolOption]
) -> Iterator[Variant[Request]]:
    """`choose` puts a pool into the request. The rule tells what the whole pool costs."""
    for choices, text, group, stacks, suggested in chain(*options):
        yield Variant(choose(choices), text, group=group, stacks=stacks, suggested=suggested)


def attempt_variants(
    request: Roll,
    position: Position,
    *,
    opposed: bool = True,
    suggests_weapons: bool = True,
    takes_weapon: bool = True,
) -> Iterator[Variant[Roll]]:
    """All that the acting character may add to the Ability."""
    character, given = request.character, request.choices()
    return as_variants(
        request.choosing,
        trait_options(character, given),
        loot_options(character, given, suggests_weapons=suggests_weapons, takes_weapon=takes_weapon),
        luck_options(character, given, opposed=opposed),
        loan_options(character, given, position),
    )


def fighting_ability_variants(request: Roll, usual: Container[Ability] = ()) -> Iterator[Variant[Roll]]:
    """A fight is rolled with Draw, unless the GM or the player has named another Ability."""
    if request.ability is Ability.DRAW:
        yield from as_variants(request.choosing, other_abilities(request.choices(), usual))


def npc_loan_variants(
    request: Request, npc: Npc, assists: tuple[Assist, ...], position: Position
) -> Iterator[Variant[Request]]:
    """Dice from the characters on the side of an NPC that acts."""
    for loan in loans(npc, assists, position):
        taken, text = request.but(assists=loan.assists), f"with {loan.text}"
        yield Variant(taken, text, group=loan.group, stacks=True, suggested=loan.is_largest)


def opposition_variants(request: Request, role: str, position: Position) -> Iterator[Variant[Request]]:
    """What the NPC in an opposing role rolls. Its Trait is the GM's to agree to, and none gets a button."""
    npc, trait_field, assists_field = getattr(request, role), f"{role}_trait", f"{role}_assists"
    for trait in () if position.strict or getattr(request, trait_field) else npc.traits:
        taken = request.but(**{trait_field: trait.name})
        yield Variant(taken, f"against {trait.name}", group="Opposing Trait", suggested=False)
    for loan in loans(npc, getattr(request, assists_field), position):
        taken, group = request.but(**{assists_field: loan.assists}), f"{loan.group} of the opponent"
        yield Variant(taken, f"against {loan.text}", group=group, stacks=True, suggested=False)
