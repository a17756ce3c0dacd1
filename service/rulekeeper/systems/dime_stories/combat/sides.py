"""Who fights whom."""

from rulekeeper.engine import Alternatives, Model, Name, Table, Target, action
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import POSSE, Character
from rulekeeper.systems.dime_stories.sheets.health import Someone
from rulekeeper.systems.dime_stories.sheets.npc import OPPOSITION, Npc


class SideChangeInput(Alternatives):
    """A change of sides."""

    exactly_one = (("character", "npc"),)

    character: Target[Character] | None = None
    """The character who changes sides."""
    npc: Target[Npc] | None = None
    """The NPC who changes sides."""
    side: Name | None = None
    """The new side. By default a character returns to "Posse", and an NPC to "Opposition"."""


class SideChangeResult(Model):
    """Whoever changed sides."""

    character: Character | None
    """The character afterward."""
    npc: Npc | None
    """The NPC afterward."""


def _change(table: Table, who: Someone, side: str | None, usual: str) -> Someone:
    headline = f'{who.name} is on the side "{side or usual}".'
    table.note(rules.AT_ODDS, headline, public=True)
    table.conclude(headline, public=headline)
    return who.but(side=side)


@action(example={"npc": examples.NPC, "side": "Posse"}, gm_only=True)
def side_change(table: Table, request: SideChangeInput) -> SideChangeResult:
    """Set a character at odds with the others, or make an NPC friendly, for encounters and moves."""
    return SideChangeResult(
        character=request.character and _change(table, request.character, request.side, POSSE),
        npc=request.npc and _change(table, request.npc, request.side, OPPOSITION),
    )
