"""The turn of a creature that fights beside the dwarves."""

from rulekeeper.engine import Model, Rolling, Secret, Table, Target, action, require
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.enemy import Enemy, not_slain, wound


class AllyAttackInput(Rolling):
    """An exchange of blows. Faces: the ally's damage dice, then the enemy's if it still stands."""

    ally: Target[Enemy]
    """A creature whose `side` is `DWARVES`."""
    enemy: Target[Enemy]
    """Whom it attacks."""


class AllyAttackResult(Model):
    """What an exchange of blows did to both."""

    damage: Secret[int]
    """The damage to the enemy, after its armor."""
    damage_taken: Secret[int]
    """The damage to the ally, after its armor."""
    ally: Enemy
    """The ally afterward."""
    enemy: Enemy
    """The enemy afterward."""


def _ally_meets_foe(request: AllyAttackInput) -> None:
    ally, enemy = request.ally, request.enemy
    require(ally.is_ally, rules.ALLIES, f"{ally.name} is not on the dwarves' side.", "ally", public=True)
    require(not enemy.is_ally, rules.ALLIES, f"{enemy.name} is on the dwarves' side.", "enemy", public=True)


def describe_ally_attack(request: AllyAttackInput) -> str:
    return f"{request.ally.name} trades blows with {request.enemy.name}"


@action(
    example={"ally": examples.ALLY, "enemy": examples.ENEMY},
    when=[_ally_meets_foe, not_slain("ally"), not_slain("enemy")],
    gm_only=True,
    turn="ally",
    describe=describe_ally_attack,
)
def ally_attack(table: Table, request: AllyAttackInput) -> AllyAttackResult:
    """Have an ally hit an enemy, which hits back if it still stands. Faces: each one's damage dice."""
    ally, enemy, taken = request.ally, request.enemy, 0
    opening = f"{describe_ally_attack(request)}."
    table.note(rules.ALLIES, opening, public=True)
    damage, enemy = wound(table, enemy, ally.roll_damage(table), ally.against_armor(enemy.armor))
    if enemy.hit_points:
        taken, ally = wound(table, ally, enemy.roll_damage(table), enemy.against_armor(ally.armor))
    deaths = "".join(f" {each.name} is slain." for each in (ally, enemy) if not each.hit_points)
    table.conclude(f"{opening} It deals {damage} damage and takes {taken}.{deaths}", public=opening)
    return AllyAttackResult(damage=damage, damage_taken=taken, ally=ally, enemy=enemy)
