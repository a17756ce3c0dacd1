"""Making a dwarf."""

from pydantic import Field

from rulekeeper.engine import GmOnly, Model, Name, Table, Text, action, require_legal
from rulekeeper.systems.axe_not_axe.dwarves.gear import note_protection
from rulekeeper.systems.axe_not_axe.lookups import Armor, Feature
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import BASE_HIT_POINTS, Dwarf


class DwarfCreateInput(Model):
    """The choices that make a dwarf."""

    name: Name
    """A good dwarven name."""
    surname: Name | None = None
    """A byname."""
    background: Text | None = None
    """Family, home, trade or motives."""
    axe: int = Field(ge=-2, le=2)
    """The one score: added to attacks with the main weapon, and taken off other moves."""
    armor: Armor = Armor.NONE
    """The armor worn."""
    shield: bool = False
    """Whether the dwarf carries a shield."""
    main_weapon: GmOnly[Name] = "Axe"
    """Another main weapon, such as a mace, if the GM allows it."""
    features: tuple[Feature, ...] = Field(min_length=2, max_length=2)
    """Two different features for the main weapon."""
    roll_nemesis: Name
    """The enemy type against which every roll is at +1."""
    damage_nemesis: Name
    """The enemy type that takes 1 more damage. It may be the same one."""


class DwarfCreateResult(Model):
    """A new dwarf."""

    dwarf: Dwarf
    """The sheet."""


@action(
    example={
        "name": "Brunna",
        "axe": 1,
        "armor": "LEATHER",
        "features": ["SHARP", "FLYING"],
        "rollNemesis": "Goblin",
        "damageNemesis": "Troll",
    },
    creates=True,
)
def dwarf_create(table: Table, request: DwarfCreateInput) -> DwarfCreateResult:
    """Make a dwarf, at full hit points."""
    dwarf = Dwarf(**dict(request), hit_points=BASE_HIT_POINTS + request.axe)
    require_legal(dwarf)
    first, second = (feature.capitalize() for feature in dwarf.features)
    table.note(rules.STAT, f"Axe is {dwarf.axe:+}.")
    table.note(rules.HIT_POINTS, f"{BASE_HIT_POINTS} + Axe makes {dwarf.hit_points} hit points.")
    table.note(rules.MAIN_WEAPON, f"Main weapon: {dwarf.main_weapon}.")
    table.note(rules.FEATURES, f"It is {first} and {second}.")
    table.note(
        rules.NEMESIS, f"+1 on rolls against {dwarf.roll_nemesis}, +1 damage to {dwarf.damage_nemesis}."
    )
    note_protection(table, dwarf)
    table.conclude(f"{dwarf.name} is ready, with Axe {dwarf.axe:+} and {dwarf.hit_points} HP.")
    return DwarfCreateResult(dwarf=dwarf)
