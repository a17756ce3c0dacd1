"""A game's moves with no session, as a flat list to make assertions on."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulekeeper.engine import Budget, Match, Model, Move, RolledDice, SeededFaces, Sheet, System, Table
from rulekeeper.engine.data.marks import marked
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.match.state import State


class LegalMove(NamedTuple):
    """A move that the rules allow, with at most one option, as the GM would see it."""

    sheet: Sheet
    """The sheet that makes it."""
    move: Move[Any]
    request: Model
    text: str
    cost: str | None
    success: Fraction | None

    def play(self, seed: str = "") -> list[Sheet]:
        """The sheets in the result. Raises the action's `Refusal`."""
        dice = RolledDice(SeededFaces(seed), Budget())
        return sheets_in_result(self.move.operation.run(Table(dice, dice.budget), self.request))


def sheets_in_result(result: Model) -> list[Sheet]:
    return [sheet for _, _, sheet in marked(result, Sheet)]


def legal_moves(system: System, sheets: Sequence[Sheet], house_rules: Model | None = None) -> list[LegalMove]:
    """What each of these sheets can do outside an encounter: each move, and the move with each one option."""
    by_id = {sheet.id or f"sheet-{index}": sheet for index, sheet in enumerate(sheets)}
    match = Match(State(system, by_id, house_rules=house_rules, strict=False))
    return [
        LegalMove(each.sheet, each.move, each.request, each.text, each.cost, each.success)
        for sheet_id in by_id
        for plain in match.moves_of(sheet_id)
        if isinstance(plain, ActionOffer)
        for each in (plain, *plain.buttons())
    ]
