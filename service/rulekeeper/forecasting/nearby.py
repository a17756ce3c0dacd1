"""Keeping a decision as quick in a battle as in a skirmish."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from rulekeeper.engine import Position, Sheet
from rulekeeper.engine.match.actions import Viewpoint
from rulekeeper.engine.match.state import State


class Nearby(Viewpoint):
    """In a battle, a sheet sees only the first few who stand on each side, if its game's tactics allow."""

    def position_of(self, state: State, sheet: Sheet) -> Position:
        whole, tactics = state.position_of(sheet), state.system.tactics
        most = tactics.most_in_view(sheet) if tactics and whole.in_encounter else None
        return whole if most is None or len(whole.sheets) <= 2 * most else _narrowed(state, sheet.id, most)


@lru_cache(maxsize=1)
def _narrowed(state: State, sheet_id: str | None, most: int) -> Position:
    assert state.round
    rules, taken, sheets = state.round.rules, Counter[str | None](), []
    for each in state.round.sheets:
        side = rules.side(each)
        if each.id == sheet_id or (taken[side] < most and rules.can_fight(each)):
            taken[side] += 1
            sheets.append(each)
    return replace(state.position_of(sheets[0]), sheets=sheets)
