"""Playing many games quickly, and counting what a report needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rulekeeper.engine import Budget, Die, Labels, RolledDice, Source, Table
from rulekeeper.forecasting.batches import Counts, faces_of_play
from rulekeeper.systems.midnight_riders.enums import TRACKS
from rulekeeper.systems.midnight_riders.flow.phases import perform
from rulekeeper.systems.midnight_riders.flow.state import State
from rulekeeper.systems.midnight_riders.lookups import HELL_TO_PAY
from rulekeeper.systems.midnight_riders.scores import csv_rows
from rulekeeper.systems.midnight_riders.simulation.setup import Run
from rulekeeper.systems.midnight_riders.simulation.strategies import Strategy, simulated_decisions


class UnrecordedDice(RolledDice):
    """Draws the same faces in the same order as live dice, and remembers none."""

    def roll(self, sides: int, label: str, *, secret: bool = False) -> Die:
        return Die(sides, self.source.draw(sides), label)

    def highest(self, pool: Sequence[int], label: Labels, *, secret: bool = False) -> int:
        return self.source.draw(pool[0]) if len(pool) == 1 else max(map(self.source.draw, pool))


def quiet_table(source: Source) -> Table:
    budget = Budget()
    return Table(UnrecordedDice(source, budget), budget, explains=False)


def play_game(run: Run, number: int) -> State:
    source = faces_of_play(run.seed, number)
    state, table = State.new(run.settings, run.names), quiet_table(source)
    for decision in simulated_decisions(state, run.strategies, source.draw):
        perform(table, state, decision)
    return state


@dataclass
class Tally(Counts):
    games: int = 0
    seventh_events: int = 0
    seat_wins: Counter[int] = field(default_factory=Counter)
    strategy_wins: Counter[Strategy] = field(default_factory=Counter)
    scores: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """Riders by Event, Madness and Reputation."""
    leads: Counter[int] = field(default_factory=Counter)
    """Games by how far the highest total of both tracks ended ahead of the second."""
    far_behind: int = 0
    """Riders who gained less than half of what the leader did."""

    def count(self, run: Run, state: State) -> None:
        self.games += 1
        self.seventh_events += state.event == HELL_TO_PAY
        self.seat_wins.update([each.index for each in state.winners])
        self.strategy_wins.update({run.strategies[each.index] for each in state.winners})
        self.scores.update(
            [
                (event, row[at], row[at + 1])
                for event, row in state.history.items()
                for at in range(0, len(row), 2)
            ]
        )
        start = len(TRACKS) * run.settings.starting_score
        most, *others = sorted([each.total - start for each in state.riders], reverse=True)
        self.leads[most - others[0]] += 1
        self.far_behind += sum([2 * gained < most for gained in others])


def play_batch(run: Run, games: range, *, csv: bool = False, numbered: bool = False) -> tuple[Tally, str]:
    """The tally of some games of a run, and with `csv` their rows."""
    tally, rows = Tally(), []
    for number in games:
        state = play_game(run, number)
        tally.count(run, state)
        if csv:
            rows.append(csv_rows(state.history, number if numbered else None))
    return tally, "".join(rows)
