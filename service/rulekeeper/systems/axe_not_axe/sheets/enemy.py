"""The sheet of an enemy."""

from collections.abc import Iterable, Iterator
from enum import auto
from typing import Any

from pydantic import Field
from pydantic.alias_generators import to_camel

from rulekeeper.engine import (
    Card,
    Choice,
    Condition,
    Fault,
    Figure,
    Modifier,
    Name,
    Position,
    Secret,
    Sheet,
    Table,
    violation,
)
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.damage import Blow


class Side(Choice):
    """Whom a creature fights for."""

    FOES = auto()
    DWARVES = auto()


class Enemy(Blow, Sheet):
    """Something for dwarves to hit, or a creature that fights beside them."""

    enemy_type: Name
    """Its type, such as Goblin, which may be a dwarf's nemesis."""
    hit_points: Secret[int] = Field(ge=0, le=9999)
    """Hit points left. At 0 it is slain."""
    armor: Secret[int] = Field(default=0, ge=0, le=99)
    """What comes off the damage that it takes."""
    side: Side = Side.FOES
    """Whom it fights for."""

    @property
    def is_ally(self) -> bool:
        return self.side is Side.DWARVES

    def as_card(self) -> Card:
        return Card(
            figures=[Figure("Hit points", self.hit_points), Figure("Armor", self.armor)],
            conditions=[*(["Ally"] if self.is_ally else []), *([] if self.hit_points else ["Slain"])],
            lines=[f"Type: {self.enemy_type}", f"Attack: {self.describe_damage()}"],
        )

    def faults(self) -> Iterator[Fault]:
        return self.damage_faults()

    def signs_of_play(self) -> Iterator[Fault]:
        if not self.hit_points:
            yield Fault(field="hitPoints", rule=rules.ENEMIES, message="A new enemy is alive.")


def standing_foes(position: Position) -> list[Enemy]:
    return [each for each in position.every(Enemy) if each.hit_points and not each.is_ally]


def not_slain(role: str) -> Condition[Any]:
    """The condition that the creature in a role of the input, if there is one, still stands."""
    field = to_camel(role)

    def check(request: Any) -> None:
        enemy = getattr(request, role)
        if enemy is not None and not enemy.hit_points:
            raise violation(rules.ENEMIES, f"{enemy.name} is already slain.", field, public=True)

    return check


def wound(table: Table, enemy: Enemy, hit: int, piercing: Iterable[Modifier] = ()) -> tuple[int, Enemy]:
    """Take armor off a hit and the rest off the enemy. Returns the damage and the changed sheet."""
    damage = hit
    if enemy.armor:
        damage += table.apply([Modifier(-enemy.armor, rules.ENEMIES, f"{enemy.name}'s armor"), *piercing])
    if damage < 0:
        table.tell(rules.DAMAGE, "That makes {}, but damage stops at 0.", damage)
        damage = 0
    enemy = enemy.but(hit_points=max(0, enemy.hit_points - damage))
    table.tell(rules.ENEMIES, "{} takes {} and has {} HP left.", enemy.name, damage, enemy.hit_points)
    return damage, enemy
