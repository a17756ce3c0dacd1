"""The consequences of an attack, which the player or the GM picks."""

from collections.abc import Sequence

from pydantic import Field

from rulekeeper.engine import Actor, Rolling, Table, action, require, violation
from rulekeeper.systems.axe_not_axe import examples
from rulekeeper.systems.axe_not_axe.combat.harm import HarmResult, conclude_harm, take_hit
from rulekeeper.systems.axe_not_axe.dwarves.conditions import alive
from rulekeeper.systems.axe_not_axe.lookups import CONSEQUENCE_NAMES, EFFECTS, Consequence
from rulekeeper.systems.axe_not_axe.rules import rules
from rulekeeper.systems.axe_not_axe.sheets.dwarf import Chooser, Dwarf

_PICKERS = {Chooser.GM: "GM", Chooser.PLAYER: "player"}


def name_consequences(picked: Sequence[Consequence]) -> str:
    return " and ".join(CONSEQUENCE_NAMES[each].lower() for each in picked)


def _apply_consequences(
    table: Table, dwarf: Dwarf, chooser: Chooser, picked: Sequence[Consequence]
) -> HarmResult:
    choice = dwarf.choice_for(chooser)
    if not choice:
        message = f"No attack by {dwarf.name} waits for the {_PICKERS[chooser]} to pick."
        raise violation(rules.ATTACK, message, "dwarf", public=True)
    pending = list(dwarf.pending)
    pending.remove(choice)
    table.conceal_if_hidden(choice)

    for consequence in picked:
        table.note(rules.CONSEQUENCES, EFFECTS[consequence], public=True)
    lingering = tuple(each for each in picked if each is not Consequence.TAKE_DAMAGE)
    dwarf = dwarf.but(pending=tuple(pending), penalties=dwarf.penalties + lingering)
    hit = Consequence.TAKE_DAMAGE in picked
    result = HarmResult(damage=0, dead=False, dwarf=dwarf)
    if hit:
        result = take_hit(table, dwarf, choice, choice.damage_reduction)
    picks = " and ".join(each.label for each in picked)
    opening = f"For {dwarf.name}'s attack on {choice.enemy_name}, the {_PICKERS[chooser]} picks {picks}."
    return conclude_harm(table, opening, result, hit=hit)


class ConsequenceChooseInput(Rolling):
    """The player's pick after a 7 to 9. Faces: the enemy's damage dice, for TAKE_DAMAGE."""

    dwarf: Actor[Dwarf]
    """The dwarf who attacked."""
    consequence: Consequence
    """The one consequence."""


@action(
    example={"dwarf": examples.awaiting(Chooser.PLAYER), "consequence": "DEFENSIVE"},
    when=[alive],
    describe=lambda request: f"Pick a consequence: {name_consequences([request.consequence])}",
)
def consequence_choose(table: Table, request: ConsequenceChooseInput) -> HarmResult:
    """Pick the consequence of an attack that made 7 to 9. Faces: the enemy's damage dice, if taken."""
    return _apply_consequences(table, request.dwarf, Chooser.PLAYER, [request.consequence])


class ConsequencesImposeInput(Rolling):
    """The GM's picks after a miss. Faces: the enemy's damage dice, for TAKE_DAMAGE."""

    dwarf: Actor[Dwarf]
    """The dwarf who missed."""
    consequences: tuple[Consequence, ...] = Field(min_length=2, max_length=2)
    """Two different consequences."""


def _two_different(request: ConsequencesImposeInput) -> None:
    first, second = request.consequences
    require(first is not second, rules.ATTACK, "The two consequences must differ.", "consequences")


@action(
    example={"dwarf": examples.awaiting(Chooser.GM), "consequences": ["TAKE_DAMAGE", "HARDER_ATTACK"]},
    when=[_two_different, alive],
    gm_only=True,
    describe=lambda request: f"Suffer the consequences: {name_consequences(request.consequences)}",
)
def consequences_impose(table: Table, request: ConsequencesImposeInput) -> HarmResult:
    """Pick the two consequences of a miss. Faces: the enemy's damage dice, if taken."""
    return _apply_consequences(table, request.dwarf, Chooser.GM, request.consequences)
