"""Playing a fight to its end, many times, and counting how it came out."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from rulekeeper.engine import Budget, Limit, Match, Sheet, Source, Strategy
from rulekeeper.engine.match.offers import Decider
from rulekeeper.engine.match.state import State
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.batches import Counts, faces_of_play, in_batches
from rulekeeper.forecasting.choosing import Chooser
from rulekeeper.forecasting.fights import Fight
from rulekeeper.forecasting.nearby import Nearby
from rulekeeper.forecasting.sides import deciding_sheets

ROUNDS = Limit("forecastRounds", 100, "rounds in one play of a forecast, after which it is undecided")
_MOVES_FOR_EACH_IN_A_ROUND = 100
"""A round with more never ends."""
_MOVE_WORK, _SHEET_WORK = 150, 3
"""Units for making a move, and for each sheet that is in the fight meanwhile."""
_BATCH = 100


class Ending(NamedTuple):
    sheets: Mapping[str, Sheet]
    winners: tuple[str, ...]
    rounds: int


@dataclass
class Tally(Counts):
    plays: int = 0
    undecided: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    down: Counter[str] = field(default_factory=Counter)
    figures: Counter[tuple[str, str]] = field(default_factory=Counter)
    """The sum of each figure at the end, by its sheet's id and its label."""

    def count(self, fight: Fight, ending: Ending) -> None:
        self.plays += 1
        self.undecided += not ending.winners
        self.wins.update(ending.winners)
        self.rounds[ending.rounds] += 1
        rules = fight.system.encounters if fight.encounter else None
        for sheet_id, sheet in ending.sheets.items():
            self.down[sheet_id] += bool(rules and not rules.can_fight(sheet))
            for figure in sheet.as_card().figures:
                self.figures[sheet_id, figure.label] += figure.value


def play_within(fight: Fight, budget: Budget) -> Tally:
    """As many of its plays as the budget pays for."""
    tally = Tally()
    try:
        _play_into(tally, fight, range(1, fight.plays + 1), budget)
    except Refusal as refusal:
        if refusal.code is not ErrorCode.LIMIT_EXCEEDED or not tally.plays:
            raise
    return tally


def play_all(fight: Fight, workers: int, advance: Callable[[int], None] = lambda _: None) -> Tally:
    """All of its plays, with no limit on work. `advance` is told how many each batch has added."""
    tally, size = Tally(), max(_BATCH, min(fight.plays // (2 * workers), 10 * _BATCH))
    for batch in in_batches(partial(_play_batch, fight), range(1, fight.plays + 1), size, workers):
        tally.add(batch)
        advance(batch.plays)
    return tally


def _play_batch(fight: Fight, numbers: range) -> Tally:
    tally = Tally()
    _play_into(tally, fight, numbers, Budget(work=sys.maxsize, light_work=sys.maxsize))
    return tally


def _play_into(tally: Tally, fight: Fight, numbers: range, budget: Budget) -> None:
    start, chooser = fight.start(), Chooser()
    for number in numbers:
        source = faces_of_play(fight.seed, number)
        ending = _by_shortcut(fight, source, budget) or _by_moves(fight, start, chooser, source, budget)
        tally.count(fight, ending)


def _by_shortcut(fight: Fight, source: Source, budget: Budget) -> Ending | None:
    tactics, sheet = fight.system.tactics, fight.sheets[0]
    if tactics and not fight.encounter and (end := tactics.play_out(sheet, fight.strategies, source, budget)):
        return Ending({sheet.id or "": end[0]}, end[0].winning_parts(), end[1])
    return None


def _by_moves(fight: Fight, match: Match, chooser: Chooser, source: Source, budget: Budget) -> Ending:
    viewpoint, work = Nearby(budget), _MOVE_WORK + _SHEET_WORK * len(fight.sheets)
    moves = rounds = moves_in_round = 0
    while not (fight.encounter and match.encounter is None):
        if (current := _round_number(fight, match, moves)) > rounds:
            rounds, moves_in_round = current, 0
        if rounds > ROUNDS.value or moves_in_round > _MOVES_FOR_EACH_IN_A_ROUND * len(fight.sheets):
            return Ending(match.sheets, (), min(rounds, ROUNDS.value))
        budget.spend(work)
        move = chooser.next_move(match.state, viewpoint, partial(_strategy, fight, match.state), source)
        if move is None:
            break
        match, moves, moves_in_round = match.play(move, source=source), moves + 1, moves_in_round + 1
    return Ending(match.sheets, match.winners, rounds)


def _round_number(fight: Fight, match: Match, moves: int) -> int:
    """From 1, where the forecast began. With no encounter, a round is one move for each side."""
    if fight.encounter and match.encounter:
        return match.encounter.round - fight.encounter.round + 1
    return moves // len(fight.sides) + 1


def _strategy(fight: Fight, state: State, decider: Decider) -> Strategy:
    who = decider.parts or [sheet.id for sheet in deciding_sheets(state, decider)]
    return fight.strategies.get(who[0] or "", Strategy.PLAIN) if who else Strategy.PLAIN
