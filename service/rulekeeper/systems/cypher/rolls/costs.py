"""What Effort and abilities cost a character, and whether the pools can pay."""

from collections.abc import Sequence

from rulekeeper.engine import Narrator, find, violation
from rulekeeper.systems.cypher.rolls.d20 import less_edge, price_effort
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import Ability
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.terms import SPEED, Ruleset, Stat

Cost = dict[Stat, int]
SILENT = Narrator(explains=False)
"""For working a figure out when nobody will read the steps."""


def cost_of(
    narrator: Narrator,
    character: Character,
    ruleset: Ruleset,
    effort_pool: Stat | None,
    effort: int,
    abilities: Sequence[Ability],
    extra_cost: int,
) -> Cost:
    """All that a character pays for one action: in each pool, after that pool's Edge."""
    costs = {}
    if effort and effort_pool:
        armor_cost = character.armor_cost if effort_pool is SPEED else 0
        costs[effort_pool] = price_effort(
            narrator, effort, ruleset, impaired=character.steps_down == 1, armor_cost=armor_cost
        )
    for ability in abilities:
        pool, points = ability.paying_pool(effort_pool), ability.cost
        if ability.variable_cost:
            points, extra_cost = points + extra_cost, 0
        if points:
            narrator.tell(rules.EDGE, "{} costs {} {}.", ability.name, points, pool.label, public=True)
            costs[pool] = costs.get(pool, 0) + points
        else:
            narrator.tell(rules.EDGE, "{} is free.", ability.name, public=True)
    for stat, points in costs.items():
        costs[stat] = less_edge(narrator, points, character.pool(stat).edge, stat.label)
    return costs


def find_ability(character: Character, name: str, field: str = "ability") -> Ability:
    return find(character.abilities, name, what="ability", rule=rules.CHARACTER, field=field, public=True)


def require_effort(character: Character, levels: int, field: str = "effort") -> None:
    if levels > character.effort:
        message = f"{character.name} has Effort {character.effort}, and cannot apply {levels} levels."
        raise violation(rules.EFFORT, message, field, public=True)


def require_variable_cost(abilities: Sequence[Ability], extra_cost: int) -> None:
    if extra_cost and not any(ability.variable_cost for ability in abilities):
        message = "More can be spent only on an ability with `variableCost`."
        raise violation(rules.ABILITIES, message, "extraCost", public=True)


def shortfall(character: Character, cost: Cost) -> Stat | None:
    """A pool that cannot pay its part, if there is one."""
    for stat, points in cost.items():
        if points > character.pool(stat).current:
            return stat
    return None


def require_payable(character: Character, cost: Cost, field: str) -> None:
    if stat := shortfall(character, cost):
        held = character.pool(stat).current
        message = f"It costs {cost[stat]} {stat.label}, and {character.name} has {held}."
        raise violation(rules.EDGE, message, field, public=True)
