"""Axe / Not Axe, by Bruno Bord."""

from rulekeeper.engine import System
from rulekeeper.systems.axe_not_axe import examples, lookups, rolls
from rulekeeper.systems.axe_not_axe.combat import allies, attacks, consequences, fights, harm
from rulekeeper.systems.axe_not_axe.dwarves import gear, healing
from rulekeeper.systems.axe_not_axe.dwarves.creation import dwarf_create
from rulekeeper.systems.axe_not_axe.encounters import Encounters
from rulekeeper.systems.axe_not_axe.enemies.creation import enemy_create, enemy_import
from rulekeeper.systems.axe_not_axe.moves import moves
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.tactics import AxeTactics

SYSTEM = System(
    __name__,
    rules,
    sheets=[examples.DWARF, examples.ENEMY],
    moves=moves,
    has_due_moves=Encounters().is_choosing,
    encounters=Encounters(),
    tactics=AxeTactics,
    scene=examples.SCENE,
    operations=[
        rolls.roll,
        dwarf_create,
        gear.equip,
        gear.glow,
        enemy_create,
        rolls.move,
        rolls.turn_pass,
        fights.fight_start,
        attacks.attack,
        consequences.consequence_choose,
        consequences.consequences_impose,
        harm.damage_deal,
        fights.fight_end,
        healing.beer,
        healing.beer_choose,
        healing.rest,
        enemy_import,
        harm.enemy_hurt,
        allies.ally_attack,
        lookups.armors,
        lookups.weapons,
        lookups.features,
        lookups.consequences,
    ],
)
