"""Hits on a dwarf, and the hits on an enemy that are not a dwarf's attack."""

from collections.abc import Iterator

from rulekeeper.engine import Actor, Model, Modifier, Rolling, Secret, Table, Target, action
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.combat.fights import join_fight
from rulekeeper.systems.axe_not_axe.dwarves.conditions import alive
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.damage import Blow, DamageText, read_damage
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Dwarf
from rulekeeper.systems.axe_not_axe.sheets.enemy import Enemy, not_slain, wound


class HarmResult(Model):
    """What a hit or a consequence did to a dwarf."""

    damage: Secret[int]
    """The damage taken, after armor, shield and guard."""
    dead: bool
    """Whether it killed the dwarf."""
    dwarf: Dwarf
    """The changed sheet."""


def take_hit(table: Table, dwarf: Dwarf, blow: Blow, guard: int) -> HarmResult:
    damage = blow.roll_damage(table) + table.apply(_protection(dwarf, blow, guard))
    if damage < 0:
        table.note(rules.ARMOR, f"That makes {damage}, but a hit stops at 0.")
        damage = 0
    dwarf = dwarf.but(hit_points=max(0, dwarf.hit_points - damage))
    table.note(rules.HIT_POINTS, f"{dwarf.name} takes {damage} and has {dwarf.hit_points} HP left.")
    dead = dwarf.hit_points == 0
    if dead:
        table.note(rules.HIT_POINTS, f"{dwarf.name} is dead.", public=True)
    return HarmResult(damage=damage, dead=dead, dwarf=dwarf.out_of_fight() if dead else dwarf)


def _protection(dwarf: Dwarf, blow: Blow, guard: int) -> Iterator[Modifier]:
    if dwarf.armor.ac:
        yield Modifier(-dwarf.armor.ac, rules.ARMOR, dwarf.armor.label.capitalize())
    if dwarf.shield:
        yield Modifier(-1, rules.SHIELD, "Shield")
    yield from blow.against_armor(dwarf.ac)
    if guard:
        yield Modifier(-guard, rules.CONSEQUENCES, "On the defensive")


def conclude_harm(table: Table, opening: str, result: HarmResult, *, hit: bool) -> HarmResult:
    death = f" {result.dwarf.name} dies." if result.dead else ""
    figures = f" {result.damage} damage leaves {result.dwarf.hit_points} HP." if hit else ""
    table.conclude(opening + figures + death, public=opening + death)
    return result


class DamageDealInput(Rolling):
    """A hit on a dwarf, from an enemy or from anything else. Faces: the damage dice."""

    exactly_one = (("enemy", "damage"),)

    dwarf: Actor[Dwarf]
    """Who is hit."""
    enemy: Target[Enemy] | None = None
    """The enemy who deals its damage. The dwarf is then in a fight."""
    damage: DamageText | None = None
    """The damage of a trap or a fall: `8`, `2d6`, `d8, 1 piercing` or `d6, ignores armor`."""


def describe_hit(request: DamageDealInput) -> str:
    hit = f"Hit {request.dwarf.name}"
    return f"{hit} with {request.enemy.name}'s attack" if request.enemy else hit


@action(
    example={"dwarf": examples.DWARF, "enemy": examples.ENEMY},
    when=[alive],
    gm_only=True,
    describe=describe_hit,
)
def damage_deal(table: Table, request: DamageDealInput) -> HarmResult:
    """Hit a dwarf, at any time. Faces: the damage dice."""
    dwarf, enemy = request.dwarf, request.enemy
    if enemy:
        result = take_hit(table, join_fight(table, dwarf), enemy, dwarf.guard)
        return conclude_harm(table, f"{enemy.name} hits {dwarf.name}.", result, hit=True)
    result = take_hit(table, dwarf, read_damage(request.damage or ""), dwarf.guard)
    return conclude_harm(table, f"{dwarf.name} is hit.", result, hit=True)


class EnemyHurtInput(Rolling):
    """A hit on an enemy that is not a dwarf's attack. Faces: the damage dice."""

    exactly_one = (("attacker", "damage"),)

    enemy: Target[Enemy]
    """Who is hit."""
    attacker: Target[Enemy] | None = None
    """An ally of the dwarves, or any other creature with a stat line, who deals its damage."""
    damage: DamageText | None = None
    """The damage of a trap or a fall: `8`, `2d6`, `d8, 1 piercing` or `d6, ignores armor`."""


class EnemyHurtResult(Model):
    """What a hit did to an enemy."""

    damage: Secret[int]
    """The damage, after the enemy's armor."""
    defeated: Secret[bool]
    """Whether the enemy fell."""
    enemy: Enemy
    """The changed sheet."""


@action(
    example={"enemy": examples.ENEMY, "damage": "2d6, ignores armor"},
    when=[not_slain("enemy"), not_slain("attacker")],
    gm_only=True,
    describe=lambda request: f"Hit {request.enemy.name}",
)
def enemy_hurt(table: Table, request: EnemyHurtInput) -> EnemyHurtResult:
    """Hit an enemy with a trap, a fall or an ally of the dwarves, at any time. Faces: the damage dice."""
    enemy, attacker = request.enemy, request.attacker
    blow = attacker or read_damage(request.damage or "")
    damage, enemy = wound(table, enemy, blow.roll_damage(table), blow.against_armor(enemy.armor))
    opening = f"{attacker.name} hits {enemy.name}." if attacker else f"{enemy.name} is hit."
    ending = f"leaves {enemy.hit_points} HP" if enemy.hit_points else "slays it"
    table.conclude(f"{opening} {damage} damage {ending}.", public=opening)
    return EnemyHurtResult(damage=damage, defeated=enemy.hit_points == 0, enemy=enemy)
