"""What every attack shares: its damage, and what that does."""

from enum import auto

from rulekeeper.engine import Choice, Table, require
from rulekeeper.systems.dime_stories.rolls.pools import ImprovisedWeapon
from rulekeeper.systems.dime_stories.sheets.character import Loot
from rulekeeper.systems.dime_stories.sheets.health import Someone, hurt
from rulekeeper.systems.dime_stories.sheets.npc import NpcTrait

Weapon = Loot | NpcTrait | ImprovisedWeapon

UNARMED_DAMAGE = 1


class Outcome(Choice):
    """What a blow did to whoever it was aimed at."""

    MISS = auto()
    HIT = auto()
    KILL = auto()


_VERBS = {Outcome.MISS: "misses", Outcome.HIT: "hits", Outcome.KILL: "kills"}


def require_no_weapon(weapon: Weapon | None, rule: str) -> None:
    """The GM names the damage only of a blow that has none of its own."""
    if weapon:
        message = f"{weapon.name} is a weapon, with a damage of its own."
        require(weapon.damage is None, rule, message, "damage")


def damage_of(weapon: Weapon | None, named: int | None) -> int:
    if weapon and weapon.damage is not None:
        return weapon.damage
    return UNARMED_DAMAGE if named is None else named


def strike(
    table: Table, rule: str, striker: str, struck: Someone, damage: int, *, lands: bool, scores: str
) -> tuple[Someone, Outcome]:
    """Whoever the blow was aimed at, afterward, and what it did. `scores` ends the summary."""
    outcome = Outcome.MISS
    if lands:
        outcome = Outcome.HIT if damage < struck.health else Outcome.KILL
    if table.explains:
        blow = f"{striker} {_VERBS[outcome]} {struck.name}"
        full = f"{blow} for {damage} damage" if lands else blow
        table.note(rule, f"{full}.")
        table.conclude(f"{full}: {scores}.", public=f"{blow}.")
    return hurt(table, struck, damage) if lands else struck, outcome
