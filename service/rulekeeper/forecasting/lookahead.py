"""Tactics for a game that has none of its own: look one move ahead, at the figures on the cards."""

from collections.abc import Callable
from statistics import fmean

from rulekeeper.dice import Dice
from rulekeeper.engine import (
    Budget,
    Candidate,
    Model,
    RolledDice,
    SeededFaces,
    Sheet,
    Table,
    Tactics,
    WeighedDice,
)
from rulekeeper.engine.data.marks import marked
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.rules.odds import RUN_COST
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.sides import is_gm_pick

_MOST_RUNS = 200
_SAMPLED_RUNS = 40
"""For a roll that has more outcomes than `_MOST_RUNS`."""
_RUN_WORK = 2 * RUN_COST
"""The rule, and the cards of its sheets."""
_WINNING = 100


class Lookahead(Tactics):
    """A sheet is worth 1 while it can fight, and 1 more for all of its figures, of which more is better."""

    def worth(self, move: Candidate) -> float:
        assert isinstance(move, ActionOffer)
        return sum(self._expected_gain(move, request) for request in move.requests)

    def _expected_gain(self, move: ActionOffer, request: Model) -> float:
        def gain_with(dice: Dice) -> float:
            result = move.operation.apply(Table(dice, Budget(), explains=False), request)
            return sum(_gain(move, after) for _, _, after in marked(result, Sheet))

        move.operation.check(request)
        return _mean(gain_with, move.viewpoint.budget)


def _mean(run: Callable[[Dice], float], budget: Budget) -> float:
    """Exact if the dice have few outcomes. Any sample is drawn from dice of its own."""
    allowed = Budget(work=_MOST_RUNS * _RUN_WORK)
    dice = WeighedDice(allowed, _RUN_WORK, on_question=lambda: None)
    try:
        mean = sum(gain * chance for gain, chance in dice.weigh(lambda: run(dice)).items())
    except Refusal as refusal:
        if refusal.code is not ErrorCode.LIMIT_EXCEEDED:
            raise
        budget.spend(_SAMPLED_RUNS * _RUN_WORK)
        mean = fmean(run(RolledDice(SeededFaces(str(each)), Budget())) for each in range(_SAMPLED_RUNS))
    budget.spend(_MOST_RUNS * _RUN_WORK - allowed.work)
    return mean


def _gain(move: ActionOffer, after: Sheet) -> float:
    before, rules = move.state.sheets.get(after.id or ""), move.state.system.encounters
    if before is None or before is after:
        return 0
    if after.parts():
        return _lead(after, move.decider.parts) - _lead(before, move.decider.parts)
    scale = max(_total(before), 1)
    old, new = (
        1 + _total(each) / scale if not rules or rules.can_fight(each) else 0 for each in (before, after)
    )
    is_friend = rules.side(after) == rules.side(move.sheet) if rules else after.id == move.sheet.id
    return new - old if is_friend != is_gm_pick(move.decider) else old - new


def _total(sheet: Sheet) -> int:
    return sum(figure.value for figure in sheet.as_card().figures)


def _lead(shared: Sheet, own: tuple[str, ...]) -> float:
    """How far these parts of a sheet are ahead of the mean of the others."""
    rivals = max(len(shared.parts()) - len(own), 1)
    points = [(figure.part, figure.value) for figure in shared.as_card().figures if figure.part]
    points += [(part, _WINNING) for part in shared.winning_parts()]
    return sum(value if part in own else -value / rivals for part, value in points)
