"""What a dwarf's player, or the GM, might do next. The actions' own conditions say which of it is legal."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from rulekeeper.engine import Move, Position, Sheet, capitalized
from rulekeeper.systems.axe_not_axe.combat.allies import AllyAttackInput, ally_attack, describe_ally_attack
from rulekeeper.systems.axe_not_axe.combat.attacks import AttackInput, attack, describe_attack
from rulekeeper.systems.axe_not_axe.combat.consequences import (
    ConsequenceChooseInput,
    ConsequencesImposeInput,
    consequence_choose,
    consequences_impose,
    name_consequences,
)
from rulekeeper.systems.axe_not_axe.combat.fights import FightInput, fight_end
from rulekeeper.systems.axe_not_axe.combat.harm import (
    DamageDealInput,
    EnemyHurtInput,
    damage_deal,
    enemy_hurt,
)
from rulekeeper.systems.axe_not_axe.dwarves.gear import EquipInput, equip
from rulekeeper.systems.axe_not_axe.dwarves.healing import (
    BeerChoice,
    BeerChooseInput,
    BeerInput,
    RestInput,
    beer,
    beer_choose,
    rest,
)
from rulekeeper.systems.axe_not_axe.lookups import ATTACK_PENALTY, DAMAGE_PENALTY, GUARD, Armor, Consequence
from rulekeeper.systems.axe_not_axe.rolls import MoveInput, TurnPassInput, move, turn_pass
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Chooser, Dwarf, Sobriety
from rulekeeper.systems.axe_not_axe.sheets.enemy import Enemy, standing_foes

_COSTS = {
    Consequence.LOSE_TURN: "No attack next turn",
    Consequence.HARDER_ATTACK: f"-{ATTACK_PENALTY} on the next attack",
    Consequence.WEAKER_DAMAGE: f"-{DAMAGE_PENALTY} on the next damage",
    Consequence.DEFENSIVE: f"-{ATTACK_PENALTY} on the next attack, but {GUARD} off hits till then",
}


def moves(sheet: Sheet, position: Position) -> Iterator[Move[Any]]:
    if type(sheet) is Enemy and sheet.hit_points:
        yield from _ally_attacks(sheet, position) if sheet.is_ally else _hits(sheet, position)
    elif type(sheet) is Dwarf and sheet.hit_points:
        if sheet.pending:
            yield from _consequences(sheet)
            return
        yield from _beer_choices(sheet)
        if position.has_turn(sheet):
            yield from _attacks(sheet, position)
            yield Move(move, MoveInput(dwarf=sheet), "Try something other than an attack")
        yield from _gear(sheet)
        if not sheet.in_fight:
            yield from _healing(sheet)
        if not position.in_encounter:
            yield from _without_encounter(sheet)


def _hits(enemy: Enemy, position: Position) -> Iterator[Move[Any]]:
    for dwarf in position.every(Dwarf):
        request = DamageDealInput(dwarf=dwarf, enemy=enemy)
        text, group = f"{enemy.name} hits {dwarf.name}", f"{enemy.name} hits a dwarf"
        yield Move(damage_deal, request, text, group=group, gm=True)
    for ally in position.every(Enemy):
        if ally.is_ally:
            yield _hit_by(enemy, ally, f"{enemy.name} hits an ally")


def _ally_attacks(ally: Enemy, position: Position) -> Iterator[Move[Any]]:
    foes = standing_foes(position)
    for foe in foes:
        request = AllyAttackInput(ally=ally, enemy=foe)
        yield Move(ally_attack, request, describe_ally_attack(request), group=f"{ally.name} trades blows")
    for foe in foes:
        yield _hit_by(ally, foe, f"{ally.name} hits an enemy")


def _hit_by(attacker: Enemy, target: Enemy, group: str) -> Move[Any]:
    request = EnemyHurtInput(enemy=target, attacker=attacker)
    return Move(enemy_hurt, request, f"{attacker.name} hits {target.name}", group=group)


def _consequences(dwarf: Dwarf) -> Iterator[Move[Any]]:
    if choice := dwarf.choice_for(Chooser.PLAYER):
        group = f"Pick a consequence of the attack on {choice.enemy_name}"
        damage = f"{choice.enemy_name}'s damage" if choice.hidden else choice.describe_damage()
        for picked in Consequence:
            request = ConsequenceChooseInput(dwarf=dwarf, consequence=picked)
            text, cost = f"Consequence: {name_consequences([picked])}", _COSTS.get(picked, damage)
            yield Move(consequence_choose, request, text, cost=cost, group=group, due=True)
    if choice := dwarf.choice_for(Chooser.GM):
        group = f"Pick two consequences of {dwarf.name}'s miss on {choice.enemy_name}"
        for pair in combinations(Consequence, 2):
            imposed = ConsequencesImposeInput(dwarf=dwarf, consequences=pair)
            text = f"Consequences for {dwarf.name}: {name_consequences(pair)}"
            yield Move(consequences_impose, imposed, text, group=group, due=True, gm=True)


def _beer_choices(dwarf: Dwarf) -> Iterator[Move[Any]]:
    if dwarf.sobriety is Sobriety.CHOOSING:
        for choice, text in (
            (BeerChoice.PASS_OUT, "Gain the hit point and pass out"),
            (BeerChoice.TRY_AGAIN, "Gain nothing, and keep one more try"),
        ):
            request = BeerChooseInput(dwarf=dwarf, choice=choice)
            yield Move(beer_choose, request, text, group="After the failed beer", due=True)


def _attacks(dwarf: Dwarf, position: Position) -> Iterator[Move[Any]]:
    for enemy in () if Consequence.LOSE_TURN in dwarf.penalties else standing_foes(position):
        request = AttackInput(dwarf=dwarf, enemy=enemy)
        yield Move(attack, request, describe_attack(request))


def _gear(dwarf: Dwarf) -> Iterator[Move[Any]]:
    """In a fight, all but putting down a shield takes the GM's leave."""
    if dwarf.shield:
        yield Move(equip, EquipInput(dwarf=dwarf, shield=False), "Put down the shield", group="Change gear")
    else:
        yield _change_of_gear(dwarf, "take up a shield", shield=True)
    for armor in Armor:
        if armor is not dwarf.armor:
            text = f"wear {armor.label} (AC {armor.ac})" if armor.ac else "take off armor"
            yield _change_of_gear(dwarf, text, armor=armor)


def _change_of_gear(dwarf: Dwarf, text: str, **gear: Any) -> Move[Any]:
    request = EquipInput(dwarf=dwarf, allowed_in_fight=dwarf.in_fight, **gear)
    if dwarf.in_fight:
        return Move(
            equip, request, f"Let {dwarf.name} {text}", group=f"Let {dwarf.name} change gear", gm=True
        )
    return Move(equip, request, capitalized(text), group="Change gear")


def _healing(dwarf: Dwarf) -> Iterator[Move[Any]]:
    wounds = dwarf.max_hit_points - dwarf.hit_points
    yield Move(beer, BeerInput(dwarf=dwarf), "Drink a beer")

    rests = {}
    if dwarf.sobriety is not Sobriety.SOBER:
        rests[0] = "sleeps it off"
    if wounds > 0:
        rests[1] = "rests for a week"
    if wounds > 1:
        rests[wounds] = f"rests for {wounds} weeks, until healed"
    for weeks, text in rests.items():
        resting = RestInput(dwarf=dwarf, weeks=weeks)
        yield Move(rest, resting, f"{dwarf.name} {text}", group=f"Let {dwarf.name} rest", gm=True)


def _without_encounter(dwarf: Dwarf) -> Iterator[Move[Any]]:
    """What an encounter would do by itself."""
    if Consequence.LOSE_TURN in dwarf.penalties:
        yield Move(turn_pass, TurnPassInput(dwarf=dwarf), "Let the lost turn pass")
    if dwarf.in_fight:
        yield Move(fight_end, FightInput(dwarves=(dwarf,)), f"End {dwarf.name}'s fight", gm=True)
