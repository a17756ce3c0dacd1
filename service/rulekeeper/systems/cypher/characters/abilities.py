"""Using an ability that needs no roll."""

from collections.abc import Iterator

from pydantic import Field

from rulekeeper.engine import Actor, Name, Narrator, Table, Variant, action
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.rolls.costs import (
    SILENT,
    Cost,
    cost_of,
    find_ability,
    require_effort,
    require_payable,
    require_variable_cost,
)
from rulekeeper.systems.cypher.rolls.variants import extra_point_variants
from rulekeeper.systems.cypher.sheets.belongings import Ability
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.harm import note_track
from rulekeeper.systems.cypher.sheets.requirements import able_to_act
from rulekeeper.systems.cypher.terms import (
    TOP_EFFORT,
    DamageTrack,
    HouseRules,
    Ruled,
    SmallAmount,
    Stat,
    points_text,
)


class AbilityUseInput(HouseRules):
    """An ability that needs no roll. For one that does, name it in the task, attack or defense."""

    character: Actor[Character]
    """Who uses it."""
    ability: Name
    """Its name on the sheet."""
    effort: int = Field(default=0, ge=0, le=TOP_EFFORT)
    """Levels of Effort, for whatever the ability says that they add."""
    extra_cost: SmallAmount = 0
    """Further points to spend on an ability with `variableCost`."""
    pool: Stat | None = None
    """The pool that pays for Effort, and for an ability that has it as `otherPool`. By default, its own."""

    def cost(self, narrator: Narrator, ability: Ability) -> Cost:
        pool = self.pool or ability.pool
        return cost_of(narrator, self.character, self.ruleset, pool, self.effort, [ability], self.extra_cost)


class AbilityUseResult(Ruled):
    """What an ability cost."""

    cost: int
    """The points paid, after Edge."""
    character: Character
    """The character afterward."""
    damage_track: DamageTrack
    """Where that leaves the character."""


def _payable(request: AbilityUseInput) -> None:
    ability = find_ability(request.character, request.ability)
    require_effort(request.character, request.effort)
    require_variable_cost([ability], request.extra_cost)
    require_payable(
        request.character, request.cost(SILENT, ability), "effort" if request.effort else "ability"
    )


def _variants(request: AbilityUseInput) -> Iterator[Variant[AbilityUseInput]]:
    """Only an ability with a cost such as "2+" is known to gain by more."""
    character, ability = request.character, find_ability(request.character, request.ability)
    for effort in range(1, 1 if request.effort else character.effort + 1):
        yield Variant(
            request.but(effort=effort), f"Effort {effort}", group="Effort", suggested=ability.variable_cost
        )
    if ability.variable_cost and not request.extra_cost:
        yield from extra_point_variants(request, character.pool(ability.paying_pool(request.pool)))


@action(
    example={"character": examples.CHARACTER, "ability": "Back door"},
    when=[able_to_act, _payable],
    turn="character",
    variants=_variants,
)
def ability_use(table: Table, request: AbilityUseInput) -> AbilityUseResult:
    """Pay for an ability and any Effort on it, less Edge."""
    before, ability = request.character, find_ability(request.character, request.ability)
    cost = request.cost(table, ability)
    if preview := table.preview:
        preview.cost = points_text(cost)
    after = before.holding({stat: before.pool(stat).current - points for stat, points in cost.items()})
    effort = f" with Effort {request.effort}" if request.effort else ""
    price = points_text(cost) or "free"
    news = note_track(table, before, after)
    table.conclude(f"{after.name} uses {ability.name}{effort} for {price}.{news}")
    return AbilityUseResult(
        ruleset=request.ruleset, cost=sum(cost.values()), character=after, damage_track=after.damage_track
    )
