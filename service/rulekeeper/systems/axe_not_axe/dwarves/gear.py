"""A dwarf's armor and shield, and the glow of an Enchanted weapon."""

from pydantic import Field

from rulekeeper.engine import Actor, GmOnly, Model, Name, Table, action, calculation
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.dwarves.conditions import able, require_no_fight
from rulekeeper.systems.axe_not_axe.lookups import Armor, Feature
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Dwarf


def note_protection(table: Table, dwarf: Dwarf) -> None:
    table.note(rules.ARMOR, f"Armor: {dwarf.armor.label}, AC {dwarf.armor.ac}.")
    table.note(
        rules.SHIELD, "A shield stops 1 damage, and costs 1 to attack." if dwarf.shield else "No shield."
    )


class EquipInput(Model):
    """A change of armor or shield."""

    dwarf: Actor[Dwarf]
    """Who changes."""
    armor: Armor | None = None
    """The armor to wear, if it changes."""
    shield: bool | None = None
    """Whether to carry a shield, if that changes."""
    allowed_in_fight: GmOnly[bool] = False
    """Whether the GM allows it in the middle of a fight. Putting down a shield needs no leave."""


class EquipResult(Model):
    """A dwarf in other gear."""

    dwarf: Dwarf
    """The changed sheet."""


def _no_new_gear_in_fight(request: EquipInput) -> None:
    dwarf = request.dwarf
    changes_armor = request.armor not in (None, dwarf.armor)
    takes_up_shield = request.shield and not dwarf.shield
    if (changes_armor or takes_up_shield) and not request.allowed_in_fight:
        require_no_fight(dwarf, rules.ARMOR, "change armor or take up a shield without the GM's leave")


@action(
    example={"dwarf": examples.DWARF, "armor": "CHAIN_MAIL", "shield": True},
    when=[able, _no_new_gear_in_fight],
)
def equip(table: Table, request: EquipInput) -> EquipResult:
    """Change armor, or take up or put down a shield."""
    dwarf = request.dwarf
    shield = dwarf.shield if request.shield is None else request.shield
    dwarf = dwarf.but(armor=request.armor or dwarf.armor, shield=shield)
    note_protection(table, dwarf)
    table.conclude(f"{dwarf.name} now has AC {dwarf.ac} against hits.")
    return EquipResult(dwarf=dwarf)


class GlowInput(Model):
    """What is coming near a dwarf."""

    dwarf: Actor[Dwarf]
    """Whose main weapon it is."""
    enemy_types: tuple[Name, ...] = Field(max_length=100)
    """The types of the enemies that approach."""


class GlowResult(Model):
    """Whether a weapon gives warning."""

    glows: bool
    """Whether the weapon glows."""
    nemeses: tuple[str, ...]
    """The given types that make it glow."""


@calculation(
    example={
        "dwarf": examples.DWARF.but(features=(Feature.SHARP, Feature.ENCHANTED)),
        "enemyTypes": ["Wolf", "Troll"],
    }
)
def glow(table: Table, request: GlowInput) -> GlowResult:
    """Ask whether an Enchanted weapon glows for any of these enemy types."""
    dwarf = request.dwarf
    if Feature.ENCHANTED not in dwarf.features:
        table.note(rules.ENCHANTED, "The weapon is not Enchanted, so it never glows.")
        return GlowResult(glows=False, nemeses=())
    nemeses = tuple(filter(dwarf.is_nemesis, request.enemy_types))
    table.note(rules.ENCHANTED, "A nemesis is near: it glows." if nemeses else "No nemesis is near.")
    return GlowResult(glows=bool(nemeses), nemeses=nemeses)
