"""Weighing the moves and the options of one decision, by a game's tactics."""

from collections.abc import Hashable, Sequence
from itertools import groupby

from rulekeeper.engine import USELESS, Tactics
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.beliefs import Beliefs
from rulekeeper.forecasting.lookahead import Lookahead

_WORK = 40
"""Units to weigh one move."""
_LEAST_GAIN = 1e-9


def may_pass(offer: ActionOffer) -> bool:
    """Whether the turn could be ended in its place."""
    return not offer.answers and offer.state.may_act(offer.sheet.id)


class Weighing:
    def __init__(self, first: ActionOffer, spends: bool, beliefs: Beliefs | None) -> None:
        self._first, self._spends, self._beliefs = first, spends, beliefs
        state = beliefs.state if beliefs else first.state
        sheet = state.sheets.get(first.sheet.id or "", first.sheet)
        position = first.viewpoint.position_of(state, sheet)
        self._tactics: Tactics = (state.system.tactics or Lookahead)(sheet, position, spends=spends)
        self._in_view = tuple([each.id for each in position.sheets])
        self._worths: dict[ActionOffer, float] = {}

    def decision_key(self) -> Hashable | None:
        """None where the first move does not tell which follow it."""
        first = self._first
        if self._beliefs or (first.answers and len(first.state.requests) > 1):
            return None
        key = self._key(first, self._tactics.decision_key(first))
        return key and (key, self._in_view)

    def options_key(self, move: ActionOffer) -> Hashable | None:
        return None if self._beliefs else self._key(move, self._tactics.options_key(move))

    def _key(self, move: ActionOffer, of_game: Hashable | None) -> Hashable | None:
        return None if of_game is None else (move.sheet.id, move.title, self._spends, of_game)

    def best_among(self, actions: Sequence[ActionOffer]) -> list[int]:
        """The places of those that tie for best. Where one must be made, a useless or costly one will do."""
        must_act = not may_pass(self._first)
        if must_act and len(actions) == 1:
            return [0] if actions[0].is_listed() else []
        worths = [self._worth(action) for action in actions]
        ranked = sorted(range(len(worths)), key=worths.__getitem__, reverse=True)
        for worth, tied in groupby(ranked, worths.__getitem__):
            if worth > USELESS and (best := [each for each in tied if self._may_take(actions[each])]):
                return best
        return next(([each] for each in ranked if must_act and actions[each].is_listed()), [])

    def improved(self, move: ActionOffer) -> ActionOffer:
        """Add one option at a time while any gains something, and those that are free first."""
        while better := self._with_one_more(move):
            move = better
        return move

    def _with_one_more(self, move: ActionOffer) -> ActionOffer | None:
        gaining = [
            each for each in move.with_one_more() if self._worth(each) > self._worth(move) + _LEAST_GAIN
        ]
        costly = None
        for better in sorted(gaining, key=self._worth, reverse=True):
            if self._may_take(better):
                if self._tactics.is_free(better):
                    return better
                costly = costly or better
        return costly

    def _may_take(self, move: ActionOffer) -> bool:
        return move.is_listed() and (self._spends or self._tactics.is_free(move))

    def _worth(self, move: ActionOffer) -> float:
        if move not in self._worths:
            move.viewpoint.budget.spend(_WORK)
            try:
                self._worths[move] = self._tactics.worth(self._beliefs.offer(move) if self._beliefs else move)
            except Refusal as refusal:
                if refusal.code is ErrorCode.LIMIT_EXCEEDED:
                    raise
                self._worths[move] = USELESS
        return self._worths[move]
