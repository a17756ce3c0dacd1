"""The start and the end of a fight."""

from pydantic import Field

from rulekeeper.engine import Actor, Model, Table, action
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.dwarves.conditions import require_alive, require_no_pending_choice
from rulekeeper.systems.axe_not_axe.lookups import Consequence
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Dwarf, Sobriety


def join_fight(table: Table, dwarf: Dwarf) -> Dwarf:
    if dwarf.in_fight:
        return dwarf
    table.tell(rules.FIGHT, "{} joins the fight.", dwarf.name, public=True)
    if dwarf.sobriety is not Sobriety.CHOOSING:
        return dwarf.but(in_fight=True)
    table.note(rules.BEER, "The failed beer gives nothing, and the next is the last chance.", public=True)
    return dwarf.but(in_fight=True, sobriety=Sobriety.LAST_CHANCE)


class FightInput(Model):
    """The dwarves on one side of a fight."""

    dwarves: tuple[Actor[Dwarf], ...] = Field(min_length=1, max_length=200)
    """The dwarves."""


class FightResult(Model):
    """The dwarves, once a fight has started or ended."""

    dwarves: tuple[Dwarf, ...]
    """Their sheets, in the order given."""


def _all_alive(request: FightInput) -> None:
    for index, dwarf in enumerate(request.dwarves):
        require_alive(dwarf, f"dwarves[{index}]")


def _no_pending_choices(request: FightInput) -> None:
    for index, dwarf in enumerate(request.dwarves):
        if dwarf.hit_points:
            require_no_pending_choice(dwarf, f"dwarves[{index}]")


@action(example={"dwarves": [examples.DWARF]}, when=[_all_alive], gm_only=True)
def fight_start(table: Table, request: FightInput) -> FightResult:
    """Put dwarves in a fight before the first blow. Attacking, or being hit by an enemy, does so too."""
    table.note(rules.FIGHT, "There is no beer or rest until the fight ends.")
    table.conclude("The fight begins.")
    return FightResult(dwarves=tuple(join_fight(table, dwarf) for dwarf in request.dwarves))


@action(
    example={"dwarves": [examples.HURT_DWARF.but(in_fight=True, penalties=(Consequence.DEFENSIVE,))]},
    when=[_no_pending_choices],
    gm_only=True,
    ends="fight",
)
def fight_end(table: Table, request: FightInput) -> FightResult:
    """End a fight, and any encounter: every penalty lapses, and a Flying weapon is ready again."""
    for dwarf in request.dwarves:
        table.note(rules.FIGHT, f"{dwarf.name} is out of the fight.")
        if dwarf.penalties:
            table.note(rules.CONSEQUENCES, f"{dwarf.name}'s penalties end.")
        if dwarf.flying_used:
            table.note(rules.FLYING, f"{dwarf.name} may make a double attack in the next fight.")
    table.conclude("The fight is over.")
    return FightResult(dwarves=tuple(dwarf.out_of_fight() for dwarf in request.dwarves))
