"""Whose turn it is in an encounter."""

from collections.abc import Sequence
from itertools import chain

from rulekeeper.engine.data.encounter import Encounter
from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.rules.encounters import EncounterRules
from rulekeeper.errors import ErrorCode, Refusal


class Round:
    """An encounter as its game reads it from the sheets, so that no edit can leave the turn stale."""

    def __init__(self, encounter: Encounter, rules: EncounterRules, sheets: list[Sheet]) -> None:
        self.encounter, self.rules, self.sheets = encounter, rules, sheets
        scores = {each.sheet_id: each.score for each in encounter.scores} if encounter.scores else {}
        self.choosing: list[str | None] = []
        """Those with a choice that must come before their turn, and before the round or the fight ends."""
        sides, placed, unplaced = {}, [], []
        for sheet in sheets:
            if rules.is_choosing(sheet):
                self.choosing.append(sheet.id)
            if rules.can_fight(sheet):
                sides[rules.side(sheet)] = True
                if rules.needs_initiative(sheet, scores):
                    unplaced.append(sheet.id)
                else:
                    placed.append(sheet)
        self.sides = tuple(filter(None, sides))
        """Those that can still fight."""
        self.is_decided = len(self.sides) < 2
        self.to_roll = [] if self.is_decided else unplaced
        """Those whose initiative is waited for."""
        groups = rules.order(placed, scores)
        self.order = list(chain.from_iterable(groups))
        self.turn = [] if self.is_decided else self._next_of(groups)
        """Those who may act now, in any order."""

    def _next_of(self, groups: Sequence[Sequence[Sheet]]) -> list[str | None]:
        done, begun = self.encounter.done, self.encounter.begun
        first: list[str | None] = []
        for group in groups:
            left = [sheet.id for sheet in group if sheet.id not in done]
            if begun and any(each in begun for each in left):
                return left
            first = first or left
            if first and not begun:
                break
        return [] if self.to_roll else first

    @property
    def is_finished(self) -> bool:
        """Whether everyone has had their turn."""
        return bool(self.order) and not (self.is_decided or self.to_roll or self.turn)

    def require_turn(self, sheet: Sheet) -> None:
        if sheet.id in self.turn:
            return
        if self.turn:
            cause = f"{' or '.join(each.name for each in self.order if each.id in self.turn)} acts now"
        else:
            cause = "initiative is being rolled" if self.to_roll else "a choice must be made first"
        raise Refusal(ErrorCode.RULE_VIOLATION, f"It is not {sheet.name}'s turn: {cause}.")
