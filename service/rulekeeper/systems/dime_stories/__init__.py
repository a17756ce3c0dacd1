"""Dime Stories, by Joseph Blomquist."""

from rulekeeper.engine import System
from rulekeeper.systems.dime_stories import encounters, examples, lookups
from rulekeeper.systems.dime_stories.characters import advancement, creation, loot, reward
from rulekeeper.systems.dime_stories.combat import (
    attacks,
    damage,
    healing,
    initiative,
    npc_attacks,
    npc_defenses,
    sides,
)
from rulekeeper.systems.dime_stories.moves import helpers, moves
from rulekeeper.systems.dime_stories.rolls import checks, contests, core_roll, luck, luck_comparisons, rivals
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.tactics import DimeTactics

SYSTEM = System(
    __name__,
    rules,
    sheets=[examples.CHARACTER, examples.NPC],
    house_rules=core_roll.HouseRules,
    moves=moves,
    has_due_moves=lambda _: False,
    helpers=helpers,
    encounters=encounters.Fight(),
    tactics=DimeTactics,
    scene=examples.SCENE,
    operations=[
        core_roll.roll,
        creation.character_create,
        creation.npc_create,
        checks.check,
        checks.npc_check,
        contests.contest,
        initiative.initiative,
        attacks.attack,
        attacks.defend,
        damage.damage_deal,
        luck.luck_award,
        luck_comparisons.check_options,
        luck_comparisons.contest_options,
        luck_comparisons.attack_options,
        luck_comparisons.defend_options,
        healing.time_pass,
        healing.medical_care,
        reward.reward_award,
        advancement.advance,
        loot.loot_award,
        rivals.rival_contest,
        attacks.rival_attack,
        npc_attacks.npc_attack,
        sides.side_change,
        npc_defenses.npc_defense_choose,
        loot.loot_lose,
        loot.loot_give,
        reward.reward_spend,
        reward.reward_give,
        lookups.difficulties,
        lookups.prices,
        lookups.weapons,
    ],
)
