"""What the holder of each sheet might do. The rules' own conditions strike out what is not allowed."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulekeeper.engine import Move, Position, Sheet
from rulekeeper.systems.dime_stories.characters.advancement import (
    PRICES,
    AdvanceInput,
    Purchase,
    advance,
    loot_step_purchase,
)
from rulekeeper.systems.dime_stories.characters.loot import LootGiveInput, loot_give
from rulekeeper.systems.dime_stories.combat.attacks import (
    AttackInput,
    DefendInput,
    RivalAttackInput,
    attack,
    defend,
    rival_attack,
    with_weapon,
)
from rulekeeper.systems.dime_stories.combat.blows import UNARMED_DAMAGE
from rulekeeper.systems.dime_stories.combat.healing import (
    DAY,
    WAIT_WITH_SUPPLIES,
    MedicalCareInput,
    TimePassInput,
    may_need_care,
    medical_care,
    time_pass,
)
from rulekeeper.systems.dime_stories.combat.npc_attacks import NpcAttackInput, npc_attack
from rulekeeper.systems.dime_stories.combat.npc_defenses import NpcDefenseChooseInput, npc_defense_choose
from rulekeeper.systems.dime_stories.combat.sides import SideChangeInput, side_change
from rulekeeper.systems.dime_stories.rolls.checks import CheckInput, check
from rulekeeper.systems.dime_stories.rolls.core_roll import DIFFICULTIES
from rulekeeper.systems.dime_stories.rolls.luck import LuckAwardInput, luck_award
from rulekeeper.systems.dime_stories.rolls.variants import largest_first, lenders_for
from rulekeeper.systems.dime_stories.sheets.character import MOST_LUCK, POSSE, Ability, Character, hours_text
from rulekeeper.systems.dime_stories.sheets.npc import Npc


def moves(sheet: Sheet, position: Position) -> Iterator[Move[Any]]:
    """In an encounter, attacks on the other sides. Outside one, also care, advances and the GM's upkeep."""
    if type(sheet) is Character and sheet.health:
        if position.has_turn(sheet):
            yield from _attacks(sheet, _foes_of(sheet, position))
        if sheet.luck < MOST_LUCK:
            yield Move(luck_award, LuckAwardInput(character=sheet), f"Award {sheet.name} 1 Luck", gm=True)
        if not position.in_encounter:
            friends = _friends_of(sheet, position)
            posse = [each for each in friends if type(each) is Character]
            yield from _care(sheet, friends)
            yield from _advances(sheet)
            yield from _gifts(sheet, posse)
            yield from _attacks(sheet, posse)
            yield from _checks(sheet)
            yield from _upkeep(sheet, position)
    elif type(sheet) is Npc and sheet.health:
        if position.has_turn(sheet):
            yield from _npc_attacks(sheet, _foes_of(sheet, position))
        yield from _defenses(sheet)
        if not position.in_encounter:
            yield from _care(sheet, _friends_of(sheet, position))
            yield from _upkeep(sheet, position)


def helpers(sheet: Sheet, position: Position) -> Iterator[Sheet]:
    if type(sheet) is Character and sheet.health:
        yield from lenders_for(sheet, position)


def _living(sheets: Iterable[Sheet]) -> Iterator[Character | Npc]:
    # `isinstance` on a model is slow when the answer is no.
    return (each for each in sheets if (type(each) is Character or type(each) is Npc) and each.health)


def _foes_of(who: Character | Npc, position: Position) -> Iterator[Character | Npc]:
    side = who.side_key
    return (each for each in _living(position.sheets) if each.side_key != side)


def _attacks(character: Character, targets: Iterable[Character | Npc]) -> Iterator[Move[Any]]:
    """With each weapon, and unarmed. Naming a blow's damage keeps weapons out of its options."""
    weapons = largest_first(piece for piece in character.loot if piece.is_weapon)
    arms = [*((weapon.name, None) for weapon in weapons), (None, UNARMED_DAMAGE)]
    for target in targets:
        for weapon, damage in arms:
            if type(target) is Character:
                on_rival = RivalAttackInput(character=character, rival=target, weapon=weapon, damage=damage)
                yield Move(rival_attack, on_rival, f"Attack {target.name}{with_weapon(on_rival)}")
            elif type(target) is Npc:
                on_npc = AttackInput(character=character, npc=target, weapon=weapon, damage=damage)
                yield Move(attack, on_npc, f"Attack {target.name}{with_weapon(on_npc)}")


def _npc_attacks(npc: Npc, targets: Iterable[Character | Npc]) -> Iterator[Move[Any]]:
    # Which of a hidden NPC's Traits are weapons is hidden too.
    weapons = [] if npc.hidden else [trait for trait in npc.traits if trait.is_weapon]
    for target in targets:
        group = f"{npc.name} attacks {target.name}"
        for trait in weapons or npc.traits:
            text = f"{group} with {trait.name}"
            if type(target) is Character:
                defense = DefendInput(character=target, npc=npc, npc_trait=trait.name)
                yield Move(defend, defense, text, group=group, gm=True, asks=True)
            elif type(target) is Npc:
                on_npc = NpcAttackInput(npc=npc, trait=trait.name, opponent=target)
                yield Move(npc_attack, on_npc, text, group=group, gm=True)


def _friends_of(who: Character | Npc, position: Position) -> list[Character | Npc]:
    side = who.side_key
    return [each for each in _living(position.sheets) if each is not who and each.side_key == side]


def _care(carer: Character | Npc, friends: Sequence[Character | Npc]) -> Iterator[Move[Any]]:
    is_npc = type(carer) is Npc
    for patient in filter(may_need_care, (carer, *friends)):
        roles: dict[str, Any] = {"npc_carer" if is_npc else "carer": carer}
        if patient is not carer:
            roles["npc_patient" if type(patient) is Npc else "patient"] = patient
        group = f"{carer.name} treats {patient.name}" if is_npc else f"Treat {patient.name}"
        for trait in carer.traits:
            request, text = MedicalCareInput(trait=trait.name, **roles), f"{group}, using {trait.name}"
            yield Move(medical_care, request, text, group=group, gm=is_npc, has_odds=False)


def _advances(character: Character) -> Iterator[Move[Any]]:
    steps: list[tuple[Purchase, str, dict[str, Any]]] = [
        *((Purchase.STEP_ABILITY, each.label, {"step_ability": each}) for each in Ability),
        *((Purchase.STEP_TRAIT, each.name, {"step_trait": each.name}) for each in character.traits),
        *((loot_step_purchase(each), each.name, {"step_loot": each.name}) for each in character.loot),
    ]
    for purchase, name, choice in steps:
        request = AdvanceInput(character=character, **choice)
        yield Move(advance, request, f"Step up {name}", cost=f"${PRICES[purchase]:,}", group="Advance")


def _gifts(giver: Character, recipients: Sequence[Character]) -> Iterator[Move[Any]]:
    for piece in largest_first(giver.loot):
        for recipient in recipients:
            request = LootGiveInput(character=giver, loot=piece.name, recipient=recipient)
            yield Move(loot_give, request, f"Hand {piece.name} to {recipient.name}", group="Hand over Loot")


def _defenses(npc: Npc) -> Iterator[Move[Any]]:
    # Which Trait a hidden NPC defends with is hidden too.
    current = None if npc.hidden else npc.defending_trait(None, "trait")
    group = f"{npc.name}'s defense"
    for trait in npc.traits:
        if trait is not current:
            request = NpcDefenseChooseInput(npc=npc, trait=trait.name)
            yield Move(npc_defense_choose, request, f"{npc.name} defends with {trait.name}", group=group)


def _checks(character: Character) -> Iterator[Move[Any]]:
    for ability in Ability:
        group = f"Ask {character.name} to roll {ability.label}"
        for difficulty, (name, _) in DIFFICULTIES.items():
            request = CheckInput(character=character, ability=ability, difficulty=difficulty)
            yield Move(check, request, f"{group} against {name}", group=group, gm=True, asks=True)


def _upkeep(who: Character | Npc, position: Position) -> Iterator[Move[Any]]:
    """Time is passed for all, by a move of the first who is alive."""
    yield _change_of_side(who)
    if who is next(_living(position.sheets), None):
        characters = tuple(each for each in position.every(Character) if each.health)
        npcs = tuple(each for each in position.every(Npc) if each.health)
        for hours in WAIT_WITH_SUPPLIES, DAY:
            request = TimePassInput(characters=characters, npcs=npcs, hours=hours)
            yield Move(time_pass, request, f"Pass {hours_text(hours)}", group="Pass time", gm=True)


def _change_of_side(who: Character | Npc) -> Move[SideChangeInput]:
    if isinstance(who, Character):
        request = SideChangeInput(character=who, side=None if who.side else who.name)
        text = f"{who.name} {'rejoins' if who.side else 'turns on'} the posse"
    else:
        request = SideChangeInput(npc=who, side=None if who.side else POSSE)
        text = f"{who.name} joins the {'opposition' if who.side else 'posse'}"
    return Move(side_change, request, text, group="Change sides", gm=True)
