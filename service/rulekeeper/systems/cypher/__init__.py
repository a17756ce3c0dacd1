"""The Cypher System, by Monte Cook Games."""

from rulekeeper.engine import System
from rulekeeper.systems.cypher import examples, lookups, options, scales
from rulekeeper.systems.cypher.characters import abilities, creation, cyphers, gear
from rulekeeper.systems.cypher.combat import (
    allies,
    attacks,
    conditions,
    damage,
    defense,
    fights,
    healing,
    npc_creation,
    recovery,
)
from rulekeeper.systems.cypher.encounters import Fights
from rulekeeper.systems.cypher.experience import advancement, intrusions, rerolls, xp
from rulekeeper.systems.cypher.importing.operations import character_import, npc_import
from rulekeeper.systems.cypher.moves.listing import moves
from rulekeeper.systems.cypher.rolls import challenges, core_roll, tasks
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.scene import SCENE
from rulekeeper.systems.cypher.tactics import CypherTactics
from rulekeeper.systems.cypher.terms import HouseRules

SYSTEM = System(
    __name__,
    rules,
    house_rules=HouseRules,
    sheets=[examples.CHARACTER, examples.NPC, examples.CHALLENGE],
    moves=moves,
    has_due_moves=Fights().is_choosing,
    encounters=Fights(),
    tactics=CypherTactics,
    scene=SCENE,
    operations=[
        core_roll.roll,
        creation.character_create,
        character_import,
        creation.character_describe,
        npc_creation.npc_create,
        npc_import,
        challenges.challenge_create,
        tasks.task,
        tasks.task_preview,
        abilities.ability_use,
        fights.initiative,
        fights.turn_order,
        attacks.attack,
        defense.defend,
        defense.defend_again,
        allies.npc_strike,
        fights.round_end,
        fights.fight_end,
        options.task_options,
        options.initiative_options,
        options.attack_options,
        options.defend_options,
        damage.damage_deal,
        damage.ongoing_damage_end,
        conditions.condition_give,
        conditions.condition_end,
        recovery.rest,
        recovery.recovery_place,
        healing.heal,
        gear.gear_gain,
        gear.gear_lose,
        cyphers.cypher_award,
        cyphers.cypher_use,
        cyphers.cypher_discard,
        intrusions.intrusion_offer,
        intrusions.intrusion_accept,
        intrusions.intrusion_refuse,
        xp.xp_award,
        xp.temporary_skill_buy,
        xp.temporary_skill_end,
        rerolls.reroll,
        advancement.advance,
        scales.range_find,
        scales.price_check,
        scales.ranges,
        scales.prices,
        lookups.difficulties,
        lookups.types,
        lookups.effort_costs,
        lookups.weapons,
        lookups.armors,
        lookups.rests,
    ],
)
