"""Making an NPC."""

from typing import Annotated

from pydantic import Field

from rulekeeper.engine import Name, Table, action, require_legal
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.npc import Npc, NpcModifications
from rulekeeper.systems.cypher.terms import Amount, HouseRules, Level, Ruled, Stat, Steps


class NpcCreateInput(NpcModifications, HouseRules):
    """A new NPC. What is not given follows from its level."""

    name: Name
    """What it is called."""
    level: Level
    """From 1 to 10."""
    health: Annotated[int, Field(ge=1, le=1000)] | None = None
    """By default, three times its level."""
    armor: Steps = 0
    """What comes off the damage of each hit."""
    damage: Amount | None = None
    """What it deals. By default, its level."""
    damage_pool: Stat = Stat.MIGHT
    """The pool that its damage strikes."""
    ignores_armor: bool = False
    """Whether Armor is useless against it."""
    inflicts_ongoing_damage: Amount = 0
    """What its hits go on dealing at the end of every round."""
    hidden: bool = False
    """Whether a session keeps its figures from all but the GM."""


class NpcCreateResult(Ruled):
    """A new NPC."""

    npc: Npc
    """The sheet."""


def introduce(table: Table, npc: Npc) -> str:
    """Check a new NPC, and tell its figures, which are also given for the headline."""
    table.conceal_if_hidden(npc)
    require_legal(npc)
    figures = f"level {npc.level}, {npc.health} health, Armor {npc.armor}, {npc.damage} damage"
    table.note(rules.NPC, f"{npc.name} is {figures}.")
    return figures


@action(example={"name": "Security guard", "level": 3, "armor": 1}, gm_only=True, creates=True)
def npc_create(table: Table, request: NpcCreateInput) -> NpcCreateResult:
    """Make an NPC."""
    health = request.health or 3 * request.level
    npc = Npc(
        **request.model_dump(by_alias=False, exclude={"ruleset", "health", "damage"}),
        health=health,
        max_health=health,
        damage=request.level if request.damage is None else request.damage,
    )
    figures = introduce(table, npc)
    enters = f"{npc.name} enters{' as an ally' if npc.is_ally else ''}"
    table.conclude(f"{enters}: {figures}.", public=f"{enters}.")
    return NpcCreateResult(ruleset=request.ruleset, npc=npc)
