"""Damage with no roll."""

from pydantic import Field

from rulekeeper.engine import Alternatives, Model, Table, Target, action
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.sheets.character import Character
from rulekeeper.systems.dime_stories.sheets.health import Someone, alive, hurt
from rulekeeper.systems.dime_stories.sheets.npc import Npc


class DamageDealInput(Alternatives):
    """Damage that no attack or defense covers, such as a fall."""

    exactly_one = (("character", "npc"),)

    character: Target[Character] | None = None
    """The character who takes it."""
    npc: Target[Npc] | None = None
    """The NPC who takes it."""
    amount: int = Field(ge=1, le=99)
    """How much."""


class DamageDealResult(Model):
    """Whoever took the damage."""

    character: Character | None
    """The character afterward."""
    npc: Npc | None
    """The NPC afterward."""


def _deal(table: Table, who: Someone, amount: int) -> Someone:
    who = hurt(table, who, amount)
    effect = f"has {who.health} Health left" if who.health else "dies"
    table.conclude(
        f"{who.name} takes {amount} damage and {effect}.",
        public=f"{who.name} {'is hurt' if who.health else 'dies'}.",
    )
    return who


@action(
    example={"character": examples.CHARACTER, "amount": 2},
    when=[alive("character"), alive("npc")],
    gm_only=True,
)
def damage_deal(table: Table, request: DamageDealInput) -> DamageDealResult:
    """Take Health from a character or an NPC, with no roll."""
    return DamageDealResult(
        character=request.character and _deal(table, request.character, request.amount),
        npc=request.npc and _deal(table, request.npc, request.amount),
    )
